//! What the database held at its last commit, kept in a file beside it.
//!
//! To SQLite, a log that has lost its end looks like a write that never finished. The file is written only after a
//! commit is on disk, so a crash can leave it behind the database, but only a loss can leave it ahead.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::Result;
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use crate::layout::TALLY;
use crate::{Refusal, files, migrations};
use schema::Seq;

/// The first version of the schema that has a tally.
const FIRST_VERSION: u32 = 3;

/// The file has the same line twice, so that damage to it shows. Its length is fixed, so that a full disk takes it.
const LINE: usize = 128;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    /// It grows with each change to a record.
    pub changes: i64,
    pub records: u32,
    /// The urgent records that nobody has opened.
    pub waiting: u32,
    /// The highest number that was given out.
    pub last_seq: Seq,
}

impl Tally {
    /// The database's own tally.
    pub fn of(connection: &Connection) -> Result<Self> {
        const SELECT: &str =
            "SELECT changes, records, waiting, (SELECT ifnull(max(seq), 0) FROM sqlite_sequence) FROM tally";
        if migrations::version(connection)? < FIRST_VERSION {
            return Ok(Self::default());
        }
        let mut select = connection.prepare_cached(SELECT)?;
        let mut rows = select.query([])?;
        let tally = |row: &Row<'_>| {
            let (changes, records, waiting, last_seq) = row.try_into().ok()?;
            Some(Self { changes, records, waiting, last_seq })
        };
        Ok(rows.next()?.and_then(tally).ok_or(Refusal::Damaged)?)
    }

    /// The copy in `folder`, if it is whole.
    pub fn load(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join(TALLY)).ok()?;
        let (first, second) = bytes.split_at_checked(LINE)?;
        serde_json::from_slice(first).ok().filter(|_| first == second)
    }

    /// Overwrites the copy in `folder`, and does not wait for the disk.
    pub fn save(self, folder: &Path) -> Result<()> {
        let line = format!("{:width$}\n", serde_json::to_string(&self)?, width = LINE - 1);
        let (path, text) = (folder.join(TALLY), line.repeat(2));
        match File::options().write(true).open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(files::write(&path, text.as_bytes())?),
            file => Ok(file?.write_all_at(text.as_bytes(), 0)?),
        }
    }
}
