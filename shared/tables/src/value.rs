//! A cell that knows whether it is text, a number or a date.

use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

/// What a cell is. Only workbooks and JSON have any but text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Text, even if it looks like something else.
    #[default]
    Text,
    /// A number as JSON writes it, with all its digits.
    Number,
    /// `true` or `false`.
    Boolean,
    /// `2026-03-01`, or `2026-03-01 09:30:00`.
    Date,
    /// JSON's `null`. The cell is empty.
    Null,
    /// A JSON array or object, on one line.
    Nested,
}

/// A cell and its kind. In JSON, text and dates become strings, and all else stands as it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// The cell as text.
    pub text: String,
    /// What it is.
    pub kind: Kind,
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self { text, kind: Kind::Text }
    }
}

impl From<bool> for Value {
    fn from(answer: bool) -> Self {
        Self { text: answer.to_string(), kind: Kind::Boolean }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.kind {
            Kind::Text | Kind::Date => serializer.serialize_str(&self.text),
            Kind::Null => serializer.serialize_none(),
            Kind::Number | Kind::Boolean | Kind::Nested => {
                serde_json::from_str::<&RawValue>(&self.text).map_err(S::Error::custom)?.serialize(serializer)
            }
        }
    }
}
