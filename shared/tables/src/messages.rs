//! Finds the message in each row of a user's file. The firmware and the trainer both read through this.

mod fields;
mod free_text;
mod message;
mod nested;
mod options;
mod refusal;
mod survey;

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use self::fields::{Chooser, Fields, Unclear};
pub use self::free_text::{Complaint, ComplaintTest};
pub use self::message::{Message, Problem};
pub use self::options::{MessageOptions, one_or_many};
use self::survey::Survey;
use crate::{Columns, Fault, Format, Options, Row, RowError, Table};

/// An iterator over a file's messages. A row that cannot be read is a message too, with its [`Problem`].
///
/// An error means that the file cannot be read any further.
pub struct Messages {
    name: Arc<str>,
    chooser: Chooser,
    /// Of a file, all its rows. Of a stream, only the first, since the next may be long in coming.
    survey: Survey,
    source: Source,
    /// The fields of the last row, which the next most likely shares.
    last_fields: Option<(Columns, Arc<Fields>)>,
    /// The end of the last message, which a bare line break may have cut from the next row.
    last_words: String,
    count: u64,
    notes: Vec<String>,
    announced: HashSet<String>,
}

enum Source {
    /// A file that has been surveyed. It stays closed until its turn comes.
    Closed(PathBuf, Options),
    Open {
        table: Box<Table<'static>>,
        first: Option<Result<Row, RowError>>,
    },
    Ended,
}

