//! Chooses the columns that hold the message and its id, or asks.

use std::fmt;

use super::options::MessageOptions;
use super::survey::Survey;
use crate::{Columns, Format, ID_NAMES, TEXT_NAMES, Table};

/// Beside `text`, any of these keys shows one of Tamiz's own records: a result, an export or labelled data.
const OWN_KEYS: [&str; 3] = ["labels", "spans", "translation"];

/// These together show a table of results.
const RESULT_COLUMNS: [&str; 2] = ["urgent_reasons", "spans"];

const NO_HEADER: &str =
    "\nif it has no header, use --no-header --text-column NUMBER, or for one column --input-format text";

/// Indices into a row's cells.
#[derive(Debug)]
pub(super) struct Fields {
    pub text: Vec<usize>,
    pub id: Option<usize>,
}

impl Fields {
    /// Whether the message's id or text is just this cell.
    pub fn stands_for(&self, index: usize) -> bool {
        self.id == Some(index) || self.text == [index]
    }
}

/// Why no column can be chosen. Each is a sentence without its subject, which is the file or the row.
pub(super) enum Unclear {
    Missing(String),
    Rivals(String),
}

impl fmt::Display for Unclear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Missing(sentence) | Self::Rivals(sentence)) = self;
        f.write_str(sentence)
    }
}

pub(super) struct Chooser {
    pub options: MessageOptions,
    pub format: Format,
    pub header_line: Option<u64>,
}

impl Chooser {
    pub fn new(options: &MessageOptions, table: &Table<'_>) -> Self {
        Self { options: options.clone(), format: table.format(), header_line: table.header().map(|(_, line)| line) }
    }

    /// Whether the choice does not depend on what the cells hold.
    pub fn is_fixed(&self) -> bool {
        !self.options.text_column.is_empty() || matches!(self.format, Format::Text | Format::Whatsapp)
    }

    /// Fails if the file has rival columns, or none that fits. Some JSON objects may lack a key that others have.
    pub fn check(&self, survey: &Survey) -> Result<(), Unclear> {
        let mut missing = Vec::new();
        for columns in &survey.headers {
            match self.fields(columns, survey) {
                Ok(_) => {}
                Err(rivals @ Unclear::Rivals(_)) => return Err(rivals),
                Err(unclear) => missing.push(unclear),
            }
        }
        let has_seen_every_name = survey.is_whole || self.header_line.is_some();
        let Some(first) = survey.headers.first().filter(|_| has_seen_every_name) else { return Ok(()) };
        if missing.len() == survey.headers.len() {
            return Err(missing.remove(0));
        }
        let is_somewhere = |name: &str| {
            let mut headers = survey.headers.iter();
            survey.evidence(name).is_some() || headers.any(|columns| matches!(columns.named(name), Ok(Some(_))))
        };
        match self.options.text_column.iter().find(|name| !is_somewhere(name)) {
            Some(name) => Err(self.no_text(name, first, survey)),
            None => Ok(()),
        }
    }

    pub fn fields(&self, columns: &Columns, survey: &Survey) -> Result<Fields, Unclear> {
        let id = self.id(columns)?;
        let Some(first) = self.options.text_column.first() else {
            return Ok(Fields { text: vec![self.usual_text(columns, id, survey)?], id });
        };
        let mut text = Vec::new();
        for name in &self.options.text_column {
            text.extend(named(columns, name, "--text-column")?.filter(|index| !text.contains(index)));
        }
        if text.is_empty() { Err(self.no_text(first, columns, survey)) } else { Ok(Fields { text, id }) }
    }

    /// The fields of a row whose message could not be found.
    pub fn without_text(&self, columns: &Columns) -> Fields {
        Fields { text: Vec::new(), id: self.id(columns).ok().flatten() }
    }

    /// Says where the messages are taken from, unless the file has nothing else.
    pub fn describe(&self, fields: &Fields, columns: &Columns, survey: &Survey) -> Option<String> {
        let names = list(&fields.text, columns);
        let unread: Vec<_> = free_text(columns, survey).filter(|&index| !fields.stands_for(index)).collect();
        let noun = if matches!(self.format, Format::Json | Format::Jsonl) { "key" } else { "column" };
        match self.format {
            Format::Text => None,
            Format::Whatsapp => Some("it is read as a WhatsApp chat".into()),
            _ if !unread.is_empty() && !self.is_fixed() => Some(format!(
                "the messages are in the {noun} {names}; to screen {} too, name each with --text-column",
                list(&unread, columns)
            )),
            _ if fields.text.len() == 1 => Some(format!("the messages are in the {noun} {names}")),
            _ => Some(format!("each message is joined from the {noun}s {names}")),
        }
    }

    fn id(&self, columns: &Columns) -> Result<Option<usize>, Unclear> {
        // Where two could be the id, neither is. Both stay among the row's other cells.
        let Some(name) = &self.options.id_column else { return Ok(columns.find(ID_NAMES).ok().flatten()) };
        let missing = || Unclear::Missing(format!("{}\nname one of them with --id-column", no_column(name, columns)));
        named(columns, name, "--id-column")?.map(Some).ok_or_else(missing)
    }

