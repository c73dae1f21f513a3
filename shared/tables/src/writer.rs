//! Writes CSV that Excel opens with its accents intact, and in which no cell is a formula.

use std::io::{self, Write};
use std::ops::Range;

/// The characters with which a spreadsheet's formula can begin.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Writes UTF-8 with a byte-order mark, commas and CRLF. A cell that could be a formula gets an apostrophe before it.
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// Writes the byte-order mark and the header.
    pub fn new(mut out: W, header: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<Self> {
        out.write_all("\u{feff}".as_bytes())?;
        let mut writer = Self(csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out));
        writer.write_row(header)?;
        Ok(writer)
    }

    /// Writes a row, which must be as wide as the header.
    pub fn write_row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        self.write_row_with_numbers(cells, 0..0)
    }

    /// Like [`Self::write_row`], but a negative number in one of the columns `numeric` stays a number.
    pub fn write_row_with_numbers(
        &mut self,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
        numeric: Range<usize>,
    ) -> io::Result<()> {
        let guard = |column: usize, cell: &str| {
            let is_number = numeric.contains(&column) && cell.parse().is_ok_and(f64::is_finite);
            if is_number { cell.into() } else { as_text(cell) }
        };
        let written =
            self.0.write_record(cells.into_iter().enumerate().map(|(column, cell)| guard(column, cell.as_ref())));
        // The caller must still be able to tell a closed pipe from a full disk.
        written.map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => io::Error::other(error),
        })
    }

    /// Passes on all that has been written.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    /// Flushes, and gives the output back.
    pub fn into_inner(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// Where Excel is set to semicolons it ignores our quotes, and begins a cell at each semicolon or line break. Such an
/// inner part is guarded only if it could call something, so that `;-)` and lists with dashes stay as they are.
fn as_text(cell: &str) -> String {
    let last_call = cell.rfind(['(', '|']);
    let (mut text, mut offset) = (String::with_capacity(cell.len()), 0);
    for part in cell.split_inclusive([';', '\t', '\r', '\n']) {
        let is_formula = if offset == 0 {
            cell.trim_start().starts_with(FORMULA_SIGNS)
        } else {
            part.trim_start().starts_with(FORMULA_SIGNS) && last_call >= Some(offset)
        };
        text.push_str(if is_formula { "'" } else { "" });
        text.push_str(part);
        offset += part.len();
    }
    text
}
