//! CASIA's techniques, each by what defines it.

use std::collections::HashSet;

use host_trainer::compute::Compute;
use host_trainer::data::dataset::{Dataset, Datasets};
use host_trainer::files::Tensors;
use host_trainer::networks::model::TorchModel;
use host_trainer::networks::pass::Pass;
use host_trainer::networks::weights::in_encoder;
use host_trainer::recipe::Recipe;
use host_trainer::training::checkpoint::Checkpoint;
use host_trainer::training::loss::{Loss, Sample};
use host_trainer::training::optimiser::{AdamW, gradients};
use host_trainer::training::sampler::Sampler;
use host_trainer::training::{build, fit};
use host_trainer::training::{child_tuning, fgm, pretraining};
use tch::{Kind, Tensor};

use crate::{Folder, TINY, made_up};

/// A tiny model that is ready for its first step.
struct Bench {
    recipe: Recipe,
    data: Datasets,
    model: TorchModel,
    mask: u32,
    samples: Vec<Sample>,
    loss: Loss,
    optimiser: AdamW,
}

impl Bench {
    fn new(overrides: &[&str]) -> Self {
        tch::set_num_threads(1);
        let recipe = Recipe::parse(TINY, &Vec::from_iter(overrides.iter().map(ToString::to_string))).unwrap();
        let data = Datasets { train: vec![Dataset::new("made up", made_up(90))], ..Datasets::default() };
        let mut sampler = Sampler::new(&recipe, &data, Compute::EXACT).unwrap();
        let build::InitialModel { mut model, mask, .. } =
            build::model(&recipe, &data, &mut sampler, Compute::EXACT).unwrap();
        let samples = sampler.epoch(0, &model).unwrap();
        let loss = Loss::new(&recipe.training, &model.labels, &samples);
        let optimiser = AdamW::new(&mut model.network.weights, &recipe.training);
        Self { recipe, data, model, mask: mask.unwrap(), samples, loss, optimiser }
    }

    fn loss_with(&self, pass: &Pass<'_>) -> anyhow::Result<Tensor> {
        let batch = self.model.batch(self.samples.iter().map(|sample| &sample.message));
        self.loss.of(&self.model, pass, &batch, &Vec::from_iter(&self.samples))
    }

    fn backward(&self) {
        let _loss =
            fit::backward(&self.model, &self.recipe.training, &self.loss, &Vec::from_iter(&self.samples)).unwrap();
    }

    fn weights(&self) -> Tensors {
        self.model.network.weights.iter().map(|(name, weight)| (name.clone(), weight.detach().copy())).collect()
    }

    /// The gradients, which it then clears.
    fn take_gradients(&self) -> Tensors {
        let take = |(name, mut gradient): (&String, Tensor)| (name.clone(), (gradient.copy(), gradient.zero_()).0);
        gradients(&self.model.network.weights).into_iter().map(take).collect()
    }
}

fn number(tensor: &Tensor) -> f64 {
    tensor.double_value(&[])
}

fn count(mask: &Tensor) -> f64 {
    number(&mask.sum(Kind::Double))
}

#[test]
fn fgms_step_has_norm_epsilon_in_each_sequence_raises_the_loss_and_leaves_no_trace() {
    let bench = Bench::new(&[]);
    let before = bench.weights();
    let attack = fgm::backward(bench.model.network.pass(), 0.05, |pass| bench.loss_with(pass)).unwrap();
    let norms = Vec::from_iter(attack.step.unbind(0).iter().map(|sequence| number(&sequence.norm())));
    assert!(norms.len() == bench.samples.len() && norms.iter().all(|norm| (norm - 0.05).abs() < 1e-6), "{norms:?}");
    assert!(number(&attack.attacked_loss) > number(&attack.clean_loss));
    assert_eq!(bench.weights(), before);
    assert_eq!(bench.loss_with(&bench.model.network.pass()).unwrap(), attack.clean_loss);
}

#[test]
fn task_1as_network_gets_the_same_inputs_whatever_the_letter_case() {
    let task = Recipe::load(&crate::repository().join("models/recipes/smm4h/2022-1a.toml"), &[]).unwrap();
    let inputs = |fold_case: bool| {
        let Bench { model, .. } = Bench::new(&[&format!("text.fold_case={fold_case}")]);
        ["Zoloft gave me a RASH, Él #SideEffects 𝐁𝐀𝐃", "zoloft gave me a rash, él #sideeffects 𝐛𝐚𝐝"].map(|text| {
            let message = model.text.encode(text).unwrap();
            let batch = model.batch([&message]);
            (batch.ids, batch.marks, Vec::from_iter(message.words.iter().map(|word| (word.start, word.end))))
        })
    };
    let ([capitals, small], [seen, unseen]) = (inputs(task.text.fold_case), inputs(false));
    assert_eq!(capitals, small);
    assert_ne!(seen.2, unseen.2);
}

