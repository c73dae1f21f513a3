//! The loss of a batch: cross-entropy against the targets, for each label that a message has targets for.

use anyhow::Result;
use engine::Tokenised;
use shared::crf::Scores;
use tch::{Kind, Reduction, Tensor};

use super::links::Link;
use super::targets::{Targets, expected_transitions};
use crate::compute::upload;
use crate::labels::LabelSet;
use crate::networks::batch::{Batch, BatchRow, padded};
use crate::networks::model::TorchModel;
use crate::networks::pass::Pass;
use crate::networks::{crf, linker};
use crate::recipe::training::Training;

/// A message and what it should be taught.
pub struct Sample {
    pub message: Tokenised,
    pub targets: Targets,
}

/// The weights of the loss's parts.
pub struct Loss {
    label_weight: f64,
    /// For each flag, the cost of a miss against that of a false alarm.
    miss_costs: Vec<f32>,
    /// The rows that a batch's sum is divided by.
    rows: usize,
}

impl Loss {
    pub fn new(training: &Training, labels: &LabelSet, samples: &[Sample]) -> Self {
        let cost = |name: &String| {
            let chances = samples.iter().filter_map(|sample| sample.targets.chances.get(&(name.clone(), None)));
            let (yes, no) = chances.fold((1.0, 1.0), |(yes, no), chance| (yes + chance, no + 1.0 - chance));
            if training.cost_sensitive { no / yes } else { 1.0 }
        };
        let miss_costs = labels.flags.iter().map(|flag| cost(&flag.name)).collect();
        Self { label_weight: training.label_weight, miss_costs, rows: training.batch }
    }

    /// The loss of `batch`, which holds the messages of `samples`.
    pub fn of(&self, model: &TorchModel, pass: &Pass<'_>, batch: &Batch<'_>, samples: &[&Sample]) -> Result<Tensor> {
        let outputs = model.network.forward(pass, batch)?;
        let mut loss = self.of_logits(&model.labels, &outputs.logits, batch, samples) * self.label_weight;
        if samples.iter().any(|sample| !sample.targets.tags.is_empty()) {
            loss += of_spans(model, &outputs.emissions, batch, samples);
        }
        if let Some(of_links) = of_links(pass, &outputs.states, batch, samples) {
            loss += of_links;
        }
        Ok(loss / self.rows as f64)
    }

    /// As on the device, a long message's flag is its highest window's, and its class logits are summed.
    fn of_logits(&self, labels: &LabelSet, logits: &Tensor, batch: &Batch<'_>, samples: &[&Sample]) -> Tensor {
        let (keys, device) = (labels.logit_keys(), logits.device());
        let table = |entry: fn(Option<&f32>) -> f32| {
            let row = |sample: &&Sample| keys.iter().map(|key| entry(sample.targets.chances.get(key))).collect();
            upload(padded(samples.iter().map(row).collect()), device)
        };
        let (chances, known) =
            (table(|chance| chance.copied().unwrap_or(0.0)), table(|chance| chance.is_some().into()));
        let owners =
            upload(Tensor::from_slice(&batch.rows.iter().map(|row| row.owner as i64).collect::<Vec<_>>()), device);
        let by_message = |start: i64, count: i64, how: &str| {
            let logits = logits.narrow(1, start, count);
            let empty = Tensor::zeros([samples.len() as i64, count], (Kind::Float, device));
            empty.internal_scatter_reduce(0, &owners.unsqueeze(1).expand_as(&logits), &logits, how, false)
        };

        let mut start = labels.flags.len() as i64;
        let mut loss = by_message(0, start, "amax").binary_cross_entropy_with_logits(
            &chances.narrow(1, 0, start),
            Some(known.narrow(1, 0, start)),
            Some(upload(Tensor::from_slice(&self.miss_costs), device)),
            Reduction::Sum,
        );
        for count in labels.classes.iter().map(|class| class.values.len() as i64) {
            let log_chances = by_message(start, count, "sum").log_softmax(-1, Kind::Float);
            loss -= (log_chances * chances.narrow(1, start, count)).sum(Kind::Float);
            start += count;
        }
        loss
    }
}

fn of_spans(model: &TorchModel, emissions: &Tensor, batch: &Batch<'_>, samples: &[&Sample]) -> Tensor {
    let (mut tags, mut transitions, mut last, mut known) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for row in &batch.rows {
        for label in &model.labels.spans {
            let given = samples[row.owner].targets.tags.get(&label.kind);
            let mut window: Vec<Scores> = given.map_or_else(
                || vec![Scores::default(); row.words().len()],
                |tags| tags[row.window.words.indices()].to_vec(),
            );
            transitions.push(expected_transitions(&mut window).as_flattened().to_vec());
            last.push(window[window.len() - 1].to_vec());
            tags.push(window.into_flattened());
            known.push(vec![f32::from(given.is_some())]);
        }
    }
    let (rows, labels, device) = (batch.rows.len() as i64, model.labels.spans.len() as i64, emissions.device());
    let shaped =
        |values, rest: &[i64]| upload(padded::<f32>(values).view([&[rows, labels], rest].concat().as_slice()), device);
    let present = upload(padded(batch.rows.iter().map(|row| vec![true; row.words().len()]).collect()), device);
    let emissions = emissions.gather(1, &batch.word_steps.unsqueeze(-1).expand([-1, -1, 3 * labels], false), false);
    let emissions = emissions.view([rows, -1, labels, 3]).transpose(1, 2);

    let weights = &model.network.weights;
    let (tags, transitions, last) = (shaped(tags, &[-1, 3]), shaped(transitions, &[3, 3]), shaped(last, &[3]));
    let score = crf::expected_score(weights, &emissions, &tags, &transitions, &last);
    ((crf::log_partition(weights, &emissions, &present) - score) * shaped(known, &[])).sum(Kind::Float)
}

/// A span is taught in the window that owns its first word, on those of its words that the window holds.
fn of_links(pass: &Pass<'_>, states: &Tensor, batch: &Batch<'_>, samples: &[&Sample]) -> Option<Tensor> {
    let steps = states.size()[1] as usize;
    let (mut shares, mut answers) = (Vec::new(), Vec::new());
    for (index, BatchRow { owner, message, window, .. }) in batch.rows.iter().enumerate() {
        let is_owned = |link: &&Link| window.owned.indices().contains(&link.words.start.0);
        for link in samples[*owner].targets.links.iter().filter(is_owned) {
            let words = link.words.start.0..link.words.end.min(window.words.end).0;
            let mut of_steps = vec![0.0; batch.rows.len() * steps];
            for word in words.clone() {
                of_steps[index * steps + message.encoded().step_of(window.words, word)] += 1.0 / words.len() as f32;
            }
            shares.push(of_steps);
            answers.push(link.row as i64);
        }
    }
    (!answers.is_empty()).then(|| {
        let means = upload(padded(shares), states.device()).matmul(&states.flatten(0, 1).to_kind(Kind::Float));
        let logits = pass.exact_linear(linker::CONCEPTS, &pass.exact_linear(linker::VECTORS, &means));
        let answers = upload(Tensor::from_slice(&answers), states.device());
        logits.cross_entropy_loss(&answers, None::<Tensor>, Reduction::Sum, -1, 0.0)
    })
}
