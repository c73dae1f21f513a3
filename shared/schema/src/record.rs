//! A message, and all that has been said about it since.

use std::collections::HashMap;

use serde::Serialize;

use crate::case::CaseFields;
use crate::coding::Coding;
use crate::labels::{Place, SpanKind, Spans};
use crate::message::{Answers, Channel, Message, Seq};
use crate::overlay::overlay;
use crate::reply::Reply;
use crate::review::{Change, Edit, State, Time, Verdict};
use crate::screening::{Concept, Screening};

/// A message with its changes applied. A case is a record too: an empty message, whose changes fill in its form.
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
    /// The codes that staff have chosen.
    pub codes: Vec<Coding>,
    /// Its changes, in the order in which this device learnt of them.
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

/// Whether a case has been sent on from this device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sent {
    /// It has not.
    Never,
    /// It has, at this time, and has not changed since.
    At(Time),
    /// It has, and first changed again at this time. So a follow-up is due.
    ChangedSince(Time),
}

impl Record {
    /// Adds changes to its history, and takes on the verdict, spans, codes and answers that then stand.
    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) {
        for change in changes {
            if let Some(answers) = &change.answers {
                self.answers.clone_from(answers);
            }
            self.message.add_findings(&change.findings);
            self.history.push(change);
        }
        self.verdict = self.latest(|edit| edit.verdict).or(self.verdict);
        if let Some(spans) = overlay(&self.history, |edit| edit.spans.clone()) {
            self.spans = spans;
        }
        let by_words = |codes: &Vec<Coding>| codes.iter().map(|coding| (coding.key(), coding.clone())).collect();
        let codes = overlay(&self.history, |edit| edit.codes.as_ref().map(by_words));
        self.codes = codes.unwrap_or_default().into_values().collect();
    }

    /// Its edits, of which a later one overrules an earlier. This device's own come after all that were imported.
    fn edits(&self) -> impl DoubleEndedIterator<Item = &Edit> {
        let imported = self.history.iter().filter(|change| change.imported);
        imported.chain(self.history.iter().filter(|change| !change.imported)).map(|change| &change.edit)
    }

    fn latest<T>(&self, field: impl Fn(&Edit) -> Option<T>) -> Option<T> {
        self.edits().rev().find_map(field)
    }

    /// Whether it is a case, and not a message.
    pub fn is_case(&self) -> bool {
        self.message.channel == Channel::Case || self.state == State::Case
    }

    /// The fields of a case, as they now stand.
    pub fn case_fields(&self) -> CaseFields {
        let mut fields = CaseFields::default();
        self.edits().filter_map(|edit| edit.case.as_ref()).for_each(|change| fields.apply(change));
        fields
    }

    /// Whether a case has been sent on. That a site has sent it to headquarters does not count at headquarters.
    pub fn sent(&self) -> Sent {
        self.history.iter().fold(Sent::Never, |sent, change| match (change.edit.sent, sent) {
            (Some(true), _) if !change.imported => Sent::At(change.time),
            (Some(false), _) if !change.imported => Sent::Never,
            (_, Sent::At(_)) if change.edit.case.is_some() => Sent::ChangedSince(change.time),
            _ => sent,
        })
    }

    /// Its replies and the news of them, each with its change.
    pub fn replies(&self) -> impl DoubleEndedIterator<Item = (&Change, &Reply)> {
        self.history.iter().filter_map(|change| Some((change, change.reply.as_ref()?)))
    }

    /// Its number on the device that received it.
    pub fn seq_at_site(&self) -> Seq {
        self.message.site_seq.unwrap_or(self.seq)
    }

    /// Whether staff have raised it as urgent.
    pub fn raised_urgent(&self) -> bool {
        self.latest(|edit| edit.urgent) == Some(true)
    }

    /// Whether staff have raised it as serious.
    pub fn raised_serious(&self) -> bool {
        self.latest(|edit| edit.serious) == Some(true)
    }

    /// Whether the model or staff found it serious.
    pub fn is_serious(&self) -> bool {
        self.message.is_serious() || self.raised_serious()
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
        let (places, characters) = (self.spans.get(kind)?, Vec::from_iter(self.message.text.chars()));
        let predicted: HashMap<_, _> =
            self.predicted_mentions(kind).into_iter().map(|mention| (mention.place, mention)).collect();
        let mention = |&place: &Place| {
            let text = || characters.iter().take(place.1).skip(place.0).collect();
            predicted.get(&place).cloned().unwrap_or_else(|| Mention { place, text: text(), concept: None })
        };
        Some(places.iter().map(mention).collect())
    }
}
