//! Reads a column of labels as yes-or-no or as one-of-many.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use schema::Label;
use shared::clean::{Class, Glyphs, Rules};
use shared::units::Position;
use tables::fold;

use super::options::ReadOptions;
use crate::example::Origin;
use crate::excerpt::excerpt;

/// A cell and where it is.
pub type Cell<'a> = (&'a Origin, &'a str);

// All of these are folded.
const YES: &[&str] = &["yes", "y", "true", "si", "s", "verdadero", "positive", "positivo", "pos", "selfreports"];
const NO: &[&str] = &["no", "n", "false", "falso", "negative", "negativo", "neg", "vaccinechatter"];
#[rustfmt::skip]
const ADE_NAMES: &[&str] = &[
    "ade", "adr", "adverseevent", "adversedrugevent", "adversereaction", "adversedrugreaction", "sideeffect",
    "sideeffects", "ram", "efectoadverso", "efectosadversos", "efectosecundario", "efectossecundarios",
    "eventoadverso", "reaccionadversa",
];

/// Whether a column's name, or a value, means an adverse drug event.
pub fn names_ade(name: &str) -> bool {
    let name = fold(name);
    ["", "is", "has", "es"].iter().any(|start| name.strip_prefix(start).is_some_and(|rest| ADE_NAMES.contains(&rest)))
}

/// Whether a cell says that its row is not labelled.
pub fn is_blank(cell: &str) -> bool {
    ["", "-", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"].contains(&cell.trim())
}

/// Whether a cell is the mark with which people pick out rows. Beside empty cells it means yes.
pub fn is_tick(cell: &str) -> bool {
    ["x", "X", "×", "✓", "✔", "☑", "✅", "√"].contains(&cell.trim().trim_end_matches('\u{fe0f}'))
}

/// Whether a cell is the value that `--positive` names.
pub fn is_positive(cell: &str, options: &ReadOptions) -> bool {
    options.positive.as_ref().is_some_and(|positive| spelling(cell) == spelling(positive))
}

/// The meaning of 1/0, yes/no, sí/no, true/false, ADE/noADE and their like.
pub fn flag(cell: &str) -> Option<bool> {
    if let Ok(number) = cell.trim().replace(',', ".").parse::<f64>() {
        return (number == 0.0 || number == 1.0).then_some(number == 1.0);
    }
    let word = fold(cell);
    let denies_ade = ["no", "non", "not"].iter().any(|start| word.strip_prefix(start).is_some_and(names_ade));
    if denies_ade || NO.contains(&word.as_str()) {
        return Some(false);
    }
    (names_ade(&word) || YES.contains(&word.as_str())).then_some(true)
}

/// The label's name, and its value in each cell.
pub fn labels(column: &str, cells: &[Cell<'_>], options: &ReadOptions) -> Result<(String, Vec<Option<Label>>)> {
    let filled: Vec<Cell<'_>> = cells.iter().copied().filter(|(_, cell)| !is_blank(cell)).collect();
    let strangers: Vec<&Cell<'_>> = filled.iter().filter(|(_, cell)| flag(cell).is_none()).collect();
    let says_ade = names_ade(column) || (strangers.is_empty() && filled.iter().any(|(_, cell)| names_ade(cell)));
    let own_name = if says_ade { "ade".to_owned() } else { column.trim().to_lowercase().replace(' ', "_") };
    let name = options.label_name.clone().unwrap_or(if own_name.is_empty() { "label".to_owned() } else { own_name });
    let each =
        |label: &mut dyn FnMut(&str) -> Option<Label>| cells.iter().map(|(_, cell)| label(cell.trim())).collect();

    if let Some(positive) = &options.positive {
        let is_yes = |cell: &str| is_positive(cell, options);
        let yes = filled.iter().filter(|(_, cell)| is_yes(cell)).count();
        if let (0, Some((origin, cell))) = (yes, filled.first()) {
            bail!("{origin}: {column} is {} here and {positive:?} nowhere; check --positive", excerpt(cell));
        }
        let blank_is_no = yes > 0 && yes == filled.len();
        return Ok((name, each(&mut |cell| (blank_is_no || !is_blank(cell)).then(|| Label::Flag(is_yes(cell))))));
    }

    // Beside another mark or a "yes", an x could be a cross that means no.
    let is_first_mark = |cell: &str| is_tick(cell) && cell.trim().eq_ignore_ascii_case(filled[0].1.trim());
    if !filled.is_empty() && filled.iter().all(|(_, cell)| is_first_mark(cell)) {
        return Ok((name, each(&mut |cell| (cell.is_empty() || is_tick(cell)).then(|| Label::Flag(is_tick(cell))))));
    }

    // A few other words among yes and no are typing errors. Other integers, as in 0, 1 and 2, make it a class.
    let has_slips =
        strangers.len() * 5 <= filled.len() && strangers.iter().any(|(_, cell)| cell.trim().parse::<i64>().is_err());
    if let Some((origin, cell)) = strangers.first().filter(|_| has_slips || name == "ade") {
        bail!(
            "{origin}: {column} is {}, which is neither yes nor no\n  \
             write yes or no, leave the cell empty, or say which value means yes with --positive",
            excerpt(cell)
        );
    }
    if !strangers.is_empty() {
        let mut first_spellings = HashMap::new();
        let mut class = |cell: &str| first_spellings.entry(spelling(cell)).or_insert_with(|| cell.to_owned()).clone();
        return Ok((name, each(&mut |cell| (!is_blank(cell)).then(|| Label::Class(class(cell))))));
    }

    if let (Some((origin, _)), Some((_, yes))) = (cells.iter().find(|(_, cell)| is_blank(cell)), filled.first()) {
        ensure!(
            filled.iter().any(|(_, cell)| flag(cell) == Some(false)),
            "{origin}: {column} is empty here, and no row says no\n  \
             if an empty cell means no, add --positive {yes:?}; if it means unlabelled, remove those rows"
        );
    }
    Ok((name, each(&mut |cell| flag(cell).map(Label::Flag))))
}

/// What is left of a class's name without its case, accents and spacing.
fn spelling(class: &str) -> String {
    let glyphs = Glyphs::new(class, Position::default(), Rules::default());
    glyphs.filter(|glyph| glyph.class != Class::Space).map(|glyph| glyph.spelling.to_string()).collect()
}