#[test]
fn fgm_adds_the_gradients_of_both_passes() {
    let [plain, attacked] = [&[][..], &["training.fgm=1e-6"]].map(|own| [&["training.dropout=0.0"], own].concat());
    let mut bench = Bench::new(&plain);
    bench.backward();
    let once = bench.take_gradients();
    bench.recipe = Bench::new(&attacked).recipe;
    bench.backward();
    for (name, twice) in bench.take_gradients() {
        assert!(twice.allclose(&(&once[&name] * 2.0), 1e-2, 1e-3, false), "{name}");
    }
}

#[test]
fn child_tuning_f_keeps_a_new_share_of_the_encoders_gradients_each_step_and_scales_it() {
    let bench = Bench::new(&["training.dropout=0.0"]);
    bench.backward();
    let whole = bench.take_gradients();
    let [first, second] = [(); 2].map(|()| {
        bench.backward();
        child_tuning::thin_gradients(&bench.model.network.weights, 0.3);
        bench.take_gradients()
    });
    let name = "layers.0.up.weight";
    let kept = first[name].ne(0.0);
    assert!((count(&kept) / kept.numel() as f64 - 0.3).abs() < 0.05);
    assert!(first[name].allclose(&(&whole[name] * &kept / 0.3), 1e-3, 1e-5, false));
    assert_ne!(kept, second[name].ne(0.0));
    assert!(first["heads.logits.weight"].allclose(&whole["heads.logits.weight"], 1e-3, 1e-5, false));
}

#[test]
fn child_tuning_d_leaves_every_masked_weight_bit_for_bit_despite_decay() {
    let mut bench = Bench::new(&["training.decay=0.5", "text.pieces=300"]);
    let masks = child_tuning::fisher_masks(&bench.model, &bench.loss, &bench.samples, 0.3).unwrap();
    let (kept, all) = masks.values().fold((0.0, 0), |(kept, all), mask| (kept + count(mask), all + mask.numel()));
    assert!((kept / all as f64 - 0.3).abs() < 0.01, "{kept} of {all}");

    let before = bench.weights();
    bench.optimiser.restrict(&masks);
    for _ in 0..5 {
        bench.backward();
        bench.optimiser.step(0.5);
    }
    let mut moved = 0.0;
    for (name, after) in bench.weights().iter().filter(|(name, _)| in_encoder(name)) {
        let changed = after.view_dtype(Kind::Int).ne_tensor(&before[name].view_dtype(Kind::Int));
        assert_eq!(count(&changed.logical_and(&masks[name].logical_not())), 0.0, "{name}");
        moved += count(&changed);
    }
    assert!(moved > 0.99 * kept);
}

#[test]
fn oversampling_reaches_its_ratio_and_no_copy_is_in_the_validation_fold() {
    let Bench { recipe, data, .. } = Bench::new(&["training.oversample=1.0"]);
    let mut validated = HashSet::new();
    for fold in 0..5 {
        let mut data = data.clone();
        data.hold_out_fold(fold, 5, recipe.seed);
        let sampler = Sampler::new(&recipe, &data, Compute::EXACT).unwrap();
        let positives = sampler.rows().filter(|row| row.flag("ade") == Some(true)).count();
        assert_eq!((2 * positives, positives), (sampler.rows().count(), 48));
        for row in &data.dev[0].rows {
            assert!(sampler.rows().all(|trained| trained.text != row.text));
            assert!(validated.insert(row.text.clone()));
        }
    }
    assert_eq!(validated.len(), 90);
}

#[test]
fn a_cost_sensitive_loss_weighs_a_miss_by_the_odds_against_it() {
    let mut bench = Bench::new(&["training.cost_sensitive=true"]);
    let even = Loss::new(&Bench::new(&[]).recipe.training, &bench.model.labels, &bench.samples);
    bench.samples.retain(|sample| sample.targets.chances.values().eq(&[1.0]));
    bench.samples.iter_mut().for_each(|sample| sample.targets.tags.clear());
    let weighted = number(&bench.loss_with(&bench.model.network.pass()).unwrap());
    bench.loss = even;
    let ratio = weighted / number(&bench.loss_with(&bench.model.network.pass()).unwrap());
    assert!((ratio - 2.0).abs() < 0.05, "{ratio}");
}

#[test]
fn pretraining_lowers_the_masked_language_model_loss_on_unseen_text() {
    let Bench { recipe, data, mut model, mask, samples, .. } =
        Bench::new(&["text.pieces=600", "pretraining=[{ epochs = 6, learning_rate = 3e-3 }]"]);
    let unseen = Vec::from_iter(made_up(210)[90..].iter().map(|row| model.text.encode(&row.text).unwrap()));
    let loss = |model: &TorchModel| {
        number(&pretraining::loss(model, &model.network.pass(), &model.batch(&unseen), mask).unwrap())
    };
    pretraining::add_head(&mut model.network.weights);
    let (before, folder) = (loss(&model), Folder::new());

    let checkpoint = Checkpoint::claim(&folder.path(""), &recipe, &data).unwrap();
    let seen = Vec::from_iter(samples.into_iter().map(|sample| sample.message));
    pretraining::run(&mut model, mask, &seen, &recipe.pretraining[0], &recipe, &checkpoint.stage("only")).unwrap();
    assert!(loss(&model) < 0.7 * before, "from {before} to {}", loss(&model));
}
