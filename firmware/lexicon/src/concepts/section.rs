//! The format of a bundle's terminology section: a postcard list of [`StoredTerminology`].

use serde::{Deserialize, Serialize};

use super::ConceptRef;

/// One label's terminology.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct StoredTerminology<'a> {
    /// The span label that it serves.
    pub label: &'a str,
    /// The label whose terms serve where this one has none: a reaction can be a disease.
    pub fallback: Option<&'a str>,
    /// The glossary that the keys were made with.
    pub glossary: &'a [u8],
    /// A dictionary from the keys of wordings to offsets in `concepts`.
    pub keys: &'a [u8],
    /// A [`line()`] for each concept.
    pub concepts: &'a [u8],
}

/// Where a concept's line begins, in little-endian order.
pub type Offset = [u8; 4];

/// The offset of a wording that is known, but has no concept or more than one.
pub const NO_CONCEPT: Offset = [0xff; 4];

/// Stands in a line for an English or Spanish name that is the same as the preferred one.
const SAME_NAME: &str = "=";

/// A concept's code, its name, and its English and Spanish names, with tabs between them and a line break after.
pub fn line(concept: ConceptRef<'_>) -> String {
    let shorten = |other| if other == concept.name { SAME_NAME } else { other };
    let [en, es] = [concept.en, concept.es].map(|other| other.map_or("", shorten));
    [concept.id, concept.name, en, es].join("\t").trim_end_matches('\t').to_owned() + "\n"
}

pub(super) fn read_line(line: &str) -> Option<ConceptRef<'_>> {
    let mut fields = line.split('\t');
    let (id, name) = (fields.next()?, fields.next()?);
    let mut other_name = || match fields.next()? {
        "" => None,
        SAME_NAME => Some(name),
        other => Some(other),
    };
    Some(ConceptRef { id, name, en: other_name(), es: other_name() })
}
