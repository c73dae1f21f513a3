//! Puts a model into a bundle.

use anyhow::{Result, bail};
use shared::bundle::{Bundle, Section, Tag};
use shared::crf::Scores;
use shared::manifest::Manifest;
use tamiz::Engine;
use tamiz::engine::probes::Probe;
use tamiz::engine::{Reading, decide};

use crate::model::Model;
use crate::text::Vocabulary;
use crate::written;

/// The test messages that a bundle gets of each kind: those that report a side effect, and those that do not.
const PROBES_OF_A_KIND: usize = 12;

/// They are chosen from one in this many of the built-in messages.
const CANDIDATE_STEP: usize = 16;

/// A model with its network as an int8 graph.
pub struct Export {
    graph: Vec<u8>,
}

impl Export {
    /// Why the device cannot run `model`, if it cannot.
    pub fn obstacle(model: &Model) -> Option<&'static str> {
        if !model.network.frozen.is_empty() {
            Some("it needs a tagger or a language model")
        } else if model.text.settings.rules.keep_spelling {
            Some("it keeps spelling")
        } else if matches!(model.text.vocabulary, Vocabulary::Teacher { .. }) {
            Some("its vocabulary is byte-level BPE")
        } else {
            None
        }
    }

    pub fn new(model: &Model) -> Result<Self> {
        Ok(Self { graph: graph::export(&model.network.architecture, &model.network.exported_weights()?)? })
    }

    /// The bundle, loaded as the device loads it.
    pub fn bundle(&self, model: &Model, scores: &str, probes: &[Probe]) -> Result<Engine> {
        let Vocabulary::Device { bytes: vocabulary, .. } = &model.text.vocabulary else {
            bail!("a teacher cannot be exported")
        };
        let manifest = postcard::to_allocvec(&Manifest { scores, ..model.manifest()? })?;
        let (probes, training) = (serde_json::to_vec(probes)?, serde_json::to_vec(&model.network.architecture)?);
        let mut sections = vec![
            Section::new(Tag::MANIFEST, &manifest),
            Section::new(Tag::VOCAB, vocabulary),
            Section::new(Tag::COMPOUNDS, &model.text.compounds),
            Section::new(Tag::LISTS, &model.text.lists),
            Section::new(Tag::GRAPH, &self.graph),
            Section::new(Tag::PROBES, &probes),
            Section::new(Tag::TRAINING, &training),
        ];
        sections.extend(model.concepts.iter().map(|bytes| Section::new(Tag::CONCEPTS, bytes)));
        let mut bytes = Vec::new();
        Bundle::write(&sections, &mut bytes)?;
        Engine::from_bytes(bytes)
    }
}

/// The made-up messages whose results lie furthest from every threshold. No user's text is among them.
pub fn probes(engine: &Engine) -> Result<Vec<Probe>> {
    let mut candidates = Vec::new();
    for row in written::train()?.into_iter().step_by(CANDIDATE_STEP) {
        let (result, reports) = (engine.screen(&row.text)?, row.flag("ade") == Some(true));
        // Only the plainest reports bind later models.
        let plain = reports && matches!(row.kind.as_deref(), Some("report" | "danger"));
        let binding = plain && result.flags.get("ade").is_some_and(|flag| flag.flagged && flag.score > 0.9);
        let probe = Probe::new(&row.text, result, binding.then(|| "ade".into()).into_iter().collect());
        candidates.push((margin(engine.manifest(), &row.text, &engine.read(&row.text)?)?, reports, plain, probe));
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let reports = candidates.iter().filter(|(_, _, plain, _)| *plain).take(PROBES_OF_A_KIND);
    let others = candidates.iter().filter(|(_, reports, ..)| !reports).take(PROBES_OF_A_KIND);
    Ok(reports.chain(others).map(|(.., probe)| probe.clone()).collect())
}

/// How far the closest of a message's decisions is from going the other way.
fn margin(manifest: &Manifest<'_>, text: &str, reading: &Reading) -> Result<f32> {
    let result = decide(manifest, text, reading)?;
    let mut margins: Vec<f32> =
        manifest.flags.iter().map(|flag| (result.flags[flag.name].score - flag.threshold).abs()).collect();
    margins.extend(result.classes.values().map(|class| class.score - 0.5));
    let mut scratch = vec![Scores::default(); 2 * reading.words.len()];
    for (label, emissions) in manifest.spans.iter().zip(&reading.emissions) {
        let marginals = label.crf.posterior(emissions, &mut scratch)?.marginals;
        margins.extend(marginals.iter().map(|tags| tags.iter().copied().fold(0.0, f32::max) - 0.5));
    }
    Ok(margins.into_iter().fold(1.0, f32::min))
}
