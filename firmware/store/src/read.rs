//! Decrypts records.

use std::num::NonZero;
use std::thread;

use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior};

use crate::columns::StateColumn;
use crate::store::Store;
use crate::{Refusal, SecretKey, damaged, entries};
use schema::{Record, Seq, Time};

/// The fewest records that are worth a thread.
const PER_THREAD: usize = 32;

/// A record's clear fields, and its entries.
type Sealed = (Record, Vec<Vec<u8>>);

struct Opened {
    record: Record,
    /// Whether each of its entries could be read.
    is_whole: bool,
}

impl Store {
    /// One record.
    pub fn record(&self, key: &SecretKey, seq: Seq) -> Result<Record> {
        Ok(self.records(key, &[seq])?.pop().ok_or(Refusal::Gone)?)
    }

    /// Those of these records that exist, in the order given. Intake waits only while they are fetched.
    ///
    /// Staff are told of each that has an entry which cannot be read.
    pub fn records(&self, key: &SecretKey, seqs: &[Seq]) -> Result<Vec<Record>> {
        let sealed: Vec<Sealed> = self.with(|connection| {
            let snapshot = connection.transaction_with_behavior(TransactionBehavior::Deferred)?;
            seqs.iter().filter_map(|&seq| fetch(&snapshot, seq).transpose()).collect()
        })?;
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let shares = sealed.chunks(sealed.len().div_ceil(cores).max(PER_THREAD));
        let opened: Vec<Opened> = thread::scope(|scope| {
            let open_all = |share: &[Sealed]| share.iter().map(|sealed| open(key, sealed)).collect::<Vec<_>>();
            let workers: Vec<_> = shares.map(|share| scope.spawn(move || open_all(share))).collect();
            workers.into_iter().flat_map(|worker| worker.join().expect("decrypting does not panic")).collect()
        });
        let broken: Vec<_> = opened.iter().filter(|opened| !opened.is_whole).map(|opened| opened.record.seq).collect();
        // A full disk must hide no record. The next reading tries again.
        let _ = damaged::report_records(&self.data, &broken);
        Ok(opened.into_iter().map(|opened| opened.record).collect())
    }
}

fn fetch(connection: &Connection, seq: Seq) -> Result<Option<Sealed>> {
    const SELECT: &str =
        "SELECT revision, time, time_doubtful, state, opened, urgent, model, score FROM messages WHERE seq = ?";
    let clear = |row: &Row<'_>| {
        Ok(Record {
            seq,
            revision: row.get(0)?,
            time: Time::from_parts(row.get(1)?, row.get(2)?),
            state: row.get::<_, StateColumn>(3)?.0,
            opened: row.get(4)?,
            urgent: row.get(5)?,
            // No check of SQLite's finds a name that is no longer UTF-8, and it must not hide the record.
            model: row.get(6).unwrap_or_default(),
            score: row.get(7)?,
            ..Record::default()
        })
    };
    let record = connection.prepare_cached(SELECT)?.query_one([seq], clear).optional()?;
    record.map(|record| Ok((record, entries::read(connection, seq)?))).transpose()
}

/// An entry that the card has corrupted marks its record as damaged, and hides no other.
fn open(key: &SecretKey, (record, sealed): &Sealed) -> Opened {
    let message = sealed.first().and_then(|first| entries::open_message(key, first));
    let is_readable = message.is_some();
    let mut record = Record { message: message.unwrap_or_default(), ..record.clone() };
    let changes: Vec<_> = sealed.iter().skip(1).filter_map(|entry| entries::open(key, entry)).collect();
    let is_whole = is_readable && changes.len() + 1 == sealed.len();
    record.apply(changes);
    if !is_whole {
        record.message.damage.get_or_insert_default();
    }
    Opened { record, is_whole }
}
