//! Gathers a sheet's cells into rows. Empty rows, and empty cells at the end of a row, cost nothing.

use std::iter::Peekable;

use anyhow::Result;

use super::book::{Book, Cells};
use super::cells::Cell;
use crate::{Columns, Fault, Kind, MAX_CELLS, MAX_ROW_BYTES, Row, RowError, Value};

/// The rows that are not empty, as yet without their columns.
pub(super) struct Rows<'a> {
    /// None after they have failed.
    cells: Option<Peekable<Cells<'a>>>,
    line: u64,
}

impl<'a> Rows<'a> {
    pub fn new(book: &'a mut Book, sheet: &str) -> Result<Self> {
        Ok(Self { cells: Some(book.cells(sheet)?.peekable()), line: 0 })
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, RowError>;

    fn next(&mut self) -> Option<Self::Item> {
        let cells = self.cells.as_mut()?;
        let (mut row, mut bytes, mut fault) = (Row::new(self.line + 1, Columns::default(), Vec::new()), 0, None);
        loop {
            let is_begun = !row.cells.is_empty() || fault.is_some();
            let is_in_row = |cell: &Cell| u64::from(cell.place.0) + 1 == row.line;
            let cell = match cells.next_if(|cell| !is_begun || cell.as_ref().is_ok_and(is_in_row)) {
                Some(Ok(cell)) => cell,
                Some(Err(error)) => {
                    self.cells = None;
                    return Some(Err(RowError::new(row, Fault::Io(error.to_string()), Vec::new())));
                }
                None if is_begun => break,
                None => return None,
            };
            let Cell { place: (line, column), value, formula } = cell;
            let is_blank = value.text.trim().is_empty();
            if is_blank && formula.is_none() {
                continue;
            }
            if !is_begun && row.line != u64::from(line) + 1 {
                // Formulas that are filled down below a table make no rows.
                (row.line, row.formulas, bytes) = (u64::from(line) + 1, Vec::new(), 0);
            }
            bytes += value.text.len() + formula.as_ref().map_or(0, String::len);
            if bytes > MAX_ROW_BYTES || column as usize >= MAX_CELLS {
                fault = Some(Fault::TooLarge);
                continue;
            }
            row.formulas.extend(formula.map(|formula| (column as usize, formula)));
            if !is_blank {
                place(&mut row, column as usize, value);
            }
        }
        self.line = row.line;
        Some(match fault {
            Some(fault) => {
                let bytes = std::mem::take(&mut row.cells).join("\t").into_bytes();
                Err(RowError::new(row, fault, bytes))
            }
            None => Ok(row),
        })
    }
}

fn place(row: &mut Row, column: usize, value: Value) {
    let width = row.cells.len().max(column + 1);
    row.cells.resize(width, String::new());
    row.kinds.resize(width, Kind::Text);
    (row.cells[column], row.kinds[column]) = (value.text, value.kind);
}
