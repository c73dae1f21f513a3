//! Takes other devices' exports into a data folder: each file whole or not at all, and each record once.

mod file;
mod merge;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;

use anyhow::Result;
use schema::{ErasedRecord, Record, Seq};
use serde::Serialize;
use store::{Erasure, Import, SecretKey};
use uuid::Uuid;

pub use self::file::BadExport;
use self::file::ExportFile;
use self::merge::merge;
use crate::cases;
use crate::catalog::{Catalog, Source, imported_digest};

/// What became of the messages and cases of one file.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Imported {
    /// Those that were not here.
    pub added: usize,
    /// Those that were here, and have changed at their site.
    pub updated: usize,
    /// Those that brought nothing new.
    pub unchanged: usize,
    /// Those that were here and are now erased, as at their site, with the cases that held them.
    pub erased: usize,
    /// The ids of the cases among those that had been sent on.
    pub sent_cases_erased: Vec<Uuid>,
    /// Those that were left out, because they have been erased.
    pub left_erased: usize,
    /// Those that were left out, because their site itself could not read them.
    pub unreadable: usize,
}

/// Imports one file after another. Other imports wait until it is dropped.
pub struct Importer<'a> {
    source: Source<'a>,
    catalog: &'a mut Catalog,
    identity: Option<&'a SecretKey>,
    _lock: File,
    /// The ids that must never come back.
    erased: HashSet<Uuid>,
}

impl<'a> Importer<'a> {
    /// `identity` opens the files that are encrypted.
    pub fn new(source: Source<'a>, catalog: &'a mut Catalog, identity: Option<&'a SecretKey>) -> Result<Self> {
        let _lock = source.store.lock_imports()?;
        catalog.read_all(source)?;
        let erased =
            source.store.erasures(source.key, u32::MAX)?.into_iter().filter_map(|erasure| erasure.id).collect();
        Ok(Self { source, catalog, identity, _lock, erased })
    }

    /// Imports one file. If the fault is the file's, the error is a [`BadExport`].
    pub fn import(&mut self, input: impl Read) -> Result<Imported> {
        let file = ExportFile::read(input, self.identity)?;
        let (mut import, mut outcome) = (self.source.store.import(), Imported::default());
        let erased_now = self.erase(&file, &mut import, &mut outcome)?;

        let (mut cards, mut sites_with_news) = (Vec::new(), HashSet::new());
        sites_with_news.extend(file.headers.into_iter().map(|header| header.site).filter(|_| !erased_now.is_empty()));
        for record in each_once(file.records) {
            let is_erased = |id: &Uuid| self.erased.contains(id) || erased_now.contains(id);
            let site = record.message.site.clone();
            if record.message.id.is_nil() {
                outcome.unreadable += 1;
            } else if is_erased(&record.message.id) || cases::ever_held(&record).iter().any(is_erased) {
                outcome.left_erased += 1;
            } else if self.catalog.find(record.message.id).is_none() {
                import.add(&record)?;
                cards.push(self.catalog.card(&record, self.source.coder));
                sites_with_news.insert(site);
                outcome.added += 1;
            } else if self.update(record, &mut import)? {
                sites_with_news.insert(site);
                outcome.updated += 1;
            } else {
                outcome.unchanged += 1;
            }
        }

        self.note_news(sites_with_news, &mut import)?;
        let seqs = import.commit()?;
        self.erased.extend(erased_now);
        seqs.into_iter().zip(cards).for_each(|(seq, card)| self.catalog.insert(seq, card));
        self.catalog.read_all(self.source)?;
        Ok(outcome)
    }

    fn note_news(&self, sites: HashSet<String>, import: &mut Import<'_>) -> Result<()> {
        if sites.is_empty() {
            return Ok(());
        }
        let (mut reports, now) = (self.source.store.site_reports(self.source.key)?, self.source.store.now());
        reports.extend(sites.into_iter().map(|site| (site, now)));
        import.set_site_reports(&reports)
    }

    /// Erases what the file's site has erased, and gives the ids that were not known to be erased.
    fn erase(&self, file: &ExportFile, import: &mut Import<'_>, outcome: &mut Imported) -> Result<HashSet<Uuid>> {
        let (mut ids, mut numberings) = (HashSet::new(), HashMap::new());
        for (site, erased) in &file.erased {
            let id = match *erased {
                ErasedRecord::Id(id) => Some(id),
                ErasedRecord::Seq(seq) => {
                    numberings.entry(site).or_insert_with(|| self.missing_from(file, site)).get(&seq).copied()
                }
            };
            let Some(id) = id.filter(|id| !self.erased.contains(id)) else { continue };
            let cases = self.catalog.cases().filter(|(_, _, case)| case.ever_held.contains(&id));
            for id in cases.map(|(_, card, _)| card.id).chain([id]).filter(|&id| ids.insert(id)) {
                let (seq, card) = self.catalog.find(id).unzip();
                let was_sent = card.and_then(|card| card.case.as_ref()).is_some_and(|case| case.was_sent);
                outcome.sent_cases_erased.extend(was_sent.then_some(id));
                import.erase(&Erasure {
                    seq,
                    id: Some(id),
                    was_sent,
                    author: site.clone(),
                    time: self.source.store.now(),
                })?;
                outcome.erased += usize::from(seq.is_some());
            }
        }
        Ok(ids)
    }

    /// The messages of a site that are here and not in its export, by their numbers there. There are none if a number
    /// stands for two messages, as when two devices share a name.
    fn missing_from(&self, file: &ExportFile, site: &str) -> HashMap<Seq, Uuid> {
        let exported = file.records.iter().map(|record| &record.message).filter(|message| message.site == site);
        let exported: HashMap<_, _> = exported.map(|message| (message.site_seq, message.id)).collect();
        let mut missing = HashMap::new();
        for (_, card) in self.catalog.messages().filter(|(_, card)| card.site == site) {
            let Some(seq) = card.site_seq else { continue };
            let is_ambiguous = match exported.get(&Some(seq)) {
                Some(&id) => id != card.id && !id.is_nil(),
                None => missing.insert(seq, card.id).is_some(),
            };
            if is_ambiguous {
                return HashMap::new();
            }
        }
        missing
    }

    /// Adds what is new in the copy of a stored record, and says whether there was any.
    fn update(&self, copy: Record, import: &mut Import<'_>) -> Result<bool> {
        let Some((seq, card)) = self.catalog.find(copy.message.id) else { return Ok(false) };
        if copy.opened {
            import.mark_opened(seq);
        }
        if card.imported == imported_digest(&copy) && (card.screened || copy.model.is_none()) {
            return Ok(false);
        }
        let Some(mut record) = self.source.store.records(self.source.key, &[seq])?.pop() else { return Ok(false) };
        let Some(news) = merge(&mut record, copy) else { return Ok(false) };
        import.update(&record, &news.changes, news.changes_message).map(|()| true)
    }
}

/// Merges the copies of a record that a file of several exports has, and keeps the order.
fn each_once(records: Vec<Record>) -> Vec<Record> {
    let (mut distinct, mut places) = (Vec::<Record>::new(), HashMap::<Uuid, usize>::new());
    for record in records {
        match places.entry(record.message.id) {
            Entry::Occupied(place) if !record.message.id.is_nil() => {
                let first = &mut distinct[*place.get()];
                first.opened |= record.opened;
                let news = merge(first, record);
                first.revision += news.map_or(0, |news| news.changes.len() as i64 + i64::from(news.changes_message));
            }
            place => {
                place.or_insert(distinct.len());
                distinct.push(record);
            }
        }
    }
    distinct
}
