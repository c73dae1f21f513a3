//! Opens the store of one data folder. What it can do is in the files named after each job, such as `intake`.

use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension};

use crate::clock::Clock;
use crate::database::Database;
use crate::layout::DATABASE;
use crate::repeats::Recent;
use crate::tally::Tally;
use crate::{Keyring, PublicKey, Refusal, connection, files, space};
use schema::Time;

/// A device's records. It can be shared between threads, and holds no secret.
pub struct Store {
    pub(crate) data: PathBuf,
    pub(crate) key: PublicKey,
    pub(crate) database: Mutex<Database>,
    /// Locked only while the database is.
    pub(crate) recent: Mutex<Recent>,
    clock: Mutex<Clock>,
    _claim: Option<File>,
}

impl Store {
    /// Sets up a data folder. The keys are written last, so a set-up that was cut short can be run again.
    pub fn create(data: &Path, keyring: &Keyring) -> Result<()> {
        let shown = data.display();
        DirBuilder::new().recursive(true).mode(0o700).create(data).with_context(|| format!("cannot make {shown}"))?;
        files::sync_name(data)?;
        ensure!(!Keyring::exists(data), "{shown} is set up already; add staff with `tamiz staff add`");
        if data.join(DATABASE).exists() {
            let count = |connection: &mut Connection| {
                Ok(connection.query_one("SELECT count(*) FROM messages", [], |row| row.get::<_, i64>(0))?)
            };
            let empty = matches!(Database::new(data, false).with(count), Ok(0));
            ensure!(empty, "{shown} has a database but no keys; restore `keys` from a backup, or use another folder");
        } else {
            connection::create(data, 0).with_context(|| format!("cannot make a database in {shown}"))?;
        }
        space::admit(data, 0)?;
        keyring.save(data)
    }

    /// Opens a store beside a server that may be running. It repairs nothing.
    pub fn open(data: &Path) -> Result<Self> {
        let store = Self::new(data, None)?;
        store.resume()?;
        Ok(store)
    }

    /// Opens a store as its only server, which repairs what is damaged. If the database cannot be used just now, the
    /// store opens all the same, and each call tries again.
    pub fn claim(data: &Path) -> Result<Self> {
        Keyring::load(data)?;
        let claim = File::open(data)?;
        claim.try_lock().with_context(|| format!("another server is using {}; stop it first", data.display()))?;
        let store = Self::new(data, Some(claim))?;
        match store.resume().and_then(|()| Keyring::mend(data)) {
            Err(error) if matches!(Refusal::of(&error), Some(Refusal::NewerSchema(_))) => Err(error),
            _ => Ok(store),
        }
    }

    fn new(data: &Path, claim: Option<File>) -> Result<Self> {
        Ok(Self {
            data: data.into(),
            key: Keyring::load(data)?.public_key().clone(),
            database: Mutex::new(Database::new(data, claim.is_some())),
            recent: Mutex::default(),
            clock: Mutex::default(),
            _claim: claim,
        })
    }

    fn resume(&self) -> Result<()> {
        let believed = "SELECT time FROM messages WHERE NOT time_doubtful ORDER BY seq DESC LIMIT 1";
        let (last_seq, latest) = self.with(|connection| {
            let last_seq = connection.query_one("SELECT ifnull(max(seq), 0) FROM messages", [], |row| row.get(0))?;
            Ok((last_seq, connection.query_one(believed, [], |row| row.get(0)).optional()?))
        })?;
        self.database.lock().last_seq = last_seq;
        self.clock.lock().latest = latest.unwrap_or(0);
        Ok(())
    }

    pub(crate) fn with<T>(&self, work: impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        self.database.lock().with(work)
    }

    /// Leaves the whole database in its one file. A later call opens it again.
    pub fn close(&self) {
        self.database.lock().close();
    }

    /// The time, and whether it is doubtful.
    pub fn now(&self) -> Time {
        self.clock.lock().now()
    }

    /// Takes a person's word that the clock is right, until the next start.
    pub fn vouch_for_clock(&self) {
        *self.clock.lock() = Clock { latest: 0, vouched: true };
    }

    /// How many urgent records were unopened at the last commit. It needs no database, for when that cannot be read.
    pub fn last_known_waiting(&self) -> usize {
        Tally::load(&self.data).unwrap_or_default().waiting as usize
    }

    /// The bytes that are free on the store's disk.
    pub fn free_space(&self) -> Result<u64> {
        space::free(&self.data)
    }

    /// Checks that a message would find room now.
    pub fn check_room(&self) -> Result<()> {
        self.with(|_| space::admit(&self.data, 0))
    }
}
