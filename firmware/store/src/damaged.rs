//! The folder `damaged`, where broken files are kept.
//!
//! Each incident is a folder such as `0003-database`. Its presence is what tells staff, so the notice survives
//! whatever happens to the database.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use schema::Seq;
use serde::{Deserialize, Serialize};

use crate::files;

/// Every kind of incident. The staff's page must have words for each.
pub const KINDS: [&str; 7] = ["database", "keys", "log", "missing-model", "model", "record", "sms"];

const FOLDER: &str = "damaged";
const SEEN: &str = ".seen";
const FACTS: &str = "facts.json";

/// The kind of incident that tells of one record.
const RECORD: &str = "record";

/// How many of those stand at a time. Further records are reported when they are read after that.
const MAX_UNSEEN_RECORDS: usize = 20;

/// Damage that staff have not acknowledged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incident {
    /// Its folder's name, such as `0003-database`.
    pub name: String,
    /// What was damaged, such as `database`.
    pub kind: String,
    /// What staff are told of it.
    pub facts: Facts,
}

/// What is known of an incident, besides its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// The record that it concerns.
    pub record: Option<Seq>,
    /// How many records were lost.
    pub lost: Option<usize>,
}

impl Incident {
    /// Where it is kept, inside the data folder.
    pub fn path(&self) -> String {
        format!("{FOLDER}/{}", self.name)
    }

    fn is_seen(&self, data: &Path) -> bool {
        data.join(self.path()).join(SEEN).exists()
    }

    /// Marks it as seen. Its files stay.
    pub fn acknowledge(&self, data: &Path) -> io::Result<()> {
        files::write(&data.join(self.path()).join(SEEN), &[])
    }
}

impl Facts {
    /// Keeps them in an incident's folder.
    pub fn save(self, incident: &Path) -> io::Result<()> {
        files::write(&incident.join(FACTS), &serde_json::to_vec(&self)?)
    }

    fn load(incident: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(incident.join(FACTS)).ok()?).ok()
    }
}

/// A hidden folder that becomes an incident in one step. Other writers wait while it is open.
pub(crate) struct Draft {
    pub path: PathBuf,
    folder: PathBuf,
    _lock: File,
}

impl Draft {
    /// Begins the draft of this name, or goes on with one that was cut off.
    pub fn open(data: &Path, name: &str) -> io::Result<Self> {
        let (folder, path) = (data.join(FOLDER), Self::path(data, name));
        files::create_folder(&folder)?;
        let lock = files::lock(&folder)?;
        files::create_folder(&path)?;
        Ok(Self { path, folder, _lock: lock })
    }

    pub fn exists(data: &Path, name: &str) -> bool {
        Self::path(data, name).exists()
    }

    /// Gives it the next number, and returns its folder.
    pub fn publish(self, kind: &str) -> io::Result<PathBuf> {
        debug_assert!(KINDS.contains(&kind), "add {kind} to KINDS");
        let names = files::names(&self.folder)?;
        let numbers = names.iter().filter_map(|name| name.split_once('-')?.0.parse::<u64>().ok());
        let incident = self.folder.join(format!("{:04}-{kind}", numbers.max().unwrap_or(0) + 1));
        files::rename(&self.path, &incident)?;
        Ok(incident)
    }

    fn path(data: &Path, name: &str) -> PathBuf {
        data.join(FOLDER).join(format!(".{name}"))
    }
}

/// Opens an incident, moves those of `paths` that exist into it, in order, and returns its folder.
pub fn set_aside(data: &Path, kind: &str, paths: &[&Path]) -> io::Result<PathBuf> {
    let incident = Draft::open(data, kind)?.publish(kind)?;
    for path in paths.iter().filter(|path| path.exists()) {
        files::rename(path, &incident.join(path.file_name().unwrap_or_default()))?;
    }
    Ok(incident)
}

/// Tells staff of damaged records, once for each.
pub(crate) fn report_records(data: &Path, seqs: &[Seq]) -> io::Result<()> {
    for &seq in seqs {
        if is_due(data, seq)? {
            let draft = Draft::open(data, RECORD)?;
            // Another reader may have been quicker.
            if is_due(data, seq)? {
                Facts { record: Some(seq), lost: None }.save(&draft.path)?;
                draft.publish(RECORD)?;
            }
        }
    }
    Ok(())
}

fn is_due(data: &Path, seq: Seq) -> io::Result<bool> {
    let mut reported = all(data)?;
    reported.retain(|incident| incident.kind == RECORD);
    let unseen = reported.iter().filter(|incident| !incident.is_seen(data)).count();
    Ok(unseen < MAX_UNSEEN_RECORDS && reported.iter().all(|incident| incident.facts.record != Some(seq)))
}

/// The incidents that staff have not acknowledged, oldest first.
pub fn unseen(data: &Path) -> io::Result<Vec<Incident>> {
    let mut incidents = all(data)?;
    incidents.retain(|incident| !incident.is_seen(data));
    Ok(incidents)
}

/// All that lies in `damaged`, oldest first.
pub(crate) fn folders(data: &Path) -> io::Result<Vec<PathBuf>> {
    let folder = data.join(FOLDER);
    Ok(files::names(&folder)?.iter().map(|name| folder.join(name)).collect())
}

fn all(data: &Path) -> io::Result<Vec<Incident>> {
    let incident = |folder: PathBuf| {
        let name = folder.file_name()?.to_str()?;
        let (kind, facts) = (name.split_once('-')?.1.into(), Facts::load(&folder).unwrap_or_default());
        Some(Incident { name: name.into(), kind, facts })
    };
    Ok(folders(data)?.into_iter().filter_map(incident).collect())
}
