//! What search, grouping and counting need to know of each record.
//!
//! None of it may be on disk, so it is read from the records while someone is signed in, and goes with the key.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use anyhow::Result;
use schema::{Record, Seq};
use serde::Serialize;
use store::{Fingerprint, SecretKey, Store};
use zeroize::Zeroizing;

use crate::counts::{Case, Counts, Period};
use crate::folding::{bare_numbers, fold};

/// How many records are decrypted between looks at the deadline.
const BATCH: usize = 256;

/// A summary of each record that has been read.
#[derive(Default)]
pub struct Catalog {
    cards: BTreeMap<Seq, Card>,
    originals: HashMap<Fingerprint, Seq>,
}

/// How much of the store a catalog has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Progress {
    /// The records that it has read.
    pub read: usize,
    /// The records in the store.
    pub total: usize,
}

struct Card {
    revision: i64,
    sender: Option<Zeroizing<String>>,
    /// What search looks through, folded.
    words: Zeroizing<String>,
    /// Its own id and its client's, folded. They are too like noise to be searched in part.
    ids: Zeroizing<Vec<String>>,
    case: Option<Case>,
    /// Whether a member has changed it.
    reviewed: bool,
    screened: bool,
    /// Set on a repeat that has just been removed from the store.
    repeat: bool,
}

impl Catalog {
    /// Reads what is new or changed: the records `first`, then the others, newest first, until `deadline`.
    ///
    /// A message that was sent again across a restart is in the store twice, since only the key can tell. Here the
    /// copies become one, unless staff have changed both.
    pub fn refresh(
        &mut self,
        store: &Store,
        key: &SecretKey,
        first: &[Seq],
        deadline: Option<Instant>,
    ) -> Result<Progress> {
        let revisions = store.revisions()?;
        let mut stored = revisions.iter().peekable();
        self.cards.retain(|seq, card| {
            while stored.next_if(|(other, _)| other < seq).is_some() {}
            stored.peek() == Some(&&(*seq, card.revision))
        });
        let wanted = self.unread(first.iter().copied());
        self.read(store, key, &wanted)?;

        let unread = self.unread(revisions.iter().rev().map(|&(seq, _)| seq));
        let mut left = unread.len();
        for batch in unread.chunks(BATCH).take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline)) {
            self.read(store, key, batch)?;
            left -= batch.len();
        }
        Ok(Progress { read: revisions.len() - left, total: revisions.len() })
    }

    fn unread(&self, seqs: impl Iterator<Item = Seq>) -> Vec<Seq> {
        seqs.filter(|seq| !self.cards.contains_key(seq)).collect()
    }

    fn read(&mut self, store: &Store, key: &SecretKey, seqs: &[Seq]) -> Result<()> {
        for record in store.records(key, seqs)? {
            self.cards.insert(record.seq, Card::new(&record));
            if let Some(fingerprint) = Fingerprint::of(&record.message) {
                self.merge(store, key, fingerprint, record.seq);
            }
        }
        Ok(())
    }

    fn merge(&mut self, store: &Store, key: &SecretKey, fingerprint: Fingerprint, seq: Seq) {
        let known = self.originals.insert(fingerprint, seq);
        let Some(other) = known.filter(|other| *other != seq && self.cards.contains_key(other)) else { return };
        let mut pair = [seq, other];
        pair.sort_by_key(|seq| (!self.cards[seq].reviewed, !self.cards[seq].screened, *seq));
        let [kept, spare] = pair;
        self.originals.insert(fingerprint, kept);
        if let Some(card) = self.cards.get_mut(&spare).filter(|card| !card.reviewed) {
            // If this fails both copies show, and the next catalog tries again.
            card.repeat = store.remove_repeat(spare, card.revision, kept).is_ok();
            self.cards.extend(store.record(key, kept).map(|record| (kept, Card::new(&record))));
        }
    }

    /// Whether a record has been found to repeat another.
    pub fn is_repeat(&self, seq: Seq) -> bool {
        self.cards.get(&seq).is_some_and(|card| card.repeat)
    }

    /// The records that have been read, oldest first.
    pub fn seqs(&self) -> Vec<Seq> {
        self.cards.iter().filter(|(_, card)| !card.repeat).map(|(&seq, _)| seq).collect()
    }

    /// Keeps the records that hold every word of `query`, whatever its case, its accents and the punctuation of its
    /// numbers. `#12` finds record 12, and a whole id finds its record.
    pub fn search(&self, seqs: &mut Vec<Seq>, query: &str) {
        if let Some(number) = query.trim().strip_prefix('#').and_then(|number| number.parse::<Seq>().ok()) {
            return seqs.retain(|&seq| seq == number);
        }
        let query = fold(query.trim());
        let bare_query = bare_numbers(&query);
        let is_found = |card: &Card| card.holds(&query) || card.holds(&bare_query) || card.ids.contains(&query);
        seqs.retain(|seq| self.cards.get(seq).is_some_and(is_found));
    }

    /// Who sent a record, as [`sender_key`] gives it.
    pub fn sender(&self, seq: Seq) -> Option<&str> {
        self.cards.get(&seq)?.sender.as_deref().map(String::as_str)
    }

    /// Puts each record with the first of its sender's, and otherwise keeps the order.
    pub fn group(&self, seqs: &[Seq]) -> Vec<Vec<Seq>> {
        let (mut groups, mut places) = (Vec::<Vec<Seq>>::new(), HashMap::new());
        for &seq in seqs {
            let place = self.sender(seq).map_or(groups.len(), |sender| *places.entry(sender).or_insert(groups.len()));
            match groups.get_mut(place) {
                Some(group) => group.push(seq),
                None => groups.push(vec![seq]),
            }
        }
        groups
    }

    /// Counts the reports by drug and reaction, over the periods that end with `today`'s.
    ///
    /// `link` takes a label and some words, and gives the terminology's name for them. With it, a medicine counts as
    /// one whether the model marked it, staff did, or the person typed it as an answer.
    pub fn counts(
        &self,
        period: Period,
        today: &jiff::ZonedDateTime,
        link: impl Fn(&str, &str) -> Option<String>,
    ) -> Result<Counts> {
        let cases = self.cards.values().filter(|card| !card.repeat).filter_map(|card| card.case.as_ref());
        Counts::new(cases, period, today, link)
    }
}

