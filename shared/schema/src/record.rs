//! A message, and all that has been said about it since.

use serde::Serialize;

use crate::labels::{Place, SpanKind, Spans};
use crate::message::{Answers, Message};
use crate::review::{Change, State, Time, Verdict};
use crate::screening::{Concept, Screening};

/// A record's place in the order of arrival on one device.
pub type Seq = i64;

/// A message with its changes applied.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Record {
    /// Its place in the order of arrival.
    pub seq: Seq,
    /// It grows with each change. An edit must name the revision that it was made on.
    pub revision: i64,
    /// When it arrived.
    #[serde(flatten)]
    pub time: Time,
    /// How far the work is.
    pub state: State,
    /// Whether staff have looked at it.
    pub opened: bool,
    /// Whether it or its answers have a danger sign, or staff have raised it as urgent.
    pub urgent: bool,
    /// The model that screened it.
    pub model: Option<String>,
    /// Its score, unless it could not be screened.
    pub score: Option<f64>,
    /// The message.
    #[serde(flatten)]
    pub message: Message,
    /// The latest answers.
    pub answers: Answers,
    /// The latest verdict.
    pub verdict: Option<Verdict>,
    /// The spans that staff have asserted.
    pub spans: Spans,
    /// Its changes, oldest first.
    pub history: Vec<Change>,
}

/// Words that name a drug, a reaction or the like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Where they start and end, in code points.
    pub place: Place,
    /// The words.
    pub text: String,
    /// The terminology's entry for them.
    pub concept: Option<Concept>,
}

impl Record {
    /// Adds a change to its history, and takes on the verdict, spans and answers that the change has.
    pub fn apply(&mut self, change: Change) {
        self.verdict = change.edit.verdict.or(self.verdict);
        if let Some(spans) = &change.edit.spans {
            self.spans.clone_from(spans);
        }
        if let Some(answers) = &change.answers {
            self.answers.clone_from(answers);
        }
        self.message.add_findings(&change.findings);
        self.history.push(change);
    }

    /// Whether staff have raised it as urgent.
    pub fn raised_urgent(&self) -> bool {
        self.history.iter().rev().find_map(|change| change.edit.urgent) == Some(true)
    }

    /// Whether staff have raised it as serious.
    pub fn raised_serious(&self) -> bool {
        self.history.iter().rev().find_map(|change| change.edit.serious) == Some(true)
    }

    /// Whether the device found it urgent by itself.
    pub fn predicted_urgent(&self) -> bool {
        if self.raised_urgent() { !self.message.urgent_reasons.is_empty() } else { self.urgent }
    }

    /// Whether the model raised the flag that orders the queue.
    pub fn flagged(&self) -> bool {
        self.message.predicted.as_ref().and_then(Screening::leading_flag).is_some_and(|flag| flag.flagged)
    }

    /// The model's spans of one kind.
    pub fn predicted_mentions(&self, kind: &SpanKind) -> Vec<Mention> {
        let spans = self.message.predicted.iter().flat_map(|screening| screening.spans_of(kind));
        spans
            .map(|span| Mention { place: span.place(), text: span.text.clone(), concept: span.concept.clone() })
            .collect()
    }

    /// The staff's spans of one kind, if they have checked it.
    pub fn asserted_mentions(&self, kind: &SpanKind) -> Option<Vec<Mention>> {
        let (places, predicted) = (self.spans.get(kind)?, self.predicted_mentions(kind));
        let mention = |&place: &Place| {
            let text = || self.message.text.chars().take(place.1).skip(place.0).collect();
            let same = predicted.iter().find(|mention| mention.place == place).cloned();
            same.unwrap_or_else(|| Mention { place, text: text(), concept: None })
        };
        Some(places.iter().map(mention).collect())
    }
}
