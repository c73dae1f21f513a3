//! A record as a line of the JSON Lines export, and back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use crate::coding::Coding;
use crate::labels::{ADE, Label, Spans};
use crate::message::{Answers, Channel, Damage, Message, Seq};
use crate::record::Record;
use crate::review::{Change, State, Time, Verdict};
use crate::screening::{ClassScore, FlagScore, Screening, Span};

/// One line of `tamiz export --format jsonl`. It converts from a [`Record`], and back to the same one.
///
/// The trainer learns from `labels`, `spans` and a top-level `urgent`, so nothing of the model's may stand there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportLine {
    id: Uuid,
    lang: Option<String>,
    text: String,
    labels: BTreeMap<String, Label>,
    spans: Spans,
    /// This and `serious` are there only if staff raised the message.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    urgent: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    serious: bool,
    predicted: Predicted,
    /// Its drugs, reactions and diseases as they are counted. They follow from the rest and from the terminology, and
    /// are no part of the record.
    #[serde(default)]
    pub codes: Vec<Coding>,
    site: String,
    seq: Seq,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    site_seq: Option<Seq>,
    #[serde(flatten)]
    time: Time,
    channel: Channel,
    client_id: Option<String>,
    sender: Option<String>,
    received: Option<String>,
    #[serde(default)]
    extra: BTreeMap<String, Value>,
    answers: Answers,
    state: State,
    verdict: Option<Verdict>,
    history: Vec<Change>,
    damage: Option<Damage>,
    /// Exports of format 1 lack this and `opened`.
    revision: Option<i64>,
    opened: Option<bool>,
    /// What the line carries besides its record.
    #[serde(flatten)]
    pub riders: Riders,
}

/// What an export tells headquarters besides its messages. It rides on their lines, so that each line is a message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Riders {
    /// On the first line. Exports of format 1 lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub export: Option<ExportHeader>,
    /// A share of the records that were ever erased on the device.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub erased: Vec<ErasedRecord>,
    /// The cases that began with this message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<ExportLine>,
}

/// Where an export comes from. It has no time, so that two exports of the same records are the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExportHeader {
    /// The device's site.
    pub site: String,
    /// How many messages it has, so that a file which is cut between two lines can be told from a whole one.
    pub messages: usize,
}

/// A record that was erased.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ErasedRecord {
    /// Its id.
    Id(Uuid),
    /// Its number, which is all that a store before format 4 kept of it.
    Seq(Seq),
}

/// All that the device made of a message. One that it could not screen has no `flags` and no `spans`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Predicted {
    #[serde(skip_serializing_if = "Option::is_none")]
    flags: Option<BTreeMap<String, FlagScore>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    classes: BTreeMap<String, ClassScore>,
    /// A danger sign in the answers counts too.
    urgent: bool,
    urgent_reasons: Vec<String>,
    serious: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    serious_reasons: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unreadable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    spans: Option<Vec<Span>>,
    model: Option<String>,
}

impl From<Record> for ExportLine {
    fn from(record: Record) -> Self {
        let (raised_urgent, raised_serious) = (record.raised_urgent(), record.raised_serious());
        let urgent = record.predicted_urgent();
        let Record {
            seq,
            revision,
            time,
            state,
            opened,
            urgent: _,
            model,
            score: _,
            message,
            answers,
            verdict,
            spans,
            codes: _,
            history,
        } = record;
        let Message {
            id,
            site,
            site_seq,
            site_codes: _,
            channel,
            client_id,
            text,
            sender,
            received,
            extra,
            lang,
            urgent_reasons,
            damage,
            predicted,
        } = message;
        let unscreened = Predicted { urgent, urgent_reasons, model, ..Predicted::default() };
        let predicted = match predicted {
            Some(Screening {
                flags,
                classes,
                serious,
                serious_reasons,
                unreadable,
                spans,
                urgent: _,
                urgent_reasons: _,
                tokens: _,
            }) => Predicted {
                flags: Some(flags),
                classes,
                serious,
                serious_reasons,
                unreadable,
                spans: Some(spans),
                ..unscreened
            },
            None => unscreened,
        };
        let labels = match verdict {
            Some(Verdict::Yes) => [(ADE.into(), Label::Flag(true))].into(),
            Some(Verdict::No) => [(ADE.into(), Label::Flag(false))].into(),
            Some(Verdict::Unsure) | None => BTreeMap::new(),
        };
        let (revision, opened) = (Some(revision), Some(opened));
        Self {
            id,
            lang,
            text,
            labels,
            spans,
            urgent: raised_urgent,
            serious: raised_serious,
            predicted,
            codes: Vec::new(),
            site,
            seq,
            site_seq,
            time,
            channel,
            client_id,
            sender,
            received,
            extra,
            answers,
            state,
            verdict,
            history,
            damage,
            revision,
            opened,
            riders: Riders::default(),
        }
    }
}

impl From<ExportLine> for Record {
    fn from(line: ExportLine) -> Self {
        let ExportLine {
            id,
            lang,
            text,
            site,
            site_seq,
            channel,
            client_id,
            sender,
            received,
            extra,
            damage,
            history,
            ..
        } = line;
        let Predicted { flags, classes, urgent, urgent_reasons, serious, serious_reasons, unreadable, spans, model } =
            line.predicted;
        let predicted = flags.map(|flags| Screening {
            flags,
            classes,
            urgent: !urgent_reasons.is_empty(),
            urgent_reasons: urgent_reasons.clone(),
            serious,
            serious_reasons,
            unreadable,
            spans: spans.unwrap_or_default(),
            tokens: 0,
        });
        let message = Message {
            id,
            site,
            site_seq,
            site_codes: Vec::new(),
            channel,
            client_id,
            text,
            sender,
            received,
            extra,
            lang,
            urgent_reasons,
            damage,
            predicted,
        };
        let mut record = Self {
            seq: line.seq,
            // Screening raises the revision by one, and so does each change.
            revision: line.revision.unwrap_or(i64::from(model.is_some()) + history.len() as i64),
            time: line.time,
            state: line.state,
            opened: line.opened.unwrap_or_else(|| history.last().is_some_and(|change| change.author.is_some())),
            urgent: urgent || line.urgent,
            model,
            score: message.score(),
            message,
            answers: line.answers,
            verdict: line.verdict,
            spans: line.spans,
            ..Self::default()
        };
        record.apply(history);
        record
    }
}