impl Messages {
    /// Reads a file through once, to see which of its columns holds the messages. If that is unclear, it is an error.
    ///
    /// With `is_complaint`, a column of single words or recurring answers can hold messages too. Leave it out where
    /// such a column may be the labels.
    pub fn open(
        path: &Path,
        format: Option<Format>,
        options: &MessageOptions,
        is_complaint: Option<ComplaintTest>,
    ) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        if !file.metadata()?.is_file() {
            return Self::read(&name, file, format, options, is_complaint);
        }
        let table_options = options.for_table(format.or(Format::of(path)))?;
        let mut table = Table::read(&name, file, &table_options).map_err(refusal::explain)?;
        let survey = Survey::of_file(&mut table);
        let chooser = Chooser::new(options, is_complaint, &table);
        Self::new(&name, chooser, survey, Source::Closed(path.into(), table_options))
    }

    /// Reads a stream up to its first row. Errors call it `name`.
    pub fn read(
        name: &str,
        input: impl Read + Send + 'static,
        format: Option<Format>,
        options: &MessageOptions,
        is_complaint: Option<ComplaintTest>,
    ) -> Result<Self> {
        let table_options = options.for_table(format.or(Format::of(Path::new(name))))?;
        let mut table = Box::new(Table::read(name, input, &table_options).map_err(refusal::explain)?);
        let first = table.next();
        let survey = Survey::of_start(&table, first.as_ref());
        Self::new(name, Chooser::new(options, is_complaint, &table), survey, Source::Open { table, first })
    }

    fn new(name: &str, chooser: Chooser, survey: Survey, source: Source) -> Result<Self> {
        ensure!(
            chooser.format != Format::Text || chooser.options.text_column.is_empty() || survey.rows == 0,
            "{name} is read as plain text, which has no columns\nif it is a table, add --input-format csv"
        );
        chooser.check(&survey).map_err(|unclear| anyhow!("{name} {unclear}"))?;
        let mut notes = Vec::new();
        if let Some(line) = chooser.header_line.filter(|&line| line > 1) {
            notes.push(format!("{name}:{line} is the header; nothing above it is read"));
        }
        if survey.rows == 0 {
            notes.push(format!("{name} has no messages"));
        }
        let (last_fields, last_words, announced) = Default::default();
        Ok(Self { name: name.into(), chooser, survey, source, last_fields, last_words, count: 0, notes, announced })
    }

    /// The name that its errors give.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// The format in which it is read.
    pub fn format(&self) -> Format {
        self.chooser.format
    }

    /// How many messages it has, unless it is a stream.
    pub fn total(&self) -> Option<u64> {
        self.survey.is_whole.then_some(self.survey.rows)
    }

    /// The names that [`Message::other_cells`] gives, in the file's order. A stream's later rows may have more.
    pub fn other_columns(&self) -> Vec<String> {
        let (mut taken, mut kept) = (HashSet::new(), HashSet::new());
        for columns in &self.survey.headers {
            let Ok(fields) = self.chooser.fields(columns, &self.survey) else { continue };
            for (index, name) in columns.names().iter().enumerate() {
                if fields.stands_for(index) { &mut taken } else { &mut kept }.insert(name.as_str());
            }
        }
        self.survey.names().filter(|name| kept.contains(name) || !taken.contains(name)).map(String::from).collect()
    }

    /// What the file's owner should know of the reading so far, such as which column it took. Each note is given once.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    fn next_row(&mut self) -> Result<Option<Result<Row, RowError>>> {
        if let Source::Closed(path, options) = &self.source {
            self.source = Source::Open { table: Box::new(Table::open(path, options)?), first: None };
        }
        let Source::Open { table, first } = &mut self.source else { return Ok(None) };
        let row = first.take().or_else(|| (self.survey.rows > 0).then(|| table.next())?);
        self.notes.extend(table.take_notes());
        match row {
            Some(Err(error)) if matches!(error.fault, Fault::Io(_)) => Err(error.into()),
            row => Ok(row),
        }
    }

    /// In a stream each row is judged by itself, so free text in another column is never passed over unnoticed.
    fn fields(&mut self, row: &Row, columns: &Columns) -> Result<Arc<Fields>, Unclear> {
        let is_settled = self.survey.is_whole || self.chooser.is_fixed();
        if let Some((_, fields)) = self.last_fields.as_ref().filter(|(last, _)| is_settled && last == columns) {
            return Ok(fields.clone());
        }
        let of_row = (!is_settled).then(|| Survey::of_row(row));
        let survey = of_row.as_ref().unwrap_or(&self.survey);
        let fields = Arc::new(self.chooser.fields(columns, survey)?);
        for note in self.chooser.describe(&fields, columns, survey) {
            if self.announced.insert(note.clone()) {
                self.notes.push(format!("{}: {note}", self.name));
            }
        }
        self.last_fields = Some((columns.clone(), fields.clone()));
        Ok(fields)
    }

    fn message(&mut self, row: Result<Row, RowError>) -> Message {
        let (mut row, refused) = match row {
            Ok(row) => (row, None),
            Err(error) => (*error.remains.clone(), Some(error)),
        };
        row.columns = survey::columns_of(&row);
        self.count += 1;
        let number = if matches!(self.format(), Format::Text | Format::Jsonl) { row.line } else { self.count };
        let spread = nested::spread(&row);
        let columns = &spread.as_ref().unwrap_or(&row).columns;
        let (fields, unclear) = match self.fields(&row, columns) {
            Ok(fields) => (fields, None),
            Err(unclear) => (Arc::new(self.chooser.without_text(columns)), Some(format!("the row {unclear}"))),
        };
        // An array could hold several messages, so it is taken for one only if the user has named it.
        let must_be_flat = spread.as_ref().filter(|_| self.chooser.is_fixed()).unwrap_or(&row);
        let unclear = unclear.or_else(|| refusal::nested_reason(must_be_flat, &fields.text));
        let mut message = Message::new(number, row, spread.as_ref(), fields, self.format());
        match (refused, unclear) {
            (Some(error), _) => refusal::refuse(&mut message, &error, self.format(), &self.last_words),
            (None, Some(reason)) => refusal::refuse_cells(&mut message, reason),
            (None, None) => {}
        }
        self.last_words = refusal::last_words(&message.text);
        message
    }
}

impl Iterator for Messages {
    type Item = Result<Message>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.next_row().transpose();
        if !matches!(row, Some(Ok(_))) {
            self.source = Source::Ended;
        }
        Some(row?.map(|row| self.message(row)))
    }
}
