//! The networks, as functions of a map of named weights. `graph::Architecture` documents the names.

pub mod crf;
pub mod frozen;
pub mod heads;
pub mod hta;
pub mod pass;
pub mod transformer;

use anyhow::Result;
use graph::Architecture;
use tch::Tensor;

use self::frozen::Frozen;
use self::pass::Pass;
use crate::batch::Batch;
use crate::compute::Compute;
use crate::files::Tensors;

pub struct Network {
    pub architecture: Architecture,
    pub weights: Tensors,
    /// The models that give HTA features and are not trained with it.
    pub frozen: Frozen,
    pub compute: Compute,
}

/// What the network gives for a batch of `B` windows of `T` steps.
pub struct Outputs {
    /// `[B, logits]`
    pub logits: Tensor,
    /// `[B, T, 3 × span labels]`
    pub emissions: Tensor,
}

impl Network {
    /// Moves `weights` to the device.
    pub fn new(architecture: Architecture, mut weights: Tensors, frozen: Frozen, compute: Compute) -> Self {
        weights.values_mut().for_each(|weight| *weight = weight.to(compute.device));
        Self { architecture, weights, frozen, compute }
    }

    /// A pass without dropout.
    pub fn pass(&self) -> Pass<'_> {
        Pass::new(&self.weights, self.compute)
    }

    pub fn forward(&self, pass: &Pass<'_>, batch: &Batch<'_>) -> Result<Outputs> {
        let states = match &self.architecture {
            Architecture::Transformer(shape) => {
                transformer::states(shape, pass, batch).pop().expect("there is a layer")
            }
            Architecture::Hta(shape) => hta::states(shape, pass, batch, self.frozen.features(pass, batch)?),
        };
        Ok(heads::apply(pass, &states, &batch.present))
    }

    /// The weights that go into the ONNX graph.
    pub fn exported_weights(&self) -> Result<graph::Weights> {
        let exported = self.weights.iter().filter(|(name, _)| !name.starts_with("crf.") && !name.starts_with("mlm."));
        exported
            .map(|(name, tensor)| {
                let shape = tensor.size().into_iter().map(|length| length as usize).collect();
                Ok((name.clone(), graph::Array { shape, data: floats(tensor)? }))
            })
            .collect()
    }
}

/// Whether a weight belongs to the encoder, and not to what is put on it or beside it for the task.
pub fn in_encoder(name: &str) -> bool {
    !["heads.", "crf.", "mlm.", "embeddings.marks"].iter().any(|prefix| name.starts_with(prefix))
}

/// A tensor's numbers in row-major order.
pub fn floats(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(Vec::try_from(tensor.detach().reshape(-1))?)
}
