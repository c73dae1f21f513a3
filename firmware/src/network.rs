//! Runs the bundle's ONNX graph on tract, with one operator of ours for each block that [`graph::recognise`] finds.

mod embeddings;
mod heads;
mod hta;
mod operator;
mod parameters;
mod plan;
#[cfg(test)]
mod tests;
mod transformer;

use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use kernels::Kernels;
use shared::inputs::{Encoded, Layout, WORD_CHARACTERS, WORD_PIECES};
use shared::marks::SLOTS;
use shared::units::WordRange;
use tract_core::prelude::*;

/// The most steps in one window, and the most values in one step. Together they bound the working memory.
const MAX_STEPS: usize = 1024;
const MAX_WIDTH: usize = 16_384;

/// The graph's inputs for one window, in the graph's order: `input_ids`, `marks` and, for words, `characters`.
///
/// Each is a shape and its values.
pub struct Inputs(pub Vec<(Vec<usize>, Vec<i64>)>);

impl Inputs {
    /// The inputs for these words of a message.
    pub fn new(encoded: &Encoded<'_>, window: WordRange) -> Self {
        let marks: Vec<i64> = encoded.mark_rows(window).collect();
        let (steps, ids) = (marks.len() / SLOTS, encoded.input_ids(window).collect());
        let marks = (vec![1, steps, SLOTS], marks);
        Self(match encoded.layout {
            Layout::Pieces => vec![(vec![1, steps], ids), marks],
            Layout::Words => {
                let characters = (vec![1, steps, WORD_CHARACTERS], encoded.characters(window).collect());
                vec![(vec![1, steps, WORD_PIECES], ids), marks, characters]
            }
        })
    }
}

/// The graph's outputs for one window.
#[derive(Debug, PartialEq)]
pub struct Outputs {
    /// One for each flag, and then one for each value of each class.
    pub logits: Vec<f32>,
    /// For each step, three scores for each span label.
    pub emissions: Vec<f32>,
}

pub struct Network(Arc<TypedRunnableModel>);

impl Network {
    pub fn load(graph: Bytes) -> Result<Self> {
        Self::with_kernels(graph, chosen_kernels()?)
    }

    fn with_kernels(graph: Bytes, kernels: Kernels) -> Result<Self> {
        let model = graph::onnx::Model::from_bytes(graph);
        model.and_then(|model| plan::build(&model, kernels)).map(Self).map_err(explain)
    }

    pub fn run(&self, inputs: &Inputs) -> Result<Outputs> {
        let inputs = inputs.0.iter().map(|(shape, data)| Ok(Tensor::from_shape(shape, data)?.into()));
        let outputs = self.0.run(inputs.collect::<Result<_>>()?).map_err(explain)?;
        let output = |index: usize| operator::values(&outputs[index]).map(<[f32]>::to_vec).map_err(explain);
        Ok(Outputs { logits: output(0)?, emissions: output(1)? })
    }
}

/// The kernels that `TAMIZ_KERNELS` names, or else the fastest that this processor can run.
pub fn chosen_kernels() -> Result<Kernels> {
    let Some(name) = std::env::var_os("TAMIZ_KERNELS") else { return Ok(Kernels::fastest()) };
    Kernels::available().find(|kernels| name == kernels.name()).with_context(|| {
        let names: Vec<_> = Kernels::available().map(Kernels::name).collect();
        format!("TAMIZ_KERNELS is {name:?}; unset it, or name one that this processor can run: {}", names.join(", "))
    })
}

/// Gives a failure as one line, without the context that tract adds about its nodes.
fn explain(error: anyhow::Error) -> anyhow::Error {
    let cause = error.root_cause().to_string();
    let cause: String = cause.chars().take_while(|character| !character.is_control()).take(200).collect();
    anyhow!("the bundle's graph cannot be run ({cause}); export the bundle again")
}
