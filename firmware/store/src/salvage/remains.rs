//! Puts records together from the rows that are left in a damaged database. It needs no key.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use anyhow::Result;
use rusqlite::Connection;

use super::cells;
use super::pages::{Pages, Version};
use super::rows::{ClearFields, EntryId, Row};
use crate::entries::{self, HEAD};
use crate::tally::Tally;
use schema::{Seq, Time};

/// What erasing leaves of a head.
const SHREDDED: [u8; HEAD] = [0; HEAD];

/// An entry ends in a random tag, so one that ends like this has lost its last bytes.
const LOST_END: [u8; 8] = [0; 8];

/// A database in `damaged`. The entries' bodies stay on disk until their record is asked for.
pub struct Remains {
    pages: Pages,
    rows: Rows,
    records: BTreeMap<Seq, Traces>,
    tally: Option<Tally>,
}

/// What has become of a record.
pub enum Fate {
    Found(Salvaged),
    Erased,
    Lost,
}

/// A record whose message is left.
pub struct Salvaged {
    clear: ClearFields,
    time: Time,
    /// A change that is lost is an empty entry, so that the record reads as damaged.
    pub entries: Vec<Vec<u8>>,
}

/// The best version of each row.
#[derive(Default)]
struct Rows {
    messages: BTreeMap<Seq, ClearFields>,
    queued: BTreeMap<Seq, ClearFields>,
    bodies: BTreeMap<EntryId, Body>,
    indexed: BTreeMap<EntryId, Seq>,
    /// The rows of an index that have the same number twice.
    twins: BTreeSet<Seq>,
    /// All versions of each head, the best one last.
    heads: BTreeMap<EntryId, Vec<Vec<u8>>>,
    erasures: BTreeMap<i64, Vec<u8>>,
    last_seq: Seq,
}

/// Whose an entry's body is, and where its cell lies.
struct Body {
    seq: Seq,
    page: Version,
    start: usize,
}

/// What the rows say of one record.
#[derive(Default)]
struct Traces {
    clear: ClearFields,
    entries: Vec<EntryId>,
    /// The entries that the table and its index give to different records.
    disputed: Vec<EntryId>,
}

impl Remains {
    pub fn read(folder: &Path) -> Self {
        let (pages, mut rows) = (Pages::open(folder), Rows::default());
        for &version in &pages.versions {
            let page = pages.read(version);
            for start in cells::starts(&page) {
                if let Some(row) = cells::read(&pages, &page, start).and_then(Row::of) {
                    rows.add(row, version, start);
                }
            }
        }
        Self { pages, records: rows.take_records(), rows, tally: Tally::load(folder) }
    }

    /// The records of which anything is left, oldest first.
    pub fn seqs(&self) -> Vec<Seq> {
        self.records.keys().copied().collect()
    }

    /// How many records have left no trace. It is unknown if neither a record nor the tally is left.
    pub fn vanished(&self) -> Option<usize> {
        match self.tally {
            Some(tally) => Some((tally.records as usize).saturating_sub(self.records.len())),
            None => (!self.records.is_empty()).then_some(0),
        }
    }

    /// The highest number that was given out.
    pub fn last_seq(&self) -> Seq {
        let last_record = self.records.last_key_value().map_or(0, |(&seq, _)| seq);
        last_record.max(self.rows.last_seq).max(self.tally.unwrap_or_default().last_seq)
    }

    /// The sealed erasures, oldest first.
    pub fn erasures(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.rows.erasures.values()
    }

    /// What has become of one of [`Self::seqs`].
    pub fn fate(&self, seq: Seq) -> Fate {
        let traces = &self.records[&seq];
        if self.heads(traces).any(|head| head == SHREDDED) {
            return Fate::Erased;
        }
        let mut entries: Vec<_> = traces.own_entries().iter().map(|&id| self.entry(id).unwrap_or_default()).collect();
        if entries.first().is_none_or(Vec::is_empty) {
            return Fate::Lost;
        }
        if !traces.entries.is_empty() && !traces.disputed.is_empty() {
            entries.push(Vec::new());
        }
        let time = traces.clear.time.unwrap_or_else(|| self.time_near(seq));
        Fate::Found(Salvaged { clear: traces.clear.clone(), time, entries })
    }

    /// Makes a record of the store unreadable here, in all its versions. It may have another number here, and its
    /// number may be another's, so it is known by one of its `heads`, or failing that by its number and its time.
    pub fn shred(&self, seq: Seq, second: i64, heads: &[&[u8]]) -> io::Result<()> {
        let by_head = self.records.values().find(|traces| self.heads(traces).any(|head| heads.contains(&head)));
        let arrived_then = |traces: &&Traces| traces.clear.time.is_some_and(|at| at.time.as_second() == second);
        let copy = by_head.or(self.records.get(&seq).filter(arrived_then));
        let mut secrets = heads.to_vec();
        secrets.extend(copy.into_iter().flat_map(|traces| self.heads(traces)));
        secrets.retain(|&head| head != SHREDDED);
        self.pages.wipe(&secrets)
    }

