//! A first look through a file: how many rows it has, which columns, and which of those hold free text.

use std::collections::HashMap;

use super::free_text::Evidence;
use crate::row::filled;
use crate::{Columns, Fault, Format, Kind, MAX_CELLS, Row, RowError, Table};

/// JSON objects can each have other keys. This many sets of them are checked before the first message is given.
const MOST_HEADERS: usize = 100;

#[derive(Default)]
pub(super) struct Survey {
    /// Whether it has seen all the rows.
    pub is_whole: bool,
    pub rows: u64,
    /// Each distinct header, or set of keys.
    pub headers: Vec<Columns>,
    /// The name of a key that holds a list of objects, which may be the messages.
    pub list_of_objects: Option<String>,
    /// Each column that has a name or a cell, in the file's order.
    columns: Vec<(String, Evidence)>,
    places: HashMap<String, usize>,
}

impl Survey {
    pub fn of_file(table: &mut Table<'_>) -> Self {
        let mut survey = Self { is_whole: true, ..Self::default() };
        let has_columns = table.format() != Format::Text;
        while let Some(row) = table.next() {
            survey.rows += 1;
            if has_columns {
                survey.add_read(&row);
            }
            table.take_notes().for_each(drop);
        }
        survey.add_bare_header(table);
        survey
    }

    pub fn of_start(table: &Table<'_>, first: Option<&Result<Row, RowError>>) -> Self {
        let mut survey = Self { rows: first.is_some().into(), ..Self::default() };
        first.into_iter().for_each(|row| survey.add_read(row));
        survey.add_bare_header(table);
        survey
    }

    pub fn of_row(row: &Row) -> Self {
        let mut survey = Self::default();
        survey.add(row);
        survey
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }

    pub fn evidence(&self, name: &str) -> Option<&Evidence> {
        Some(&self.columns[*self.places.get(name)?].1)
    }

    fn add_bare_header(&mut self, table: &Table<'_>) {
        if let Some((columns, line)) = table.header().filter(|_| self.headers.is_empty()) {
            self.add(&Row::new(line, columns.clone(), Vec::new()));
        }
    }

    fn add_read(&mut self, row: &Result<Row, RowError>) {
        match row {
            Ok(row) => self.add(row),
            Err(error) if error.fault == Fault::Encoding && !error.remains.cells.is_empty() => self.add(&error.remains),
            Err(_) => {}
        }
    }

    fn add(&mut self, row: &Row) {
        let columns = columns_of(row);
        for (index, name) in columns.names().iter().enumerate() {
            let cell = row.cell(index);
            let exists = || columns.is_named(index) || !cell.trim().is_empty();
            if !self.places.contains_key(name) && self.columns.len() < MAX_CELLS && exists() {
                self.places.insert(name.clone(), self.columns.len());
                self.columns.push((name.clone(), Evidence::new(name, columns.question(index))));
            }
            match (row.kind(index), self.places.get(name)) {
                (Kind::Text, Some(&place)) => self.columns[place].1.add(cell),
                (Kind::Nested, _) if cell.split('[').skip(1).any(|list| list.trim_start().starts_with('{')) => {
                    self.list_of_objects = Some(name.clone())
                }
                _ => {}
            }
        }
        if self.headers.len() < MOST_HEADERS && !self.headers.contains(&columns) {
            self.headers.push(columns);
        }
    }
}

/// A row's columns, with numbered ones for the cells that are under no header.
pub(super) fn columns_of(row: &Row) -> Columns {
    let named = row.columns.names().len();
    let has_more = row.cells.get(named..).is_some_and(|more| named == 0 || filled(more) > 0);
    if has_more { row.columns.widened(row.cells.len()) } else { row.columns.clone() }
}
