//! Reads labelled messages from the files that users and shared tasks keep them in. `docs/data.md` has the layouts.

mod columns;
pub(crate) mod conll;
pub(crate) mod conllu;
mod detect;
mod documents;
mod entity_types;
mod jsonl;
mod legend;
mod options;
mod smm4h;
pub(crate) mod source;
pub(crate) mod span_table;
mod table;
mod values;
mod written;

use std::path::Path;

use anyhow::Result;
use schema::{ADE, Label, REACTION, SpanKind};

use self::source::Source;
use crate::example::Example;
use crate::sentences::sentences;
pub use options::{InputFormat, ReadOptions};
pub use written::parse_written;

/// The examples in the file or folder at `path`, in its order. Each has an id and an [origin](Example::origin).
///
/// A row that cannot be read is an error, so no message is ever skipped.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Vec<Example>> {
    let path = path.as_ref();
    let format = if options.format.is_some() { options.format } else { detect::format(path, options) };
    let mut examples = match format {
        None => table::read(path, None, options)?,
        Some(InputFormat::Text) => table::read(path, Some(tables::Format::Text), options)?,
        Some(InputFormat::Jsonl) => table::read(path, Some(tables::Format::Jsonl), options)?,
        Some(InputFormat::Csv) => table::read(path, Some(tables::Format::Csv), options)?,
        Some(InputFormat::Tsv) => table::read(path, Some(tables::Format::Tsv), options)?,
        Some(InputFormat::Xlsx) => table::read(path, Some(tables::Format::Workbook), options)?,
        Some(InputFormat::Json) => table::read(path, Some(tables::Format::Json), options)?,
        Some(InputFormat::Whatsapp) => table::read(path, Some(tables::Format::Whatsapp), options)?,
        Some(InputFormat::Written) => written::read(&Source::read(path, options)?)?,
        Some(InputFormat::Conll) => conll::read(&Source::read(path, options)?)?,
        Some(InputFormat::Conllu) => conllu::read(&Source::read(path, options)?)?,
        Some(InputFormat::Smm4h2019Spans) => span_table::with_texts(&Source::read(path, options)?)?,
        Some(InputFormat::Smm4h2022) => smm4h::texts(&Source::read(path, options)?)?,
        Some(InputFormat::Brat) => documents::brat(path, options)?,
        Some(InputFormat::Socialdisner) => documents::socialdisner(path, options)?,
    };
    if let Some(file) = &options.labels_file {
        smm4h::join_labels(&mut examples, &Source::read(file, options)?, options)?;
    }
    if let Some(file) = options.spans_file.as_ref().filter(|file| !file.is_dir()) {
        span_table::join(&mut examples, &Source::read(file, options)?)?;
    }
    if options.sentences {
        examples = examples.iter().flat_map(sentences).collect();
    }
    for example in &mut examples {
        if let Some(spans) = example.spans.get(&SpanKind::plain(REACTION)).filter(|_| options.ade_from_spans) {
            example.labels.entry(ADE.to_owned()).or_insert(Label::Flag(!spans.is_empty()));
        }
        if options.unlabelled {
            (example.labels, example.spans, example.urgent, example.mismatches) = Default::default();
        }
    }
    Ok(examples)
}
