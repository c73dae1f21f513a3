//! Lays a window's words out as the network's inputs.

use serde::{Deserialize, Serialize};

use crate::clean::TextVersion;
use crate::marks::Marks;
use crate::units::{TokenId, TokenIndex, WordRange};
use crate::vocab::Header;
use crate::windows::{Window, windows};
use crate::words::Word;

/// The pieces of a word that [`Layout::Words`] keeps.
pub const WORD_PIECES: usize = 6;

/// The characters of a word that [`Layout::Words`] keeps: its first and last halves of this many.
pub const WORD_CHARACTERS: usize = 16;

/// The number of character ids: padding, printable ASCII, and one for all else.
pub const CHARACTERS: usize = 96;

/// What one step of the network's token axis is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// A piece, with special tokens around the window. A word's scores are those of its first piece.
    Pieces,
    /// A word, with [`WORD_PIECES`] ids and [`WORD_CHARACTERS`] characters.
    Words,
}

impl Layout {
    /// The steps that a word of this many pieces takes.
    pub fn steps(self, pieces: usize) -> usize {
        match self {
            Self::Pieces => pieces,
            Self::Words => 1,
        }
    }

    /// The special tokens on each side of a window.
    pub fn margin(self) -> usize {
        usize::from(self == Self::Pieces)
    }

    /// The ids that stand for a word with these pieces.
    pub fn ids(self, pieces: &[TokenId], header: &Header) -> impl Iterator<Item = TokenId> {
        let count = if self == Self::Words { WORD_PIECES } else { pieces.len() };
        pieces.iter().copied().chain(core::iter::repeat(TokenId(header.padding))).take(count)
    }
}

/// A whole message, encoded.
#[derive(Clone, Copy, Debug)]
pub struct Encoded<'a> {
    /// The text path that encoded it.
    pub version: TextVersion,
    /// What a step is.
    pub layout: Layout,
    /// The vocabulary's special tokens.
    pub header: Header,
    /// The words.
    pub words: &'a [Word],
    /// Each word's marks.
    pub marks: &'a [Marks],
    /// Each word's first step, and then the number of steps.
    pub starts: &'a [TokenIndex],
    /// Each word's [ids](Layout::ids), end to end.
    pub ids: &'a [TokenId],
}

impl Encoded<'_> {
    /// Its [`windows`], for a network that takes `limit` steps besides its special tokens.
    pub fn windows(&self, limit: u16) -> impl Iterator<Item = Window> {
        windows(self.starts, limit.into(), self.version)
    }

    /// The graph's input `input_ids` for a window.
    pub fn input_ids(&self, window: WordRange) -> impl Iterator<Item = i64> {
        let width = if self.layout == Layout::Words { WORD_PIECES } else { 1 };
        let ids = &self.ids[self.starts[window.start.0].0 * width..self.starts[window.end.0].0 * width];
        let special = |id| core::iter::repeat_n(TokenId(id), self.layout.margin());
        special(self.header.begin).chain(ids.iter().copied()).chain(special(self.header.end)).map(|id| id.0.into())
    }

    /// The graph's input `marks` for a window.
    pub fn mark_rows(&self, window: WordRange) -> impl Iterator<Item = i64> {
        let steps = window.indices().flat_map(|word| {
            let later_steps = self.starts[word + 1].0 - self.starts[word].0 - 1;
            core::iter::once(self.marks[word]).chain(core::iter::repeat_n(self.marks[word].continued(), later_steps))
        });
        let special = core::iter::repeat_n(Marks::SPECIAL, self.layout.margin());
        special.clone().chain(steps).chain(special).flat_map(Marks::rows)
    }

    /// The graph's input `characters` for a window. Only [`Layout::Words`] has it.
    pub fn characters(&self, window: WordRange) -> impl Iterator<Item = i64> {
        let words = if self.layout == Layout::Words { &self.words[window.indices()] } else { &[] };
        words.iter().flat_map(|word| {
            let (bytes, half) = (word.text.as_bytes(), WORD_CHARACTERS / 2);
            let (head, rest) = bytes.split_at(half.min(bytes.len()));
            let kept = head.iter().chain(&rest[rest.len().saturating_sub(half)..]);
            let ids = kept.map(|&byte| if byte.is_ascii_graphic() { byte - b' ' } else { CHARACTERS as u8 - 1 });
            ids.map(i64::from).chain(core::iter::repeat(0)).take(WORD_CHARACTERS)
        })
    }

    /// The step of `window` that holds the scores of `word`.
    pub fn step_of(&self, window: WordRange, word: usize) -> usize {
        self.layout.margin() + self.starts[word].0 - self.starts[window.start.0].0
    }

    /// The length of `window` on the token axis.
    pub fn steps(&self, window: WordRange) -> usize {
        self.step_of(window, window.end.0) + self.layout.margin()
    }
}
