//! Brings a stored record up to date with a copy from another device.

use std::collections::HashSet;

use schema::{Change, Coding, Record};

/// What a copy adds to a record.
pub struct News {
    pub changes: Vec<Change>,
    /// Whether it has the model's result, or codes of its site, that the message lacked.
    pub changes_message: bool,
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
    let mut site_codes = std::mem::take(&mut message.site_codes);
    let coded: HashSet<_> = record.message.site_codes.iter().map(Coding::key).collect();
    site_codes.retain(|coding| !coded.contains(&coding.key()));
    let changes_message = is_screened || !site_codes.is_empty();
    if changes.is_empty() && !changes_message {
        return None;
    }
    if is_screened {
        (record.message.predicted, record.message.urgent_reasons) = (message.predicted, message.urgent_reasons);
        (record.model, record.score) = (model, score);
    }
    record.message.site_codes.extend(site_codes);
    let has_own_state = record.history.iter().any(|change| !change.imported && change.edit.state.is_some());
    if !has_own_state && !changes.is_empty() {
        record.state = state;
    }
    record.apply(changes.iter().cloned());
    record.urgent = urgent || record.raised_urgent();
    Some(News { changes, changes_message })
}
