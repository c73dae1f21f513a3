//! What search, grouping and counting need to know of each record.
//!
//! It is read from the records while someone is signed in, and goes with the key. A large store keeps it in encrypted
//! summaries too, so that only what has changed must be read again.

mod card;
mod people;
mod summary;
mod threads;
mod views;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Instant;

use anyhow::Result;
use schema::{Record, Seq};
use serde::Serialize;
use store::{Fingerprint, Part, SecretKey, Store, Version};
use uuid::Uuid;

pub use self::card::{Card, imported_digest, sender_key};
pub use self::views::Site;
use crate::coder::Coder;
use crate::reports::Names;

/// How many records are decrypted between looks at the deadline.
const BATCH: usize = 256;

/// A part with fewer records is quick to read, and has no summary.
const FEWEST_FOR_SUMMARY: usize = 512;

/// A summary is written anew once it lacks this many records. Doing so for each would wear the card out.
const MOST_UNSAVED: usize = 16;

/// An unlocked store, and the terminology to read it by.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub store: &'a Store,
    pub key: &'a SecretKey,
    pub coder: &'a Coder,
}

impl Source<'_> {
    /// Goes through those of these records that exist, without holding all of them in memory.
    pub fn each(self, seqs: &[Seq], mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
        seqs.chunks(BATCH)
            .try_for_each(|batch| self.store.records(self.key, batch)?.into_iter().try_for_each(&mut visit))
    }
}

/// A card for each record that has been read.
#[derive(Default)]
pub struct Catalog {
    cards: BTreeMap<Seq, Card>,
    names: Names,
    originals: HashMap<Fingerprint, Seq>,
    by_id: HashMap<Uuid, Seq>,
    /// The stamp of the coder that made the cards.
    stamp: u64,
    /// The parts whose summaries have been looked for.
    loaded: HashSet<Part>,
    /// How many cards of each part were not taken from its summary.
    unsaved: BTreeMap<Part, usize>,
}

/// How much of the store a catalog has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Progress {
    /// The records that it has read.
    pub read: usize,
    /// The records in the store.
    pub total: usize,
}

impl Catalog {
    /// Reads all that is new or changed.
    pub fn read_all(&mut self, source: Source<'_>) -> Result<()> {
        self.refresh(source, &[], None).map(drop)
    }

    /// Reads what is new or changed: the records `first`, then the others, newest first, until `deadline`.
    ///
    /// A message that was sent again across a restart is in the store twice, since only the key can tell. Here the
    /// copies become one, unless staff have changed both.
    pub fn refresh(&mut self, source: Source<'_>, first: &[Seq], deadline: Option<Instant>) -> Result<Progress> {
        if self.stamp != source.coder.stamp() {
            *self = Self { stamp: source.coder.stamp(), ..Self::default() };
        }
        let versions = source.store.versions()?;
        self.drop_outdated(&versions);
        self.read(source, &self.unread(first.iter().copied()))?;

        let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        let unread = self.unread(versions.iter().rev().map(|&(seq, _)| seq));
        for of_part in unread.chunk_by(|&one, &other| Part::of(one) == Part::of(other)).take_while(|_| has_time()) {
            self.load_summary(source, Part::of(of_part[0]), &versions);
            for batch in self.unread(of_part.iter().copied()).chunks(BATCH).take_while(|_| has_time()) {
                self.read(source, batch)?;
            }
        }
        let left = if has_time() { 0 } else { self.unread(unread.into_iter()).len() };
        if left == 0 {
            self.save_summaries(source.store);
        }
        Ok(Progress { read: versions.len() - left, total: versions.len() })
    }

    /// Makes a record's card, for [`Self::insert`].
    pub(crate) fn card(&mut self, record: &Record, coder: &Coder) -> Card {
        Card::new(record, coder, &mut self.names)
    }

    /// Takes in the card of a record that is stored, and that no summary has yet.
    pub(crate) fn insert(&mut self, seq: Seq, card: Card) {
        self.by_id.insert(card.id, seq);
        self.cards.insert(seq, card);
        *self.unsaved.entry(Part::of(seq)).or_default() += 1;
    }

