//! Takes in what the databases in `damaged` hold and the store lacks.
//!
//! Releases before format 3 could start the numbers again after damage, and left erased records readable in `damaged`.
//! So this takes the key: a message's id tells whether it is known, and the sealed erasures whether it may return.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use uuid::Uuid;

use crate::erasure::Erasure;
use crate::repeats::Fingerprint;
use crate::salvage::{self, BATCH, Fate, Remains, Salvaged};
use crate::store::Store;
use crate::{SecretKey, entries, files};
use schema::Seq;

/// What became of the records of one database.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Rescue {
    /// Its folder.
    pub folder: PathBuf,
    /// The records that were added to the store, or mended there.
    pub taken: usize,
    /// Those that the store had already.
    pub known: usize,
    /// Those that staff have erased.
    pub erased: usize,
    /// Those that are damaged, or encrypted to another device's key.
    pub unreadable: usize,
}

/// Which message each number stands for in one database, and which numbers were erased there.
#[derive(Default)]
struct Register {
    ids: BTreeMap<Seq, Uuid>,
    erased: HashSet<Seq>,
    damaged: HashSet<Seq>,
}

/// A database in `damaged`, read with the key.
struct Source {
    folder: PathBuf,
    remains: Remains,
    register: Register,
    fingerprints: BTreeMap<Seq, Fingerprint>,
}

impl Store {
    /// Takes in each database in `damaged`, newest first. No record is doubled, and none that was erased returns.
    pub fn rescue(&self, key: &SecretKey) -> Result<Vec<Rescue>> {
        let folders = salvage::databases(&self.data)?;
        let _locks = folders.iter().map(|folder| files::lock(folder)).collect::<Result<Vec<_>, _>>()?;
        // The store is read first, so that a record which is erased meanwhile shows as known or as erased.
        let mut own = self.register(key)?;
        let sources: Vec<_> = folders.iter().map(|folder| Source::read(folder, key)).collect();
        let mut rescues = Vec::new();
        for source in sources.iter().rev() {
            let erased = source.erased(sources.iter().map(|source| &source.register).chain([&own]));
            rescues.push(self.take_in(key, source, &erased, &mut own)?);
        }
        Ok(rescues)
    }

    fn register(&self, key: &SecretKey) -> Result<Register> {
        let mut register = Register::default();
        let seqs: Vec<_> = self.versions()?.into_iter().map(|(seq, _)| seq).collect();
        for batch in seqs.chunks(256) {
            let records = self.records(key, batch)?;
            let damaged = records.iter().filter(|record| record.message.damage.is_some());
            register.damaged.extend(damaged.map(|record| record.seq));
            let readable = records.iter().filter(|record| !record.message.id.is_nil());
            register.ids.extend(readable.map(|record| (record.seq, record.message.id)));
        }
        register.erased.extend(self.erasures(key, u32::MAX)?.iter().filter_map(|erasure| erasure.seq));
        Ok(register)
    }

    fn take_in(&self, key: &SecretKey, source: &Source, erased: &HashSet<Seq>, own: &mut Register) -> Result<Rescue> {
        let unreadable = source.remains.vanished().unwrap_or(0);
        let mut rescue = Rescue { folder: source.folder.clone(), unreadable, ..Rescue::default() };
        let keeps_numbers = own.agrees_with(&source.register);
        let known: HashSet<Uuid> = own.ids.values().copied().collect();
        for batch in source.remains.seqs().chunks(BATCH) {
            let mut wanted = Vec::new();
            for &seq in batch {
                match (source.remains.fate(seq), source.register.ids.get(&seq)) {
                    (Fate::Found(copy), Some(_))
                        if keeps_numbers && own.damaged.contains(&seq) && self.mend(key, seq, &copy)? =>
                    {
                        rescue.taken += 1
                    }
                    (_, Some(id)) if known.contains(id) => rescue.known += 1,
                    (Fate::Erased, _) => rescue.erased += 1,
                    _ if erased.contains(&seq) => rescue.erased += 1,
                    (Fate::Found(record), Some(&id)) => wanted.push((keeps_numbers.then_some(seq), id, record)),
                    _ => rescue.unreadable += 1,
                }
            }
            let added = self.add(&wanted)?;
            rescue.taken += added.len();
            rescue.known += wanted.len() - added.len();
            own.ids.extend(added);
        }
        Ok(rescue)
    }

    /// Takes from `copy` what is unreadable of a record, and says whether there was any.
    fn mend(&self, key: &SecretKey, seq: Seq, copy: &Salvaged) -> Result<bool> {
        self.with(|connection| {
            let transaction = connection.transaction()?;
            let is_mended = entries::mend(&transaction, seq, key, &copy.entries)?;
            transaction.execute("UPDATE messages SET revision = revision + ? WHERE seq = ?", (is_mended, seq))?;
            transaction.commit()?;
            Ok(is_mended)
        })
    }

    /// Adds records in one commit, but for those whose number is in use.
    fn add(&self, records: &[(Option<Seq>, Uuid, Salvaged)]) -> Result<Vec<(Seq, Uuid)>> {
        self.with(|connection| {
            let (transaction, mut added) = (connection.transaction()?, Vec::new());
            for (seq, id, record) in records {
                if !seq.map_or(Ok(false), |seq| salvage::is_stored(&transaction, seq))? {
                    salvage::check_room(&self.data)?;
                    added.push((record.insert(&transaction, *seq)?, *id));
                }
            }
            transaction.commit()?;
            Ok(added)
        })
    }
}

impl Register {
    /// Whether no number stands for one message here and for another there.
    fn agrees_with(&self, other: &Self) -> bool {
        self.ids.iter().all(|(seq, id)| other.ids.get(seq).is_none_or(|other| other == id))
    }
}

impl Source {
    fn read(folder: &Path, key: &SecretKey) -> Self {
        let (remains, mut register, mut fingerprints) = (Remains::read(folder), Register::default(), BTreeMap::new());
        for seq in remains.seqs() {
            if let Fate::Found(record) = remains.fate(seq)
                && let Some(message) = entries::open_message(key, &record.entries[0])
            {
                register.ids.insert(seq, message.id);
                fingerprints.extend(Fingerprint::of(&message).map(|fingerprint| (seq, fingerprint)));
            }
        }
        let erasures = remains.erasures().filter_map(|sealed| entries::open::<Erasure>(key, sealed));
        register.erased.extend(erasures.filter_map(|erasure| erasure.seq));
        Self { folder: folder.into(), remains, register, fingerprints }
    }

    /// Its records that were erased in a database with the same numbers, and their repeats.
    fn erased<'a>(&self, registers: impl Iterator<Item = &'a Register>) -> HashSet<Seq> {
        let agreeing = registers.filter(|register| register.agrees_with(&self.register));
        let mut erased: HashSet<Seq> = agreeing.flat_map(|register| &register.erased).copied().collect();
        let fingerprints: HashSet<_> = erased.iter().filter_map(|seq| self.fingerprints.get(seq)).collect();
        let repeats = self.fingerprints.iter().filter(|(_, fingerprint)| fingerprints.contains(fingerprint));
        erased.extend(repeats.map(|(seq, _)| seq));
        erased
    }
}
