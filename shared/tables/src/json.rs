//! Reads a JSON object as a row. Numbers are kept as they were written, so a long id loses no digit.

mod document;
mod mend;

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

pub(crate) use self::document::Document;
pub use self::mend::replace_lone_surrogates;
use crate::lines::Line;
use crate::{Columns, Fault, Kind, MAX_CELLS, Row, RowError};

/// The next item of a document. In a list, a string is a message by itself.
pub(crate) fn item(document: &mut Document<'_>) -> Option<Result<Row, RowError>> {
    let (number, item) = document.next()?;
    let may_be_string = document.is_in_list() && item.fault.is_none() && item.text.starts_with('"');
    Some(match may_be_string.then(|| serde_json::from_str(&mend::mend(&item.text))) {
        Some(Ok(text)) => Ok(Row::new(number, Columns::new(["text".into()]), vec![text])),
        _ => row(number, &item),
    })
}

pub(crate) fn row(number: u64, line: &Line) -> Result<Row, RowError> {
    let json = mend::mend(&line.text);
    let mut members = Vec::new();
    let malformed = parse(&json, &mut members).err();
    let mut row = Row::new(number, Columns::new(members.iter().map(|(key, _)| key.clone())), Vec::new());
    (row.cells, row.kinds) = members.iter().map(|(_, value)| cell(value.get())).unzip();
    if malformed.is_some() && line.fault.is_some() {
        row.cells.clear();
    }
    match line.fault.clone().or(malformed) {
        Some(fault) => Err(RowError::new(row, fault, line.bytes().into())),
        None => Ok(Row { json: Some(json), ..row }),
    }
}

/// Adds the object's members to `members`, in order and the repeated ones too. With a fault, those before it are there.
fn parse<'a>(json: &'a str, members: &mut Vec<(String, &'a RawValue)>) -> Result<(), Fault> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    deserializer.deserialize_map(Members(members)).and_then(|()| deserializer.end()).map_err(fault)?;
    if members.len() > MAX_CELLS {
        members.clear();
        return Err(Fault::TooLarge);
    }
    Ok(())
}

fn cell(value: &str) -> (String, Kind) {
    match value {
        "null" => (String::new(), Kind::Null),
        "true" | "false" => (value.into(), Kind::Boolean),
        _ if value.starts_with('"') => (serde_json::from_str(value).unwrap_or_else(|_| value.into()), Kind::Text),
        _ if value.starts_with(['[', '{']) => (value.into(), Kind::Nested),
        _ => (value.into(), Kind::Number),
    }
}

fn fault(error: serde_json::Error) -> Fault {
    // serde_json would quote the value, which may be a message, and would call every line line 1.
    if error.is_data() {
        return Fault::Json("this is not a JSON object".into());
    }
    Fault::Json(format!("the JSON is malformed: {}", error.to_string().replace(" at line 1 column", " at byte")))
}

/// Collects members up to one past the limit.
struct Members<'a, 'de>(&'a mut Vec<(String, &'de RawValue)>);

impl<'de> Visitor<'de> for Members<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(member) = map.next_entry()? {
            if self.0.len() <= MAX_CELLS {
                self.0.push(member);
            }
        }
        Ok(())
    }
}
