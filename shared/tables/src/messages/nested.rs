//! Gives the strings inside a JSON object's arrays and objects columns of their own, such as `answers/what`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::message::join;
use crate::{Columns, Kind, MAX_CELLS, Row};

/// Beside `text`, any of these keys shows one of Tamiz's own records: a result, an export or labelled data.
const OWN_KEYS: [&str; 3] = ["labels", "spans", "translation"];

/// The strings below a path of this many bytes stay under it, since each longer path would repeat it.
const LONGEST_PATH: usize = 200;

pub(super) fn is_own_record(keys: &Columns) -> bool {
    let has = |key: &str| keys.names().iter().any(|name| name == key);
    has("text") && OWN_KEYS.into_iter().any(has)
}

/// The row with a further cell for each path that leads to strings. An array of strings becomes text where it stands.
///
/// It gives nothing for a row that needs no such change.
pub(super) fn spread(row: &Row) -> Option<Row> {
    if !row.kinds.contains(&Kind::Nested) || is_own_record(&row.columns) {
        return None;
    }
    let (mut spread, mut strings) = (row.clone(), Strings::default());
    for index in (0..row.cells.len()).filter(|&index| row.kind(index) == Kind::Nested) {
        let (key, cell) = (&row.columns.names()[index], row.cell(index));
        // What is nested too deeply to parse is searched as it stands.
        let value = serde_json::from_str(cell).unwrap_or_else(|_| Value::from(cell));
        let is_empty_list = value.as_array().is_some_and(Vec::is_empty);
        strings.gather(key, value);
        if let Some(own) = strings.0.remove(key).or(is_empty_list.then(Vec::new)) {
            (spread.cells[index], spread.kinds[index]) = (join(own.iter().map(String::as_str)), Kind::Text);
        }
    }
    spread.cells.extend(strings.0.values().map(|texts| join(texts.iter().map(String::as_str))));
    spread.columns = row.columns.extended(strings.0.into_keys());
    Some(spread)
}

/// The strings at each path. An array adds nothing to the path of its items.
#[derive(Default)]
struct Strings(BTreeMap<String, Vec<String>>);

impl Strings {
    fn gather(&mut self, path: &str, value: Value) {
        match value {
            Value::String(text) => match self.0.get_mut(path) {
                Some(texts) => texts.push(text),
                None => drop(self.0.insert(path.into(), vec![text])),
            },
            Value::Array(items) => items.into_iter().for_each(|item| self.gather(path, item)),
            Value::Object(members) => {
                for (key, member) in members {
                    let has_room = path.len() < LONGEST_PATH && self.0.len() < MAX_CELLS;
                    let inner = has_room.then(|| format!("{path}/{key}"));
                    self.gather(inner.as_deref().unwrap_or(path), member);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
}
