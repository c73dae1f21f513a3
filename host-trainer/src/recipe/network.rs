//! A recipe's `[text]`, `[transformer]` and `[hta]`.

use std::path::PathBuf;

use serde::Deserialize;
use shared::clean::Rules;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextOptions {
    pub rules: Rules,
    /// Hides letter case from the network altogether. The rules alone leave it in each word's marks.
    pub fold_case: bool,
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
    /// The concepts of the training reactions that `concepts` does not know. With it the network learns to link.
    pub links: Option<PathBuf>,
    /// A sentiment lexicon in VADER's layout.
    pub sentiment: Option<PathBuf>,
}

impl Default for TextOptions {
    fn default() -> Self {
        Self {
            rules: Default::default(),
            fold_case: false,
            window: 126,
            pieces: None,
            compounds: false,
            mentions: false,
            terms: None,
            concepts: None,
            links: None,
            sentiment: None,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TransformerOptions {
    /// A hub name or a folder. Without one, the network starts from random weights.
    pub encoder: Option<String>,
    /// Keeps only the first layers.
    pub layers: Option<usize>,
    /// The width of a network that has no encoder.
    pub width: usize,
}

impl Default for TransformerOptions {
    fn default() -> Self {
        Self { encoder: None, layers: None, width: 128 }
    }
}

/// The 2019 network. The defaults are the published sizes.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HtaOptions {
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

impl Default for HtaOptions {
    fn default() -> Self {
        Self {
            filters: 400,
            character_width: 32,
            word_width: 400,
            encoder: None,
            vectors: None,
            tagger: None,
            language_model: None,
            units: 200,
            heads: 16,
            head_width: 16,
            residual: false,
        }
    }
}
