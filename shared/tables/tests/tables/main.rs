//! The readers and the writer, on files as people save them.

mod chat;
mod delimited;
mod headers;
mod json;
mod lines;
mod messages;
mod mutations;
mod nested;
mod workbook;
mod writer;

use tables::{Fault, Options, TEXT_NAMES, Table};

/// A row's line, and its message or its fault.
type Outcome = (u64, Result<String, Fault>);

fn outcomes_with(name: &str, bytes: impl AsRef<[u8]>, options: &Options) -> Vec<Outcome> {
    let rows = Table::read(name, bytes.as_ref(), options).unwrap();
    rows.map(|row| match row {
        Ok(row) => (row.line, Ok(row.cell(row.columns.find(TEXT_NAMES).unwrap().expect("a text column")).into())),
        Err(error) => (error.line, Err(error.fault)),
    })
    .collect()
}

fn outcomes(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Outcome> {
    outcomes_with(name, bytes, &Options::default())
}

fn texts(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    outcomes(name, bytes).into_iter().map(|(_, text)| text.unwrap()).collect()
}

fn ok(line: u64, text: &str) -> Outcome {
    (line, Ok(text.into()))
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    format!("{:#}", Table::read(name, bytes.as_ref(), &Options::default()).err().expect("a refusal"))
}