/// Who sent a record, in a form that is the same however their number was written.
pub fn sender_key(record: &Record) -> Option<String> {
    // People also answer "no" to the question of how to reach them.
    let reachable = |contact: &&String| contact.contains('@') || contact.matches(char::is_numeric).count() >= 6;
    let sender = record.message.sender.as_ref().or(Some(&record.answers.contact).filter(reachable))?;
    Some(bare_numbers(&fold(sender)).replace([' ', '+', '-', '(', ')'], "")).filter(|key| !key.is_empty())
}

impl Card {
    fn new(record: &Record) -> Self {
        let (message, case) = (&record.message, Case::of(record));
        let extra: Vec<_> = message
            .extra
            .values()
            .map(|value| value.as_str().map_or_else(|| value.to_string(), String::from))
            .collect();
        let mut texts = vec![&message.text];
        texts.extend(&extra);
        texts.extend(record.answers.all().into_iter().chain(&message.sender));
        texts.extend(record.history.iter().filter_map(|change| change.edit.note.as_ref()));
        texts.extend(case.iter().flat_map(|case| case.drugs.iter().chain(&*case.reactions)));
        let mut lines = Vec::new();
        for folded in texts.into_iter().map(|text| fold(text)) {
            lines.extend(Some(bare_numbers(&folded)).filter(|bare| *bare != folded));
            lines.push(folded);
        }
        let ids = message.client_id.as_deref().map(fold).into_iter().chain([message.id.to_string()]);
        Self {
            revision: record.revision,
            words: lines.join("\n").into(),
            ids: Zeroizing::new(ids.collect()),
            sender: sender_key(record).map(Zeroizing::new),
            case,
            reviewed: record.history.iter().any(|change| change.author.is_some()),
            screened: record.model.is_some(),
            repeat: false,
        }
    }

    fn holds(&self, query: &str) -> bool {
        query.split_whitespace().all(|word| self.words.contains(word))
    }
}
