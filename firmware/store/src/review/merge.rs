//! Fits an edit to a record that may have changed since its author opened it.

use anyhow::{Result, ensure};
use schema::{CaseFields, Change, Edit, Record, Spans, State};

use crate::Refusal;

/// The changes that an author had not seen when they made their edit.
struct Unseen<'a> {
    changes: &'a [Change],
    author: &'a str,
}

/// What is left to store of an edit that was made on `revision`.
///
/// A field that someone has since given another value makes it stale. A field that the author has already stored, as
/// when an edit is sent again, is left out.
pub fn merge(record: &Record, revision: i64, author: &str, edit: Edit) -> Result<Edit> {
    ensure!((0..=record.revision).contains(&revision), Refusal::Stale);
    // Screening also raises the revision, so this may count a change too many as unseen, but never one too few.
    let behind = usize::try_from(record.revision - revision)?;
    let (seen, changes) = record.history.split_at(record.history.len().saturating_sub(behind));
    let unseen = Unseen { changes, author };

    let state = unseen.merge(edit.state, |edit| edit.state)?;
    let hides_news = unseen.has_news() && matches!(state, Some(State::Closed | State::Duplicate));
    ensure!(!hides_news, Refusal::Stale);

    let sent = unseen.merge(edit.sent, |edit| edit.sent)?;
    let sends_unseen = sent == Some(true) && changes.iter().any(|change| change.edit.case.is_some());
    ensure!(!sends_unseen, Refusal::Stale);

    let spans = match (edit.spans, latest_spans(changes)) {
        (Some(mine), Some(theirs)) => {
            let merged = merge_spans(latest_spans(seen).unwrap_or(&Spans::new()), &mine, theirs)?;
            (merged != *theirs).then_some(merged)
        }
        (mine, _) => mine,
    };
    Ok(Edit {
        verdict: unseen.merge(edit.verdict, |edit| edit.verdict)?,
        state,
        urgent: unseen.merge(edit.urgent, |edit| edit.urgent)?,
        serious: unseen.merge(edit.serious, |edit| edit.serious)?,
        spans,
        codes: unseen.merge(edit.codes, |edit| edit.codes.clone())?,
        case: unseen.merge_case(edit.case.unwrap_or_default())?,
        sent,
        note: edit.note.filter(|note| !unseen.own_edits().any(|own| own.note.as_ref() == Some(note))),
    })
}

impl Unseen<'_> {
    /// Whether the person has answered, or a colleague has raised the record.
    fn has_news(&self) -> bool {
        self.changes
            .iter()
            .filter(|change| !self.is_own(change))
            .any(|Change { answers, edit, .. }| answers.is_some() || [edit.urgent, edit.serious].contains(&Some(true)))
    }

    /// Someone at another site may have the author's name.
    fn is_own(&self, change: &Change) -> bool {
        !change.imported && change.author.as_deref() == Some(self.author)
    }

    fn merge_case(&self, mine: CaseFields) -> Result<Option<CaseFields>> {
        let mut merged = CaseFields::default();
        for (path, value) in mine.0 {
            let value = self.merge(Some(value), |edit| edit.case.as_ref()?.0.get(&path).cloned())?;
            merged.0.extend(value.map(|value| (path, value)));
        }
        Ok((!merged.0.is_empty()).then_some(merged))
    }

    fn own_edits(&self) -> impl Iterator<Item = &Edit> {
        self.changes.iter().filter(|change| self.is_own(change)).map(|change| &change.edit)
    }

    fn merge<T: PartialEq>(&self, mine: Option<T>, field: impl Fn(&Edit) -> Option<T>) -> Result<Option<T>> {
        if mine.is_none() || self.own_edits().filter_map(&field).last() == mine {
            return Ok(None);
        }
        let theirs = self.changes.iter().rev().find_map(|change| field(&change.edit));
        ensure!(theirs.is_none() || theirs == mine, Refusal::Stale);
        Ok(mine)
    }
}

fn latest_spans(changes: &[Change]) -> Option<&Spans> {
    changes.iter().rev().find_map(|change| change.edit.spans.as_ref())
}

/// Takes each label's spans, denied or not, from the side that changed them since `base`.
fn merge_spans(base: &Spans, mine: &Spans, theirs: &Spans) -> Result<Spans> {
    let mut merged = Spans::new();
    for label in mine.keys().chain(theirs.keys()).map(|kind| &kind.label) {
        let [base, mine, theirs] = [base, mine, theirs].map(|spans| {
            let mut of_label = spans.clone();
            of_label.retain(|kind, _| kind.label == *label);
            of_label
        });
        ensure!(mine == base || theirs == base || mine == theirs, Refusal::Stale);
        merged.extend(if mine == base { theirs } else { mine });
    }
    Ok(merged)
}