    fn drop_outdated(&mut self, versions: &[(Seq, Version)]) {
        let (mut stored, mut erased) = (versions.iter().peekable(), Vec::new());
        self.cards.retain(|&seq, card| {
            while stored.next_if(|&&(other, _)| other < seq).is_some() {}
            let version = stored.next_if(|&&(other, _)| other == seq).map(|&(_, version)| version);
            erased.extend(version.is_none().then_some(seq));
            version == Some(card.version)
        });
        // Erasing has destroyed their summaries.
        self.unsaved.extend(erased.into_iter().map(|seq| (Part::of(seq), MOST_UNSAVED)));
    }

    fn unread(&self, seqs: impl Iterator<Item = Seq>) -> Vec<Seq> {
        seqs.filter(|seq| !self.cards.contains_key(seq)).collect()
    }

    fn read(&mut self, source: Source<'_>, seqs: &[Seq]) -> Result<()> {
        source.each(seqs, |record| {
            let card = self.card(&record, source.coder);
            self.insert(record.seq, card);
            self.merge_repeat(source, record.seq);
            Ok(())
        })
    }

    fn merge_repeat(&mut self, Source { store, key, coder }: Source<'_>, seq: Seq) {
        let Some(fingerprint) = self.cards[&seq].fingerprint else { return };
        let known = self.originals.insert(fingerprint, seq);
        let Some(other) = known.filter(|other| *other != seq && self.cards.contains_key(other)) else { return };
        let mut pair = [seq, other];
        pair.sort_by_key(|seq| (!self.cards[seq].reviewed, !self.cards[seq].screened, *seq));
        let [kept, spare] = pair;
        self.originals.insert(fingerprint, kept);
        let is_in_case = !self.cases_that_held(self.cards[&spare].id).is_empty();
        if let Some(card) = self.cards.get_mut(&spare).filter(|card| !card.reviewed && !is_in_case) {
            // If this fails both copies show, and the next catalog tries again.
            card.repeat = store.remove_repeat(spare, card.version.revision, kept).is_ok();
            if let Ok(record) = store.record(key, kept) {
                let card = self.card(&record, coder);
                self.insert(kept, card);
            }
        }
    }

    /// Takes the cards that are still right from a part's summary, the first time that it is asked to.
    fn load_summary(&mut self, source: Source<'_>, part: Part, versions: &[(Seq, Version)]) {
        if !self.loaded.insert(part) {
            return;
        }
        let bytes = source.store.summary(source.key, part);
        let cards = bytes.and_then(|bytes| summary::read(self.stamp, &bytes, &mut self.names)).unwrap_or_default();
        for (seq, card) in cards {
            let stored = versions.binary_search_by_key(&seq, |&(seq, _)| seq).map(|index| versions[index].1);
            if stored != Ok(card.version) {
                continue;
            }
            if self.cards.contains_key(&seq) {
                // It was read first, for the queue's page, and does not put the summary out of date.
                self.unsaved.entry(part).and_modify(|unsaved| *unsaved = unsaved.saturating_sub(1));
            } else {
                self.by_id.insert(card.id, seq);
                self.cards.insert(seq, card);
                self.merge_repeat(source, seq);
            }
        }
    }

    /// Every record must have been read. A summary that cannot be written costs only time.
    fn save_summaries(&mut self, store: &Store) {
        for (&part, unsaved) in self.unsaved.iter_mut().filter(|(_, unsaved)| **unsaved >= MOST_UNSAVED) {
            let cards: Vec<_> = self.cards.range(part.seqs()).filter(|(_, card)| !card.repeat).collect();
            if cards.len() >= FEWEST_FOR_SUMMARY {
                let seqs: Vec<_> = cards.iter().map(|&(&seq, _)| seq).collect();
                let _ = summary::write(self.stamp, &cards, &self.names)
                    .and_then(|bytes| store.save_summary(part, &seqs, &bytes));
                *unsaved = 0;
            }
        }
    }
}
