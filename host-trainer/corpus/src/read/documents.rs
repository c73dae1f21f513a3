//! Folders with a `.txt` file for each message: brat's, CADEC's and SocialDisNER's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use schema::Place;

use super::entity_types::{share_span_labels, span_label};
use super::options::ReadOptions;
use super::source::{Source, example_at};
use super::span_table;
use crate::example::{Example, Origin};
use crate::mentions::{annotate, join_overlaps, locate, mark, same_words};

/// Whether `path` is a text, or a folder of texts, with brat's annotations beside it.
pub fn is_brat(path: &Path) -> bool {
    let is_annotated = |text: &PathBuf| annotations_of(text, None).is_some();
    (path.is_dir() || has_extension(path, "txt") || has_extension(path, "ann"))
        && text_files(path).is_ok_and(|texts| texts.iter().any(is_annotated))
}

/// Reads texts with their `.ann` files. A text without one is not annotated.
pub fn brat(path: &Path, options: &ReadOptions) -> Result<Vec<Example>> {
    let (mut annotated, mut bare) = (Vec::new(), Vec::new());
    for file in text_files(path)? {
        let mut example = document(&file, options)?;
        if let Some(annotations) = annotations_of(&file, options.spans_file.as_deref()) {
            mark_entities(&mut example, &Source::read(&annotations, options)?)?;
            annotated.push(example);
        } else {
            bare.push(example);
        }
    }
    ensure!(!annotated.is_empty(), "{} has no .ann files; name their folder with --spans-file", path.display());
    share_span_labels(&mut annotated);
    annotated.append(&mut bare);
    annotated.sort_by(|one, other| one.id.cmp(&other.id));
    Ok(annotated)
}

/// Reads a folder of texts. Unless their spans are named, it looks for `mentions.tsv` there and two folders up.
pub fn socialdisner(path: &Path, options: &ReadOptions) -> Result<Vec<Example>> {
    if options.spans_file.as_ref().is_some_and(|spans| spans.is_dir()) {
        return brat(path, options);
    }
    let mut examples = text_files(path)?.iter().map(|file| document(file, options)).collect::<Result<Vec<_>>>()?;
    let table = ["mentions.tsv", "../mentions.tsv", "../../mentions.tsv"].map(|name| path.join(name));
    if let Some(table) = table.iter().find(|table| options.spans_file.is_none() && table.is_file()) {
        span_table::join_any(&mut examples, &Source::read(table, options)?)?;
    }
    Ok(examples)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The texts in a folder or, as in CADEC, in its folder `text`. A file stands for its own text.
fn text_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.with_extension("txt")]);
    }
    let folder = Some(path.join("text")).filter(|inner| inner.is_dir()).unwrap_or_else(|| path.to_owned());
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    // Archives made on a Mac hold a hidden twin of each file.
    let is_hidden = |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    files.retain(|file| has_extension(file, "txt") && !is_hidden(file));
    files.sort();
    ensure!(!files.is_empty(), "{} has no .txt files; name a data file, or the folder of the texts", folder.display());
    Ok(files)
}

/// The `.ann` file in `folder`, or else beside the text, or else where CADEC keeps it.
fn annotations_of(text: &Path, folder: Option<&Path>) -> Option<PathBuf> {
    let beside = text.with_extension("ann");
    let name = beside.file_name()?;
    let places = match folder {
        Some(folder) => vec![folder.join(name)],
        None => vec![beside.clone(), beside.parent()?.join("../original").join(name)],
    };
    places.into_iter().find(|place| place.is_file())
}

fn document(file: &Path, options: &ReadOptions) -> Result<Example> {
    let source = Source::read(file, options)?;
    let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Example { id, ..example_at(&Origin { file: source.path, line: 1 }, source.text.trim_end()) })
}

/// Marks the `T` lines. A tagger cannot leave a gap, so a span in pieces runs from its first piece to its last, and
/// takes in the spans of its label that it then overlaps.
fn mark_entities(example: &mut Example, annotations: &Source) -> Result<()> {
    let mut has_gaps = false;
    for (origin, line) in annotations.filled_lines().filter(|(_, line)| line.starts_with('T')) {
        let Some((kind, pieces, quote)) = entity(line) else {
            bail!("{origin}: write the entity as T1, a tab, its type, start and end, a tab and its words");
        };
        let label = span_label(kind);
        annotate(example, [label.clone()]);
        let whole = pieces.iter().fold(pieces[0], |whole, piece| (whole.0.min(piece.0), whole.1.max(piece.1)));
        let quoted: String = pieces.iter().map(|&piece| example.slice(piece)).collect();
        let is_in_pieces = pieces.len() > 1 && whole.1 <= example.text.chars().count() && same_words(&quoted, quote);
        has_gaps |= is_in_pieces;
        if let Some(span) = if is_in_pieces { Some(whole) } else { locate(example, whole, quote, &origin) } {
            mark(example, label, span);
        }
    }
    if has_gaps {
        join_overlaps(example);
    }
    Ok(())
}

/// The type, the pieces and the words of `T1⇥ADR 9 19;25 30⇥words`.
fn entity(line: &str) -> Option<(&str, Vec<Place>, &str)> {
    let (place, quote) = line.split_once('\t')?.1.split_once('\t')?;
    let (kind, offsets) = place.split_once(' ')?;
    let piece = |piece: &str| piece.trim().split_once(' ').and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?)));
    Some((kind, offsets.split(';').map(piece).collect::<Option<_>>()?, quote))
}
