//! What staff do to records. All of it works on a full disk.

mod merge;

use std::path::Path;

use anyhow::{Result, ensure};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use crate::store::Store;
use crate::{Refusal, SecretKey, entries, intake, salvage, space};
use schema::{Change, Edit, Findings, Record, Seq, Spans, State, Time};

/// All that is left of an erased record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Erasure {
    /// The number that it had.
    pub seq: Seq,
    /// Who erased it.
    pub author: String,
    /// When.
    #[serde(flatten)]
    pub time: Time,
}

impl Store {
    /// Notes that staff have seen a record as it was at `revision`, which ends its banner.
    pub fn mark_opened(&self, seq: Seq, revision: i64) -> Result<()> {
        self.change(seq, revision, |connection| {
            Ok(connection.execute("UPDATE messages SET opened = 1 WHERE seq = ?", [seq]).map(drop)?)
        })
    }

    /// Adds an edit that was made on `revision` to a record's history.
    ///
    /// It merges with later changes, and is [stale](Refusal::Stale) if one of them set the same field, or if it would
    /// close answers or a raise that its author has not seen. An edit that is sent again is stored once.
    pub fn edit(&self, key: &SecretKey, seq: Seq, revision: i64, author: &str, mut edit: Edit) -> Result<Record> {
        loop {
            let record = self.record(key, seq)?;
            if let Some(spans) = &mut edit.spans {
                sort_and_check(spans, record.message.text.chars().count())?;
            }
            let merged = check_raises(&record, merge::merge(&record, revision, author, edit.clone())?)?;
            if merged == Edit::default() {
                return Ok(record);
            }
            let (author, findings) = (Some(author.into()), Findings::default());
            let change = Change { author, time: self.now(), edit: merged, answers: None, findings };
            match self.append_edit(&record, &change, revision == record.revision) {
                // Another change came between the reading and the writing.
                Err(error) if Refusal::of(&error) == Some(Refusal::Stale) => {}
                written => return written.and_then(|()| self.record(key, seq)),
            }
        }
    }

    /// The record's banner ends only if the author `saw_all` of it.
    fn append_edit(&self, record: &Record, change: &Change, saw_all: bool) -> Result<()> {
        const UPDATE: &str = "
            UPDATE messages SET state = ifnull(?, state), urgent = ifnull(?, urgent), serious = ifnull(?, serious),
                opened = opened OR ?, revision = revision + 1
            WHERE seq = ?";
        let (sealed, edit) = (entries::seal(&self.key, change)?, &change.edit);
        self.change(record.seq, record.revision, |connection| {
            connection
                .execute(UPDATE, (edit.state.map(State::name), edit.urgent, edit.serious, saw_all, record.seq))?;
            entries::append(connection, record.seq, &sealed)
        })
    }

    /// Erases a record for good, unless it has changed since `revision`.
    pub fn erase(&self, seq: Seq, revision: i64, author: &str) -> Result<()> {
        let sealed = entries::seal(&self.key, &Erasure { seq, author: author.into(), time: self.now() })?;
        self.change(seq, revision, |connection| {
            connection.execute("INSERT INTO erasures (sealed) VALUES (?)", [&sealed])?;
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
    fn purge(&self) -> Result<()> {
        self.with(|connection| {
            connection.prepare("PRAGMA incremental_vacuum")?.query_map([], |_| Ok(()))?.try_for_each(|step| step)?;
            let busy: bool = connection.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
            ensure!(!busy, "the record is gone, but another program holds the database's log open; close it");
            Ok(())
        })
    }

    fn change(&self, seq: Seq, revision: i64, change: impl Fn(&Connection) -> Result<()>) -> Result<()> {
        self.with(|connection| {
            space::make_room(&self.data)?;
            let transaction = connection.transaction()?;
            let select = "SELECT revision FROM messages WHERE seq = ?";
            let current: Option<i64> = transaction.query_one(select, [seq], |row| row.get(0)).optional()?;
            ensure!(current.ok_or(Refusal::Gone)? == revision, Refusal::Stale);
            change(&transaction)?;
            Ok(transaction.commit()?)
        })
    }
}

fn remove(data: &Path, connection: &Connection, seq: Seq) -> Result<()> {
    salvage::shred_copies(data, connection, seq)?;
    connection.execute("DELETE FROM messages WHERE seq = ?", [seq])?;
    entries::shred(connection, seq)
}

/// Staff can raise a record and take that back. What the device found cannot be lowered, and needs no raising.
fn check_raises(record: &Record, mut edit: Edit) -> Result<Edit> {
    let (urgent, serious) = (record.predicted_urgent(), record.message.is_serious());
    for (raise, found) in [(&mut edit.urgent, urgent), (&mut edit.serious, serious)] {
        if found {
            ensure!(*raise != Some(false), Refusal::CannotLower);
            *raise = None;
        }
    }
    Ok(edit)
}

fn sort_and_check(spans: &mut Spans, length: usize) -> Result<()> {
    for places in spans.values_mut() {
        places.sort_unstable();
        let inside = places.iter().all(|&(start, end)| start < end && end <= length);
        ensure!(inside && places.windows(2).all(|pair| pair[0].1 <= pair[1].0), Refusal::BadSpan);
    }
    Ok(())
}
