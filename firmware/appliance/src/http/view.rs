//! A record as the staff's page gets it, with what the page would otherwise have to work out from names.

use std::collections::BTreeMap;

use schema::{Coding, DISEASE, DRUG, NEGATED, Place, REACTION, Record, SpanKind, Spans};
use serde::Serialize;

use crate::catalog::sender_key;
use crate::coder::Coder;

#[derive(Serialize)]
pub struct RecordView {
    #[serde(flatten)]
    pub record: Record,
    /// Whether the model or staff found it serious.
    serious: bool,
    raised_urgent: bool,
    raised_serious: bool,
    sender_key: Option<String>,
    flagged: bool,
    /// The other flags that were raised and that stand alone.
    also_flagged: Vec<String>,
    marks: Vec<Marks>,
    /// Its drugs, reactions and diseases as they are counted.
    codings: Vec<Coding>,
}

/// The spans of one kind: the staff's if they have checked it, and otherwise the model's.
#[derive(Serialize)]
struct Marks {
    kind: SpanKind,
    /// A label and its denial are checked together, and no word is both.
    family: SpanKind,
    places: Vec<Place>,
}

impl RecordView {
    pub fn new(record: Record, coder: &Coder) -> Self {
        // Staff can always mark these, in this order. They mark denials of reactions only.
        let denied_reaction = SpanKind::with(REACTION, NEGATED);
        let offered =
            [SpanKind::plain(REACTION), denied_reaction.clone(), SpanKind::plain(DRUG), SpanKind::plain(DISEASE)];

        let mut spans: Spans = BTreeMap::new();
        for span in record.message.predicted.iter().flat_map(|screening| &screening.spans) {
            let kind = if span.is(&denied_reaction) { denied_reaction.clone() } else { SpanKind::plain(&span.label) };
            spans.entry(kind).or_default().push(span.place());
        }
        spans.extend(record.spans.clone());

        let offered = offered.map(|kind| {
            let places = spans.remove(&kind).unwrap_or_default();
            (kind, places)
        });
        let marks = offered.into_iter().chain(spans).map(|(kind, places)| {
            let family = if kind.is_negated() { SpanKind::plain(&kind.label) } else { kind.clone() };
            Marks { kind, family, places }
        });
        Self {
            serious: record.is_serious(),
            raised_urgent: record.raised_urgent(),
            raised_serious: record.raised_serious(),
            sender_key: sender_key(&record),
            flagged: record.flagged(),
            also_flagged: also_flagged(&record),
            marks: marks.collect(),
            codings: coder.codings(&record),
            record,
        }
    }
}

fn also_flagged(record: &Record) -> Vec<String> {
    let Some(screening) = &record.message.predicted else { return Vec::new() };
    let leading = screening.leading_name();
    let raised = screening.shown_flags().filter(|(name, flag)| flag.flagged && leading != Some(name));
    raised.map(|(name, _)| name.clone()).collect()
}
