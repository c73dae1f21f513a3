//! Writes a workbook of one sheet, a row at a time, with a header that stays in view and filters its columns.

use std::borrow::Cow;
use std::io::{self, Write};

use rust_xlsxwriter::{Color, ExcelDateTime, Format, IntoExcelData, Workbook, Worksheet, XlsxError};

use crate::{Kind, MAX_CELLS, Value};

/// The most rows below a sheet's header.
pub const MAX_XLSX_ROWS: u64 = 1_048_575;

/// The most UTF-16 units in a cell, and what ends a text that had more.
const MAX_CELL_UNITS: usize = 32_767;
const CUT: &str = " [cut here: a cell holds 32,767 characters]";

/// Excel would round a number of more digits.
const MAX_DIGITS: usize = 15;

/// The colour of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// Red, with bold letters.
    Red,
    /// Orange.
    Orange,
    /// Grey.
    Grey,
}

/// Writes text as text, so no cell is ever a formula. The file cannot be opened until it is [finished](Self::finish).
pub struct XlsxWriter {
    workbook: Workbook,
    rows: u32,
    last_column: u16,
}

impl XlsxWriter {
    /// Writes the header. Each column is a name and a width in characters.
    pub fn new(out: impl Write + Send + 'static, sheet: &str, columns: &[(&str, u16)]) -> io::Result<Self> {
        if columns.len() > MAX_CELLS {
            return Err(io::Error::other(format!("a sheet holds at most {MAX_CELLS} columns; write CSV instead")));
        }
        let start = || {
            let mut workbook = Workbook::new();
            workbook.save_to_writer_start(out)?;
            let sheet = workbook.add_worksheet_with_streaming()?.set_name(sheet)?.set_freeze_panes(1, 0)?;
            for (column, &(name, width)) in (0..).zip(columns) {
                sheet.set_column_width(column, width)?;
                sheet.write_string_with_format(0, column, fitted(name), &Format::new().set_bold())?;
            }
            Ok(workbook)
        };
        Ok(Self { workbook: start().map_err(io_error)?, rows: 0, last_column: columns.len().saturating_sub(1) as u16 })
    }

    /// Writes a row. A text that is too long for a cell is cut, and says so at its end.
    pub fn write_row(&mut self, cells: &[Value], highlight: Option<Highlight>) -> io::Result<()> {
        if u64::from(self.rows) == MAX_XLSX_ROWS {
            return Err(io::Error::other(format!("a sheet holds at most {MAX_XLSX_ROWS} rows; write CSV instead")));
        }
        self.rows += 1;
        let format = highlight.map(|highlight| match highlight {
            Highlight::Red => Format::new().set_background_color(Color::RGB(0xff_b3_b3)).set_bold(),
            Highlight::Orange => Format::new().set_background_color(Color::RGB(0xff_d9_99)),
            Highlight::Grey => Format::new().set_background_color(Color::RGB(0xe0_e0_e0)),
        });
        let mut write = || {
            let sheet = self.workbook.worksheet_from_index(0)?;
            (0..)
                .zip(cells)
                .try_for_each(|(column, cell)| write_cell(sheet, (self.rows, column), cell, format.as_ref()))
        };
        write().map_err(io_error)
    }

    /// Adds the filter, and ends the file.
    pub fn finish(mut self) -> io::Result<()> {
        let sheet = self.workbook.worksheet_from_index(0).map_err(io_error)?;
        sheet.autofilter(0, 0, self.rows, self.last_column).map_err(io_error)?;
        self.workbook.save_to_writer_finish().map_err(io_error)
    }
}

fn write_cell(
    sheet: &mut Worksheet,
    place: (u32, u16),
    cell: &Value,
    format: Option<&Format>,
) -> Result<(), XlsxError> {
    let date = (cell.kind == Kind::Date).then(|| ExcelDateTime::parse_from_str(&cell.text).ok()).flatten();
    match (number(cell), date) {
        (Some(number), _) => put(sheet, place, number, format),
        (_, Some(date)) => {
            let pattern = if cell.text.contains(':') { "yyyy-mm-dd hh:mm:ss" } else { "yyyy-mm-dd" };
            put(sheet, place, date, Some(&format.cloned().unwrap_or_default().set_num_format(pattern)))
        }
        _ if cell.kind == Kind::Boolean => put(sheet, place, cell.text == "true", format),
        _ => put(sheet, place, &*fitted(&cell.text), format),
    }
}

fn put(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    data: impl IntoExcelData,
    format: Option<&Format>,
) -> Result<(), XlsxError> {
    match format {
        Some(format) => sheet.write_with_format(row, column, data, format).map(drop),
        None => sheet.write(row, column, data).map(drop),
    }
}

fn number(cell: &Value) -> Option<f64> {
    let whole_digits = cell.text.bytes().take_while(|&byte| byte != b'.').filter(u8::is_ascii_digit).count();
    let number = (cell.kind == Kind::Number && whole_digits <= MAX_DIGITS).then(|| cell.text.parse::<f64>().ok())??;
    number.is_finite().then_some(number)
}

fn fitted(text: &str) -> Cow<'_, str> {
    if text.len() <= MAX_CELL_UNITS || text.encode_utf16().count() <= MAX_CELL_UNITS {
        return text.into();
    }
    let mut units = CUT.len();
    let kept = text.chars().take_while(|character| {
        units += character.len_utf16();
        units <= MAX_CELL_UNITS
    });
    kept.chain(CUT.chars()).collect()
}

/// The caller must still be able to tell a closed pipe from a full disk.
fn io_error(error: XlsxError) -> io::Error {
    match error {
        XlsxError::IoError(error) | XlsxError::ZipError(zip::result::ZipError::Io(error)) => error,
        _ => io::Error::other(error),
    }
}