    /// The column with a usual name, if no other holds free text.
    fn usual_text(&self, columns: &Columns, id: Option<usize>, survey: &Survey) -> Result<usize, Unclear> {
        let position = |key: &str| columns.names().iter().position(|name| name == key);
        let is_json = matches!(self.format, Format::Json | Format::Jsonl);
        let has = |key: &&str| position(key).is_some();
        let is_own = self.is_fixed() || (is_json && OWN_KEYS.iter().any(has)) || RESULT_COLUMNS.iter().all(has);
        if let Some(text) = position("text").filter(|_| is_own) {
            return Ok(text);
        }
        // An object around a list can have a status under `message`.
        if survey.is_whole && survey.rows == 1 && survey.list_of_objects.is_some() && !has(&"text") {
            return Err(self.no_text("text", columns, survey));
        }
        let usual: Vec<usize> = columns.matching(TEXT_NAMES).collect();
        let mut free: Vec<usize> = free_text(columns, survey).filter(|&index| id != Some(index)).collect();
        let is_filled = |&index: &usize| survey.evidence(&columns.names()[index]).is_some_and(|cells| cells.is_filled);
        let filled = usual.iter().copied().find(is_filled);
        if free.is_empty() && filled.is_none() && survey.is_whole {
            // Where the usual columns are empty in every row, any words are likelier to be the messages.
            free.extend(wordiest(columns, survey).filter(|&index| id != Some(index)));
        }
        // A program that writes JSON Lines has put its message under `text`, as the manual asks.
        if self.format == Format::Jsonl && position("text").is_some_and(|text| free.contains(&text)) {
            free.retain(|index| usual.contains(index));
        }
        match (&free[..], &usual[..]) {
            (&[only], _) if usual.contains(&only) => Ok(only),
            ([], &[first, ..]) => Ok(filled.unwrap_or(first)),
            ([] | [_], []) => Err(self.no_text("text", columns, survey)),
            ([_], _) => Err(Unclear::Rivals(format!(
                "has text in {}, and none in {}\nname the column to read with {}",
                list(&free, columns),
                list(&usual, columns),
                arguments(&free, columns)
            ))),
            _ => Err(Unclear::Rivals(format!(
                "has free text in more than one column: {}\nname the one to read, or take them all with {}{}",
                list(&free, columns),
                arguments(&free, columns),
                self.further_advice(columns, survey)
            ))),
        }
    }

    fn no_text(&self, name: &str, columns: &Columns, survey: &Survey) -> Unclear {
        let likeliest = free_text(columns, survey).next().or_else(|| wordiest(columns, survey));
        let example = likeliest.map_or("--text-column COLUMN".into(), |index| arguments(&[index], columns));
        let advice = self.further_advice(columns, survey);
        Unclear::Missing(format!("{}\nname the one to screen with {example}{advice}", no_column(name, columns)))
    }

    fn further_advice(&self, columns: &Columns, survey: &Survey) -> String {
        let has_prose = columns.names().iter().any(|name| name.split_whitespace().count() > 2);
        match &survey.list_of_objects {
            Some(key) if survey.rows == 1 => {
                format!("\nif the messages are in {key:?}, take that list out first, as `jq '.[{key:?}]'` does")
            }
            _ if has_prose && self.header_line.is_some() => NO_HEADER.into(),
            _ => String::new(),
        }
    }
}

fn free_text(columns: &Columns, survey: &Survey) -> impl Iterator<Item = usize> {
    let is_free = |name: &str| survey.evidence(name).is_some_and(|column| column.is_free_text());
    (0..columns.names().len()).filter(move |&index| is_free(&columns.names()[index]))
}

/// The column whose longest cell has the most words, if any has a word.
fn wordiest(columns: &Columns, survey: &Survey) -> Option<usize> {
    let words = |&index: &usize| survey.evidence(&columns.names()[index]).map_or(0, |cells| cells.most_words);
    (0..columns.names().len()).filter(|index| words(index) > 0).max_by_key(words)
}

fn named(columns: &Columns, name: &str, option: &str) -> Result<Option<usize>, Unclear> {
    columns
        .named(name)
        .map_err(|error| Unclear::Rivals(format!("is ambiguous: {error}\nspell one exactly in {option}")))
}

fn no_column(name: &str, columns: &Columns) -> String {
    format!("has no column named {name:?}\nits columns are: {columns}")
}

fn list(indices: &[usize], columns: &Columns) -> String {
    indices.iter().map(|&index| format!("{:?}", columns.names()[index])).collect::<Vec<_>>().join(", ")
}

/// The options that name these columns, as they must be typed.
fn arguments(indices: &[usize], columns: &Columns) -> String {
    let option = |&index: &usize| {
        let name = &columns.names()[index];
        let is_plain = name.chars().all(|character| character.is_alphanumeric() || "_/.".contains(character));
        match name {
            _ if is_plain => format!("--text-column {name}"),
            _ => format!("--text-column '{}'", name.replace('\'', r"'\''")),
        }
    };
    indices.iter().map(option).collect::<Vec<_>>().join(" ")
}
