//! The recipe: one TOML file that describes a run. `docs/recipes.md` explains each key.

mod defaults;
mod overrides;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use corpus::ReadOptions;
use corpus::augment::Augment;
use serde::Deserialize;
use shared::clean::Rules;
use toml::Table;

use crate::batch::Limit;
use crate::ensemble::MAX_MEMBERS;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub name: String,
    pub seed: u64,
    /// The sources and their licences, for the bundle's provenance.
    pub credits: String,
    /// An earlier run or a bundle whose network, text path and labels this run begins with.
    pub start: Option<PathBuf>,
    /// Trains one member on each of this many folds.
    pub folds: Option<usize>,
    /// Trains one member with each of these sets of changes to the recipe.
    pub members: Vec<Table>,
    pub text: Text,
    pub transformer: Option<Transformer>,
    pub hta: Option<Hta>,
    pub pretraining: Vec<Pretraining>,
    pub training: Training,
    pub train: Vec<Data>,
    pub dev: Vec<Data>,
    pub test: Vec<Data>,
    /// The TOML that this was read from, with its overrides.
    #[serde(skip)]
    pub source: Table,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Text {
    pub rules: Rules,
    /// The most tokens in a window, special tokens left out.
    pub window: u16,
    /// Cuts the vocabulary to this many pieces.
    pub pieces: Option<usize>,
    /// Splits hashtags into the words of the training text. This puts those words into the bundle.
    pub compounds: bool,
    /// Marks the mentions of the training text in new messages. This puts those mentions into the bundle.
    pub mentions: bool,
    /// A terminology whose terms are marked in messages, and replace mentions in training.
    pub terms: Option<PathBuf>,
    /// A terminology that the bundle links spans to.
    pub concepts: Option<PathBuf>,
    /// A sentiment lexicon in VADER's layout.
    pub sentiment: Option<PathBuf>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Transformer {
    /// A hub name or a folder. Without one, the network starts from random weights.
    pub encoder: Option<String>,
    /// Keeps only the first layers.
    pub layers: Option<usize>,
    /// The width of a network that has no encoder.
    pub width: usize,
}

/// The 2019 network. The defaults are the published sizes.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hta {
    /// The character CNN's filters; 0 switches it off.
    pub filters: usize,
    pub character_width: usize,
    /// The most dimensions of a word vector; 0 switches word vectors off.
    pub word_width: usize,
    /// The encoder whose embeddings give the word vectors.
    pub encoder: Option<String>,
    /// A word2vec or GloVe file that gives them instead.
    pub vectors: Option<PathBuf>,
    /// A run that tags parts of speech.
    pub tagger: Option<PathBuf>,
    /// The frozen encoder whose layers are mixed.
    pub language_model: Option<String>,
    pub units: usize,
    pub heads: usize,
    pub head_width: usize,
    /// Gives the heads the Bi-LSTM's output beside the attention's.
    pub residual: bool,
}

