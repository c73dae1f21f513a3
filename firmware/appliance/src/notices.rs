//! What staff must be told about the device. No notice holds anything of a message.

use std::collections::BTreeMap;

use anyhow::Result;
use parking_lot::Mutex;
use serde::Serialize;
use store::damaged::{Facts, Incident};

/// A fault that lasts until its cause is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Trouble {
    /// It ends only when staff acknowledge it.
    UnsavedUrgent,
    DiskFull,
    Storage,
    Model,
    Settings,
    DangerSigns,
    Inbox,
    SmsDaemon,
    Modem,
    /// It too ends only when staff acknowledge it.
    SmsUnsent,
    Alert,
    Swap,
    VolatileData,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Notice {
    /// What it is acknowledged by.
    pub id: String,
    /// What the page chooses its words by.
    pub kind: String,
    /// The cause, or where a damaged file is kept.
    pub detail: String,
    #[serde(flatten)]
    pub facts: Facts,
    /// Whether acknowledging ends it.
    pub dismissible: bool,
}

#[derive(Default)]
pub struct Notices(Mutex<BTreeMap<Trouble, String>>);

impl Trouble {
    pub fn kind(self) -> &'static str {
        match self {
            Self::UnsavedUrgent => "unsaved-urgent",
            Self::DiskFull => "disk-full",
            Self::Storage => "storage",
            Self::Model => "model",
            Self::Settings => "settings",
            Self::DangerSigns => "danger-signs",
            Self::Inbox => "inbox",
            Self::SmsDaemon => "sms-daemon",
            Self::Modem => "modem",
            Self::SmsUnsent => "sms-unsent",
            Self::Alert => "alert",
            Self::Swap => "swap",
            Self::VolatileData => "volatile-data",
        }
    }

    pub fn is_dismissible(self) -> bool {
        matches!(self, Self::UnsavedUrgent | Self::SmsUnsent)
    }

    pub fn notice(self, detail: String) -> Notice {
        let kind = String::from(self.kind());
        Notice { id: kind.clone(), kind, detail, facts: Facts::default(), dismissible: self.is_dismissible() }
    }
}

impl From<Incident> for Notice {
    fn from(incident: Incident) -> Self {
        let (kind, detail) = (format!("damaged-{}", incident.kind), incident.path());
        Self { id: incident.name, kind, detail, facts: incident.facts, dismissible: true }
    }
}

impl Notices {
    /// Begins a trouble, and returns whether it is new.
    pub fn raise(&self, trouble: Trouble, detail: String) -> bool {
        self.0.lock().insert(trouble, detail).is_none()
    }

    pub fn clear(&self, trouble: Trouble) {
        self.0.lock().remove(&trouble);
    }

    pub fn all(&self) -> BTreeMap<Trouble, String> {
        self.0.lock().clone()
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
