//! Builds the word lists whose marks the network sees, and the words that hashtags are split into.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use corpus::terminology::Term;
use rayon::prelude::*;
use schema::{DISEASE, DRUG, REACTION};
use shared::clean::Rules;
use shared::dictionary::Dictionary;
use shared::marks::LISTS;
use shared::words::{Kind, Word, words};

use super::mentions::Mentions;

/// The span label of each of the first lists. The last list is sentiment.
pub(super) const LABELS: [&str; LISTS - 1] = [DRUG, DISEASE, REACTION];

/// The most words in a phrase. Longer ones rarely recur.
pub(super) const MAX_WORDS: usize = 4;

/// Levels in a label's list. A training mention counts as usual if over half its occurrences were marked.
const OPEN_TERM: u8 = 1;
const WRITTEN_TERM: u8 = 2;
const RARE_MENTION: u8 = 3;
const USUAL_MENTION: u8 = 4;

/// Phrases, each with its level in each list.
#[derive(Clone, Debug, Default)]
pub struct Phrases(BTreeMap<String, [u8; LISTS]>);

impl Phrases {
    pub fn add_terms(&mut self, terms: &[Term], rules: Rules) {
        for term in terms {
            if let Some(list) = LABELS.iter().position(|label| *label == term.label) {
                self.raise(&term.text, rules, list, if term.written { WRITTEN_TERM } else { OPEN_TERM });
            }
        }
    }

    /// Adds a lexicon with a word and its score from -4 to 4 on each line, between tabs.
    pub fn add_sentiment(&mut self, path: &Path, rules: Rules) -> Result<()> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let mut fields = line.split('\t');
            let (word, score) = (fields.next().unwrap_or_default(), fields.next().and_then(|score| score.parse().ok()));
            let score: f32 =
                score.with_context(|| format!("{}:{number}: give a word, a tab and a score", path.display()))?;
            self.raise(word, rules, LISTS - 1, (score.round().clamp(-3.0, 3.0) + 4.0) as u8);
        }
        Ok(())
    }

    /// Adds the training mentions, without those of the part `left_out`.
    pub fn add_mentions(&mut self, mentions: &Mentions, left_out: Option<usize>) {
        for (mention, list, is_usual) in mentions.without(left_out) {
            self.0.entry(mention.into()).or_default()[list] = if is_usual { USUAL_MENTION } else { RARE_MENTION };
        }
    }

    fn raise(&mut self, text: &str, rules: Rules, list: usize, level: u8) {
        if let Some(key) = key(text, rules) {
            let own = &mut self.0.entry(key).or_default()[list];
            *own = level.max(*own);
        }
    }

    /// The bundle's section.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        Dictionary::write(self.0.iter().map(|(key, levels)| (key, *levels)), &mut bytes);
        bytes
    }
}

pub(super) fn key(text: &str, rules: Rules) -> Option<String> {
    let words: Vec<Word> = words(text, rules).collect();
    (1..=MAX_WORDS).contains(&words.len()).then(|| join(&words))
}

pub(super) fn join(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// The bundle's section of compounds: the words that stand alone at least twice in `texts`.
pub fn compounds(texts: &[&str]) -> Vec<u8> {
    let all = texts.par_iter().flat_map_iter(|text| words(text, Rules::default()));
    let alone = all.filter(|word| word.kind == Kind::Letters && !word.in_tag);
    let mut alone: Vec<_> = alone.map(|word| word.text).collect();
    alone.par_sort_unstable();
    let mut counts = BTreeMap::from_iter(alone.chunk_by(|a, b| a == b).map(|run| (run[0].as_str(), run.len() as f32)));
    // Any two or three letters occur now and then as an abbreviation, and would let anything be split.
    counts.retain(|word, count| *count >= [500.0, 100.0, 10.0].get(word.len() - 1).copied().unwrap_or(2.0));
    let (total, mut bytes) = (counts.values().sum::<f32>(), Vec::new());
    Dictionary::write(counts.iter().map(|(word, count)| (word, (count / total).ln().to_le_bytes())), &mut bytes);
    bytes
}
