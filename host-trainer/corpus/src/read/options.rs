//! What a user can say about a file, on the command line or in a recipe.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tables::{MessageOptions, one_or_many};

/// The layout of a file of messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum InputFormat {
    /// One JSON object a line
    Jsonl,
    /// A JSON array of objects
    Json,
    /// A table with a header
    Csv,
    /// A table with a header and tabs
    Tsv,
    /// A workbook: xlsx, xls or ods
    Xlsx,
    /// A chat as WhatsApp exports it
    Whatsapp,
    /// One unlabelled message a line
    Text,
    /// Marked-up lines, as in models/written
    Written,
    /// A folder of .txt and .ann files
    Brat,
    /// A word and its B/I/O tag on each line
    Conll,
    /// Universal Dependencies, read for its parts of speech
    Conllu,
    /// SMM4H 2019 and 2020: a row for each span, with its tweet
    #[serde(rename = "smm4h-2019-spans")]
    #[value(name = "smm4h-2019-spans")]
    Smm4h2019Spans,
    /// SMM4H 2022 task 1: an id and a text, with no header
    #[serde(rename = "smm4h-2022")]
    #[value(name = "smm4h-2022")]
    Smm4h2022,
    /// A folder of .txt files, with a table of their spans
    Socialdisner,
}

/// How to read a file. Whatever is left out is found from the file itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
pub struct ReadOptions {
    /// The layout [default: found from the file]
    #[arg(long = "input-format", id = "input_format", value_name = "FORMAT", hide_possible_values = true)]
    pub format: Option<InputFormat>,
    #[command(flatten)]
    #[serde(flatten)]
    pub messages: MessageOptions,
    /// A column that holds a label; give it once for each
    #[arg(long, value_name = "COLUMN")]
    #[serde(deserialize_with = "one_or_many")]
    pub label_column: Vec<String>,
    /// What to call the label, such as ade [default: its column's name]
    #[arg(long, value_name = "NAME")]
    pub label_name: Option<String>,
    /// The label's value that means yes; any other means no
    #[arg(long, value_name = "VALUE")]
    pub positive: Option<String>,
    /// A file with an id, a tab and a label on each line
    #[arg(long, value_name = "FILE")]
    pub labels_file: Option<PathBuf>,
    /// A table of spans by id, or a folder of brat's .ann files
    #[arg(long, value_name = "PATH")]
    pub spans_file: Option<PathBuf>,
    /// Cut each text into sentences, which keep its spans but not its labels
    #[arg(long)]
    pub sentences: bool,
    /// Label a text as ade exactly if it has a reaction span
    #[arg(long)]
    pub ade_from_spans: bool,
    /// Read the texts alone
    #[arg(long)]
    pub unlabelled: bool,
}
