//! A table's header, and the further headers among its rows.

pub(crate) mod search;

use std::collections::HashSet;
use std::sync::LazyLock;

use self::search::{could_be_name, is_filled, is_lower_half};
use crate::columns::fold_name;
use crate::error::Note;
use crate::row::filled;
use crate::{Columns, ID_NAMES, Options, fold};

/// Qualtrics writes each column's question under its name. Any of these folded pairs shows that row.
const QUESTIONS: [(&str, &str); 4] = [
    ("startdate", "startdate"),
    ("startdate", "fechadeinicio"),
    ("responseid", "responseid"),
    ("responseid", "idderespuesta"),
];

/// How each cell of its third header row begins.
const IMPORT_ID: &str = "{\"ImportId\"";

/// What SurveyMonkey writes under each open question, folded.
const OPEN_QUESTION: &str = "openendedresponse";

static FOLDED_IDS: LazyLock<Vec<String>> = LazyLock::new(|| ID_NAMES.iter().map(|name| fold(name)).collect());

/// The header that the rows are now under. The default stands for none.
#[derive(Default)]
pub(crate) struct Header {
    pub columns: Columns,
    /// The line of the table's first header.
    pub line: Option<u64>,
    /// Those of its names that are not blank, folded.
    folded_names: HashSet<String>,
    /// The expected names, folded.
    expected: Vec<String>,
    /// The header's cells, until the row below it has been seen.
    upper_half: Vec<String>,
}

impl Header {
    pub fn new(line: u64, names: Vec<String>, options: &Options) -> Self {
        let expected = options.expected.iter().map(|name| fold(name)).filter(|name| !name.is_empty()).collect();
        let mut header = Self { line: Some(line), expected, upper_half: names.clone(), ..Self::default() };
        header.rename(names);
        header
    }

    fn rename(&mut self, names: impl IntoIterator<Item = String>) {
        self.columns = Columns::new(names);
        self.folded_names = self.columns.folded().iter().filter(|name| !name.is_empty()).cloned().collect();
    }

    /// Whether `cells` is a header too, and so not a row. If it names other columns, they hold from here on.
    pub fn absorbs(&mut self, line: u64, cells: &[String], notes: &mut Vec<Note>) -> bool {
        if self.line.is_none() {
            return false;
        }
        let folded: Vec<String> = cells.iter().map(|cell| fold_name(cell)).collect();
        let upper = std::mem::take(&mut self.upper_half);
        let text = if self.is_repeated(cells, &folded) {
            "the header stands here again, and is not a message".into()
        } else if self.has_questions(cells, &folded) {
            self.columns = self.columns.with_questions(cells);
            "this row has the survey's questions, and is not a message".into()
        } else if !upper.is_empty() && folded.iter().any(|name| name == OPEN_QUESTION) {
            "this row has the survey's kinds of answer, and is not a message".into()
        } else if is_lower_half(&upper, cells, &self.expected) {
            let name = |index| if is_filled(cells, index) { cells.get(index) } else { upper.get(index) };
            let names = (0..upper.len().max(cells.len())).map(|index| name(index).cloned().unwrap_or_default());
            self.rename(names);
            format!("the header has a second row here, so the columns are {}", self.columns)
        } else if self.is_another(cells, &folded) {
            self.rename(cells.iter().cloned());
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
        let is_id = |name: &str| FOLDED_IDS.iter().any(|id| id == name);
        let is_kept = |name: &String| self.folded_names.contains(name) || is_id(name);
        let kept: HashSet<&String> = folded.iter().filter(|name| is_kept(name)).collect();
        let is_expected = |name: &String| self.expected.contains(name);
        // A new name for the message counts only in place of the old one.
        let is_renamed = folded.iter().any(is_expected) && !kept.iter().any(|name| is_expected(name));
        let known = kept.len() + usize::from(is_renamed);
        let has_only_names = || cells.iter().zip(folded).all(|(cell, name)| is_kept(name) || could_be_name(cell));
        let keeps_a_place = || folded.iter().zip(self.columns.folded()).any(|(new, old)| is_id(new) && is_id(old));
        // A ticked box can have its column's name as its value, but never another column's.
        let has_moved =
            |(index, name): (usize, &String)| is_kept(name) && self.columns.folded().get(index) != Some(name);
        let is_not_ticks =
            || folded.iter().any(|name| is_expected(name) || is_id(name)) || folded.iter().enumerate().any(has_moved);
        let is_mostly_known = known > 1 && 2 * known > filled(cells);
        (is_mostly_known || (keeps_a_place() && filled(cells) > 1)) && has_only_names() && is_not_ticks()
    }
}
