//! The wordings of a terminology, and the table in which they are kept.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use lexicon::plain_words;
use tables::{Options, Row, Table};

/// One way to write one concept.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    /// The span label that it serves, such as `drug`, `reaction` or `disease`.
    pub label: String,
    /// The concept's code. It is empty for a known wording that the terminology has no concept for.
    pub id: String,
    /// The concept's preferred name.
    pub name: String,
    /// The concept's everyday English name. One of its terms is enough to give it.
    pub name_en: Option<String>,
    /// The concept's Spanish name. One of its terms is enough to give it.
    pub name_es: Option<String>,
    /// The wording. In the model-written lists a brand has its capital.
    pub text: String,
    /// The language of those who write it, such as `en` or `es`, if that is known.
    pub language: Option<String>,
    /// Whether it comes from the model-written lists, which hold what is common and go before the other sources.
    pub written: bool,
}

impl Term {
    /// A term that is not from the model-written lists.
    pub fn new(label: &str, id: &str, name: &str, text: &str, language: Option<&str>) -> Self {
        let (label, id, name, text) = (label.into(), id.into(), name.into(), text.into());
        Self { label, id, name, text, language: language.map(String::from), ..Self::default() }
    }
}

/// A wording without capitals, accents and marks, for telling whether two are the same.
pub fn plain(text: &str) -> String {
    plain_words(text).collect::<Vec<_>>().join(" ")
}

const LABEL: &[&str] = &["label", "etiqueta"];
const ID: &[&str] = &["id", "code", "código"];
const NAME: &[&str] = &["name", "nombre"];
const TERM: &[&str] = &["term", "synonym", "término", "sinónimo"];
const WRITTEN: &str = "model-written";

/// Reads a table with the columns `label`, `id` and `name`, and perhaps `term`, `language`, `source`, `name_en`
/// and `name_es`.
///
/// A row without a term stands for the name itself.
pub fn read(path: &Path) -> Result<Vec<Term>> {
    let expected = [LABEL, ID, NAME].concat().into_iter().map(String::from).collect();
    let mut terms = Vec::new();
    for row in Table::open(path, &Options { expected, ..Options::default() })? {
        let row = row?;
        terms.push(from_row(&row).with_context(|| format!("{}:{}", path.display(), row.line))?);
    }
    ensure!(
        !terms.is_empty(),
        "{} has no terms; put a row for each under the header label,id,name,term",
        path.display()
    );
    Ok(terms)
}

fn from_row(row: &Row) -> Result<Term> {
    let optional = |names: &[&str]| -> Result<Option<String>> {
        let words = |index| row.cell(index).split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(row.columns.find(names)?.map(words))
    };
    let required = |names: &[&str]| match optional(names)? {
        Some(cell) => Ok(cell),
        None => bail!(
            "no column is named {:?}\n  the columns are: {}\n  begin the file with the header label,id,name,term",
            names[0],
            row.columns
        ),
    };
    let (label, id, name) = (required(LABEL)?, required(ID)?, required(NAME)?);
    let written = row.get("source").is_some_and(|source| source.trim() == WRITTEN);
    ensure!(!label.is_empty(), "the label is empty; give the kind of span, such as reaction, on every row");
    ensure!(!id.is_empty() || written, "the id is empty; give the concept's code on every row");
    ensure!(!name.is_empty(), "the name is empty; give the concept's preferred name on every row");
    ensure!(
        !tables::is_rounded_number(&id),
        "a spreadsheet has rounded the id to {id}; format the column as text and enter the codes again"
    );
    let filled = |cell: Option<String>| cell.filter(|cell| !cell.is_empty());
    let text = filled(optional(TERM)?).unwrap_or_else(|| name.clone());
    Ok(Term {
        label: label.to_lowercase(),
        id,
        name,
        name_en: filled(optional(&["name_en", "nombre_en"])?),
        name_es: filled(optional(&["name_es", "nombre_es"])?),
        text,
        language: filled(optional(&["language", "lang", "idioma"])?),
        written,
    })
}

/// Writes terms as the CSV that [`read`] reads.
pub fn write(terms: &[Term], out: impl Write) -> Result<()> {
    let header = ["label", "id", "name", "term", "language", "source", "name_en", "name_es"];
    let mut csv = tables::CsvWriter::new(out, header)?;
    for Term { label, id, name, name_en, name_es, text, language, written } in terms {
        let [language, name_en, name_es] = [language, name_en, name_es].map(|cell| cell.as_deref().unwrap_or_default());
        let source = if *written { WRITTEN } else { "" };
        csv.write_row([label, id, name, text, language, source, name_en, name_es])?;
    }
    Ok(csv.flush()?)
}
