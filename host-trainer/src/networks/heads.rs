//! The heads that every network ends in: additive attention pooling for flags and classes, and emissions for spans.

use tch::{Kind, Tensor};

use super::pass::Pass;
use super::weights::{add_linear, width, zeros};
use crate::files::Tensors;
use crate::labels::LabelSet;

/// The hidden width of the additive attention.
const POOL_WIDTH: usize = 64;

/// What the network gives for a batch of `B` windows of `T` steps.
pub struct BatchOutputs {
    /// `[B, logits]`
    pub logits: Tensor,
    /// `[B, T, 3 × span labels]`
    pub emissions: Tensor,
    /// `[B, T, D]`: what the heads read.
    pub states: Tensor,
}

pub fn apply(pass: &Pass<'_>, states: &Tensor, present: &Tensor) -> BatchOutputs {
    let states = pass.drop_out(states.shallow_clone());
    let scores = pass.exact_linear("heads.score", &pass.exact_linear("heads.pool", &states).tanh()).squeeze_dim(-1);
    let attention = scores.masked_fill(&present.logical_not(), f64::NEG_INFINITY).softmax(-1, Kind::Float);
    let pooled = attention.unsqueeze(1).bmm(&states).squeeze_dim(1);
    BatchOutputs {
        logits: pass.exact_linear("heads.logits", &pooled),
        emissions: pass.exact_linear("heads.emissions", &states),
        states,
    }
}

/// New heads for `labels`, on states of this width.
pub fn untrained(labels: &LabelSet, width: usize) -> Tensors {
    let (mut weights, spans) = (Tensors::new(), labels.spans.len().max(1));
    add_linear(&mut weights, "heads.pool", POOL_WIDTH, width);
    add_linear(&mut weights, "heads.score", 1, POOL_WIDTH);
    add_linear(&mut weights, "heads.logits", labels.logit_keys().len().max(1), width);
    add_linear(&mut weights, "heads.emissions", 3 * spans, width);
    // Few words are in a span. A bias towards Outside keeps the first gradients small.
    weights.insert("heads.emissions.bias".into(), Tensor::from_slice(&[2.0_f32, -2.0, -2.0].repeat(spans)));
    weights.insert("crf.start".into(), zeros(&[spans, 3]));
    weights.insert("crf.transitions".into(), zeros(&[spans, 3, 3]));
    weights.insert("crf.end".into(), zeros(&[spans, 3]));
    weights
}

/// Whether a weight has rows for each label.
pub fn has_label_rows(name: &str) -> bool {
    ["heads.logits.", "heads.emissions.", "crf."].iter().any(|prefix| name.starts_with(prefix))
}

/// Changes the heads in `weights` from the labels `old` to `new`, which must begin with the same span labels.
/// Each old label keeps what it has learned.
pub fn extend(weights: &mut Tensors, old: &LabelSet, new: &LabelSet) {
    let _guard = tch::no_grad_guard();
    let new_keys = new.logit_keys();
    let places = old.logit_keys().into_iter().filter_map(|key| new_keys.iter().position(|new| *new == key));
    let places = Tensor::from_slice(&places.map(|place| place as i64).collect::<Vec<_>>());
    for (name, mut fresh) in untrained(new, width(&weights["heads.pool.weight"])) {
        let learned = weights[&name].to(fresh.device());
        let rows = |count: usize| Tensor::arange(count as i64, (Kind::Int64, fresh.device()));
        let places = match name.rsplit_once('.').map_or("", |(layer, _)| layer) {
            "heads.logits" => places.shallow_clone(),
            "heads.emissions" => rows(3 * old.spans.len()),
            "crf" => rows(old.spans.len()),
            _ => continue,
        };
        weights.insert(name, fresh.index_copy_(0, &places, &learned.narrow(0, 0, places.numel() as i64)));
    }
}
