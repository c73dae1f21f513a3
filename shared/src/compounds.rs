//! Splits hashtags that have no case changes, such as `#diadelceliaco`, into known words.

use crate::Error;
use crate::clean::{Glyphs, Rules};
use crate::dictionary::Dictionary;
use crate::lattice::{Lattice, MAX_LENGTH};
use crate::words::{Kind, Word};

/// Shorter words are left whole: they are acronyms more often than compounds.
const SHORTEST_COMPOUND: usize = 8;

/// A split into parts shorter than this on average is taken for chance.
const SHORTEST_MEAN_PART: usize = 3;

/// Known words, each with its log probability as a little-endian `f32`. The default knows none and splits nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Compounds<'a>(Dictionary<'a, 4>);

impl<'a> Compounds<'a> {
    /// Reads a [`Dictionary`] of words.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        Dictionary::from_bytes(bytes).map(Self)
    }

    /// The [words](crate::words::words) of `text`, with compounds split.
    pub fn words(self, text: &str, rules: Rules) -> impl Iterator<Item = Word> {
        crate::words::words(text, rules).flat_map(move |word| {
            let source = &text[word.start.byte.0..word.end.byte.0];
            let lengths = self.part_lengths(&word, source);
            let whole = lengths.is_empty().then(|| word.clone());
            let mut glyphs = Glyphs::new(source, word.start, rules);
            let parts = lengths.into_iter().enumerate().filter_map(move |(index, length)| {
                let mut part = Word { text: heapless::String::new(), glued: word.glued || index > 0, ..word };
                for (place, glyph) in glyphs.by_ref().take(length).enumerate() {
                    if place == 0 {
                        part.start = glyph.start;
                    }
                    part.end = glyph.end;
                    part.text.push_str(&glyph.spelling).ok()?;
                }
                Some(part)
            });
            whole.into_iter().chain(parts)
        })
    }

    /// The number of glyphs in each part of `word`, or nothing if it stays whole.
    fn part_lengths(&self, word: &Word, source: &str) -> heapless::Vec<usize, MAX_LENGTH> {
        let mut lengths = heapless::Vec::new();
        if !word.in_tag || word.kind != Kind::Letters || word.text.len() < SHORTEST_COMPOUND {
            return lengths;
        }
        // The folded spelling is looked up under any rules, so that teachers and students get the same words.
        let mut folded = heapless::Vec::<u8, { crate::words::MAX_WORD }>::new();
        for glyph in Glyphs::new(source, word.start, Rules::default()) {
            if !matches!(*glyph.spelling.as_bytes(), [letter] if folded.push(letter).is_ok()) {
                return lengths;
            }
        }
        let mut lattice = Lattice::new();
        for start in 0..folded.len() {
            for (length, value) in self.0.search().prefixes(&folded[start..]) {
                lattice.offer(start, length, f32::from_le_bytes(value), length);
            }
        }
        let path = lattice.path(folded.len());
        if folded.len() >= SHORTEST_COMPOUND && path.len() > 1 && path.len() * SHORTEST_MEAN_PART <= folded.len() {
            lengths = path;
        }
        lengths
    }
}
