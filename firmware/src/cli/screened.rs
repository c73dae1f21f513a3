//! What `tamiz screen` writes for one message.

use std::collections::HashSet;

use schema::Screening;
use serde::{Serialize, Serializer};
use tables::Value;

/// Every key that a result can have. A user's key must not pass for one, even in a result that lacks it.
#[rustfmt::skip]
const RESULT_KEYS: &[&str] = &[
    "id", "text", "flags", "classes", "urgent", "urgent_reasons", "serious", "serious_reasons", "unreadable", "spans",
    "tokens", "micros", "unreadable_reason",
];

/// A message and its result.
#[derive(Serialize)]
pub struct Screened {
    pub id: Value,
    pub text: String,
    #[serde(flatten)]
    pub screening: Screening,
    #[serde(flatten)]
    pub timing: Option<Timing>,
    /// Why it is unreadable, unless that is for its language.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreadable_reason: Option<String>,
    /// The rest of its row, with the columns' names.
    #[serde(flatten, serialize_with = "beside_the_result")]
    pub others: Vec<(String, Value)>,
    /// The error to report, if its row was refused.
    #[serde(skip)]
    pub refusal: Option<anyhow::Error>,
}

#[derive(Serialize)]
pub struct Timing {
    pub tokens: usize,
    pub micros: u128,
}

fn beside_the_result<S: Serializer>(others: &[(String, Value)], serializer: S) -> Result<S::Ok, S::Error> {
    let names = free_names(others.iter().map(|(name, _)| name.as_str()), RESULT_KEYS);
    serializer.collect_map(names.zip(others.iter().map(|(_, cell)| cell)))
}

/// The user's names, with `input_` before each that is taken.
pub fn free_names<'a>(names: impl Iterator<Item = &'a str>, taken: &[&str]) -> impl Iterator<Item = String> {
    let mut given = HashSet::new();
    names.map(move |name| {
        let mut name = name.to_owned();
        while taken.contains(&name.as_str()) || !given.insert(name.clone()) {
            name.insert_str(0, "input_");
        }
        name
    })
}
