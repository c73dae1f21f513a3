//! Values as the cells of a table.

use std::collections::{BTreeMap, BTreeSet};

use schema::{Case, CaseReaction, Coding};
use serde::Serialize;
use serde_json::{Value, json};

/// A value as JSON spells it, without quotes. `None` gives an empty cell.
pub fn cell(value: impl Serialize) -> String {
    match json!(value) {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// Several values in one cell.
pub fn list(values: impl IntoIterator<Item = impl Serialize>) -> String {
    values.into_iter().map(cell).collect::<Vec<_>>().join(", ")
}

/// A part for each of a case's drugs or reactions. One that is not known is `?`, so that the parts of all cells line up.
pub fn each<'a, Row, Part: Serialize>(rows: &'a [Row], part: impl Fn(&'a Row) -> Part) -> String {
    let parts: Vec<_> = rows.iter().map(|row| cell(part(row)).replace(';', ",")).collect();
    if parts.iter().all(String::is_empty) {
        return String::new();
    }
    parts.iter().map(|part| if part.is_empty() { "?" } else { part }).collect::<Vec<_>>().join("; ")
}

/// A cell of the concepts' names, and one of their codes in the same order.
pub fn concepts<'a>(codings: impl Iterator<Item = &'a Coding>) -> [String; 2] {
    let by_code: BTreeMap<_, _> =
        codings.flat_map(|coding| &coding.concept).map(|concept| (&*concept.id, &*concept.name)).collect();
    let (codes, names): (Vec<_>, Vec<_>) = by_code.into_iter().unzip();
    [names.join("; "), codes.join("; ")]
}

/// Why any of a case's reactions is serious.
pub fn serious_reasons(case: &Case) -> String {
    list(BTreeSet::from_iter(case.reactions.values().flat_map(CaseReaction::seriousness)))
}
