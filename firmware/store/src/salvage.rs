//! Moves a damaged database to `damaged`, and copies its records to a new one. Each step can be cut off and resumed.

mod cells;
mod pages;
mod remains;
mod rows;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rusqlite::Connection;

pub use self::remains::{Fate, Remains, Salvaged};
use crate::damaged::{self, Draft, Facts};
use crate::entries::{self, HEAD};
use crate::layout::{DATABASE, LOG, LOG_INDEX, TALLY};
use crate::{erasure, files, space};
use schema::Seq;

/// It stands in an incident's folder until all its records are copied.
const UNFINISHED: &str = ".unfinished";

const DRAFT: &str = "salvage";

/// How many records are copied in one commit, and the bytes that must be free for it.
pub const BATCH: usize = 50;
const BATCH_BYTES: usize = 128 << 10;

/// Moves the database's files into an incident of this kind, unless an earlier start did.
pub fn set_aside(data: &Path, kind: &str) -> Result<()> {
    // The database goes first, so that nothing can open it without its log.
    let left: Vec<_> = [DATABASE, LOG, TALLY].into_iter().filter(|name| data.join(name).exists()).collect();
    if left.is_empty() && !Draft::exists(data, DRAFT) && !unfinished(data)?.is_empty() {
        return Ok(());
    }
    let draft = Draft::open(data, DRAFT)?;
    files::write(&draft.path.join(UNFINISHED), &[])?;
    for name in left {
        files::rename(&data.join(name), &draft.path.join(name))?;
    }
    files::remove(&data.join(LOG_INDEX))?;
    draft.publish(kind)?;
    Ok(())
}

/// The highest number in the databases that wait to be copied.
pub fn last_seq(data: &Path) -> Result<Seq> {
    Ok(unfinished(data)?.iter().map(|folder| Remains::read(folder).last_seq()).max().unwrap_or(0))
}

/// Checks that a batch of records would find room.
pub fn check_room(data: &Path) -> Result<()> {
    space::admit(data, BATCH_BYTES)
}

/// Copies the records that wait in `damaged`, and tells staff how many are missing, also if the disk fills up.
pub fn resume(data: &Path, connection: &mut Connection) -> Result<()> {
    for folder in unfinished(data)?.iter().rev() {
        let remains = Remains::read(folder);
        let copied = copy(data, &remains, connection);
        let reported = report_missing(folder, &remains, connection);
        copied.and(reported)?;
        files::remove(&folder.join(UNFINISHED))?;
    }
    Ok(())
}

/// Makes a record unreadable in each database in `damaged`. It must still be in the store.
pub fn shred_copies(data: &Path, connection: &Connection, seq: Seq) -> Result<()> {
    let second = connection.query_one("SELECT time FROM messages WHERE seq = ?", [seq], |row| row.get(0))?;
    let entries = entries::read(connection, seq)?;
    let heads: Vec<_> = entries.iter().filter_map(|entry| entry.get(..HEAD)).collect();
    for folder in databases(data)? {
        Remains::read(&folder).shred(seq, second, &heads).with_context(|| {
            format!("cannot erase the record's copy in {}; make it writable, or remove it", folder.display())
        })?;
    }
    Ok(())
}

/// The incidents' folders that hold a database or a log, oldest first.
pub fn databases(data: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = damaged::folders(data)?;
    folders.retain(|folder| folder.join(DATABASE).exists() || folder.join(LOG).exists());
    Ok(folders)
}

pub fn is_stored(connection: &Connection, seq: Seq) -> Result<bool> {
    Ok(connection.prepare_cached("SELECT 1 FROM messages WHERE seq = ?")?.exists([seq])?)
}

fn unfinished(data: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = damaged::folders(data)?;
    folders.retain(|folder| folder.join(UNFINISHED).exists());
    Ok(folders)
}

/// The newest records go first, since they are the ones that staff still need if the disk fills up.
fn copy(data: &Path, remains: &Remains, connection: &mut Connection) -> Result<()> {
    copy_erasures(remains, connection)?;
    for batch in remains.seqs().rchunks(BATCH) {
        check_room(data)?;
        let transaction = connection.transaction()?;
        for &seq in batch {
            if !is_stored(&transaction, seq)?
                && let Fate::Found(record) = remains.fate(seq)
            {
                record.insert(&transaction, Some(seq))?;
            }
        }
        transaction.commit()?;
    }
    Ok(())
}

fn report_missing(folder: &Path, remains: &Remains, connection: &Connection) -> Result<()> {
    let mut missing = 0;
    for seq in remains.seqs() {
        let is_missing = !is_stored(connection, seq)? && !matches!(remains.fate(seq), Fate::Erased);
        missing += usize::from(is_missing);
    }
    let lost = remains.vanished().map(|vanished| vanished + missing);
    Ok(Facts { record: None, lost }.save(folder)?)
}

fn copy_erasures(remains: &Remains, connection: &mut Connection) -> Result<()> {
    let transaction = connection.transaction()?;
    let known: HashSet<Vec<u8>> = transaction
        .prepare("SELECT sealed FROM erasures")?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    for sealed in remains.erasures().filter(|sealed| !known.contains(*sealed)) {
        erasure::note(&transaction, sealed)?;
    }
    Ok(transaction.commit()?)
}
