//! Tables, workbooks, JSON, chats and plain text: a message in each row.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tables::{Format, Message, Messages, Problem};

use super::options::ReadOptions;
use super::source::example_at;
use super::values::{self, Cell};
use super::{columns, jsonl};
use crate::example::{Example, Origin};

pub fn read(path: &Path, format: Option<Format>, options: &ReadOptions) -> Result<Vec<Example>> {
    let mut file = Messages::open(path, format, &options.messages, None)?;
    let messages = file.by_ref().collect::<Result<Vec<Message>>>()?;
    // A recipe reads dozens of the trainer's own files, in which there is nothing to choose.
    let is_own =
        file.format() == Format::Jsonl && messages.iter().all(|message| message.row.get("text") == Some(&message.text));
    if !is_own {
        file.take_notes().iter().for_each(|note| eprintln!("note: {note}"));
    }

    let shared_path: Arc<Path> = path.into();
    let origins: Vec<Origin> =
        messages.iter().map(|message| Origin { file: shared_path.clone(), line: message.row.line }).collect();
    let examples = messages.iter().zip(&origins).map(|(message, origin)| example(message, origin, options));
    let mut examples = examples.collect::<Result<Vec<Example>>>()?;
    if options.unlabelled || file.format() == Format::Whatsapp {
        return Ok(examples);
    }

    let cells = |column: &str| -> Vec<Cell<'_>> {
        let cells = messages.iter().map(|message| message.row.get(column).unwrap_or_default());
        origins.iter().zip(cells).collect()
    };
    let has_labels = examples.iter().any(|example| !example.labels.is_empty() || !example.spans.is_empty());
    let mut label_columns = Vec::new();
    if !options.label_column.is_empty()
        || !(has_labels || options.labels_file.is_some() || options.spans_file.is_some())
    {
        label_columns =
            columns::labels(&messages, options).with_context(|| format!("cannot read {}", path.display()))?;
    }
    ensure!(
        label_columns.len() < 2 || (options.label_name.is_none() && options.positive.is_none()),
        "--label-name and --positive go with a single --label-column"
    );
    for column in &label_columns {
        let (name, labels) = values::labels(column, &cells(column), options)?;
        for (example, label) in examples.iter_mut().zip(labels) {
            example.labels.extend(label.map(|label| (name.clone(), label)));
        }
    }
    Ok(examples)
}

/// All but the labels that stand in columns of their own.
fn example(message: &Message, origin: &Origin, options: &ReadOptions) -> Result<Example> {
    if let Some(Problem::Refused { reason, .. }) = &message.problem {
        bail!("{origin}: {reason}");
    }
    let filled = |cell: &str| Some(cell.trim().to_owned()).filter(|cell| !cell.is_empty());
    let mut example = example_at(origin, &message.text);
    example.lang = columns::lang(&message.row).and_then(filled).map(|lang| lang.to_lowercase());
    if let Some(id) = columns::id(message).as_deref().and_then(filled) {
        example.id = id;
    }
    match &message.row.json {
        Some(json) => jsonl::annotate(&mut example, json, options.unlabelled).with_context(|| origin.to_string())?,
        None => example.urgent = columns::urgent(&message.row).and_then(values::flag),
    }
    Ok(example)
}
