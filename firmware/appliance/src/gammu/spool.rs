//! The database that Gammu SMSD works on. It holds texts and numbers in the clear, so it lies in memory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rusqlite::{Connection, OptionalExtension, Row};
use store::files;

use crate::sms_file::Part;

/// `overrides.ini` names these two as well.
const DATABASE: &str = "spool.db";
const WAITING: &str = "waiting";

pub struct Spool {
    folder: PathBuf,
    connection: Connection,
}

/// What Gammu last learnt from the modem.
#[derive(Clone, Copy)]
pub struct Heartbeat {
    pub has_network: bool,
}

/// A part that Gammu has read.
pub struct Received {
    pub row: i64,
    /// When the network took it, as `2027-03-01 10:15:00`.
    pub sent: String,
    pub part: Part,
}

/// A file of the outbox that Gammu has finished with.
pub struct Outcome {
    id: i64,
    pub name: String,
    pub was_sent: bool,
}

impl Spool {
    pub fn open(folder: &Path) -> Result<Self> {
        let open = || {
            let connection = Connection::open(folder.join(DATABASE))?;
            // Gammu does not wait for a lock, and with a write-ahead log our reads take none.
            connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON")?;
            connection.execute_batch(include_str!("spool.sql")).map(|()| connection)
        };
        let connection = open().with_context(|| format!("cannot open {DATABASE} in {}", folder.display()))?;
        Ok(Self { folder: folder.into(), connection })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Forgets what the last Gammu left, and its times for the next tries, which the clock may have left far ahead.
    pub fn prepare_for_start(&self) -> Result<()> {
        self.connection.execute_batch("DELETE FROM phones; UPDATE outbox SET SendingTimeOut = ''")?;
        self.release_gammu()
    }

    /// Whether Gammu has saved all of an SMS, and waits to delete it from the SIM.
    pub fn is_gammu_waiting(&self) -> bool {
        self.folder.join(WAITING).exists()
    }

    pub fn release_gammu(&self) -> Result<()> {
        Ok(files::remove(&self.folder.join(WAITING))?)
    }

    /// The heartbeat that came since the last call, if one did.
    pub fn take_heartbeat(&self) -> Result<Option<Heartbeat>> {
        const SELECT: &str = "SELECT Signal > 0 OR NetCode != '' FROM phones";
        let has_network = self.connection.query_one(SELECT, [], |row| row.get(0)).optional()?;
        if has_network.is_some() {
            self.connection.execute("DELETE FROM phones", [])?;
        }
        Ok(has_network.map(|has_network| Heartbeat { has_network }))
    }

    /// The parts, oldest first.
    pub fn received(&self) -> Result<Vec<Received>> {
        self.select("SELECT ID, Sent, Sender, UDH, Text, Coding FROM inbox ORDER BY ID", |row| {
            let address = String::from_utf8_lossy(row.get_ref(2)?.as_bytes()?).into();
            let part =
                Part { address, header: row.get(3)?, payload: row.get(4)?, coding: row.get(5)?, cut_short: false };
            Ok(Received { row: row.get(0)?, sent: row.get(1)?, part })
        })
    }

    /// Deletes the parts up to and including `last_row`, and leaves no copy in the log.
    pub fn forget_received(&self, last_row: i64) -> Result<()> {
        self.connection.execute("DELETE FROM inbox WHERE ID <= ?", [last_row])?;
        Ok(self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    /// The names of the outbox's files that Gammu has been given.
    pub fn queued(&self) -> Result<Vec<String>> {
        self.select("SELECT Name FROM outbox_files", |row| row.get(0))
    }

    /// Takes a file's parts away from Gammu.
    pub fn withdraw(&self, name: &str) -> Result<()> {
        for table in ["outbox", "outbox_multipart"] {
            let delete = format!("DELETE FROM {table} WHERE ID IN (SELECT ID FROM outbox_files WHERE Name = ?)");
            self.connection.execute(&delete, [name])?;
        }
        Ok(())
    }

    /// Gives Gammu the parts of the outbox's file `name`.
    pub fn queue(&self, name: &str, parts: &[Part]) -> Result<()> {
        const FIRST: &str =
            "INSERT INTO outbox (ID, UDH, Text, Coding, DestinationNumber, MultiPart) VALUES (?, ?, ?, ?, ?, ?)";
        const LATER: &str =
            "INSERT INTO outbox_multipart (ID, UDH, Text, Coding, SequencePosition) VALUES (?, ?, ?, ?, ?)";
        let transaction = self.connection.unchecked_transaction()?;
        transaction.execute("INSERT INTO outbox_files (Name) VALUES (?)", [name])?;
        let (id, is_multipart) = (transaction.last_insert_rowid(), (parts.len() > 1).to_string());
        for (position, Part { address, header, payload, coding, .. }) in (1..).zip(parts) {
            match position {
                1 => transaction.execute(FIRST, (id, header, payload, coding, address, &is_multipart))?,
                _ => transaction.execute(LATER, (id, header, payload, coding, position))?,
            };
        }
        Ok(transaction.commit()?)
    }

    pub fn outcomes(&self) -> Result<Vec<Outcome>> {
        const SELECT: &str = "
            SELECT ID, Name, ifnull(min(Status LIKE 'SendingOK%'), false)
            FROM outbox_files LEFT JOIN sentitems USING (ID)
            WHERE ID NOT IN (SELECT ID FROM outbox) GROUP BY ID";
        self.select(SELECT, |row| Ok(Outcome { id: row.get(0)?, name: row.get(1)?, was_sent: row.get(2)? }))
    }

    pub fn forget_outcome(&self, outcome: &Outcome) -> Result<()> {
        self.connection.execute("DELETE FROM outbox_files WHERE ID = ?", [outcome.id])?;
        self.connection.execute("DELETE FROM sentitems WHERE ID = ?", [outcome.id])?;
        Ok(())
    }

    fn select<T>(&self, query: &str, read: impl FnMut(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        Ok(self.connection.prepare(query)?.query_map([], read)?.collect::<Result<_, _>>()?)
    }
}
