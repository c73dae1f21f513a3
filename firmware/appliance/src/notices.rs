//! What staff must be told about the device. No notice holds anything of a message.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use parking_lot::Mutex;
use serde::Serialize;
use store::damaged::{Facts, Incident};
use store::files;

/// The troubles that end only when staff acknowledge them. Each has a file in the data folder, to outlast a restart.
const DISMISSIBLE: [Trouble; 2] = [Trouble::UnsavedUrgent, Trouble::SmsUnsent];

/// A fault that lasts until its cause is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Trouble {
    /// It ends only when staff acknowledge it.
    UnsavedUrgent,
    DiskFull,
    Storage,
    Model,
    ModelSkipped,
    Settings,
    DangerSigns,
    Terms,
    Inbox,
    SmsDaemon,
    Modem,
    /// It too ends only when staff acknowledge it.
    SmsUnsent,
    SmsLimit,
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

pub struct Notices {
    data: PathBuf,
    troubles: Mutex<BTreeMap<Trouble, String>>,
}

impl Trouble {
    pub fn kind(self) -> &'static str {
        match self {
            Self::UnsavedUrgent => "unsaved-urgent",
            Self::DiskFull => "disk-full",
            Self::Storage => "storage",
            Self::Model => "model",
            Self::ModelSkipped => "model-skipped",
            Self::Settings => "settings",
            Self::DangerSigns => "danger-signs",
            Self::Terms => "terms",
            Self::Inbox => "inbox",
            Self::SmsDaemon => "sms-daemon",
            Self::Modem => "modem",
            Self::SmsUnsent => "sms-unsent",
            Self::SmsLimit => "sms-limit",
            Self::Alert => "alert",
            Self::Swap => "swap",
            Self::VolatileData => "volatile-data",
        }
    }

    pub fn is_dismissible(self) -> bool {
        DISMISSIBLE.contains(&self)
    }

    fn file(self, data: &Path) -> PathBuf {
        data.join(format!("{}.notice", self.kind()))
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
    /// Starts with the troubles that staff had not acknowledged when the server last ran.
    pub fn load(data: &Path) -> Self {
        let kept = DISMISSIBLE.into_iter().filter(|trouble| trouble.file(data).exists());
        let detail = |trouble: Trouble| {
            let saved = fs::read_to_string(trouble.file(data)).ok().filter(|detail| !detail.is_empty());
            saved.unwrap_or_else(|| "this happened before the last start".into())
        };
        Self { data: data.into(), troubles: Mutex::new(kept.map(|trouble| (trouble, detail(trouble))).collect()) }
    }

    /// Begins a trouble, and returns whether it is new.
    pub fn raise(&self, trouble: Trouble, detail: String) -> bool {
        let is_new = self.troubles.lock().insert(trouble, detail).is_none();
        if trouble.is_dismissible() {
            self.save();
        }
        is_new
    }

    pub fn clear(&self, trouble: Trouble) {
        self.troubles.lock().remove(&trouble);
        if trouble.is_dismissible() {
            self.save();
        }
    }

    /// Makes the files agree with the dismissible troubles. What the disk refuses is tried again by the next call.
    pub fn save(&self) {
        let troubles = self.troubles.lock();
        for trouble in DISMISSIBLE {
            let path = trouble.file(&self.data);
            let _ = match troubles.get(&trouble) {
                Some(_) if path.exists() => Ok(()),
                Some(detail) => create_notice(&path, detail),
                None => files::remove(&path),
            };
        }
    }

    pub fn all(&self) -> BTreeMap<Trouble, String> {
        self.troubles.lock().clone()
    }

    pub fn has(&self, trouble: Trouble) -> bool {
        self.troubles.lock().contains_key(&trouble)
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

/// The name goes on disk first: a full disk still takes an empty file, and that is enough.
fn create_notice(path: &Path, detail: &str) -> io::Result<()> {
    let mut file = files::create(path)?;
    files::sync_name(path)?;
    file.write_all(detail.as_bytes())
}
