//! The folder `damaged`, where broken files are kept.
//!
//! Each incident is a folder such as `0003-database`. Its presence is what tells staff, so the notice survives
//! whatever happens to the database.

use std::path::{Path, PathBuf};
use std::{fs, io};

use schema::Seq;
use serde::{Deserialize, Serialize};

use crate::files;

/// Every kind of incident. The staff's page must have words for each.
pub const KINDS: [&str; 6] = ["database", "keys", "log", "model", "record", "sms"];

const FOLDER: &str = "damaged";
const SEEN: &str = ".seen";
const FACTS: &str = "facts.json";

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

/// Opens an incident, moves those of `paths` that exist into it, in order, and returns its folder.
pub fn set_aside(data: &Path, kind: &str, paths: &[&Path]) -> io::Result<PathBuf> {
    debug_assert!(KINDS.contains(&kind), "add {kind} to KINDS");
    let folder = data.join(FOLDER);
    files::create_folder(&folder)?;
    let _lock = files::lock(&folder)?;
    let numbers = files::names(&folder)?.into_iter().filter_map(|name| name.split_once('-')?.0.parse::<u64>().ok());
    let name = format!("{:04}-{kind}", numbers.max().unwrap_or(0) + 1);
    let incident = folder.join(&name);
    files::create_folder(&incident)?;
    for path in paths.iter().filter(|path| path.exists()) {
        files::rename(path, &incident.join(path.file_name().unwrap_or_default()))?;
    }
    Ok(incident)
}

/// The incidents that staff have not acknowledged, oldest first.
pub fn unseen(data: &Path) -> io::Result<Vec<Incident>> {
    let folder = data.join(FOLDER);
    let incident = |name: String| {
        let (kind, facts) = (name.split_once('-')?.1.into(), Facts::load(&folder.join(&name)).unwrap_or_default());
        Some(Incident { name, kind, facts })
    };
    let names = files::names(&folder)?.into_iter();
    Ok(names.filter(|name| !folder.join(name).join(SEEN).exists()).filter_map(incident).collect())
}
