//! Where a case stands: what it lacks, and when it is due.

mod prefill;
mod rows;

use std::collections::BTreeSet;

use jiff::ToSpan;
use jiff::civil::Date;
use schema::{Case, MinimumElement, Record, Sent};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use self::prefill::fields_from;
use crate::periods::local_day;
use crate::settings::CaseSettings;

/// What the catalog keeps of a case, besides what it keeps of any record.
#[derive(Serialize, Deserialize)]
pub struct CaseCard {
    /// Oldest first.
    pub messages: Vec<Uuid>,
    /// Also those that were taken out again, whose words are still in its history.
    pub ever_held: BTreeSet<Uuid>,
    pub initials: String,
    serious: bool,
    missing: Vec<MinimumElement>,
    /// The day from which its time limit runs. It has none while it stands as it was sent.
    due_from: Option<Date>,
    pub was_sent: bool,
}

/// Where a case stands on one day.
#[derive(Serialize)]
pub struct Standing {
    pub serious: bool,
    pub missing: Vec<MinimumElement>,
    /// The last day for sending it on. It has none while it stands as it was sent.
    pub due: Option<Date>,
    pub overdue: bool,
    /// Whether what is due is news of a case that has been sent before.
    pub follow_up: bool,
}

impl CaseCard {
    pub fn new(record: &Record, case: &Case) -> Self {
        let mut messages: Vec<_> = case.messages.keys().copied().collect();
        messages.sort_by_key(|id| case.messages[id]);
        let due_from = match record.sent() {
            Sent::Never => Some(case.received.unwrap_or_else(|| local_day(record.time))),
            Sent::At(_) => None,
            Sent::ChangedSince(time) => Some(local_day(time)),
        };
        Self {
            messages,
            ever_held: ever_held(record),
            initials: case.patient.initials.clone(),
            serious: case.is_serious(),
            missing: case.missing(),
            due_from,
            was_sent: record.sent() != Sent::Never,
        }
    }

    pub fn standing(&self, settings: CaseSettings, today: Date) -> Standing {
        let days = if self.serious { settings.serious_days } else { settings.other_days };
        let due = self.due_from.map(|from| from.saturating_add(i64::from(days).days()));
        let (overdue, follow_up) = (due.is_some_and(|due| due < today), self.was_sent && due.is_some());
        Standing { serious: self.serious, missing: self.missing.clone(), due, overdue, follow_up }
    }
}

/// The messages that any version of a case has held. A message has none.
pub fn ever_held(record: &Record) -> BTreeSet<Uuid> {
    record.history.iter().filter_map(|change| change.edit.case.as_ref()).flat_map(|fields| fields.messages()).collect()
}
