//! Chooses the cells of a row that hold the message and its id.
//!
//! Each error here is a sentence without its subject, which is the file or the row.

use anyhow::{Context, Result, anyhow};
use clap::Args;
use tables::{Columns, ID_NAMES, Row, TEXT_NAMES};

#[derive(Args, Clone)]
pub struct ColumnOptions {
    /// The column or key that holds the message [default: text, message, mensaje or the like]
    #[arg(long, value_name = "COLUMN")]
    pub text_column: Option<String>,
    /// The column or key that identifies the message [default: id or the like]
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// The table has no header; give its columns by number, from 1
    #[arg(long, requires = "text_column")]
    pub no_header: bool,
}

/// Indices into a row's cells.
#[derive(Clone, Copy)]
pub struct Fields {
    pub text: usize,
    pub id: Option<usize>,
}

impl ColumnOptions {
    /// `sample` serves only to suggest a column.
    pub fn fields(&self, columns: &Columns, sample: Option<&Row>) -> Result<Fields> {
        let missing = |name: &str| format!("has no column named {name:?}\nits columns are: {columns}");
        let (text_column, id_column) = (self.text_column.as_deref(), self.id_column.as_deref());
        let text = self.find(columns, text_column, TEXT_NAMES, "--text-column")?.with_context(|| {
            let example = shell_word(sample.and_then(wordiest).unwrap_or_default());
            format!("{}\nname the one to screen with --text-column {example}", missing(text_column.unwrap_or("text")))
        })?;
        match (self.find(columns, id_column, ID_NAMES, "--id-column")?, id_column) {
            (None, Some(name)) => Err(anyhow!("{}\nname one of them with --id-column", missing(name))),
            (id, _) => Ok(Fields { text, id }),
        }
    }

    fn find(&self, columns: &Columns, chosen: Option<&str>, usual: &[&str], option: &str) -> Result<Option<usize>> {
        let found = match chosen {
            Some(number) if self.no_header => {
                let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
                return index.map(Some).with_context(|| format!("has no header, so {option} needs a number from 1"));
            }
            Some(name) => columns.find(&[name]),
            None => columns.find(usual),
        };
        found.map_err(|error| anyhow!("is ambiguous: {error}\nname one with {option}, or rename the other"))
    }
}

/// The name of the column with the most words in this row, if it has several.
fn wordiest(row: &Row) -> Option<&str> {
    let counted = row.cells.iter().map(|cell| cell.split_whitespace().count()).zip(row.columns.names());
    counted.filter(|&(words, _)| words > 1).max().map(|(_, name)| name.as_str())
}

/// A column's name as it must be typed. A placeholder stands for one that can hardly be a name.
fn shell_word(name: &str) -> String {
    match name {
        _ if name.is_empty() || name.len() > 60 => "COLUMN".into(),
        _ if name.chars().all(|character| character.is_alphanumeric() || character == '_') => name.into(),
        _ => format!("'{}'", name.replace('\'', r"'\''")),
    }
}
