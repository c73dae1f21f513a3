//! Erases records for good, with every copy that the data folder has of them. It works on a full disk.

use std::path::Path;

use anyhow::{Result, ensure};
use rusqlite::Connection;
use schema::{Sent, Seq, Time};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::store::Store;
use crate::summaries::Part;
use crate::{SecretKey, entries, intake, salvage};

/// All that is left of an erased record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Erasure {
    /// The number that it had. It has none if a site erased it before it was ever imported.
    pub seq: Option<Seq>,
    /// Its id, which keeps an import from bringing it back. Stores before format 4 did not keep it.
    pub id: Option<Uuid>,
    /// Whether it was a case that had been sent on, so that whoever got it must be told.
    #[serde(default)]
    pub was_sent: bool,
    /// Who erased it: a member, or a site.
    pub author: String,
    /// When.
    #[serde(flatten)]
    pub time: Time,
}

impl Store {
    /// Erases a record for good, unless it has changed since `revision`.
    pub fn erase(&self, key: &SecretKey, seq: Seq, revision: i64, author: &str) -> Result<()> {
        let record = self.record(key, seq)?;
        let (was_sent, message) = (record.sent() != Sent::Never, record.message);
        // Not even a disk that takes no new file may keep staff from erasing.
        let _ = self.keep_erased(&message);
        let id = Some(message.id).filter(|id| !id.is_nil());
        let sealed = entries::seal(
            &self.key,
            &Erasure { seq: Some(seq), id, was_sent, author: author.into(), time: self.now() },
        )?;
        self.change(seq, revision, |connection| {
            note(connection, &sealed)?;
            remove(&self.data, connection, seq)
        })?;
        self.purge()
    }

    /// The latest erasures, newest first.
    pub fn erasures(&self, key: &SecretKey, limit: u32) -> Result<Vec<Erasure>> {
        let sealed: Vec<Vec<u8>> = self.with(|connection| {
            let mut select = connection.prepare("SELECT sealed FROM erasures ORDER BY id DESC LIMIT ?")?;
            let sealed = select.query_map([limit], |row| row.get(0))?;
            Ok(sealed.collect::<Result<_, _>>()?)
        })?;
        Ok(sealed.iter().filter_map(|sealed| entries::open(key, sealed)).collect())
    }

    /// Removes a record that repeats `original` and that no member has changed. Its answers pass to the original.
    pub fn remove_repeat(&self, seq: Seq, revision: i64, original: Seq) -> Result<()> {
        const SELECT: &str = "SELECT urgent, serious FROM messages WHERE seq = ?1 AND ?2 IN (SELECT seq FROM messages)";
        self.change(seq, revision, |connection| {
            let alarms = connection.query_one(SELECT, [seq, original], |row| row.try_into())?;
            for answers in entries::read(connection, seq)?.iter().skip(1) {
                intake::append_answers(connection, original, answers, alarms)?;
            }
            remove(&self.data, connection, seq)
        })?;
        self.purge()
    }

    /// Gives free pages back to the disk, and empties the log, which holds older versions of pages.
    pub(crate) fn purge(&self) -> Result<()> {
        self.with(|connection| {
            connection.prepare("PRAGMA incremental_vacuum")?.query_map([], |_| Ok(()))?.try_for_each(|step| step)?;
            let busy: bool = connection.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
            ensure!(!busy, "the record is gone, but another program holds the database's log open; close it");
            Ok(())
        })
    }
}

/// Keeps a sealed [`Erasure`].
pub fn note(connection: &Connection, sealed: &[u8]) -> Result<()> {
    connection.prepare_cached("INSERT INTO erasures (sealed) VALUES (?)")?.execute([sealed])?;
    Ok(())
}

/// Removes a record that is in the store. [`Store::purge`] must follow the commit.
pub fn remove(data: &Path, connection: &Connection, seq: Seq) -> Result<()> {
    salvage::shred_copies(data, connection, seq)?;
    Part::of(seq).shred(data)?;
    connection.execute("DELETE FROM messages WHERE seq = ?", [seq])?;
    entries::shred(connection, seq)
}
