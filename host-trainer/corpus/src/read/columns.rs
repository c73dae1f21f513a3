//! Finds the columns that hold the labels, or says how to name them.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail};
use tables::{Columns, Message, Row, fold};

use super::options::ReadOptions;
use super::values;
use crate::excerpt::excerpt;

const LABEL_NAMES: &[&str] =
    &["label", "labels", "class", "category", "target", "topic", "gold", "etiqueta", "clase", "categoria", "tema"];
const LANG_NAMES: &[&str] = &["lang", "language", "idioma"];
const URGENT_NAMES: &[&str] = &["urgent", "urgente"];
const OTHER_ID_NAMES: &[&str] = &["tweets id", "post id", "sid"];

/// A column with more distinct values than this is not taken for a label unless it is named.
const MOST_CLASSES: usize = 50;

/// A message's id, which shared tasks keep under names of their own.
pub fn id(message: &Message) -> Option<String> {
    message.id().map(|id| id.text).or_else(|| cell_under(OTHER_ID_NAMES, &message.row).map(str::to_owned))
}

pub fn lang(row: &Row) -> Option<&str> {
    cell_under(LANG_NAMES, row)
}

/// The cell that says whether a message is urgent.
pub fn urgent(row: &Row) -> Option<&str> {
    cell_under(URGENT_NAMES, row)
}

/// The names of the label columns. None means that the rows are unlabelled; where it is unclear, that is an error.
pub fn labels(messages: &[Message], options: &ReadOptions) -> Result<Vec<String>> {
    // JSON objects may leave a key out, so the fullest row stands for them all.
    let Some(fullest) = messages.iter().max_by_key(|message| message.row.columns.names().len()) else {
        return Ok(Vec::new());
    };
    let (columns, names) = (&fullest.row.columns, fullest.row.columns.names());
    if !options.label_column.is_empty() {
        return options.label_column.iter().map(|name| Ok(names[named(name, columns)?].clone())).collect();
    }

    let other_id = usual(OTHER_ID_NAMES, columns).filter(|_| fullest.id().is_none());
    let taken = [other_id, usual(LANG_NAMES, columns), usual(URGENT_NAMES, columns)];
    let others: Vec<Candidate<'_>> = (0..names.len())
        .filter(|&index| !fullest.is_made_from(index) && !taken.contains(&Some(index)))
        .map(|index| Candidate::new(&names[index], messages))
        .filter(|column| column.filled > 0)
        .collect();
    let those = |test: &dyn Fn(&Candidate<'_>) -> bool| {
        Some(others.iter().filter(|column| test(column)).collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    let has_positive = |column: &Candidate<'_>| column.values.iter().any(|value| values::is_positive(value, options));
    let known = those(&|column| values::names_ade(column.name) && (column.says_yes_or_no() || has_positive(column)))
        .or_else(|| those(&|column| fold(column.name) == LABEL_NAMES[0]))
        .or_else(|| those(&|column| LABEL_NAMES.contains(&fold(column.name).as_str())));
    let is_known = known.is_some();
    let likely = known
        .or_else(|| those(&has_positive))
        .or_else(|| those(&|column| fullest.row.json.is_none() && column.looks_like_label()));
    // A shared task's test file has only ids and texts, and is read with the options of its training file.
    let wants_label =
        (options.label_name.is_some() && names.len() > 2) || (options.positive.is_some() && !others.is_empty());
    match likely.as_deref().unwrap_or_default() {
        [] if !wants_label => Ok(Vec::new()),
        [] => bail!("no column looks like a label\n  its columns are: {columns}\n  name one with --label-column"),
        [only] if is_known || others.len() == 1 || has_positive(only) || only.has_telling_name() => {
            Ok(vec![only.name.to_owned()])
        }
        several => {
            let list: String = several.iter().take(12).map(|column| column.describe()).collect();
            let hint = several.iter().find(|column| column.has_telling_name()).unwrap_or(&several[0]).name;
            bail!(
                "it is not clear which column holds the label; these could:\n{list}  \
                 name it, as in --label-column {hint:?}, or read the texts alone with --unlabelled"
            )
        }
    }
}

/// A column that may hold a label.
struct Candidate<'a> {
    name: &'a str,
    values: BTreeSet<&'a str>,
    filled: usize,
}

impl<'a> Candidate<'a> {
    fn new(name: &'a str, messages: &'a [Message]) -> Self {
        let cell = |row: &'a Row| Some(row.cell(row.columns.names().iter().position(|other| other == name)?).trim());
        let rows = messages.iter().map(|message| &message.row);
        let cells: Vec<&str> = rows.filter_map(cell).filter(|cell| !values::is_blank(cell)).collect();
        Self { name, filled: cells.len(), values: cells.into_iter().collect() }
    }

    /// Whether any value is a yes or a no, or all are one mark, as a column of `x` and blanks has.
    fn says_yes_or_no(&self) -> bool {
        let is_one_mark = self.values.len() == 1 && self.values.iter().all(|value| value.chars().count() <= 2);
        is_one_mark || self.values.iter().any(|value| values::flag(value).is_some() || values::is_tick(value))
    }

    /// Yes and no, or a few words that recur. Numbers and dates are taken for measures.
    fn looks_like_label(&self) -> bool {
        let recur = (2..=MOST_CLASSES.min(self.filled / 2)).contains(&self.values.len());
        self.values.iter().all(|value| values::flag(value).is_some())
            || self.values.iter().all(|value| values::is_tick(value))
            || (recur
                && (self.has_telling_name() || self.values.iter().all(|value| value.contains(char::is_alphabetic))))
    }

    fn has_telling_name(&self) -> bool {
        let name = fold(self.name);
        ["label", "class", "etiqueta", "clasific"].iter().any(|part| name.contains(part))
    }

    fn describe(&self) -> String {
        let some: Vec<String> = self.values.iter().take(3).map(|value| excerpt(value)).collect();
        let more = if self.values.len() > some.len() { ", …" } else { "" };
        format!("    {}: {} values ({}{more})\n", self.name.escape_debug(), self.values.len(), some.join(", "))
    }
}

fn usual(names: &[&str], columns: &Columns) -> Option<usize> {
    columns.find(names).ok().flatten()
}

fn cell_under<'a>(names: &[&str], row: &'a Row) -> Option<&'a str> {
    usual(names, &row.columns).map(|index| row.cell(index))
}

fn named(name: &str, columns: &Columns) -> Result<usize> {
    columns.named(name)?.ok_or_else(|| anyhow!("it has no column named {name:?}\n  its columns are: {columns}"))
}
