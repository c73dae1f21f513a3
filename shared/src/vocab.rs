//! Encodes words as the sub-word pieces of a vocabulary, with the ids that Hugging Face's `tokenizers` gives.
//!
//! The layout is a postcard [`Header`], then a [`Dictionary`] from each piece to its `u32` id and `f32` score.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::dictionary::Dictionary;
use crate::lattice::{Lattice, MAX_LENGTH};
use crate::units::TokenId;
use crate::words::Word;

/// The score of a character that has no piece. It is below that of any real piece.
const UNKNOWN_SCORE: f32 = -100.0;

/// The pieces of one word.
pub type Pieces = heapless::Vec<TokenId, MAX_LENGTH>;

/// How words are cut into pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scheme {
    /// BERT's: longest match first, with `##` before a piece inside a word.
    WordPiece,
    /// SentencePiece's: the likeliest cut, with `▁` for the space before a word.
    Unigram,
}

/// A vocabulary's scheme and special tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// How words are cut.
    pub scheme: Scheme,
    /// The id that opens a window.
    pub begin: u32,
    /// The id that closes a window.
    pub end: u32,
    /// The id for what cannot be spelt.
    pub unknown: u32,
    /// The id that fills a gap.
    pub padding: u32,
}

/// A piece's entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Its row in the embedding table.
    pub id: TokenId,
    /// Its log probability. Only Unigram uses it.
    pub score: f32,
}

impl Piece {
    fn from_bytes(bytes: [u8; 8]) -> Self {
        let bits = u64::from_le_bytes(bytes);
        Self { id: TokenId(bits as u32), score: f32::from_bits((bits >> 32) as u32) }
    }

    fn to_bytes(self) -> [u8; 8] {
        (u64::from(self.id.0) | u64::from(self.score.to_bits()) << 32).to_le_bytes()
    }
}

/// A vocabulary that borrows its bytes.
#[derive(Clone, Copy, Debug)]
pub struct Vocab<'a> {
    /// Its scheme and special tokens.
    pub header: Header,
    pieces: Dictionary<'a, 8>,
}

impl<'a> Vocab<'a> {
    /// Reads what [`Self::write`] wrote.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let (header, rest) = postcard::take_from_bytes(bytes).map_err(|_| Error::Malformed)?;
        Ok(Self { header, pieces: Dictionary::from_bytes(rest)? })
    }

    /// Appends a vocabulary to `out`. The pieces must be distinct and in ascending order.
    pub fn write<'p>(
        header: Header,
        pieces: impl Iterator<Item = (&'p str, Piece)> + Clone,
        out: &mut impl Extend<u8>,
    ) -> Result<(), Error> {
        out.extend(postcard::to_slice(&header, &mut [0; 32]).map_err(|_| Error::BufferFull)?.iter().copied());
        Dictionary::write(pieces.map(|(text, piece)| (text, piece.to_bytes())), out);
        Ok(())
    }

    /// Every piece but the special tokens, in the order of their bytes.
    pub fn pieces(&self) -> impl Iterator<Item = (&'a [u8], Piece)> {
        self.pieces.entries().map(|(text, value)| (text, Piece::from_bytes(value)))
    }

    /// The pieces of `word`: always at least one.
    pub fn encode(&self, word: &Word) -> Pieces {
        match self.header.scheme {
            Scheme::WordPiece => split_at_punctuation(&word.text).flat_map(|part| self.longest_first(part)).collect(),
            Scheme::Unigram => {
                let space = if word.spaced { "▁" } else { "" };
                self.likeliest(&space.chars().chain(word.text.chars()).collect::<heapless::String<MAX_LENGTH>>())
            }
        }
    }

    fn longest_first(&self, text: &str) -> Pieces {
        let (mut pieces, mut rest) = (Pieces::new(), text.as_bytes());
        while !rest.is_empty() {
            let search = self.pieces.search().then(if pieces.is_empty() { b"" } else { b"##" });
            let Some((length, value)) = search.and_then(|search| search.prefixes(rest).last()) else {
                return Pieces::from_array([TokenId(self.header.unknown)]);
            };
            pieces.extend([Piece::from_bytes(value).id]);
            rest = &rest[length..];
        }
        pieces
    }

    fn likeliest(&self, text: &str) -> Pieces {
        let unknown = TokenId(self.header.unknown);
        let mut lattice = Lattice::new();
        for (start, character) in text.char_indices() {
            for (length, value) in self.pieces.search().prefixes(&text.as_bytes()[start..]) {
                let piece = Piece::from_bytes(value);
                lattice.offer(start, length, piece.score, piece.id);
            }
            lattice.offer(start, character.len_utf8(), UNKNOWN_SCORE, unknown);
        }
        let path = lattice.path(text.len());
        path.chunk_by(|&a, &b| a == unknown && b == unknown).map(|run| run[0]).collect()
    }
}

/// BERT makes each punctuation mark a word before it looks for pieces.
fn split_at_punctuation(mut text: &str) -> impl Iterator<Item = &str> {
    core::iter::from_fn(move || {
        let first = text.chars().next()?;
        let is_mark = |c: char| c.is_ascii_punctuation() || matches!(c, '¿' | '¡');
        let length = if is_mark(first) { first.len_utf8() } else { text.find(is_mark).unwrap_or(text.len()) };
        let (part, rest) = text.split_at(length);
        text = rest;
        Some(part)
    })
}
