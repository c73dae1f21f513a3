//! One row of a file, whatever its format.

use crate::{Columns, Kind, Value};

/// A line of text, a chat's message, a JSON object, or a row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The line on which it begins, from 1.
    pub line: u64,
    /// Its columns. A line of text has one, named `text`; a table without a header has none.
    pub columns: Columns,
    /// Its cells. JSON's `null` is empty, and any other value but a string is as it was written.
    pub cells: Vec<String>,
    /// In JSON, the whole object, for reading with `serde_json`.
    pub json: Option<String>,
    /// What each cell is. It is empty in a format that has only text.
    pub(crate) kinds: Vec<Kind>,
    /// A workbook's formulas that have saved no text, each after its cell's index.
    pub(crate) formulas: Vec<(usize, String)>,
}

impl Row {
    pub(crate) fn new(line: u64, columns: Columns, cells: Vec<String>) -> Self {
        Self { line, columns, cells, json: None, kinds: Vec::new(), formulas: Vec::new() }
    }

    /// The cell at `index`, or an empty one if the row is shorter.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    /// The cell under this name, if a column [has it](Columns::named).
    pub fn get(&self, name: &str) -> Option<&str> {
        Some(self.cell(self.columns.named(name).ok()??))
    }

    /// What the cell at `index` is.
    pub fn kind(&self, index: usize) -> Kind {
        self.kinds.get(index).filter(|_| index < self.cells.len()).copied().unwrap_or_default()
    }

    /// The formula at `index`, if it has saved no text.
    #[cfg(feature = "messages")]
    pub(crate) fn formula(&self, index: usize) -> Option<&str> {
        self.formulas.iter().find(|(place, _)| *place == index).map(|(_, formula)| formula.as_str())
    }

    /// The cell at `index`, with its kind.
    pub fn value(&self, index: usize) -> Value {
        Value { text: self.cell(index).into(), kind: self.kind(index) }
    }
}

pub(crate) fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Whether a cell is what a spreadsheet makes of a long id, such as `1.23457E+17`.
pub fn is_rounded_number(cell: &str) -> bool {
    (cell.contains("E+") || cell.contains("e+")) && cell.replace(',', ".").parse::<f64>().is_ok()
}
