//! Finds the header among a table's first rows, below any title, and notices further headers among its rows.

use crate::columns::fold_name;
use crate::error::Note;
use crate::row::filled;
use crate::{Columns, ID_NAMES, Options, fold};

/// How many lines are searched.
pub(crate) const DEPTH: usize = 30;

/// Qualtrics writes each column's question under its name. Any of these folded pairs shows that row.
const QUESTIONS: [(&str, &str); 4] = [
    ("startdate", "startdate"),
    ("startdate", "fechadeinicio"),
    ("responseid", "responseid"),
    ("responseid", "idderespuesta"),
];

/// How each cell of its third header row begins.
const IMPORT_ID: &str = "{\"ImportId\"";

/// The header that the rows are now under.
pub(crate) struct Header {
    pub columns: Columns,
    /// The line of the table's first header.
    pub line: Option<u64>,
    /// The expected names, folded.
    expected: Vec<String>,
}

impl Header {
    pub fn none() -> Self {
        Self { columns: Columns::default(), line: None, expected: Vec::new() }
    }

    pub fn new(line: u64, names: Vec<String>, options: &Options) -> Self {
        let expected = options.expected.iter().map(|name| fold(name)).filter(|name| !name.is_empty()).collect();
        Self { columns: Columns::new(names), line: Some(line), expected }
    }

    /// Whether `cells` is a header too, and so not a row. If it names other columns, they hold from here on.
    pub fn absorbs(&mut self, line: u64, cells: &[String], notes: &mut Vec<Note>) -> bool {
        if self.line.is_none() {
            return false;
        }
        let folded: Vec<String> = cells.iter().map(|cell| fold_name(cell)).collect();
        let text = if self.is_repeated(cells, &folded) {
            "the header stands here again, and is not a message".into()
        } else if self.has_questions(cells, &folded) {
            self.columns = self.columns.with_questions(cells);
            "this row has the survey's questions, and is not a message".into()
        } else if self.is_another(cells, &folded) {
            self.columns = Columns::new(cells.iter().cloned());
            format!("a new header stands here, so the rows below it have the columns {}", self.columns)
        } else if cells.iter().all(|cell| cell.starts_with(IMPORT_ID)) {
            "this row has the survey's import ids, and is not a message".into()
        } else {
            return false;
        };
        notes.push(Note { line: Some(line), text });
        true
    }

    fn is_repeated(&self, cells: &[String], folded: &[String]) -> bool {
        // A message of one word can differ from the name of its column in case alone.
        let has_several = folded.iter().filter(|name| !name.is_empty()).count() > 1;
        (has_several && folded == self.columns.folded()) || cells == self.columns.names()
    }

    fn has_questions(&self, cells: &[String], folded: &[String]) -> bool {
        let mut pairs = self.columns.folded().iter().zip(folded).zip(self.columns.names().iter().zip(cells));
        pairs.any(|((name, cell), spellings)| QUESTIONS.contains(&(name, cell)) && spellings.0 != spellings.1)
    }

    /// Data can hold a name or two, as the kind "comment" and the state "ID" do. It seldom holds nothing but names.
    fn is_another(&self, cells: &[String], folded: &[String]) -> bool {
        if !folded.iter().any(|name| self.expected.contains(name)) {
            return false;
        }
        let is_id = |name: &str| ID_NAMES.iter().any(|id| fold(id) == name);
        let is_known = |name: &String| {
            !name.is_empty() && (self.expected.contains(name) || self.columns.folded().contains(name) || is_id(name))
        };
        let could_be_name = |cell: &str| cell.split_whitespace().count() <= 3 && !cell.starts_with(char::is_numeric);
        let known = folded.iter().filter(|name| is_known(name)).count();
        let has_only_names = cells.iter().zip(folded).all(|(cell, name)| is_known(name) || could_be_name(cell));
        let keeps_a_place = folded.iter().zip(self.columns.folded()).any(|(new, old)| is_id(new) && is_id(old));
        known > 1 && has_only_names && (2 * known > filled(cells) || keeps_a_place)
    }
}

/// How many of `cells` are expected names or an id's. Zero unless one is an expected name.
pub(crate) fn known_names(cells: &[String], expected: &[String]) -> usize {
    let columns = Columns::new(cells.iter().cloned());
    match columns.matching(expected).count() {
        0 => 0,
        count => count + columns.matching(ID_NAMES).count(),
    }
}

/// Whether `cells` is the header, given the rows just above and below it.
///
/// A title can be the one word "Mensajes", and a cell of data can be the one word "text".
pub(crate) fn is_header(above: &[String], cells: &[String], below: &[String], expected: &[String]) -> bool {
    let known = known_names(cells, expected);
    let is_title = known_names(below, expected) >= known && filled(below) > filled(cells) && !has_number(below);
    let is_data = known == 1 && filled(above) >= 2 && (filled(above) >= filled(cells) || has_number(cells));
    known > 0 && !is_title && !is_data
}

/// Whether a cell is a bare number or a date.
fn has_number(cells: &[String]) -> bool {
    cells.iter().any(|cell| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic))
}

/// Where no name is known: the first row that is as full as most of them.
pub(crate) fn first_full_row<'a>(rows: impl Iterator<Item = &'a [String]> + Clone) -> usize {
    let usual = commonest(rows.clone().map(filled).filter(|&count| count > 0)).map_or(1, |(count, _)| count);
    rows.map(filled).position(|count| count >= usual).unwrap_or(0)
}

/// The commonest value, the largest of them in a tie, and how often it occurs.
pub(crate) fn commonest(values: impl Iterator<Item = usize> + Clone) -> Option<(usize, usize)> {
    let counted = values.clone().map(|value| (value, values.clone().filter(|&other| other == value).count()));
    counted.max_by_key(|&(value, times)| (times, value))
}
