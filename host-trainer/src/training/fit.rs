//! The training loop.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use corpus::metrics::Metrics;
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use tch::Tensor;

use super::checkpoint::StageCheckpoint;
use super::loss::{Loss, Sample};
use super::optimiser::AdamW;
use super::sampler::Sampler;
use super::{child_tuning, fgm};
use crate::data::dataset::Dataset;
use crate::evaluation::calibration::{self, DevScores};
use crate::evaluation::epoch::Epoch;
use crate::evaluation::predictor::{as_examples, decide_all};
use crate::files::Tensors;
use crate::labels::LabelSet;
use crate::networks::batch::group;
use crate::networks::model::TorchModel;
use crate::networks::pass::Pass;
use crate::networks::{heads, linker};
use crate::progress;
use crate::recipe::Recipe;
use crate::recipe::training::{ChildTuning, ChildVariant, Training};

/// The longest time between checkpoints.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(300);

/// An epoch ends with a checkpoint if a second has passed since the last for each so many weights. On a GPU, saving a
/// large network takes nearly as long as an epoch.
const WEIGHTS_A_SECOND: usize = 1_000_000;

/// How far training has come.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    /// The finished epochs.
    history: Vec<Epoch>,
    /// The batches done of the next epoch, and their summed loss.
    batches: usize,
    loss: f64,
}

/// Trains `model`, and leaves it with the weights of the epoch that did best on `dev`, or of the last.
pub(super) fn fit(
    model: &mut TorchModel,
    sampler: &Sampler<'_>,
    recipe: &Recipe,
    dev: &[Dataset],
    inherited: &LabelSet,
    checkpoint: &StageCheckpoint,
) -> Result<Vec<Epoch>> {
    let training = &recipe.training;
    let start = training.average.map(|share| (share, snapshot(model)));
    let mut optimiser = AdamW::new(&mut model.network.weights, training);
    let (mut progress, mut best) = (Progress::default(), Tensors::new());
    if let Some(saved) = checkpoint.restore(&mut model.network.weights, &mut best, &mut optimiser)? {
        progress = saved;
        eprintln!("resuming after {} epochs and {} batches", progress.history.len(), progress.batches);
    }
    let weight_count: usize = model.network.weights.values().map(Tensor::numel).sum();
    let (least_interval, mut saved) = (Duration::from_secs((weight_count / WEIGHTS_A_SECOND) as u64), Instant::now());
    for epoch in progress.history.len()..training.epochs {
        let samples = sampler.epoch(epoch, model)?;
        let loss = Loss::new(training, &model.labels, &samples);
        if let (Some(ChildTuning { variant: ChildVariant::D, keep }), 0) = (training.child_tuning, optimiser.steps) {
            optimiser.restrict(&child_tuning::fisher_masks(model, &loss, &samples, keep)?);
        }
        let mut rng = Rng::with_seed(recipe.seed + epoch as u64);
        let groups = group(samples.iter().map(|sample| &sample.message), training.limit(), Some(&mut rng));
        ensure!(!groups.is_empty(), "no training row has both words and a label");

        let bar = progress::bar(format!("epoch {} of {}", epoch + 1, training.epochs), training.epochs * groups.len());
        bar.set_position((epoch * groups.len() + progress.batches) as u64);
        bar.reset_eta();
        let (started, mut tokens) = (Instant::now(), 0);
        let mut total = Tensor::from(progress.loss).to(model.network.compute.device);
        for (index, members) in groups.iter().enumerate().skip(progress.batches) {
            tch::manual_seed((recipe.seed << 32) as i64 + optimiser.steps as i64);
            let samples: Vec<&Sample> = members.iter().map(|&member| &samples[member]).collect();
            let (batch_loss, batch_tokens) = backward(model, training, &loss, &samples)?;
            let done = epoch as f64 + (index as f64 + 0.5) / groups.len() as f64;
            optimiser.step(done / training.epochs as f64);
            total += batch_loss;
            tokens += batch_tokens;
            bar.inc(1);
            if saved.elapsed() > CHECKPOINT_INTERVAL {
                progress.batches = index + 1;
                progress.loss = total.double_value(&[]);
                saved = Instant::now();
                checkpoint.save(&model.network.weights, &best, &optimiser, &progress)?;
            }
        }
        drop(bar);

        let loss = total.double_value(&[]) / groups.len() as f64;
        let speed = tokens as f64 / started.elapsed().as_secs_f64();
        ensure!(loss.is_finite(), "the loss is no longer a number; lower training.learning_rate");
        let result = Epoch { loss, dev: dev_figures(model, training, dev, inherited)? };
        let figures: Vec<_> = result.dev.iter().map(|(name, figure)| format!("{name} {figure:.3}")).collect();
        eprintln!(
            "epoch {} of {}: loss {loss:.3}, {speed:.0} tokens/s; {}",
            epoch + 1,
            training.epochs,
            figures.join(", ")
        );
        let is_best = progress.history.iter().all(|earlier| earlier.mean_f1() <= result.mean_f1());
        if is_best || training.keep_last_epoch {
            best = snapshot(model);
        }
        progress.history.push(result);
        (progress.batches, progress.loss) = (0, 0.0);
        if saved.elapsed() >= least_interval {
            saved = Instant::now();
            checkpoint.save(&model.network.weights, &best, &optimiser, &progress)?;
        }
    }
    if let Some((share, start)) = start {
        // A label added to a trained model began with random weights, and the linker may have, so neither moves back.
        let has_gained_labels = inherited.count() > 0 && model.labels.count() > inherited.count();
        for (name, weight) in &mut best {
            if !(linker::has_weight(name) || has_gained_labels && heads::has_label_rows(name)) {
                *weight = weight.lerp(&start[name], share);
            }
        }
    }
    model.network.weights = best;
    Ok(progress.history)
}