/// One stage of masked language modelling.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pretraining {
    /// Its text. Without any, it is the training text.
    pub data: Vec<Data>,
    pub epochs: usize,
    pub learning_rate: f64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Training {
    pub epochs: usize,
    /// The rows in a batch.
    pub batch: usize,
    /// Fills each batch up to this many tokens instead. `batch` then only scales the loss.
    pub batch_tokens: Option<usize>,
    pub learning_rate: f64,
    pub head_learning_rate: f64,
    /// The weight decay of the encoder's matrices.
    pub decay: f64,
    /// The share of the run over which the rate rises. It then falls to zero.
    pub warmup: f64,
    pub dropout: f64,
    /// The chance that a row is shown without the marks of the word lists.
    pub list_dropout: f32,
    /// Leaves weights whose names begin with any of these as they are.
    pub freeze: Vec<String>,
    /// The weight of flags and classes in the loss, against spans.
    pub label_weight: f64,
    /// Weighs each flag's positives by the ratio of negatives to positives.
    pub cost_sensitive: bool,
    /// Repeats minority rows up to this ratio to the majority.
    pub oversample: Option<f64>,
    /// FGM's ε.
    pub fgm: Option<f64>,
    pub child_tuning: Option<ChildTuning>,
    /// At the end, moves each weight back by this share towards where training began.
    pub average: Option<f64>,
    /// Sets each flag's threshold for this recall on dev, instead of for the best F1.
    pub recall: Option<f32>,
    /// Gives these flags these thresholds, whatever dev says.
    pub thresholds: BTreeMap<String, f32>,
    /// Leaves the thresholds of the model that the run starts from as they are.
    pub keep_thresholds: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChildTuning {
    pub variant: ChildVariant,
    /// The share of the encoder that is updated.
    pub keep: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum ChildVariant {
    /// Task-free: a new random part at each step.
    F,
    /// Task-driven: the part with the most Fisher information.
    D,
}

/// A file of messages, and how it is used.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Data {
    /// A file or folder.
    pub path: PathBuf,
    pub read: ReadOptions,
    /// New names for labels.
    pub rename: BTreeMap<String, String>,
    /// The only labels that it is used for, after renaming.
    pub only: Option<Vec<String>>,
    /// Drops positive rows until they are this share of all.
    pub positives: Option<f64>,
    /// How much of it each epoch takes: 0.5 is half its rows, and 2 is each row twice.
    pub share: f64,
    pub augment: Augment,
    /// A run, ensemble or bundle whose soft labels are learned.
    pub teacher: Option<PathBuf>,
    /// The teacher's part in a label that the row has too.
    pub teacher_weight: f32,
}

impl Recipe {
    /// Reads a recipe, and changes it by overrides of the form `training.epochs=3`.
    pub fn load(path: &Path, overrides: &[String]) -> Result<Self> {
        let load = || Self::parse(&std::fs::read_to_string(path)?, overrides);
        load().with_context(|| format!("cannot use the recipe {}", path.display()))
    }

    pub fn parse(toml: &str, overrides: &[String]) -> Result<Self> {
        // Reading the text itself first puts a line number on any fault in it.
        toml::from_str::<Self>(toml)?;
        let mut source: Table = toml.parse()?;
        for assignment in overrides {
            overrides::assign(&mut source, assignment).with_context(|| format!("cannot set {assignment}"))?;
        }
        Self::from_table(source)
    }

    /// The number of members, if the recipe is for an ensemble.
    pub fn member_count(&self) -> Option<usize> {
        self.folds.or(Some(self.members.len()).filter(|&count| count > 0))
    }

    /// The recipe of one member, counted from 0. Each has its own seed unless it names one.
    pub fn member(&self, index: usize) -> Result<Self> {
        let mut source = self.source.clone();
        source.retain(|key, _| !matches!(key, "members" | "folds"));
        source.insert("seed".into(), (self.seed as i64 + index as i64).into());
        overrides::merge(&mut source, self.members.get(index).cloned().unwrap_or_default());
        Self::from_table(source).with_context(|| format!("cannot use member {}", index + 1))
    }

    fn from_table(source: Table) -> Result<Self> {
        let recipe = Self { source: source.clone(), ..source.try_into()? };
        recipe.validate()?;
        Ok(recipe)
    }

    fn validate(&self) -> Result<()> {
        let Training { epochs, batch, dropout, warmup, child_tuning, recall, oversample, .. } = self.training;
        let networks = [self.transformer.is_some(), self.hta.is_some()].into_iter().filter(|&given| given).count();
        ensure!(networks == 1 || (networks == 0 && self.start.is_some()), "give one of [transformer], [hta] and start");
        ensure!(self.folds.is_none() || self.members.is_empty(), "give folds or members, not both");
        ensure!(self.folds.is_none_or(|folds| folds > 1), "folds must be 2 or more");
        ensure!(
            self.member_count().is_none_or(|count| count <= MAX_MEMBERS),
            "an ensemble has {MAX_MEMBERS} members at most"
        );
        ensure!(epochs > 0 && batch > 0, "training.epochs and training.batch must be 1 or more");
        ensure!((8..=510).contains(&self.text.window), "text.window must be from 8 to 510");
        ensure!(
            [dropout, warmup].iter().all(|x| (0.0..1.0).contains(x)),
            "dropout and warmup must be from 0 to under 1"
        );
        let shares = [child_tuning.map(|tuning| tuning.keep), recall.map(f64::from), oversample, self.training.average];
        let shares = shares.into_iter().chain(self.train.iter().map(|data| data.positives));
        let shares = shares.chain(self.training.thresholds.values().map(|&threshold| Some(threshold.into())));
        ensure!(
            shares.flatten().all(|share| share > 0.0 && share <= 1.0),
            "keep, recall, oversample, average, positives and thresholds must be above 0 and at most 1"
        );
        ensure!(self.hta.is_none() || self.pretraining.is_empty(), "only a transformer can have [[pretraining]]");
        if let Some(hta) = &self.hta {
            let sizes = [hta.units, hta.heads, hta.head_width, hta.character_width];
            ensure!(!sizes.contains(&0), "hta's units, heads, head_width and character_width must be 1 or more");
        }
        Ok(())
    }
}

impl Training {
    /// How large a batch may be.
    pub fn limit(&self) -> Limit {
        self.batch_tokens.map_or(Limit::Rows(self.batch), Limit::Tokens)
    }
}

impl Data {
    /// Whether the data is used for this label.
    pub fn teaches(&self, label: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.iter().any(|name| name == label))
    }
}
