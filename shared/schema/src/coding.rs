//! Which concept some words of a record stand for.

use serde::{Deserialize, Serialize};

use crate::labels::Place;
use crate::screening::Concept;

/// A drug, a reaction or a disease of a record, with its code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coding {
    /// What it is, such as `drug`.
    pub label: String,
    /// Where it stands in the message. It has no place if it comes from the kiosk's answers, or staff added it.
    #[serde(default)]
    pub place: Option<Place>,
    /// The words.
    pub text: String,
    /// The terminology's entry for them.
    #[serde(default)]
    pub concept: Option<Concept>,
    /// Whether it is a drug that may be the cause.
    #[serde(default)]
    pub suspect: bool,
}

impl Coding {
    /// What tells it from a record's other codings: its label, its place and its words.
    pub fn key(&self) -> (String, Option<Place>, String) {
        (self.label.clone(), self.place, self.text.clone())
    }
}
