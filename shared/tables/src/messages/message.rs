//! One message of a file, with the rest of its row.

use std::sync::Arc;

use super::fields::Fields;
use crate::{Format, Row, Value, chat};

/// What a spreadsheet shows in place of a message that began with `-`, `+` or `=`, or of a formula that failed.
const FORMULA_ERRORS: [&str; 7] = ["#NAME?", "#¿NOMBRE?", "#VALUE!", "#¡VALOR!", "#REF!", "#¡REF!", "#ERROR!"];
const FORMULA: &str = "the message is a formula that has failed, or whose text was not saved; \
                       open and save the file in a spreadsheet, and put an apostrophe before what is not meant as one";

/// A row, and the message in it.
#[derive(Clone, Debug)]
pub struct Message {
    /// Its line in text and JSON Lines, and its place among the messages elsewhere, from 1.
    pub number: u64,
    /// Its text. For a refused row whose cells are in doubt, that is the whole row.
    pub text: String,
    /// Its row. A refused one has only the cells that are surely in their places.
    pub row: Row,
    /// Why `text` is not all that a person would read here.
    pub problem: Option<Problem>,
    pub(super) fields: Arc<Fields>,
    id: Option<Value>,
}

/// Why a person must look at a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The row could not be read as its file promises.
    Refused {
        /// What is wrong, and what to do about it. It can have several lines.
        reason: String,
        /// Other texts that the row may stand for, to search for danger signs.
        readings: Vec<String>,
    },
    /// It stands for a voice note, a picture or another file, a missed call, or a message that never came.
    Attachment,
}

impl Message {
    /// `fields` point into the cells of `spread`, which is the row with its nested strings.
    pub(super) fn new(number: u64, row: Row, spread: Option<&Row>, fields: Arc<Fields>, format: Format) -> Self {
        let source = spread.unwrap_or(&row);
        let words = |index: usize| source.formula(index).unwrap_or(source.cell(index));
        let text = match fields.text[..] {
            [only] => words(only).into(),
            _ => join(fields.text.iter().map(|&index| words(index))),
        };
        let has_failed = |&index: &usize| row.formula(index).is_some() || FORMULA_ERRORS.contains(&row.cell(index));
        let problem = match format {
            Format::Whatsapp if chat::has_attachment(&text) => Some(Problem::Attachment),
            _ if fields.text.iter().any(has_failed) => {
                Some(Problem::Refused { reason: FORMULA.into(), readings: vec![text.replace(['"', '&'], " ")] })
            }
            _ => None,
        };
        let id = fields.id.map(|index| source.value(index));
        Self { number, text, row, problem, fields, id }
    }

    /// The cell in its id column, if it has that column.
    pub fn id(&self) -> Option<Value> {
        self.id.clone()
    }

    /// Whether the column at `index` gave its id or some of its text.
    pub fn is_made_from(&self, index: usize) -> bool {
        self.fields.id == Some(index) || self.fields.text.contains(&index)
    }

    /// The cells that its id and its text do not stand for, each with its column's name.
    pub fn other_cells(&self) -> impl Iterator<Item = (&str, Value)> {
        let Row { columns, .. } = &self.row;
        let exists = |index: usize| columns.is_named(index) || !self.row.cell(index).trim().is_empty();
        let kept = (0..columns.names().len()).filter(move |&index| !self.fields.stands_for(index) && exists(index));
        kept.map(|index| (columns.names()[index].as_str(), self.row.value(index)))
    }
}

/// Joins cells as sentences, so that a "no" which ends one cell does not deny the start of the next.
pub(super) fn join<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for cell in cells.map(str::trim).filter(|cell| !cell.is_empty()) {
        if !text.is_empty() {
            text.push_str(if text.ends_with(['.', '!', '?']) { "\n" } else { ".\n" });
        }
        text.push_str(cell);
    }
    text
}
