//! Chooses the columns that hold the message and its id, or asks.

use std::fmt;

use super::free_text::{ComplaintTest, Evidence};
use super::nested::is_own_record;
use super::options::MessageOptions;
use super::survey::{Survey, Wrapper};
use crate::{Columns, Format, ID_NAMES, TEXT_NAMES, Table};

/// What form tools call a response's id. The first that a table has is taken, unless it has a usual one.
#[rustfmt::skip]
const RECORD_ID_NAMES: &[&str] = &[
    "record id", "response id", "respondent id", "submission id", "report id", "case id", "instance id", "uuid",
    "id de respuesta", "id registro", "id de registro", "id del registro", "id reporte", "id del reporte",
];

/// These together show a table of results.
const RESULT_COLUMNS: [&str; 2] = ["urgent_reasons", "spans"];

const NO_HEADER: &str = "\nif its first row is a message and not a header, use --no-header --text-column NUMBER";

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
    is_complaint: Option<ComplaintTest>,
}

impl Chooser {
    pub fn new(options: &MessageOptions, is_complaint: Option<ComplaintTest>, table: &Table<'_>) -> Self {
        let header_line = table.header().map(|(_, line)| line);
        Self { options: options.clone(), format: table.format(), header_line, is_complaint }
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
                Err(rivals @ Unclear::Rivals(_)) => {
                    // The question must name the free text under the other headers too.
                    let has_others = survey.headers.len() > 1 && !self.is_fixed();
                    let of_all = has_others.then(|| self.fields(&survey.all_columns(), survey).err());
                    return Err(of_all.flatten().unwrap_or(rivals));
                }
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
            for index in named(columns, name, "--text-column")?.into_iter().chain(columns.spelt(name)) {
                text.extend((!text.contains(&index)).then_some(index));
            }
        }
        if text.is_empty() { Err(self.no_text(first, columns, survey)) } else { Ok(Fields { text, id }) }
    }

    /// The fields of a row whose message could not be found.
    pub fn without_text(&self, columns: &Columns) -> Fields {
        Fields { text: Vec::new(), id: self.id(columns).ok().flatten() }
    }

    /// Says where the messages are taken from, and which other words are left unread.
    pub fn describe(&self, fields: &Fields, columns: &Columns, survey: &Survey) -> Vec<String> {
        let names = list(&fields.text, columns);
        let noun = if matches!(self.format, Format::Json | Format::Jsonl) { "key" } else { "column" };
        let mut notes = match self.format {
            Format::Text => vec![],
            Format::Whatsapp => vec!["it is read as a WhatsApp chat".into()],
            _ if fields.text.len() == 1 => vec![format!("the messages are in the {noun} {names}")],
            _ => vec![format!("each message is joined from the {noun}s {names}")],
        };
        if self.is_fixed() {
            return notes;
        }
        let is_own = self.is_own(columns);
        let is_doubtful = |cells: &Evidence| self.is_free(cells) || (cells.has_unexplained_words() && !is_own);
        let unread: Vec<usize> =
            survey.those(columns, is_doubtful).filter(|&index| !fields.stands_for(index)).collect();
        if !unread.is_empty() {
            notes.push(format!("to screen {} too, name each {noun} with --text-column", list(&unread, columns)));
        }
        notes
    }

    fn id(&self, columns: &Columns) -> Result<Option<usize>, Unclear> {
        // Where two could be the id, neither is. Both stay among the row's other cells.
        let of_record = || RECORD_ID_NAMES.iter().find_map(|name| columns.find(&[name]).ok()?);
        let usual = || columns.find(ID_NAMES).ok()?.or_else(of_record);
        let Some(name) = &self.options.id_column else { return Ok(usual()) };
        let missing = || Unclear::Missing(format!("{}\nname one of them with --id-column", no_column(name, columns)));
        named(columns, name, "--id-column")?.map(Some).ok_or_else(missing)
    }

    /// The column with a usual name, if no other holds free text.
    fn usual_text(&self, columns: &Columns, id: Option<usize>, survey: &Survey) -> Result<usize, Unclear> {
        let text = columns.names().iter().position(|name| name == "text");
        if let Some(text) = text.filter(|_| self.is_fixed() || self.is_own(columns)) {
            return Ok(text);
        }
        // An object around a list can have a status under `message`.
        let holds_all = |wrapper: &&Wrapper| text.is_none() || matches!(wrapper, Wrapper::DataFrame);
        if let Some(wrapper) = survey.wrapper().filter(|_| survey.is_whole).filter(holds_all) {
            return Err(Unclear::Rivals(format!(
                "holds one JSON object, with the keys {columns}\n{}\n\
                 if it is one message, name its key with --text-column",
                wrapper.advice()
            )));
        }
        let usual: Vec<usize> = columns.matching(TEXT_NAMES).collect();
        let mut free: Vec<usize> = self.free_text(columns, survey).filter(|&index| id != Some(index)).collect();
        let is_filled = |&index: &usize| survey.evidence(&columns.names()[index]).is_some_and(|cells| cells.is_filled);
        let filled = usual.iter().copied().find(is_filled);
        if free.is_empty() && filled.is_none() && survey.is_whole {
            // Where the usual columns are empty in every row, any words are likelier to be the messages.
            free.extend(wordiest(columns, survey).filter(|&index| id != Some(index)));
        }
        // A program that writes JSON Lines has put its message under `text`, as the manual asks.
        if self.format == Format::Jsonl && text.is_some_and(|text| free.contains(&text)) {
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
        let likeliest = self.free_text(columns, survey).next().or_else(|| wordiest(columns, survey));
        let example = likeliest.map_or("--text-column COLUMN".into(), |index| arguments(&[index], columns));
        // The example comes last: in a table that has no header, it would lose the first message.
        let advice = self.further_advice(columns, survey);
        let otherwise = if advice.is_empty() { "" } else { "otherwise " };
        let missing = no_column(name, columns);
        Unclear::Missing(format!("{missing}{advice}\n{otherwise}name the one to screen with {example}"))
    }

    fn further_advice(&self, columns: &Columns, survey: &Survey) -> String {
        let names = columns.names();
        let is_prose = |name: &String| name.split_whitespace().count() > 2 && !name.ends_with(['?', ')']);
        let is_form = names.iter().filter(|name| name.contains('?')).count() > 1;
        let has_prose = names.iter().any(is_prose) && !is_form && columns.matching(TEXT_NAMES).next().is_none();
        match (survey.wrapper(), self.format) {
            (Some(wrapper), _) => format!("\n{}", wrapper.advice()),
            (None, Format::Workbook) if has_prose => NO_HEADER.into(),
            (None, Format::Csv | Format::Tsv) if has_prose => {
                format!("{NO_HEADER}, or for one column --input-format text")
            }
            (None, _) => String::new(),
        }
    }

    /// Whether these are the columns of Tamiz's own results, exports or labelled data.
    fn is_own(&self, columns: &Columns) -> bool {
        let is_json = matches!(self.format, Format::Json | Format::Jsonl);
        let has = |key: &str| columns.names().iter().any(|name| name == key);
        (is_json && is_own_record(columns)) || RESULT_COLUMNS.into_iter().all(has)
    }

    fn is_free(&self, cells: &Evidence) -> bool {
        cells.is_free_text(self.is_complaint.as_ref())
    }

    fn free_text(&self, columns: &Columns, survey: &Survey) -> impl Iterator<Item = usize> {
        survey.those(columns, |cells| self.is_free(cells))
    }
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
