//! Takes in what another device has exported: all of it in one commit, or none.

use std::collections::BTreeMap;
use std::fs::File;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension};
use schema::{Change, Record, Seq, State, Time};

use crate::erasure::{self, Erasure};
use crate::store::Store;
use crate::{SecretKey, entries, files, salvage, space};

/// An empty folder that an import holds locked.
const LOCK: &str = "import-lock";

/// When an import last brought news of each site.
pub type SiteReports = BTreeMap<String, Time>;

/// Changes that are encrypted as they are gathered, so that intake waits only for the commit.
pub struct Import<'a> {
    store: &'a Store,
    added: Vec<(Row, Vec<Vec<u8>>)>,
    updated: Vec<Update>,
    opened: Vec<Seq>,
    erased: Vec<(Option<Seq>, Vec<u8>)>,
    site_reports: Option<Vec<u8>>,
    bytes: usize,
}

/// A record's fields in the clear.
struct Row {
    time: Time,
    state: State,
    opened: bool,
    revision: i64,
    urgent: bool,
    serious: bool,
    model: Option<String>,
    score: Option<f64>,
}

struct Update {
    seq: Seq,
    /// The record as it is to be, but for `revision`, which is the one that it was read at.
    row: Row,
    message: Option<Vec<u8>>,
    changes: Vec<Vec<u8>>,
}

impl Store {
    /// Waits until no other import runs, and keeps others out until the result is dropped.
    pub fn lock_imports(&self) -> Result<File> {
        let folder = self.data.join(LOCK);
        files::create_folder(&folder)?;
        Ok(files::lock(&folder)?)
    }

    /// Begins an import. Nothing changes until it is committed.
    pub fn import(&self) -> Import<'_> {
        let (added, updated, opened, erased) = Default::default();
        Import { store: self, added, updated, opened, erased, site_reports: None, bytes: 0 }
    }

    /// When an import last brought news of each site. A salvage forgets this.
    pub fn site_reports(&self, key: &SecretKey) -> Result<SiteReports> {
        let sealed: Option<Vec<u8>> = self.with(|connection| {
            Ok(connection.query_one("SELECT sealed FROM site_reports", [], |row| row.get(0)).optional()?)
        })?;
        Ok(sealed.and_then(|sealed| entries::open(key, &sealed)).unwrap_or_default())
    }
}

impl Import<'_> {
    /// Adds a record under a new number.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let mut sealed = vec![self.seal(&record.message)?];
        sealed.extend(self.seal_each(&record.history)?);
        self.added.push((Row::of(record), sealed));
        Ok(())
    }

    /// Makes a stored record what `merged` is: it adds the `changes`, and if asked replaces the message.
    pub fn update(&mut self, merged: &Record, changes: &[Change], replaces_message: bool) -> Result<()> {
        let message = replaces_message.then(|| self.seal(&merged.message)).transpose()?;
        let changes = self.seal_each(changes)?;
        self.updated.push(Update { seq: merged.seq, row: Row::of(merged), message, changes });
        Ok(())
    }

    /// Notes that staff have seen a record.
    pub fn mark_opened(&mut self, seq: Seq) {
        self.opened.push(seq);
    }

    /// Keeps an erasure, and erases its record if it has one.
    pub fn erase(&mut self, erasure: &Erasure) -> Result<()> {
        let sealed = self.seal(erasure)?;
        self.erased.push((erasure.seq, sealed));
        Ok(())
    }

    /// Replaces the times of the sites' last news.
    pub fn set_site_reports(&mut self, reports: &SiteReports) -> Result<()> {
        self.site_reports = Some(self.seal(reports)?);
        Ok(())
    }

    /// Stores it all, and gives the numbers of the added records, in order.
    pub fn commit(self) -> Result<Vec<Seq>> {
        let seqs = self.store.with(|connection| {
            space::admit(&self.store.data, self.bytes)?;
            let transaction = connection.transaction()?;
            let seqs = self.write(&transaction)?;
            transaction.commit()?;
            Ok(seqs)
        })?;
        if self.erased.iter().any(|(seq, _)| seq.is_some()) {
            self.store.purge()?;
        }
        Ok(seqs)
    }

    fn write(&self, connection: &Connection) -> Result<Vec<Seq>> {
        let seqs = self.added.iter().map(|(row, sealed)| row.insert(connection, sealed)).collect::<Result<_>>()?;
        self.updated.iter().try_for_each(|update| update.write(connection))?;
        let mut open = connection.prepare("UPDATE messages SET opened = 1 WHERE seq = ? AND NOT opened")?;
        self.opened.iter().try_for_each(|seq| open.execute([seq]).map(drop))?;
        for (seq, sealed) in &self.erased {
            erasure::note(connection, sealed)?;
            if let &Some(seq) = seq
                && salvage::is_stored(connection, seq)?
            {
                erasure::remove(&self.store.data, connection, seq)?;
            }
        }
        if let Some(sealed) = &self.site_reports {
            connection.execute("REPLACE INTO site_reports (rowid, sealed) VALUES (1, ?)", [sealed])?;
        }
        Ok(seqs)
    }

    fn seal(&mut self, value: &impl serde::Serialize) -> Result<Vec<u8>> {
        entries::seal(&self.store.key, value).inspect(|sealed| self.bytes += sealed.len())
    }

    fn seal_each(&mut self, changes: &[Change]) -> Result<Vec<Vec<u8>>> {
        changes.iter().map(|change| self.seal(change)).collect()
    }
}

impl Row {
    fn of(record: &Record) -> Self {
        let &Record { time, state, opened, revision, urgent, score, .. } = record;
        Self { time, state, opened, revision, urgent, serious: record.is_serious(), model: record.model.clone(), score }
    }

    fn insert(&self, connection: &Connection, sealed: &[Vec<u8>]) -> Result<Seq> {
        const INSERT: &str = "
            INSERT INTO messages (time, time_doubtful, state, opened, revision, urgent, serious, model, score)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let Self { time, state, opened, revision, urgent, serious, model, score } = self;
        let row =
            (time.time.as_second(), time.time_doubtful, state.name(), opened, revision, urgent, serious, model, score);
        let seq = connection.prepare_cached(INSERT)?.insert(row)?;
        sealed.iter().try_for_each(|entry| entries::append(connection, seq, entry))?;
        Ok(seq)
    }
}

impl Update {
    /// If staff have changed the record since it was read, their state and their raises stay.
    fn write(&self, connection: &Connection) -> Result<()> {
        const UPDATE: &str = "
            UPDATE messages SET state = iif(revision = ?1, ?2, state), urgent = ?3 OR urgent AND revision != ?1,
                serious = ?4 OR serious AND revision != ?1, model = ?5, score = ?6, revision = revision + ?7
            WHERE seq = ?8";
        let Row { revision, state, urgent, serious, model, score, .. } = &self.row;
        let steps = self.changes.len() as i64 + i64::from(self.message.is_some());
        let row = (revision, state.name(), urgent, serious, model, score, steps, self.seq);
        let was_erased = connection.prepare_cached(UPDATE)?.execute(row)? == 0;
        if was_erased {
            return Ok(());
        }
        if let Some(message) = &self.message {
            entries::replace_first(connection, self.seq, message)?;
        }
        self.changes.iter().try_for_each(|change| entries::append(connection, self.seq, change))
    }
}
