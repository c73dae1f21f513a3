//! A model in libtorch: a text path, a network and labels. It is saved as the folder `model` of a run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use engine::{Engine, Outputs, RawScores, Tokenised};
use graph::Architecture;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shared::bundle::Tag;
use shared::clean::TextVersion;
use shared::manifest::{Manifest, Output};
use shared::words::Word;
use tch::{Device, Tensor};

use super::batch::{Batch, group, padded};
use super::crf;
use super::frozen::{FrozenModels, SpeechTagger};
use super::linker::ConceptNames;
use super::network::Network;
use super::weights::floats;
use crate::compute::Compute;
use crate::files;
use crate::labels::LabelSet;
use crate::recipe::training::BatchLimit;
use crate::text::text_path::{TextPath, TextSettings};
use crate::text::vocabulary::Vocabulary;

/// The tokens in a batch that is only read, on the CPU and on a GPU.
const READING_TOKENS: usize = 2048;
const GPU_READING_TOKENS: usize = 16_384;

pub struct TorchModel {
    pub name: String,
    pub text: TextPath,
    pub network: Network,
    pub labels: LabelSet,
    /// The bundle's section of concepts, if it has one.
    pub concepts: Option<Vec<u8>>,
    /// What its linker chooses among, if it has one.
    pub linked_concepts: Option<ConceptNames>,
    /// What it was trained from.
    pub provenance: String,
}

/// The content of `model.json`.
#[derive(Serialize, Deserialize)]
struct Description {
    name: String,
    text_version: u16,
    text: TextSettings,
    architecture: Architecture,
    language_model: Option<String>,
    labels: LabelSet,
    linked_concepts: Option<ConceptNames>,
    provenance: String,
}

impl TorchModel {
    /// Whether `run` holds a saved model.
    pub fn is_in(run: &Path) -> bool {
        run.join("model/model.json").exists()
    }

    pub fn save(&self, run: &Path) -> Result<()> {
        let folder = run.join("model");
        if folder.exists() {
            std::fs::remove_dir_all(&folder)?;
        }
        match &self.text.vocabulary {
            Vocabulary::Device { bytes, .. } => files::write(&folder.join("vocabulary.bin"), bytes)?,
            Vocabulary::Teacher { json, .. } => files::write(&folder.join("tokenizer.json"), json)?,
        }
        files::write(&folder.join("compounds.bin"), &self.text.compounds)?;
        files::write(&folder.join("lists.bin"), &self.text.lists)?;
        self.concepts.iter().try_for_each(|bytes| files::write(&folder.join("concepts.bin"), bytes))?;
        files::write_tensors(&folder.join("weights.safetensors"), &self.network.weights)?;
        self.network.frozen.tagger.iter().try_for_each(|tagger| tagger.save(&folder.join("tagger")))?;
        let description = Description {
            name: self.name.clone(),
            text_version: self.text.settings.rules.version as u16,
            text: self.text.settings,
            architecture: self.network.architecture.clone(),
            language_model: self.network.frozen.language_model.as_ref().map(|model| model.name.clone()),
            labels: self.labels.clone(),
            linked_concepts: self.linked_concepts.clone(),
            provenance: self.provenance.clone(),
        };
        files::write_json(&folder.join("model.json"), &description)
    }

    pub fn load(run: &Path, compute: Compute) -> Result<Self> {
        ensure!(Self::is_in(run), "{} holds no finished run; name the --out folder of `train`", run.display());
        let path = |name| run.join("model").join(name);
        let optional = |name| Some(path(name)).filter(|path: &PathBuf| path.exists());
        let Description {
            name,
            text_version,
            mut text,
            architecture,
            language_model,
            labels,
            linked_concepts,
            provenance,
        } = files::read_json(&path("model.json"))?;
        text.rules.version = TextVersion::new(text_version)
            .with_context(|| format!("{} has a later text path; upgrade the trainer", run.display()))?;
        let vocabulary = match optional("tokenizer.json") {
            Some(json) => Vocabulary::from_json(files::read(&json)?)?,
            None => Vocabulary::from_section(files::read(&path("vocabulary.bin"))?)?,
        };
        let (compounds, lists) = (files::read(&path("compounds.bin"))?, files::read(&path("lists.bin"))?);
        let frozen = Self::load_frozen(optional("tagger").as_deref(), language_model.as_deref(), compute)?;
        Ok(Self {
            name,
            text: TextPath { settings: text, vocabulary, compounds, lists },
            network: Network::new(architecture, files::read_tensors(&path("weights.safetensors"))?, frozen, compute),
            labels,
            concepts: optional("concepts.bin").as_deref().map(files::read).transpose()?,
            linked_concepts,
            provenance,
        })
    }

    /// The tagger of the run `tagger` and the encoder `language_model`, as features for HTA.
    pub fn load_frozen(tagger: Option<&Path>, language_model: Option<&str>, compute: Compute) -> Result<FrozenModels> {
        let tagger = tagger.map(|run| Self::load(run, compute)).transpose()?;
        FrozenModels::new(tagger.map(|model| Box::new(model) as Box<dyn SpeechTagger>), language_model, compute)
    }

