//! The units in which text is counted. Each has its own type, so that one cannot stand in for another.

use core::ops::Range;

/// An offset in bytes of UTF-8, for slicing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Byte(pub usize);

/// An offset in Unicode code points, as results and labelled data give it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodePoint(pub usize);

/// A word's place in its message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordIndex(pub usize);

/// A token's place in its message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TokenIndex(pub usize);

/// A piece's row in the embedding table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TokenId(pub u32);

/// A place between two characters of the original text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The bytes before it.
    pub byte: Byte,
    /// The code points before it.
    pub code_point: CodePoint,
}

impl Position {
    /// The position after `text`, which begins here.
    #[must_use]
    pub fn after(self, text: &str) -> Self {
        Self { byte: Byte(self.byte.0 + text.len()), code_point: CodePoint(self.code_point.0 + text.chars().count()) }
    }
}

/// A run of words, end exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordRange {
    /// The first word.
    pub start: WordIndex,
    /// The word after the last.
    pub end: WordIndex,
}

impl WordRange {
    /// The range for slicing anything that has one entry for each word.
    pub fn indices(self) -> Range<usize> {
        self.start.0..self.end.0
    }

    /// Whether the two have a word in common.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

impl From<Range<usize>> for WordRange {
    fn from(range: Range<usize>) -> Self {
        Self { start: WordIndex(range.start), end: WordIndex(range.end) }
    }
}
