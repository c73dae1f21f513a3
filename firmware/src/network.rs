//! Runs the bundle's ONNX graph on tract.

use anyhow::Result;
use bytes::Bytes;
use shared::inputs::{Encoded, Layout, WORD_CHARACTERS, WORD_PIECES};
use shared::marks::SLOTS;
use shared::units::WordRange;
use tract_onnx::prelude::*;

/// The graph's inputs for one window, in the graph's order: `input_ids`, `marks` and, for words, `characters`.
pub struct Inputs(Vec<(Vec<usize>, Vec<i64>)>);

impl Inputs {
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

pub struct Outputs {
    pub logits: Vec<f32>,
    pub emissions: Vec<f32>,
}

pub struct Network(Arc<TypedRunnableModel>);

impl Network {
    pub fn load(graph: Bytes) -> Result<Self> {
        Ok(Self(tract_onnx::onnx().model_for_read(&mut &graph[..])?.into_optimized()?.into_runnable()?))
    }

    pub fn run(&self, inputs: &Inputs) -> Result<Outputs> {
        let inputs = inputs.0.iter().map(|(shape, data)| Ok(Tensor::from_shape(shape, data)?.into()));
        let outputs = self.0.run(inputs.collect::<Result<_>>()?)?;
        let output = |index: usize| anyhow::Ok(outputs[index].to_plain_array_view::<f32>()?.iter().copied().collect());
        Ok(Outputs { logits: output(0)?, emissions: output(1)? })
    }
}