    /// The model that a bundle was exported from, but for the rounding of its weights.
    pub fn from_bundle(engine: &Engine, compute: Compute) -> Result<Self> {
        let (bundle, manifest) = (engine.bundle(), engine.manifest());
        let section = |tag| anyhow::Ok(bundle.require(tag)?.to_vec());
        let architecture = architecture_of(engine)?;
        let mut crfs: Vec<_> = manifest.spans.iter().map(|label| label.crf).collect();
        crfs.resize(crfs.len().max(1), Default::default());
        let mut weights = crf::from_shared(&crfs);
        for (name, graph::Array { shape, data }) in graph::import(bundle.require(Tag::GRAPH)?)? {
            weights.insert(
                name,
                Tensor::from_slice(&data).reshape(shape.iter().map(|&length| length as i64).collect::<Vec<_>>()),
            );
        }
        let linked_concepts = engine.linker().map(|linker| ConceptNames::restore(linker, &mut weights)).transpose()?;
        Ok(Self {
            name: manifest.name.into(),
            text: TextPath {
                settings: TextSettings {
                    rules: manifest.rules,
                    fold_case: false,
                    layout: manifest.layout,
                    window: manifest.window,
                },
                vocabulary: Vocabulary::from_section(section(Tag::VOCAB)?)?,
                compounds: section(Tag::COMPOUNDS)?,
                lists: section(Tag::LISTS)?,
            },
            network: Network::new(architecture, weights, FrozenModels::default(), compute),
            labels: LabelSet::of_manifest(manifest),
            concepts: section(Tag::CONCEPTS).ok(),
            linked_concepts,
            provenance: manifest.provenance.into(),
        })
    }

    pub fn manifest(&self) -> Result<Manifest<'_>> {
        self.manifest_with(&self.labels)
    }

    /// Its manifest with another calibration of its labels.
    pub fn manifest_with<'a>(&'a self, labels: &'a LabelSet) -> Result<Manifest<'a>> {
        let TextSettings { rules, layout, window, .. } = self.text.settings;
        let mut manifest = Manifest {
            text_version: rules.version as u16,
            name: &self.name,
            rules,
            layout,
            window,
            flags: Default::default(),
            classes: Default::default(),
            spans: Default::default(),
            provenance: &self.provenance,
            scores: "",
        };
        labels.describe(&crf::to_shared(&self.network.weights)?, &mut manifest)?;
        Ok(manifest)
    }

    pub fn batch<'a>(&self, messages: impl IntoIterator<Item = &'a Tokenised>) -> Batch<'a> {
        Batch::new(messages, self.text.settings.window, self.network.compute.device)
    }

    /// The network's raw scores for each text.
    pub fn read(&self, texts: &[&str]) -> Result<Vec<RawScores>> {
        let path = &self.text;
        self.read_messages(&texts.par_iter().map(|text| path.encode(text)).collect::<Result<Vec<_>>>()?)
    }

    pub fn read_messages(&self, messages: &[Tokenised]) -> Result<Vec<RawScores>> {
        let _guard = tch::no_grad_guard();
        let manifest = self.manifest()?;
        let mut raw_scores: Vec<_> =
            messages.iter().map(|message| RawScores::new(&manifest, message.words.clone())).collect();
        let tokens = if self.network.compute.device.is_cuda() { GPU_READING_TOKENS } else { READING_TOKENS };
        for members in group(messages.iter(), BatchLimit::Tokens(tokens), None) {
            let batch = self.batch(members.iter().map(|&index| &messages[index]));
            let outputs = self.network.forward(&self.network.pass(), &batch)?;
            let [logits, emissions] = [outputs.logits, outputs.emissions].map(|output| output.to(Device::Cpu));
            for (index, row) in (0..).zip(&batch.rows) {
                let logits = floats(&logits.get(index))?;
                let emissions = floats(&emissions.get(index).narrow(0, 0, row.steps as i64))?;
                let named = [(Output::logits(0).name.into(), logits), (Output::emissions(0).name.into(), emissions)];
                let message_scores = &mut raw_scores[members[row.owner]];
                message_scores.add_window(&manifest, &row.message.encoded(), row.window, &Outputs(named.into()))?;
            }
        }
        Ok(raw_scores)
    }
}

/// The architecture of a bundle that the trainer can continue.
pub fn architecture_of(engine: &Engine) -> Result<Architecture> {
    let json = engine.bundle().get(Tag::TRAINING).with_context(|| {
        format!(
            "{} cannot be trained further here: its graph was made elsewhere and packed, and the trainer continues only \
             its own networks\n  train the graph with the tool that made it and run `tamiz-trainer pack` again, or \
             continue a bundle that `tamiz-trainer train` wrote",
            engine.manifest().name
        )
    })?;
    serde_json::from_slice(json).context("the bundle's network is unknown; upgrade the trainer")
}

impl SpeechTagger for TorchModel {
    fn tag_count(&self) -> usize {
        self.labels.spans.len()
    }

    fn one_hot_tags(&self, rows: &[&[Word]]) -> Result<Vec<Tensor>> {
        use shared::crf::Tag::{Begin, Outside};

        let messages =
            rows.iter().map(|words| self.text.encode_words(words.to_vec(), None)).collect::<Result<Vec<_>>>()?;
        let odds = |tag: &Vec<[f32; 3]>| tag.iter().map(|word| word[Begin as usize] - word[Outside as usize]).collect();
        let one_hot = |raw: &RawScores| {
            let likeliest = padded::<f32>(raw.emissions.iter().map(odds).collect()).argmax(0, false);
            likeliest.one_hot(self.tag_count() as i64)
        };
        Ok(self.read_messages(&messages)?.iter().map(one_hot).collect())
    }

    fn save(&self, run: &Path) -> Result<()> {
        Self::save(self, run)
    }
}
