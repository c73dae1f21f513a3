//! Tells a file's layout from its name and its first lines.

use std::collections::HashSet;
use std::path::Path;

use super::options::{InputFormat, ReadOptions};
use super::source::Source;
use super::{conll, documents, span_table, written};

/// How many lines are looked at.
const SAMPLE: usize = 20;

/// The layout, or none for the tables, JSON, chats and plain text that the `tables` crate tells apart.
pub fn format(path: &Path, options: &ReadOptions) -> Option<InputFormat> {
    if documents::is_brat(path) {
        return Some(InputFormat::Brat);
    }
    if path.is_dir() {
        return Some(InputFormat::Socialdisner);
    }
    match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
        Some("conllu") => return Some(InputFormat::Conllu),
        Some("conll" | "iob" | "bio") => return Some(InputFormat::Conll),
        _ if tables::Format::of(path).is_some_and(|format| format != tables::Format::Tsv) => return None,
        _ => {}
    }
    // The reader of tables takes a file that is not text, or says what is wrong with it.
    let source = Source::read(path, options).ok().filter(|_| !options.messages.no_header)?;
    let lines: Vec<&str> = source.filled_lines().map(|(_, line)| line).take(SAMPLE).collect();
    match lines[..] {
        [] => None,
        [first, ..] if written::could_begin(first) => Some(InputFormat::Written),
        [first, ..] if span_table::has_texts(first) => Some(InputFormat::Smm4h2019Spans),
        _ if lines.iter().all(|line| conll::could_be(line)) => Some(InputFormat::Conll),
        _ if are_ids_and_texts(&lines) => Some(InputFormat::Smm4h2022),
        _ => None,
    }
}

/// Whether the lines begin with distinct ids, the first line too, and have one other field.
fn are_ids_and_texts(lines: &[&str]) -> bool {
    let is_id = |field: &&str| field.contains(|c: char| c.is_ascii_digit()) && !field.contains(' ');
    let ids: HashSet<&str> = lines.iter().filter_map(|line| Some(line.split_once('\t')?.0)).filter(is_id).collect();
    let is_pair =
        |line: &str| line.trim_end().split_once('\t').is_some_and(|(id, text)| is_id(&id) && !text.contains('\t'));
    is_pair(lines[0]) && ids.len() * 2 > lines.len()
}
