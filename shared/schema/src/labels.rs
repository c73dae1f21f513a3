//! The names and values of labels. A model may have any labels; Tamiz itself acts only on those named here.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
pub use shared::manifest::NEGATED;
use shared::manifest::{Manifest, Tagger};

/// The flag for a report of a side effect: an adverse drug event.
pub const ADE: &str = "ade";

/// The flag that makes a message urgent, for the danger signs that no pattern knows. A model need not have it.
pub const DANGER: &str = "danger";

/// The class that names the danger sign of a message that has [`DANGER`].
pub const SIGN: &str = "sign";

/// The flags that make a message serious: the outcomes that ICH E2A calls so.
pub const SERIOUS: [&str; 5] = ["death", "life-threatening", "hospitalisation", "disability", "birth-defect"];

/// The flag that makes a message unreadable: it is in neither English nor Spanish.
pub const OTHER_LANGUAGE: &str = "other_language";

/// The span label for a medicine.
pub const DRUG: &str = "drug";

/// The attribute of a drug that its message offers as a possible cause of a harm.
pub const SUSPECT: &str = "suspect";

/// The span label for a harm.
pub const REACTION: &str = "reaction";

/// The span label for a disease.
pub const DISEASE: &str = "disease";

/// Whether a flag is an answer by itself. The others are given through `urgent`, `serious` and `unreadable`.
pub fn stands_alone(flag: &str) -> bool {
    flag != DANGER && flag != OTHER_LANGUAGE && !SERIOUS.contains(&flag)
}

/// Of a model's flags, the one whose score orders the queue: [`ADE`], or else the first by name that stands alone.
pub fn leading_flag<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    names.into_iter().min_by_key(|&name| (name != ADE, !stands_alone(name), name))
}

/// A name for each of a model's heads, such as "the flag ade".
pub fn head_names(manifest: &Manifest<'_>) -> BTreeSet<String> {
    let flags = manifest.flags.iter().map(|flag| format!("the flag {}", flag.name));
    let classes = manifest.classes.iter().map(|class| format!("the class {}", class.name));
    let spans = manifest.spans.iter().map(|tagger| format!("the span {}", SpanKind::from(tagger)));
    flags.chain(classes).chain(spans).collect()
}

/// The value of a label on a whole message.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Label {
    /// Yes or no.
    Flag(bool),
    /// One of many.
    Class(String),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Flag(true) => "yes",
            Self::Flag(false) => "no",
            Self::Class(name) => name,
        })
    }
}

/// A start and an end in code points, the end exclusive.
pub type Place = (usize, usize);

/// The spans that someone has marked in a text. A kind that is absent has not been checked.
pub type Spans = BTreeMap<SpanKind, Vec<Place>>;

/// The spans of one label, or those of them that have one attribute. Files spell it as one of these:
///
/// | Spelling | Spans |
/// |---|---|
/// | `drug` | The drugs that the message does not deny |
/// | `drug+suspect` | Those of them that have the attribute `suspect` |
/// | `denied-drug` | The drugs that have the attribute [`NEGATED`] |
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct SpanKind {
    /// What the words are.
    pub label: String,
    /// What is true of them.
    pub attribute: Option<String>,
}

const DENIED: &str = "denied-";

impl SpanKind {
    /// The spans of `label` that are not denied.
    pub fn plain(label: &str) -> Self {
        Self { label: label.into(), attribute: None }
    }

    /// The spans of `label` that have `attribute`.
    pub fn with(label: &str, attribute: &str) -> Self {
        Self { label: label.into(), attribute: Some(attribute.into()) }
    }

    /// Whether these are the denied spans of their label.
    pub fn is_negated(&self) -> bool {
        self.attribute.as_deref() == Some(NEGATED)
    }

    /// Its attribute, unless that is [`NEGATED`]. Such a kind has no spans of its own: it picks out plain ones.
    pub fn other_attribute(&self) -> Option<&str> {
        self.attribute.as_deref().filter(|_| !self.is_negated())
    }
}

impl From<&Tagger<'_>> for SpanKind {
    fn from(tagger: &Tagger<'_>) -> Self {
        Self { label: tagger.name.into(), attribute: tagger.attribute.map(String::from) }
    }
}

impl From<&str> for SpanKind {
    fn from(spelling: &str) -> Self {
        if let Some(label) = spelling.strip_prefix(DENIED) {
            return Self::with(label, NEGATED);
        }
        match spelling.split_once('+') {
            Some((label, attribute)) if !label.is_empty() && !attribute.is_empty() => Self::with(label, attribute),
            _ => Self::plain(spelling),
        }
    }
}

impl From<String> for SpanKind {
    fn from(spelling: String) -> Self {
        spelling.as_str().into()
    }
}

impl From<SpanKind> for String {
    fn from(kind: SpanKind) -> Self {
        kind.to_string()
    }
}

impl fmt::Display for SpanKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = &self.label;
        match self.attribute.as_deref() {
            None => f.pad(label),
            Some(NEGATED) => f.pad(&format!("{DENIED}{label}")),
            Some(attribute) => f.pad(&format!("{label}+{attribute}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_of_span_is_read_from_its_spelling_and_written_back_the_same() {
        for (spelling, kind) in [
            ("drug", SpanKind::plain(DRUG)),
            ("denied-reaction", SpanKind::with(REACTION, NEGATED)),
            ("drug+suspect", SpanKind::with(DRUG, "suspect")),
            ("CD4+", SpanKind::plain("CD4+")),
            ("body-part", SpanKind::plain("body-part")),
        ] {
            assert_eq!((SpanKind::from(spelling), kind.to_string()), (kind, spelling.to_owned()));
        }
    }

    #[test]
    fn ade_leads_the_queue_and_danger_does_only_when_it_is_alone() {
        assert_eq!(leading_flag(["abuse", DANGER, ADE]), Some(ADE));
        assert_eq!(leading_flag(["stress", DANGER, "fever"]), Some("fever"));
        assert_eq!(leading_flag([DANGER]), Some(DANGER));
    }
}
