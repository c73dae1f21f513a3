//! What can be asked without the key: the queue's order and its totals.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::{OptionalExtension, Params};
use serde::{Deserialize, Serialize};

use crate::columns::StateColumn;
use crate::salvage;
use crate::store::Store;
use schema::{Record, Seq, State, Time};

/// The order of the index `queue`. Among urgent records, those that raise the banner lead.
const ORDER: &str = "ORDER BY (urgent AND NOT opened) DESC, urgent DESC, serious DESC, ifnull(score, 2) DESC, seq";

/// What tells whether a record is still as it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// It grows with each change.
    pub revision: i64,
    /// When the record arrived. After a backup is restored, its number and revision can be another record's.
    pub second: i64,
}

impl Version {
    /// The version at which `record` was read.
    pub fn of(record: &Record) -> Self {
        Self { revision: record.revision, second: record.time.time.as_second() }
    }
}

impl Store {
    /// The records of one state, or all messages: urgent, then serious, then those that could not be screened, then by score.
    pub fn queue(&self, state: Option<State>) -> Result<Vec<Seq>> {
        match state {
            Some(state) => self.numbers(&format!("SELECT seq FROM messages WHERE state = ? {ORDER}"), [state.name()]),
            None => self.numbers(&format!("SELECT seq FROM messages WHERE state != 'case' {ORDER}"), []),
        }
    }

    /// The new records that are neither urgent nor serious and score under `threshold`, in an order that `seed` decides.
    pub fn unflagged(&self, threshold: f32, seed: u16, limit: u32) -> Result<Vec<Seq>> {
        const SELECT: &str = "
            SELECT seq FROM messages WHERE state = 'new' AND NOT urgent AND NOT serious AND score < ?1
            ORDER BY (seq + ?2) * 2654435761 % 4294967296 LIMIT ?3";
        self.numbers(SELECT, (f64::from(threshold), seed, limit))
    }

    /// The urgent records that nobody has opened, oldest first.
    pub fn waiting(&self) -> Result<Vec<Seq>> {
        self.numbers("SELECT seq FROM messages WHERE urgent AND NOT opened ORDER BY seq", [])
    }

    /// The serious records that nobody has opened, oldest first.
    pub fn serious_waiting(&self) -> Result<Vec<Seq>> {
        self.numbers("SELECT seq FROM messages WHERE serious AND NOT opened ORDER BY seq", [])
    }

    /// The new records that are urgent or serious.
    pub fn pressing(&self) -> Result<Vec<Seq>> {
        self.numbers("SELECT seq FROM messages WHERE state = 'new' AND (urgent OR serious)", [])
    }

    /// Whether a record is stored.
    pub fn has(&self, seq: Seq) -> Result<bool> {
        self.with(|connection| salvage::is_stored(connection, seq))
    }

    /// How many records each state has.
    pub fn totals(&self) -> Result<BTreeMap<State, u32>> {
        self.with(|connection| {
            let mut select = connection.prepare_cached("SELECT state, count(*) FROM messages GROUP BY state")?;
            let totals = select.query_map([], |row| Ok((row.get::<_, StateColumn>(0)?.0, row.get(1)?)))?;
            Ok(totals.collect::<Result<_, _>>()?)
        })
    }

    /// The new record that arrived first, and when.
    pub fn oldest_new(&self) -> Result<Option<(Seq, Time)>> {
        const SELECT: &str = "SELECT seq, time, time_doubtful FROM messages WHERE +state = 'new' ORDER BY seq LIMIT 1";
        let oldest = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, Time::from_parts(row.get(1)?, row.get(2)?)));
        self.with(|connection| Ok(connection.query_one(SELECT, [], oldest).optional()?))
    }

    /// A short text that changes whenever a record arrives, changes, is opened or is erased.
    pub fn stamp(&self) -> Result<String> {
        const SELECT: &str = "SELECT concat_ws('-', count(*), max(seq), sum(revision), sum(opened)) FROM messages";
        self.with(|connection| Ok(connection.prepare_cached(SELECT)?.query_one([], |row| row.get(0))?))
    }

    /// Every record and its version, oldest first.
    pub fn versions(&self) -> Result<Vec<(Seq, Version)>> {
        let version =
            |row: &rusqlite::Row<'_>| Ok((row.get(0)?, Version { revision: row.get(1)?, second: row.get(2)? }));
        self.with(|connection| {
            let mut select = connection.prepare_cached("SELECT seq, revision, time FROM messages ORDER BY seq")?;
            let versions = select.query_map([], version)?;
            Ok(versions.collect::<Result<_, _>>()?)
        })
    }

    fn numbers(&self, select: &str, parameters: impl Params + Copy) -> Result<Vec<Seq>> {
        self.with(|connection| {
            let mut select = connection.prepare_cached(select)?;
            let numbers = select.query_map(parameters, |row| row.get(0))?;
            Ok(numbers.collect::<Result<_, _>>()?)
        })
    }
}
