//! An entry of a recipe's `[[train]]`, `[[dev]]` or `[[test]]`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use corpus::ReadOptions;
use corpus::augment::Augment;
use serde::Deserialize;

/// A file of messages, and how it is used.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DataEntry {
    /// A file or folder.
    pub path: PathBuf,
    /// Several, each used alike. It is empty once the recipe has been read.
    pub paths: Vec<PathBuf>,
    pub read: ReadOptions,
    /// New names for labels.
    pub rename: BTreeMap<String, String>,
    /// The only labels that it is used for, after renaming.
    pub only: Option<Vec<String>>,
    /// Flags that are false for each row that does not say.
    pub absent: Vec<String>,
    /// Drops positive rows until they are this share of all.
    pub positives: Option<f64>,
    /// How much of it each epoch takes: 0.5 is half its rows, and 2 is each row twice.
    pub share: f64,
    pub augment: Augment,
    /// A run, ensemble or bundle whose soft labels are learned.
    pub teacher: Option<PathBuf>,
    /// The teacher's part in a label that the row has too.
    pub teacher_weight: f32,
    /// Moves the teacher's probabilities for each word this share of the way to its likeliest tag.
    pub sharpen_spans: f32,
}

impl Default for DataEntry {
    fn default() -> Self {
        Self {
            path: Default::default(),
            paths: Vec::new(),
            read: Default::default(),
            rename: Default::default(),
            only: None,
            absent: Vec::new(),
            positives: None,
            share: 1.0,
            augment: Default::default(),
            teacher: None,
            teacher_weight: 0.5,
            sharpen_spans: 0.0,
        }
    }
}

impl DataEntry {
    /// Whether the data is used for this label.
    pub fn teaches(&self, label: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.iter().any(|name| name == label))
    }
}
