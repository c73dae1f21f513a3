//! Opens a file in any of the formats, and gives its rows.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::chat::{self, Chat};
use crate::delimited::{self, Delimited};
use crate::error::Note;
use crate::json::{self, Document};
use crate::lines::{Line, Lines};
use crate::{Columns, Fault, Format, Options, Row, RowError};

/// How an xlsx or ods file begins, as any zip file does, and how an xls file does.
const WORKBOOK_STARTS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

/// How PDF, RTF and gzip files begin.
const OTHER_STARTS: [&[u8]; 3] = [b"%PDF-", b"{\\rtf", b"\x1f\x8b\x08"];

/// An iterator over a file's rows. It skips empty ones and further headers, and goes on after a malformed one.
pub struct Table<'r> {
    name: Arc<str>,
    format: Format,
    source: RowSource<'r>,
    notes: Vec<Note>,
}

enum RowSource<'r> {
    Text(Lines<'r>, Columns),
    JsonLines(Lines<'r>),
    JsonDocument(Document<'r>),
    Delimited(Delimited<'r>),
    Chat(Chat<'r>),
    #[cfg(feature = "workbooks")]
    Sheet(crate::workbook::Sheet),
}

impl<'r> Table<'r> {
    /// Opens a file and reads up to its first row.
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::read(&path.display().to_string(), file, options)
    }

    /// Reads a stream up to its first row. Errors call it `name`.
    pub fn read(name: &str, input: impl Read + Send + 'r, options: &Options) -> Result<Self> {
        let cannot_read = || format!("cannot read {name}");
        let (mut input, mut notes) = (BufReader::new(input), Vec::new());
        let start = input.fill_buf().with_context(cannot_read)?;
        if WORKBOOK_STARTS.iter().any(|magic| start.starts_with(magic)) {
            let source = sheet(input, options, &mut notes).with_context(cannot_read)?;
            return Ok(Self { name: name.into(), format: Format::Workbook, source, notes });
        }
        ensure!(
            !OTHER_STARTS.iter().any(|magic| start.starts_with(magic)),
            "{name} is not a plain text file; unpack it, or save its messages as \"CSV UTF-8\""
        );
        // A terminal gives the end of its input only once.
        let most = if start.is_empty() { 0 } else { u64::MAX };
        let mut lines = Lines::new(input.take(most), options.encoding).with_context(cannot_read)?;
        let format = settle_format(options.format.or_else(|| Format::of(Path::new(name))), &mut lines, options);
        let source = match format {
            Format::Text => RowSource::Text(lines, Columns::new(["text".into()])),
            Format::Jsonl => RowSource::JsonLines(lines),
            Format::Json => RowSource::JsonDocument(Document::new(lines)),
            Format::Whatsapp => RowSource::Chat(Chat::new(lines)),
            Format::Csv | Format::Tsv => {
                let table = Delimited::new(lines, (format == Format::Tsv).then_some('\t'), options);
                RowSource::Delimited(table.map_err(|error| RowError { file: name.into(), ..error })?)
            }
            Format::Workbook => {
                bail!("{name} is not a workbook inside; save it again as .xlsx, or if it is text, name it .csv")
            }
        };
        Ok(Self { name: name.into(), format, source, notes })
    }

    /// The name that its errors give.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The format in which it is read.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the last row was an item of a JSON array.
    #[cfg(feature = "messages")]
    pub(crate) fn is_in_list(&self) -> bool {
        matches!(&self.source, RowSource::JsonDocument(document) if document.is_in_list())
    }

    /// The columns that the next row is under, and the first header's line. Only a table with a header has them.
    pub fn header(&self) -> Option<(&Columns, u64)> {
        let header = match &self.source {
            RowSource::Delimited(table) => &table.header,
            #[cfg(feature = "workbooks")]
            RowSource::Sheet(sheet) => &sheet.header,
            _ => return None,
        };
        Some((&header.columns, header.line?))
    }

    /// What the file's owner should know of the reading so far, such as which sheet it took. Each note is given once.
    pub fn take_notes(&mut self) -> impl Iterator<Item = String> {
        self.notes.drain(..).map(|Note { line, text }| match line {
            Some(line) => format!("{}:{line}: {text}", self.name),
            None => format!("{}: {text}", self.name),
        })
    }
}

/// The format of a text file. It waits only for the first line, so that a stream is not held up.
fn settle_format(named: Option<Format>, lines: &mut Lines<'_>, options: &Options) -> Format {
    lines.skip_blank();
    let Some(first) = lines.peek(0) else { return named.unwrap_or(Format::Text) };
    let signs: Vec<u8> = first.bytes().iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    let ends_string = [b"\",", b"\"]"].iter().any(|end| first.bytes().trim_ascii_end().ends_with(*end));
    let begins_array = matches!(signs[..], [b'['] | [b'[', b']' | b'{'] | [b'[', b'{', b'"'])
        || (signs.starts_with(b"[\"") && (ends_string || first.fault == Some(Fault::TooLarge)));
    let begins_object = matches!(signs[..], [b'{'] | [b'{', b'}'] | [b'{', b'"', _]);
    let goes_on = begins_object && first.text.trim_end().ends_with(['{', '[', ',']);
    match named {
        Some(Format::Jsonl) if signs.starts_with(b"[") || goes_on => Format::Json,
        Some(format) => format,
        None if begins_array || goes_on => Format::Json,
        None if begins_object => Format::Jsonl,
        None if chat::begins(lines) => Format::Whatsapp,
        None if delimited::begins_with_header(lines, options) => Format::Csv,
        None => Format::Text,
    }
}

#[cfg(feature = "workbooks")]
fn sheet<'r>(input: impl Read, options: &Options, notes: &mut Vec<Note>) -> Result<RowSource<'r>> {
    crate::workbook::Sheet::read(input, options, notes).map(RowSource::Sheet)
}

#[cfg(not(feature = "workbooks"))]
fn sheet<'r>(_: impl Read, _: &Options, _: &mut Vec<Note>) -> Result<RowSource<'r>> {
    bail!("it is not a plain text file; save it as \"CSV UTF-8\"")
}

fn text_row(number: u64, line: Line, columns: &Columns) -> Result<Row, RowError> {
    let row = |text| Row::new(number, columns.clone(), vec![text]);
    match &line.fault {
        Some(fault) => Err(RowError::new(row(line.text.clone()), fault.clone(), line.bytes().into())),
        None => Ok(row(line.text)),
    }
}

impl Iterator for Table<'_> {
    type Item = Result<Row, RowError>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = match &mut self.source {
            RowSource::Text(lines, columns) => {
                lines.next_filled().map(|(number, line)| text_row(number, line, columns))
            }
            RowSource::JsonLines(lines) => lines.next_filled().map(|(number, line)| json::row(number, &line)),
            RowSource::JsonDocument(document) => json::item(document),
            RowSource::Delimited(table) => table.next(&mut self.notes),
            RowSource::Chat(chat) => chat.next(&mut self.notes),
            #[cfg(feature = "workbooks")]
            RowSource::Sheet(sheet) => sheet.next(&mut self.notes),
        };
        Some(row?.map_err(|error| RowError { file: self.name.clone(), ..error }))
    }
}
