//! Keeps a database usable: connects when it is needed, watches its files, and replaces it if it is damaged.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rusqlite::ErrorCode::{CannotOpen, SystemIoFailure};
use rusqlite::{Connection, Error};

use crate::connection::{self, Access, LostLog};
use crate::layout::{DATABASE, LOG, PAGE};
use crate::tally::Tally;
use crate::{Refusal, files, salvage, space};
use schema::Seq;

/// A connection that is made when it is needed, so that storage which failed can come back without a restart.
pub struct Database {
    data: PathBuf,
    /// Whether this process may replace a damaged file. Only one may.
    repairs: bool,
    link: Option<Link>,
    /// The highest number that was given out. A replacement continues from it.
    pub last_seq: Seq,
}

/// A connection, and what was so when it was last used.
struct Link {
    connection: Connection,
    access: Access,
    sizes: Sizes,
    /// How many rows the connection had changed when the tally was saved.
    tallied: u64,
    salvage_waits_for_room: bool,
}

#[derive(Clone, Copy)]
struct Sizes {
    database: u64,
    log: u64,
}

impl Database {
    pub fn new(data: &Path, repairs: bool) -> Self {
        Self { data: data.into(), repairs, link: None, last_seq: 0 }
    }

    /// Runs `work`. If that meets damage, the file is replaced and `work` runs again.
    pub fn with<T>(&mut self, mut work: impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        match self.attempt(&mut work) {
            Err(error) if self.repairs && Refusal::of(&error) == Some(Refusal::Damaged) => {
                let kind = if error.is::<LostLog>() { "log" } else { "database" };
                self.replace(kind).context("cannot replace the damaged database")?;
                self.attempt(&mut work)
            }
            result => result,
        }
    }

    fn attempt<T>(&mut self, work: &mut impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        let data = &self.data;
        let link = match self.link.take().filter(|link| !link.was_cut(data) && !link.could_share(data)) {
            Some(link) => link,
            None => Link::open(data, self.repairs)?,
        };
        let link = self.link.insert(link);
        if link.salvage_waits_for_room && salvage::check_room(data).is_ok() {
            link.salvage(data);
        }
        let result = work(&mut link.connection);
        link.settle(data);
        result
    }

    fn replace(&mut self, kind: &str) -> Result<()> {
        self.link = None;
        space::make_room(&self.data)?;
        ensure!(space::free(&self.data)? >= 64 * PAGE as u64, Refusal::Full);
        salvage::set_aside(&self.data, kind)?;
        connection::create(&self.data, self.last_seq.max(salvage::last_seq(&self.data)?))
    }

    /// Moves the log into the database, if that is sound.
    pub fn close(&mut self) {
        if let Some(link) = self.link.take().filter(|link| !link.was_cut(&self.data)) {
            connection::close(link.connection);
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.close();
    }
}

impl Link {
    fn open(data: &Path, repairs: bool) -> Result<Self> {
        space::make_room(data)?;
        let (connection, access) = match connection::open(data, Access::Shared) {
            Err(error) if is_file_error(&error) && space::is_short(data)? => {
                (connection::open(data, Access::Exclusive)?, Access::Exclusive)
            }
            shared => (shared?, Access::Shared),
        };
        let mut link = Self { connection, access, sizes: Sizes::of(data), tallied: 0, salvage_waits_for_room: false };
        if repairs {
            link.salvage(data);
        }
        Ok(link)
    }

    /// A salvage that fails holds up no new message. It is tried again when there is room, and at the next start.
    fn salvage(&mut self, data: &Path) {
        let resumed = salvage::resume(data, &mut self.connection);
        self.salvage_waits_for_room = resumed.is_err_and(|error| Refusal::of(&error) == Some(Refusal::Full));
    }

    /// SQLite's cache hides a file that was cut or removed under it, and would go on accepting messages.
    fn was_cut(&self, data: &Path) -> bool {
        let now = Sizes::of(data);
        now.database < self.sizes.database || now.log < self.sizes.log
    }

    fn could_share(&self, data: &Path) -> bool {
        self.access == Access::Exclusive && space::is_short(data).is_ok_and(|is_short| !is_short)
    }

    /// Follows up on work. What was committed is on disk whether this succeeds or not.
    fn settle(&mut self, data: &Path) {
        let changed = self.connection.total_changes();
        if changed != self.tallied && Tally::of(&self.connection).and_then(|tally| tally.save(data)).is_ok() {
            self.tallied = changed;
        }
        let before = std::mem::replace(&mut self.sizes, Sizes::of(data));
        // SQLite does not flush the log after emptying it, so a power cut could bring back an erased record's pages.
        if self.sizes.log < before.log {
            let _ = File::open(data.join(LOG)).and_then(|log| log.sync_all());
        }
    }
}

impl Sizes {
    fn of(data: &Path) -> Self {
        Self { database: files::size(&data.join(DATABASE)), log: files::size(&data.join(LOG)) }
    }
}

fn is_file_error(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref().and_then(Error::sqlite_error_code), Some(SystemIoFailure | CannotOpen))
}
