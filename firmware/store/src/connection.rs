//! Makes a database, and connects to one with durable settings.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::layout::{DATABASE, LOG, PAGE, TALLY};
use crate::tally::Tally;
use crate::{Refusal, files, migrations};
use schema::Seq;

/// The log is kept short, so that the reserve always has room to move it into the database.
const SETTINGS: &str = "
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA wal_autocheckpoint = 128;
    PRAGMA journal_size_limit = 1048576;";

/// A new database has this name until it is whole.
const NEW: &str = ".new.db";

/// Whether other programs can use the database meanwhile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Shared,
    /// The log's index is kept in memory, so that reading needs no room on the disk.
    Exclusive,
}

/// The context of a [`Refusal::Damaged`] whose cause is a log that was cut or removed.
#[derive(Debug)]
pub struct LostLog;

impl fmt::Display for LostLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the latest changes are missing from the database's log")
    }
}

/// Makes an empty database, whose numbers follow `last_seq`.
pub fn create(data: &Path, last_seq: Seq) -> Result<()> {
    for suffix in ["-journal", "-wal", "-shm"] {
        files::remove(&data.join(format!("{NEW}{suffix}")))?;
    }
    let path = data.join(NEW);
    files::write(&path, &[])?;
    let mut connection = connect(&path, Access::Exclusive)?;
    connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
    migrations::migrate(&mut connection, migrations::STEPS)?;
    connection.execute("INSERT INTO sqlite_sequence VALUES ('messages', ?)", [last_seq])?;
    connection.execute_batch("PRAGMA journal_mode = WAL")?;
    close(connection);
    files::remove(&data.join(TALLY))?;
    Ok(files::rename(&path, &data.join(DATABASE))?)
}

/// Connects to a data folder's database, checks it, and brings it to the newest version.
pub fn open(data: &Path, access: Access) -> Result<Connection> {
    // SQLite would take an empty file for a new database, and delete its log.
    let (path, size) = (data.join(DATABASE), files::size(&data.join(DATABASE)));
    ensure!(size > 0, Refusal::Damaged);
    // A power cut can leave part of a page at the end, but then the log has the whole of it.
    ensure!(size.is_multiple_of(PAGE as u64) || files::size(&data.join(LOG)) > 0, Refusal::Damaged);
    // The copy is read first, since another program may be committing.
    let expected = Tally::load(data).unwrap_or_default();
    let mut connection = connect(&path, access)?;
    let version = migrations::version(&connection)?;
    ensure!(version as usize <= migrations::STEPS.len(), Refusal::NewerSchema(version));
    if Tally::of(&connection)?.changes < expected.changes {
        return Err(Refusal::Damaged).context(LostLog);
    }
    let check: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    ensure!(version > 0 && check == "ok", Refusal::Damaged);
    migrations::migrate(&mut connection, migrations::STEPS)?;
    Ok(connection)
}

/// Moves the log into the database. A connection that is only dropped writes nothing, in case the file is damaged.
pub fn close(connection: Connection) {
    let _ = connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
}

fn connect(path: &Path, access: Access) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(Duration::from_secs(10))?;
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    if access == Access::Exclusive {
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    }
    connection.execute_batch(SETTINGS)?;
    Ok(connection)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_commit_is_synchronised_and_nothing_spills_to_a_temporary_file() -> Result<()> {
        let folder = tempfile::tempdir()?;
        create(folder.path(), 0)?;
        let connection = open(folder.path(), Access::Shared)?;
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
        assert_eq!([pragma("synchronous")?, pragma("secure_delete")?, pragma("temp_store")?], [2, 1, 2]);
        Ok(())
    }
}
