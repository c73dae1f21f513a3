//! A network: an architecture and a map of named weights. `graph::Architecture` documents the names.

use anyhow::Result;
use graph::Architecture;

use super::batch::Batch;
use super::frozen::FrozenModels;
use super::heads::{self, BatchOutputs};
use super::pass::Pass;
use super::weights::floats;
use super::{hta, linker, transformer};
use crate::compute::Compute;
use crate::files::Tensors;

pub struct Network {
    pub architecture: Architecture,
    pub weights: Tensors,
    /// The models that give HTA features and are not trained with it.
    pub frozen: FrozenModels,
    pub compute: Compute,
}

impl Network {
    /// Moves `weights` to the device.
    pub fn new(architecture: Architecture, mut weights: Tensors, frozen: FrozenModels, compute: Compute) -> Self {
        weights.values_mut().for_each(|weight| *weight = weight.to(compute.device));
        Self { architecture, weights, frozen, compute }
    }

    /// A pass without dropout.
    pub fn pass(&self) -> Pass<'_> {
        Pass::new(&self.weights, self.compute)
    }

    pub fn forward(&self, pass: &Pass<'_>, batch: &Batch<'_>) -> Result<BatchOutputs> {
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
        let mut exported = exported.map(|(name, tensor)| (name.clone(), tensor.detach())).collect();
        linker::for_graph(&mut exported);
        exported
            .iter()
            .map(|(name, tensor)| {
                let shape = tensor.size().into_iter().map(|length| length as usize).collect();
                Ok((name.clone(), graph::Array { shape, data: floats(tensor)? }))
            })
            .collect()
    }
}