    fn heads(&self, traces: &Traces) -> impl Iterator<Item = &[u8]> {
        traces.own_entries().iter().filter_map(|id| self.rows.heads.get(id)).flatten().map(Vec::as_slice)
    }

    fn entry(&self, id: EntryId) -> Option<Vec<u8>> {
        // A head is text, so one with a zero in it is damaged.
        let head = self.rows.heads.get(&id)?.iter().rfind(|head| !head.contains(&0))?;
        let place = self.rows.bodies.get(&id)?;
        match cells::read(&self.pages, &self.pages.read(place.page), place.start).and_then(Row::of)? {
            Row::Body { body, .. } if !body.ends_with(&LOST_END) => Some([&head[..], &body].concat()),
            _ => None,
        }
    }

    /// The time of the nearest record that still has one, as a doubtful time.
    fn time_near(&self, seq: Seq) -> Time {
        let mut neighbours = self.records.range(..seq).rev().chain(self.records.range(seq..));
        Time { time_doubtful: true, ..neighbours.find_map(|(_, traces)| traces.clear.time).unwrap_or_default() }
    }
}

impl Salvaged {
    /// Adds it to a database under `seq`, or else under a new number, and gives its number.
    pub fn insert(&self, connection: &Connection, seq: Option<Seq>) -> Result<Seq> {
        const INSERT: &str = "
            INSERT INTO messages (seq, time, time_doubtful, state, opened, revision, urgent, serious, model, score)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let ClearFields { state, opened, revision, urgent, serious, model, score, .. } = &self.clear;
        let (second, doubtful) = (self.time.time.as_second(), self.time.time_doubtful);
        let row = (seq, second, doubtful, state.name(), opened, revision, urgent, serious, model, score);
        let seq = connection.prepare_cached(INSERT)?.insert(row)?;
        self.entries.iter().try_for_each(|entry| entries::append(connection, seq, entry))?;
        Ok(seq)
    }
}

impl Traces {
    /// A disputed entry belongs to the record that would otherwise have none.
    fn own_entries(&self) -> &[EntryId] {
        if self.entries.is_empty() { &self.disputed } else { &self.entries }
    }
}

impl Rows {
    fn add(&mut self, row: Row, page: Version, start: usize) {
        match row {
            // What is left of a log that was cut can be older than the database.
            Row::Message(seq, row) if self.messages.get(&seq).is_some_and(|known| known.revision > row.revision) => {}
            Row::Message(seq, row) => _ = self.messages.insert(seq, row),
            Row::Queued(seq, row) => _ = self.queued.insert(seq, row),
            Row::Body { id, seq, .. } => _ = self.bodies.insert(id, Body { seq, page, start }),
            Row::Indexed { id, seq } if id == seq => _ = self.twins.insert(seq),
            Row::Indexed { id, seq } => _ = self.indexed.insert(id, seq),
            Row::Head { id, head } => {
                let versions = self.heads.entry(id).or_default();
                versions.retain(|version| *version != head);
                versions.push(head);
            }
            Row::Erasure { id, sealed } => _ = self.erasures.insert(id, sealed),
            Row::LastSeq(seq) => self.last_seq = self.last_seq.max(seq),
        }
    }

    /// Sorts the fields and the entries by record.
    fn take_records(&mut self) -> BTreeMap<Seq, Traces> {
        let mut records = BTreeMap::new();
        for (seq, clear) in std::mem::take(&mut self.queued).into_iter().chain(std::mem::take(&mut self.messages)) {
            records.insert(seq, Traces { clear, ..Traces::default() });
        }
        for (&seq, traces) in &records {
            let never_waited = !traces.clear.urgent && !traces.clear.serious;
            if never_waited && self.twins.contains(&seq) {
                self.indexed.entry(seq).or_insert(seq);
            }
        }
        let ids: BTreeSet<_> = self.bodies.keys().chain(self.indexed.keys()).copied().collect();
        for id in ids {
            match (self.bodies.get(&id).map(|body| body.seq), self.indexed.get(&id).copied()) {
                (Some(by_table), Some(by_index)) if by_table != by_index => {
                    for seq in [by_table, by_index] {
                        records.entry(seq).and_modify(|traces| traces.disputed.push(id));
                    }
                }
                (Some(seq), _) | (_, Some(seq)) => records.entry(seq).or_default().entries.push(id),
                (None, None) => {}
            }
        }
        records
    }
}
