//! A first look through a file: how many rows it has, which columns, and which of those hold free text.

use std::collections::HashMap;
use std::iter;

use super::free_text::Evidence;
use super::nested;
use crate::row::filled;
use crate::{Columns, Fault, Format, Kind, MAX_CELLS, Row, RowError, Table};

/// JSON objects can each have other keys. This many sets of them are checked before the first message is given.
const MOST_HEADERS: usize = 100;

/// A JSON object that may hold many messages.
pub(super) enum Wrapper {
    /// This key has a list of objects.
    List(String),
    /// A data frame as pandas writes it by columns, which is its default, or with its rows apart from their names.
    DataFrame,
}

struct Column {
    name: String,
    /// Whether it stands for strings inside another's cells.
    is_inner: bool,
    evidence: Evidence,
}

#[derive(Default)]
pub(super) struct Survey {
    /// Whether it has seen all the rows.
    pub is_whole: bool,
    pub rows: u64,
    /// Each distinct header, or set of keys.
    pub headers: Vec<Columns>,
    wrapper: Option<Wrapper>,
    /// Whether the rows are the items of a JSON array, so that even a single one is a record.
    is_list: bool,
    /// Each column that has a name or a cell, in the file's order.
    columns: Vec<Column>,
    places: HashMap<String, usize>,
}

impl Survey {
    pub fn of_file(table: &mut Table<'_>) -> Self {
        let mut survey = Self { is_whole: true, ..Self::default() };
        let has_columns = table.format() != Format::Text;
        while let Some(row) = table.next() {
            survey.rows += 1;
            survey.is_list |= table.is_in_list();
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

    /// The names of the file's own columns.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter(|column| !column.is_inner).map(|column| column.name.as_str())
    }

    /// The columns of all the headers, as if one had them all.
    pub fn all_columns(&self) -> Columns {
        Columns::new(self.columns.iter().map(|column| column.name.clone()))
    }

    pub fn evidence(&self, name: &str) -> Option<&Evidence> {
        Some(&self.columns[*self.places.get(name)?].evidence)
    }

    /// The indices of those `columns` whose cells pass a test.
    pub fn those(&self, columns: &Columns, test: impl Fn(&Evidence) -> bool) -> impl Iterator<Item = usize> {
        (0..columns.names().len()).filter(move |&index| self.evidence(&columns.names()[index]).is_some_and(&test))
    }

    /// How the messages are wrapped, if the only row seems to hold them all.
    pub fn wrapper(&self) -> Option<&Wrapper> {
        self.wrapper.as_ref().filter(|_| self.rows == 1 && !self.is_list)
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
        let spread = nested::spread(row);
        let spread = spread.as_ref().unwrap_or(row);
        let columns = columns_of(spread);
        for (index, name) in columns.names().iter().enumerate() {
            let cell = spread.cell(index);
            let exists = || columns.is_named(index) || !cell.trim().is_empty();
            if !self.places.contains_key(name) && self.columns.len() < MAX_CELLS && exists() {
                let is_inner = (row.cells.len()..spread.cells.len()).contains(&index);
                let evidence = Evidence::new(name, columns.question(index));
                self.places.insert(name.clone(), self.columns.len());
                self.columns.push(Column { name: name.clone(), is_inner, evidence });
            }
            if let (Kind::Text, Some(&place)) = (spread.kind(index), self.places.get(name)) {
                // An array's strings have been joined, but a list of single words is not a phrase.
                cell.split(".\n").for_each(|sentence| self.columns[place].evidence.add(sentence));
            }
            if row.kind(index) == Kind::Nested && self.wrapper.is_none() {
                self.wrapper = Wrapper::of(name, row.cell(index));
            }
        }
        if self.headers.len() < MOST_HEADERS && !self.headers.contains(&columns) {
            self.headers.push(columns);
        }
    }
}

impl Wrapper {
    fn of(key: &str, json: &str) -> Option<Self> {
        let is_numbered = json.strip_prefix('{').is_some_and(|members| members.trim_start().starts_with("\"0\""));
        let has_list = json.split('[').skip(1).any(|list| list.trim_start().starts_with('{'));
        let has_bare_rows =
            key == "data" && json.strip_prefix('[').is_some_and(|rows| rows.trim_start().starts_with('['));
        if is_numbered || has_bare_rows { Some(Self::DataFrame) } else { has_list.then(|| Self::List(key.into())) }
    }

    pub fn advice(&self) -> String {
        match self {
            Self::List(key) => {
                format!("if the messages are in {key:?}, take that list out first, as `jq '.[{key:?}]'` does")
            }
            Self::DataFrame => "if it is a data frame, write it with to_json(orient=\"records\")".into(),
        }
    }
}

/// A row's columns, with numbered ones for the cells that are under no header.
pub(super) fn columns_of(row: &Row) -> Columns {
    let named = row.columns.names().len();
    let has_more = row.cells.get(named..).is_some_and(|more| named == 0 || filled(more) > 0);
    if has_more {
        row.columns.extended(iter::repeat_n(String::new(), row.cells.len() - named))
    } else {
        row.columns.clone()
    }
}
