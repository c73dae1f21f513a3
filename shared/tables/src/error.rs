//! What can be wrong with a row.

use std::fmt;
use std::sync::Arc;

use crate::{MAX_CELLS, MAX_ROW_BYTES, Row};

/// Why a row could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Its bytes are not text in the file's encoding.
    Encoding,
    /// It is past [`MAX_ROW_BYTES`], or [`MAX_CELLS`].
    TooLarge,
    /// A quote opens a cell and nothing closes it.
    UnclosedQuote,
    /// A quote opens a cell, and what it encloses looks like the next rows.
    StrayQuote,
    /// It has another number of cells than the header.
    Width {
        /// The row's cells.
        found: usize,
        /// The header's cells.
        expected: usize,
    },
    /// It is the header, and has rows of the table above it.
    MisplacedHeader,
    /// It is not a JSON object, for this reason.
    Json(String),
    /// The file could not be read from here on, for this reason. No row follows.
    Io(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Encoding => {
                write!(f, "the text is not valid UTF-8; save the file as UTF-8 (in Excel, \"CSV UTF-8\")")
            }
            Self::TooLarge => write!(f, "the row has over {} MiB or {MAX_CELLS} cells; split it", MAX_ROW_BYTES >> 20),
            Self::UnclosedQuote => write!(f, "a quote opens a cell and is never closed; close it or remove it"),
            Self::StrayQuote => write!(
                f,
                "a quote, perhaps a ditto mark, would join this row to the next; \
                 remove it, or if those lines are one cell, save the file as .xlsx"
            ),
            Self::Width { found, expected } => write!(
                f,
                "the header has {expected} cells and this row has {found}; \
                 put quotes around a cell that holds a separator or a line break"
            ),
            Self::MisplacedHeader => write!(f, "the header has messages above it; move it to the first row"),
            Self::Json(reason) => write!(f, "{reason}; write each message as one JSON object"),
            Self::Io(reason) => write!(f, "the file cannot be read from here on: {reason}"),
        }
    }
}

/// A row that could not be read. The rows after it still can be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowError {
    /// The file's name.
    pub file: Arc<str>,
    /// The line on which the row begins, from 1.
    pub line: u64,
    /// What is wrong.
    pub fault: Fault,
    /// The row as it stands in the file. Of one that is too large, only its start.
    pub bytes: Vec<u8>,
    /// Those of its cells that are surely in their places, with U+FFFD for what is not text.
    pub remains: Box<Row>,
}

impl RowError {
    /// The table adds the file's name.
    pub(crate) fn new(remains: Row, fault: Fault, bytes: Vec<u8>) -> Self {
        Self { file: Arc::default(), line: remains.line, fault, bytes, remains: Box::new(remains) }
    }
}

impl fmt::Display for RowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.fault)
    }
}

impl std::error::Error for RowError {}

/// Something that the reader did at a line, and that the file's owner should know.
pub(crate) struct Note {
    pub line: Option<u64>,
    pub text: String,
}
