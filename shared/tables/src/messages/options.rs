//! What a user can say about a file of messages, on either program's command line or in a recipe.

use anyhow::{Result, anyhow};
use encoding_rs::Encoding;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Format, Options};

/// How to read a file of messages. Whatever is left out is found from the file itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(about = None, long_about = None)]
pub struct MessageOptions {
    /// The column or key that holds the message; repeat it to join several [default: text, mensaje or the like]
    #[arg(long, value_name = "COLUMN")]
    #[serde(deserialize_with = "one_or_many")]
    pub text_column: Vec<String>,
    /// The column or key that identifies the message [default: id or the like]
    #[arg(long, value_name = "COLUMN")]
    pub id_column: Option<String>,
    /// The workbook's sheet [default: the only one that is filled]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The table has no header; give its columns by number, from 1
    #[arg(long, requires = "text_column")]
    pub no_header: bool,
    /// The encoding of files without a byte-order mark, such as windows-1252 or macintosh [default: utf-8]
    #[arg(long, value_parser = |label: &str| encoding(label).map(|_| label.to_owned()))]
    pub encoding: Option<String>,
}

impl MessageOptions {
    /// The encoding that the options name.
    pub fn encoding(&self) -> Result<Option<&'static Encoding>> {
        self.encoding.as_deref().map(encoding).transpose()
    }

    pub(super) fn for_table(&self, format: Option<Format>) -> Result<Options> {
        let usual = Options::default();
        Ok(Options {
            format: format.or(self.no_header.then_some(Format::Csv)),
            encoding: self.encoding()?,
            header: !self.no_header,
            expected: if self.text_column.is_empty() { usual.expected } else { self.text_column.clone() },
            sheet: self.sheet.clone(),
            ..usual
        })
    }
}

fn encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| anyhow!("there is no encoding {label:?}; try utf-8, windows-1252, macintosh or utf-16le"))
}

/// Reads a column's name, or a list of names.
pub fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "give a column's name, or a list of names")]
    enum Names {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Names::deserialize(deserializer)? {
        Names::One(name) => vec![name],
        Names::Many(names) => names,
    })
}
