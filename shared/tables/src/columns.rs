//! Finds a column by its name, however that is spelt.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use anyhow::{Result, bail};

/// The usual names of the column that holds the message.
#[rustfmt::skip]
pub const TEXT_NAMES: &[&str] = &[
    "text", "message", "messages", "msg", "body", "content", "comment", "comments", "tweet", "sentence", "review",
    "narrative", "message text", "message body", "tweet text", "full text",
    "texto", "mensaje", "mensajes", "cuerpo", "contenido", "comentario", "comentarios", "tuit", "frase", "relato",
    "texto del mensaje",
];

/// The usual names of the column that identifies a message.
pub const ID_NAMES: &[&str] =
    &["id", "identifier", "message id", "tweet id", "identificador", "id mensaje", "id del mensaje", "folio"];

/// A cell of more bytes is a message, and is not worth folding in the search for the header.
const LONGEST_NAME: usize = 1024;

/// A name without its case, accents, spaces and punctuation: `Teléfono móvil` and `telefono_movil` fold alike.
pub fn fold(name: &str) -> String {
    let plain = name.chars().filter_map(deunicode::deunicode_char).flat_map(str::chars);
    plain.filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// A header's names, or a JSON object's keys. It displays as a list, with control characters escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    names: Arc<[String]>,
    folded: Arc<[String]>,
    /// The questions that a survey tool writes under its names. They find a column as its name does.
    questions: Arc<[String]>,
}

impl Columns {
    pub(crate) fn new(names: impl IntoIterator<Item = String>) -> Self {
        let (mut distinct, mut folded, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (index, name) in names.into_iter().enumerate() {
            // Files that were joined end to end have a byte-order mark where each began.
            let name = name.trim_start_matches('\u{feff}').trim();
            folded.push(fold_name(name));
            distinct.push(match name {
                "" => numbered(index),
                _ if seen.insert(name.to_owned()) => name.to_owned(),
                _ => format!("{name} ({})", numbered(index)),
            });
        }
        Self { names: distinct.into(), folded: folded.into(), questions: Arc::default() }
    }

    pub(crate) fn with_questions(&self, questions: &[String]) -> Self {
        Self { questions: questions.iter().take(self.names.len()).cloned().collect(), ..self.clone() }
    }

    /// These columns, and further ones. A blank name stands for a column without one.
    #[cfg(feature = "messages")]
    pub(crate) fn extended(&self, more: impl IntoIterator<Item = String>) -> Self {
        let (mut names, mut folded) = (self.names.to_vec(), self.folded.to_vec());
        for name in more {
            folded.push(fold_name(&name));
            names.push(if name.is_empty() { numbered(names.len()) } else { name });
        }
        Self { names: names.into(), folded: folded.into(), questions: self.questions.clone() }
    }

    /// The names as the file spells them. A blank one is `column 3`, and a repeated one `notes (column 4)`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn folded(&self) -> &[String] {
        &self.folded
    }

    pub(crate) fn is_named(&self, index: usize) -> bool {
        !self.folded[index].is_empty() || self.names[index] != numbered(index)
    }

    pub(crate) fn question(&self, index: usize) -> &str {
        self.questions.get(index).map_or("", String::as_str)
    }

    /// The column that a user means by `name`. Each also goes by its number, from 1.
    pub fn named(&self, name: &str) -> Result<Option<usize>> {
        let by_number = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < self.names.len());
        match self.names.iter().position(|other| other == name) {
            Some(index) => Ok(Some(index)),
            None => Ok(self.find(&[name])?.or_else(by_number)),
        }
    }

    /// The columns that the file names `name`, to the letter. There can be several.
    pub(crate) fn spelt(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(move |&index| {
            let rest = self.names[index].strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest == format!(" ({})", numbered(index)))
        })
    }

    /// The index of the column that has one of these names, [folded](fold).
    ///
    /// The first name goes before the others, and its exact spelling before any other. Any further tie is an error.
    pub fn find(&self, names: &[&str]) -> Result<Option<usize>> {
        let Some((&first, others)) = names.split_first() else { return Ok(None) };
        let mut found: Vec<usize> = self.spelt(first).collect();
        for names in [&[first], others] {
            if found.is_empty() {
                found = self.matching(names).collect();
            }
        }
        match found[..] {
            [one, other, ..] => {
                bail!("two columns could hold the {first}: {:?} and {:?}", self.names[one], self.names[other])
            }
            _ => Ok(found.pop()),
        }
    }

    pub(crate) fn matching(&self, names: &[impl AsRef<str>]) -> impl Iterator<Item = usize> {
        let wanted: Vec<String> =
            names.iter().map(|name| fold(name.as_ref())).filter(|name| !name.is_empty()).collect();
        (0..self.folded.len()).filter(move |&index| {
            wanted.contains(&self.folded[index]) || wanted.contains(&fold_name(self.question(index)))
        })
    }
}

pub(crate) fn fold_name(cell: &str) -> String {
    if cell.len() <= LONGEST_NAME { fold(cell) } else { String::new() }
}

fn numbered(index: usize) -> String {
    format!("column {}", index + 1)
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_NAMES: usize = 40;
        for (index, name) in self.names.iter().enumerate() {
            if index == MOST_NAMES {
                return write!(f, ", …");
            }
            write!(f, "{}{:.60}", if index == 0 { "" } else { ", " }, name.escape_debug().to_string())?;
        }
        Ok(())
    }
}
