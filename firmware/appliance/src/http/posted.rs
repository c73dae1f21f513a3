//! A program's message, read so that nothing of it is dropped or rounded.

use std::collections::BTreeMap;

use schema::Message;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Number, Value};

/// The most digits that JavaScript and spreadsheets are sure to keep of a number.
const EXACT_DIGITS: usize = 15;

/// What is nested deeper is kept as JSON text, since the store could not read it back.
const MAX_DEPTH: usize = 16;

pub struct Posted {
    /// The id as the client wrote it, for the answer.
    pub id: Option<Box<RawValue>>,
    pub message: Message,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a text")]
struct KnownFields {
    id: Option<Box<RawValue>>,
    text: String,
    sender: Option<Box<RawValue>>,
    received: Option<Box<RawValue>>,
}

impl<'de> Deserialize<'de> for Posted {
    /// Serde's `flatten` would round long numbers, so the body is read twice.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(Box::<RawValue>::deserialize(deserializer)?.get()).map_err(Error::custom)
    }
}

impl Posted {
    fn from_json(json: &str) -> serde_json::Result<Self> {
        let KnownFields { id, text, sender, received } = serde_json::from_str(json)?;
        let mut extra = fields(json, 0)?;
        extra.retain(|name, _| !["id", "text", "sender", "received"].contains(&name.as_str()));
        let (client_id, sender) = (name(id.as_deref())?, name(sender.as_deref())?);
        let received = received.as_deref().map(as_text);
        Ok(Self { id, message: Message { client_id, text, sender, received, extra, ..Message::default() } })
    }
}

/// Programs write ids and telephone numbers both as strings and as numbers.
fn name(raw: Option<&RawValue>) -> serde_json::Result<Option<String>> {
    match raw {
        Some(raw) if !is_number(raw) && !raw.get().starts_with('"') => {
            Err(Error::custom("an id or a sender must be a string or a number"))
        }
        _ => Ok(raw.map(as_text).filter(|name| !name.is_empty())),
    }
}

fn is_number(raw: &RawValue) -> bool {
    raw.get().starts_with(|first: char| first == '-' || first.is_ascii_digit())
}

/// A string's content, and any other value as it was written.
fn as_text(raw: &RawValue) -> String {
    serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().into())
}

fn fields(object: &str, depth: usize) -> serde_json::Result<BTreeMap<String, Value>> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(object)?;
    fields.into_iter().map(|(name, raw)| Ok((name, exact_value(raw, depth + 1)?))).collect()
}

fn exact_value(raw: &RawValue, depth: usize) -> serde_json::Result<Value> {
    let json = raw.get();
    match json.chars().next() {
        Some('{' | '[') if depth > MAX_DEPTH => Ok(json.into()),
        Some('{') => Ok(fields(json, depth)?.into_iter().collect()),
        Some('[') => {
            let items: Vec<&RawValue> = serde_json::from_str(json)?;
            items.into_iter().map(|item| exact_value(item, depth + 1)).collect()
        }
        _ if is_number(raw) => Ok(exact_number(json).map_or_else(|| json.into(), Value::Number)),
        _ => serde_json::from_str(json),
    }
}

/// The number, unless some reader would round it.
fn exact_number(json: &str) -> Option<Number> {
    let number: Number = json.parse().ok()?;
    let is_short = json.bytes().filter(u8::is_ascii_digit).count() <= EXACT_DIGITS;
    let reads_back = number.is_f64() && number.to_string() == json;
    (is_short || reads_back).then_some(number)
}
