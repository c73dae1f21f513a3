//! The result for one message.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::labels::{NEGATED, Place, SpanKind, leading_flag, stands_alone};

/// What the engine found in a message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Screening {
    /// Each yes-or-no label, such as `ade`.
    pub flags: BTreeMap<String, FlagScore>,
    /// Each one-of-many label. Empty for a message without words.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub classes: BTreeMap<String, ClassScore>,
    /// Whether the message has a danger sign that it does not deny.
    pub urgent: bool,
    /// The names of those signs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub urgent_reasons: Vec<String>,
    /// Whether it tells of a serious outcome that a medicine could explain.
    pub serious: bool,
    /// Which of [`SERIOUS`](crate::SERIOUS) those are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub serious_reasons: Vec<String>,
    /// Whether the message is in a language or script that the model cannot read. Its scores then mean little.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unreadable: bool,
    /// The marked words, by their place in the text. Spans of different labels may overlap.
    pub spans: Vec<Span>,
    /// The network's input length, summed over windows.
    #[serde(skip)]
    pub tokens: usize,
}

impl Screening {
    /// The name of the [flag that orders the queue](leading_flag).
    pub fn leading_name(&self) -> Option<&str> {
        leading_flag(self.flags.keys().map(String::as_str))
    }

    /// The answer for that flag.
    pub fn leading_flag(&self) -> Option<FlagScore> {
        self.leading_name().map(|name| self.flags[name])
    }

    /// Whether the model has this flag and raised it.
    pub fn raises(&self, flag: &str) -> bool {
        self.flags.get(flag).is_some_and(|flag| flag.flagged)
    }

    /// The flags to show to people: those that [stand alone](stands_alone).
    pub fn shown_flags(&self) -> impl Iterator<Item = (&String, &FlagScore)> {
        self.flags.iter().filter(|(name, _)| stands_alone(name))
    }

    /// The spans of one kind, in the text's order.
    pub fn spans_of<'a>(&'a self, kind: &'a SpanKind) -> impl Iterator<Item = &'a Span> {
        self.spans.iter().filter(|span| span.is(kind))
    }
}

/// The answer for a yes-or-no label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FlagScore {
    /// The probability of yes.
    pub score: f32,
    /// Whether the score reaches the label's threshold.
    pub flagged: bool,
}

/// The answer for a one-of-many label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassScore {
    /// The likeliest value.
    pub label: String,
    /// Its probability.
    pub score: f32,
}

/// Marked words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Span {
    /// What they are, such as `drug`.
    pub label: String,
    /// The code points of the message before them.
    pub start: usize,
    /// The code points of the message up to their end.
    pub end: usize,
    /// The message from `start` to `end`.
    pub text: String,
    /// The probability that exactly these words are such a span.
    pub score: f32,
    /// Whether the message denies it.
    pub negated: bool,
    /// Each other attribute that the model has learnt for the label. In JSON they stand beside `negated`.
    #[serde(flatten)]
    pub attributes: BTreeMap<String, bool>,
    /// The terminology's entry for it, if one clearly matches.
    pub concept: Option<Concept>,
}

impl Span {
    /// Its start and end.
    pub fn place(&self) -> Place {
        (self.start, self.end)
    }

    /// Whether it is of this kind. A denied span is of no kind but the denied one.
    pub fn is(&self, kind: &SpanKind) -> bool {
        let has_attribute = match kind.attribute.as_deref() {
            None => !self.negated,
            Some(NEGATED) => self.negated,
            Some(attribute) => !self.negated && self.attributes.get(attribute) == Some(&true),
        };
        self.label == kind.label && has_attribute
    }
}

/// An entry of a terminology.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Concept {
    /// Its code.
    pub id: String,
    /// Its preferred name.
    pub name: String,
    /// Its everyday English name, if the terminology has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub en: Option<String>,
    /// Its Spanish name, if the terminology has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub es: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concept_comes_back_with_only_the_names_that_it_was_stored_with() {
        for stored in
            [r#"{"id":"1","name":"urticaria"}"#, r#"{"id":"1","name":"pyrosis","en":"heartburn","es":"acidez"}"#]
        {
            let concept: Concept = serde_json::from_str(stored).unwrap();
            assert_eq!(serde_json::to_string(&concept).unwrap(), stored);
        }
    }
}
