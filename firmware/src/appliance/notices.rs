//! What staff must be told about the device. No notice holds anything of a message.

use std::collections::BTreeMap;

use anyhow::Result;
use parking_lot::Mutex;
use serde::Serialize;
use store::{Refusal, damaged};

use super::Appliance;

/// A fault that lasts until its cause is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    /// It ends only when staff acknowledge it.
    UnsavedUrgent,
    Storage,
    Model,
    Settings,
    DangerSigns,
    Inbox,
    Alert,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Notice {
    /// What the page chooses its words by.
    pub kind: String,
    /// The cause, or where a damaged file is kept.
    pub detail: String,
    /// Whether acknowledging ends it.
    pub dismissible: bool,
}

#[derive(Default)]
pub struct Notices(Mutex<BTreeMap<Trouble, String>>);

impl Trouble {
    fn kind(self) -> &'static str {
        match self {
            Self::UnsavedUrgent => "unsaved-urgent",
            Self::Storage => "storage",
            Self::Model => "model",
            Self::Settings => "settings",
            Self::DangerSigns => "danger-signs",
            Self::Inbox => "inbox",
            Self::Alert => "alert",
        }
    }
}

impl Notices {
    /// Begins a trouble, and says whether it is new.
    pub fn raise(&self, trouble: Trouble, detail: String) -> bool {
        self.0.lock().insert(trouble, detail).is_none()
    }

    pub fn clear(&self, trouble: Trouble) {
        self.0.lock().remove(&trouble);
    }

    pub fn has(&self, trouble: Trouble) -> bool {
        self.0.lock().contains_key(&trouble)
    }

    /// Begins or ends a trouble, as `result` failed or not.
    pub fn watch<T>(&self, trouble: Trouble, result: Result<T>) -> Option<T> {
        match &result {
            Ok(_) => self.clear(trouble),
            Err(error) => _ = self.raise(trouble, format!("{error:#}")),
        }
        result.ok()
    }
}

impl Appliance {
    pub(super) fn list_notices(&self) -> Vec<Notice> {
        let notice = |kind: &str, detail, dismissible| Notice { kind: kind.into(), detail, dismissible };
        let mut troubles = self.notices.0.lock().clone();
        let mut notices = Vec::new();
        match self.store.check_room() {
            Ok(()) => {}
            Err(error) if Refusal::of(&error) == Some(Refusal::Full) => {
                notices.push(notice("disk-full", "new messages are refused until there is room".into(), false));
            }
            Err(error) => _ = troubles.insert(Trouble::Storage, format!("{error:#}")),
        }
        for (trouble, detail) in troubles {
            notices.push(notice(trouble.kind(), detail, trouble == Trouble::UnsavedUrgent));
        }
        for incident in damaged::unseen(&self.data).unwrap_or_default() {
            notices.push(notice(&format!("damaged-{}", incident.kind), incident.path, true));
        }
        notices
    }

    pub(super) fn acknowledge_notices(&self) -> Result<()> {
        self.notices.clear(Trouble::UnsavedUrgent);
        Ok(damaged::acknowledge(&self.data)?)
    }

    /// How many urgent messages nobody has seen. Those that could not be stored count as one.
    pub(super) fn urgent_waiting(&self) -> usize {
        self.store.waiting().map_or(0, |waiting| waiting.len()) + usize::from(self.notices.has(Trouble::UnsavedUrgent))
    }
}
