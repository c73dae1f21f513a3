//! Writes a bundle from its parts.

use anyhow::Result;
use engine::Engine;
use engine::probes::Probe;
use shared::bundle::{Bundle, Section, Tag};
use shared::manifest::Manifest;

use crate::compute;

/// The sections that stay the same while a bundle is calibrated and scored.
pub struct BundleParts<'a> {
    pub vocabulary: &'a [u8],
    pub compounds: &'a [u8],
    pub lists: &'a [u8],
    pub graph: &'a [u8],
    /// The architecture as JSON, if the trainer can continue the graph.
    pub training: Option<&'a [u8]>,
    pub concepts: Option<&'a [u8]>,
    pub linker: Option<&'a [u8]>,
}

impl BundleParts<'_> {
    /// The bundle, loaded as the device loads it.
    pub fn load(&self, manifest: &Manifest<'_>, probes: &[Probe]) -> Result<Engine> {
        let (manifest, probes) = (postcard::to_allocvec(manifest)?, serde_json::to_vec(probes)?);
        let mut sections = vec![
            Section::new(Tag::MANIFEST, &manifest),
            Section::new(Tag::VOCAB, self.vocabulary),
            Section::new(Tag::COMPOUNDS, self.compounds),
            Section::new(Tag::LISTS, self.lists),
            Section::new(Tag::GRAPH, self.graph),
            Section::new(Tag::PROBES, &probes),
        ];
        sections.extend(self.training.map(|bytes| Section::new(Tag::TRAINING, bytes)));
        sections.extend(self.concepts.map(|bytes| Section::new(Tag::CONCEPTS, bytes)));
        sections.extend(self.linker.map(|bytes| Section::new(Tag::LINKER, bytes)));
        let mut bytes = Vec::new();
        Bundle::write(&sections, &mut bytes)?;
        Ok(Engine::from_bytes(bytes)?.with_threads(compute::threads()))
    }
}
