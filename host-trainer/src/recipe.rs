//! The recipe: one TOML file that describes a run. `docs/recipes.md` explains each key.

pub mod entry;
pub mod network;
mod overrides;
mod shorthand;
pub mod training;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use shared::clean::Rules;
use toml::Table;

use self::entry::DataEntry;
use self::network::{HtaOptions, TextOptions, TransformerOptions};
use self::training::{Pretraining, Training};

/// The most members of one ensemble.
pub const MAX_MEMBERS: usize = 15;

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
    pub text: TextOptions,
    pub transformer: Option<TransformerOptions>,
    pub hta: Option<HtaOptions>,
    pub pretraining: Vec<Pretraining>,
    pub training: Training,
    pub train: Vec<DataEntry>,
    pub dev: Vec<DataEntry>,
    pub test: Vec<DataEntry>,
    /// Files with more entries. It is empty once the recipe has been read.
    pub include: Vec<PathBuf>,
    /// The TOML that this was read from, with its overrides.
    #[serde(skip)]
    pub source: Table,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            name: "model".into(),
            seed: 1,
            credits: String::new(),
            start: None,
            folds: None,
            members: Vec::new(),
            text: TextOptions::default(),
            transformer: None,
            hta: None,
            pretraining: Vec::new(),
            training: Training::default(),
            train: Vec::new(),
            dev: Vec::new(),
            test: Vec::new(),
            include: Vec::new(),
            source: toml::Table::new(),
        }
    }
}

impl Recipe {
    /// Reads a recipe, and changes it by overrides of the form `training.epochs=3`.
    pub fn load(path: &Path, overrides: &[String]) -> Result<Self> {
        let load = || Self::parse_in(path.parent().unwrap_or(path), &std::fs::read_to_string(path)?, overrides);
        load().with_context(|| format!("cannot use the recipe {}", path.display()))
    }

    pub fn parse(toml: &str, overrides: &[String]) -> Result<Self> {
        Self::parse_in(Path::new(""), toml, overrides)
    }

    /// `folder` holds the files that the recipe includes.
    fn parse_in(folder: &Path, toml: &str, overrides: &[String]) -> Result<Self> {
        // Reading the text itself first puts a line number on any fault in it.
        toml::from_str::<Self>(toml)?;
        let mut source: Table = toml.parse()?;
        shorthand::spell_out(&mut source, folder)?;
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
        let has_shorthand =
            [&recipe.train, &recipe.dev, &recipe.test].into_iter().flatten().any(|entry| !entry.paths.is_empty());
        ensure!(
            recipe.include.is_empty() && !has_shorthand,
            "include and paths cannot be changes; write them in the recipe"
        );
        recipe.validate()?;
        Ok(recipe)
    }

    fn validate(&self) -> Result<()> {
        let Training { epochs, batch, dropout, warmup, child_tuning, recall, oversample, .. } = self.training;
        let networks = [self.transformer.is_some(), self.hta.is_some()].into_iter().filter(|&given| given).count();
        if self.start.is_some() {
            self.validate_start()?;
        } else {
            ensure!(networks == 1, "give one of [transformer], [hta] and start");
        }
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
        let mut sharpenings = self.train.iter().map(|data| data.sharpen_spans);
        ensure!(sharpenings.all(|share| (0.0..=1.0).contains(&share)), "sharpen_spans must be from 0 to 1");
        ensure!(self.hta.is_none() || self.pretraining.is_empty(), "only a transformer can have [[pretraining]]");
        if let Some(hta) = &self.hta {
            let sizes = [hta.units, hta.heads, hta.head_width, hta.character_width];
            ensure!(!sizes.contains(&0), "hta's units, heads, head_width and character_width must be 1 or more");
        }
        Ok(())
    }

    /// A run with `start` takes its network and vocabulary from there, so keys that would make new ones are refused.
    fn validate_start(&self) -> Result<()> {
        let unusable = [
            ("transformer", self.transformer.is_some()),
            ("hta", self.hta.is_some()),
            ("pretraining", !self.pretraining.is_empty()),
            ("text.compounds", self.text.compounds),
        ];
        if let Some((key, _)) = unusable.into_iter().find(|&(_, is_given)| is_given) {
            bail!(
                "start gives the network and its vocabulary, so {key} would have no effect\n  \
                 remove one of the two, as with --set {key}="
            );
        }
        Ok(())
    }

    /// The cleaning rules, if the recipe names any.
    pub fn given_rules(&self) -> Option<Rules> {
        self.source.get("text")?.get("rules").map(|_| self.text.rules)
    }
}
