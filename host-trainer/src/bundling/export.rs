//! Puts a model into a bundle.

use anyhow::{Result, bail};
use engine::Engine;
use engine::probes::Probe;
use shared::manifest::Manifest;

use super::parts::BundleParts;
use crate::networks::model::TorchModel;
use crate::text::vocabulary::Vocabulary;

/// A model's network as an int8 ONNX graph.
pub struct ExportedGraph {
    graph: Vec<u8>,
}

impl ExportedGraph {
    /// Why the device cannot run `model`, if it cannot.
    pub fn obstacle(model: &TorchModel) -> Option<&'static str> {
        if !model.network.frozen.is_empty() {
            Some("it needs a tagger or a language model")
        } else if model.text.settings.rules.keep_spelling {
            Some("it keeps spelling")
        } else if model.text.settings.fold_case {
            Some("it has text.fold_case")
        } else if matches!(model.text.vocabulary, Vocabulary::Teacher { .. }) {
            Some("its vocabulary is byte-level BPE")
        } else {
            None
        }
    }

    pub fn new(model: &TorchModel) -> Result<Self> {
        Ok(Self { graph: graph::export(&model.network.architecture, &model.network.exported_weights()?)? })
    }

    /// The bundle, loaded as the device loads it.
    pub fn bundle(&self, model: &TorchModel, scores: &str, probes: &[Probe]) -> Result<Engine> {
        let Vocabulary::Device { bytes: vocabulary, .. } = &model.text.vocabulary else {
            bail!("a teacher cannot be exported")
        };
        let training = serde_json::to_vec(&model.network.architecture)?;
        let linker = model.linked_concepts.as_ref().map(|names| names.section(&model.network.weights)).transpose()?;
        let parts = BundleParts {
            vocabulary,
            compounds: &model.text.compounds,
            lists: &model.text.lists,
            graph: &self.graph,
            training: Some(&training),
            concepts: model.concepts.as_deref(),
            linker: linker.as_deref(),
        };
        parts.load(&Manifest { scores, ..model.manifest()? }, probes)
    }
}
