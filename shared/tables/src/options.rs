//! How to read a file.

use std::path::Path;

use encoding_rs::Encoding;

use crate::TEXT_NAMES;

/// A file's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(clap::ValueEnum))]
pub enum Format {
    /// A message on each line.
    Text,
    /// A JSON object on each line.
    Jsonl,
    /// A JSON array of objects or strings, or objects that take several lines each.
    Json,
    /// Cells between commas, semicolons, tabs or bars, whichever the file uses.
    Csv,
    /// Cells between tabs, unless the header shows otherwise.
    Tsv,
    /// A workbook: xlsx, xls or ods.
    #[cfg_attr(feature = "messages", value(name = "xlsx"))]
    Workbook,
    /// A chat as WhatsApp exports it.
    Whatsapp,
}

impl Format {
    /// The format that a file's extension stands for. `.txt` stands for none, since Excel gives it to tables.
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "jsonl" | "ndjson" | "json" => Some(Self::Jsonl),
            "csv" => Some(Self::Csv),
            "tsv" | "tab" => Some(Self::Tsv),
            "xlsx" | "xlsm" | "xls" | "ods" => Some(Self::Workbook),
            _ => None,
        }
    }
}

/// How to read a file. The default suits a file of messages.
#[derive(Clone, Debug)]
pub struct Options {
    /// The format. Without it the name's extension decides, or else the first line. A workbook needs neither.
    pub format: Option<Format>,
    /// The encoding of a file that has no byte-order mark. Without it, UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Whether a table has a header. Without one, rows may have any width.
    pub header: bool,
    /// Names that tell the header from a title above it. With none of them in sight, it is the first full row.
    pub expected: Vec<String>,
    /// Whether a cell can be quoted. Turn it off where offsets count a quote at the start of a cell.
    pub quotes: bool,
    /// Whether a row may be narrower or wider than the header.
    pub ragged: bool,
    /// The workbook's sheet. Without it, the only one that is filled.
    pub sheet: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        let expected = TEXT_NAMES.iter().map(|&name| name.into()).collect();
        Self { format: None, encoding: None, header: true, expected, quotes: true, ragged: false, sheet: None }
    }
}