fn snapshot(model: &TorchModel) -> Tensors {
    model.network.weights.iter().map(|(name, weight)| (name.clone(), weight.detach().copy())).collect()
}

/// Finds the gradients of one batch, and gives its loss and its number of tokens.
pub fn backward(model: &TorchModel, training: &Training, loss: &Loss, samples: &[&Sample]) -> Result<(Tensor, usize)> {
    let batch = model.batch(samples.iter().map(|sample| &sample.message));
    let pass = Pass { dropout: training.dropout, ..model.network.pass() };
    let loss_of = |pass: &Pass<'_>| loss.of(model, pass, &batch, samples);
    let batch_loss = match training.fgm {
        Some(epsilon) => fgm::backward(pass, epsilon, loss_of)?.clean_loss,
        None => loss_of(&pass).inspect(Tensor::backward)?,
    };
    if let Some(ChildTuning { variant: ChildVariant::F, keep }) = training.child_tuning {
        child_tuning::thin_gradients(&model.network.weights, keep);
    }
    Ok((batch_loss.detach(), batch.tokens()))
}

/// What the model would score on dev if training ended here.
fn dev_figures(
    model: &TorchModel,
    training: &Training,
    sets: &[Dataset],
    inherited: &LabelSet,
) -> Result<BTreeMap<String, f64>> {
    let dev = DevScores::read(sets, |texts| model.read(texts))?;
    let labels = calibration::calibrate(&model.manifest()?, &dev, training, inherited)?;
    let (manifest, mut figures) = (model.manifest_with(&labels)?, BTreeMap::new());
    for (set, raw_scores) in dev.by_set() {
        let predicted = as_examples(&model.labels, &set.rows, &decide_all(&manifest, &set.rows, raw_scores)?);
        let scores = Metrics::new(set.rows.iter().zip(&predicted));
        let learned = scores.headlines().filter(|&(name, _)| name != "urgent");
        figures.extend(learned.map(|(name, figure)| (format!("{} {name}", set.name), figure)));
    }
    Ok(figures)
}
