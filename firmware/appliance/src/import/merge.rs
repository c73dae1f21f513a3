//! Brings a stored record up to date with a copy from another device.

use schema::{Change, Record};

/// What a copy adds to a record.
pub struct News {
    pub changes: Vec<Change>,
    /// Whether it has the model's result, which the record lacked.
    pub is_screened: bool,
}

/// Adds to `record` what only `copy` has. Histories only grow, so copies can come in any order.
pub fn merge(record: &mut Record, copy: Record) -> Option<News> {
    let urgent = record.predicted_urgent() || copy.predicted_urgent();
    let Record { state, model, score, mut message, history: mut changes, .. } = copy;
    for known in &record.history {
        let known = Change { imported: true, ..known.clone() };
        if let Some(index) = changes.iter().position(|change| *change == known) {
            changes.remove(index);
        }
    }
    let is_screened = record.model.is_none() && model.is_some();
    if changes.is_empty() && !is_screened {
        return None;
    }
    if is_screened {
        message.site_seq = record.message.site_seq;
        (record.message, record.model, record.score) = (message, model, score);
    }
    let has_own_state = record.history.iter().any(|change| !change.imported && change.edit.state.is_some());
    if !has_own_state && !changes.is_empty() {
        record.state = state;
    }
    record.apply(changes.iter().cloned());
    record.urgent = urgent || record.raised_urgent();
    Some(News { changes, is_screened })
}
