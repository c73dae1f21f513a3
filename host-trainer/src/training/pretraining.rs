//! Continued pre-training: masked language modelling on the task's or the domain's text.

use anyhow::{Result, bail, ensure};
use engine::Tokenised;
use fastrand::Rng;
use graph::Architecture;
use tch::{Kind, Tensor};

use super::checkpoint::StageCheckpoint;
use super::optimiser::AdamW;
use crate::files::Tensors;
use crate::networks::batch::{Batch, group};
use crate::networks::model::TorchModel;
use crate::networks::pass::Pass;
use crate::networks::transformer;
use crate::networks::weights::{add_linear, add_norm, width, zeros};
use crate::progress;
use crate::recipe::Recipe;
use crate::recipe::training::{Pretraining, Training};

/// The share of tokens to predict. Of those, 80% are masked, 10% replaced at random and 10% left.
const CHOSEN: f64 = 0.15;

/// Gives `weights` a new head if the checkpoint came without one.
pub fn add_head(weights: &mut Tensors) {
    let (pieces, width) = (weights["embeddings.pieces"].size()[0] as usize, width(&weights["embeddings.pieces"]));
    let mut head = Tensors::from([("mlm.bias".into(), zeros(&[pieces]))]);
    add_linear(&mut head, "mlm.dense", width, width);
    add_norm(&mut head, "mlm.norm", width);
    for (name, weight) in head {
        let weight = weight.to(weights["embeddings.pieces"].device());
        weights.entry(name).or_insert(weight);
    }
}

/// The mean loss on tokens of `batch` that libtorch's generator chooses. `mask` is the id of the mask token.
pub fn loss(model: &TorchModel, pass: &Pass<'_>, batch: &Batch<'_>, mask: u32) -> Result<Tensor> {
    let Architecture::Transformer(shape) = &model.network.architecture else {
        bail!("only a transformer can be pretrained")
    };
    let (header, table) = (model.text.vocabulary.header(), pass.weight("embeddings.pieces"));
    let ordinary = batch
        .present
        .logical_and(&batch.ids.ne(i64::from(header.begin)))
        .logical_and(&batch.ids.ne(i64::from(header.end)));
    let draws =
        Tensor::rand(batch.ids.size(), (Kind::Float, batch.ids.device())).masked_fill(&ordinary.logical_not(), 1.0);
    let chosen = draws.le_tensor(&draws.min().clamp_min(CHOSEN));
    let ids = batch.ids.randint_like(table.size()[0]).where_self(&draws.lt(0.9 * CHOSEN), &batch.ids);
    let ids = ids.masked_fill(&draws.lt(0.8 * CHOSEN), i64::from(mask));

    // The marks are left out: they would give away the masked word's shape and kind.
    let states = transformer::encode(shape, pass, &ids, None, &batch.present).pop().expect("there is a layer");
    let hidden = pass.norm(
        "mlm.norm",
        &pass.linear("mlm.dense", &states.index(&[Some(&chosen)])).gelu("none"),
        shape.norm_epsilon,
    );
    let products = hidden.to_kind(pass.compute.products).linear::<Tensor>(&table.to_kind(pass.compute.products), None);
    Ok((products + pass.weight("mlm.bias")).cross_entropy_for_logits(&batch.ids.masked_select(&chosen)))
}

/// Runs one stage, or what is left of it after `checkpoint`.
pub fn run(
    model: &mut TorchModel,
    mask: u32,
    messages: &[Tokenised],
    stage: &Pretraining,
    recipe: &Recipe,
    checkpoint: &StageCheckpoint,
) -> Result<()> {
    add_head(&mut model.network.weights);
    let training = Training { learning_rate: stage.learning_rate, ..recipe.training.clone() };
    let mut optimiser = AdamW::new(&mut model.network.weights, &training);
    let finished = checkpoint.restore(&mut model.network.weights, &mut Tensors::new(), &mut optimiser)?;
    for epoch in finished.unwrap_or(0)..stage.epochs {
        let mut rng = Rng::with_seed((recipe.seed << 32) + epoch as u64);
        tch::manual_seed(rng.i64(0..));
        let groups = group(messages.iter(), training.limit(), Some(&mut rng));
        ensure!(!groups.is_empty(), "[[pretraining]] has no text; name data that has some");
        let task = format!("pre-training epoch {} of {}", epoch + 1, stage.epochs);
        let mut total = Tensor::from(0.0_f32).to(model.network.compute.device);
        for (step, members) in progress::bar(task.clone(), groups.len()).wrap_iter(groups.iter().enumerate()) {
            let pass = Pass { dropout: training.dropout, ..model.network.pass() };
            let loss = loss(model, &pass, &model.batch(members.iter().map(|&index| &messages[index])), mask)?;
            loss.backward();
            total += loss.detach();
            let done = epoch as f64 + (step as f64 + 0.5) / groups.len() as f64;
            optimiser.step(done / stage.epochs as f64);
        }
        eprintln!("{task}: loss {:.3}", total.double_value(&[]) / groups.len() as f64);
        checkpoint.save(&model.network.weights, &Tensors::new(), &optimiser, &(epoch + 1))?;
    }
    Ok(())
}
