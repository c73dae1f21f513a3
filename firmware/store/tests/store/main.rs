//! The store, through its public interface.

mod damage;
mod faults;
mod intake;
mod keys;
mod log;
mod rescue;
mod review;
mod salvage;

use std::fs;
use std::path::Path;

use schema::{ADE, FlagScore, Message, Record, Seq};
use store::{Keyring, PublicKey, SecretKey, SecretString, Store};
use tempfile::TempDir;
use uuid::Uuid;

fn passphrase() -> SecretString {
    "cinco palabras sin relación alguna".into()
}

/// A new data folder, with a passphrase that is cheap to unlock.
struct Device {
    folder: TempDir,
    key: SecretKey,
}

impl Device {
    fn new() -> Self {
        Self::with_recovery(SecretKey::generate().unwrap().1)
    }

    fn with_recovery(recovery: PublicKey) -> Self {
        let (folder, keyring) = (TempDir::new().unwrap(), Keyring::new("Ana", &passphrase(), recovery, 4).unwrap());
        Store::create(folder.path(), &keyring).unwrap();
        Self { folder, key: keyring.unlock("Ana", &passphrase()).unwrap() }
    }

    fn data(&self) -> &Path {
        self.folder.path()
    }

    fn start(&self) -> Store {
        Store::claim(self.data()).unwrap()
    }

    fn records(&self, store: &Store) -> Vec<Record> {
        let seqs: Vec<Seq> = store.versions().unwrap().into_iter().map(|(seq, _)| seq).collect();
        store.records(&self.key, &seqs).unwrap()
    }

    fn texts(&self, store: &Store) -> Vec<String> {
        self.records(store).into_iter().map(|record| record.message.text).collect()
    }

    /// The database and its log.
    fn bytes(&self) -> Vec<u8> {
        ["messages.db", "messages.db-wal"].map(|name| fs::read(self.data().join(name)).unwrap_or_default()).concat()
    }
}

fn message(text: &str) -> Message {
    Message { id: Uuid::new_v4(), site: "Clínica Sur".into(), text: text.into(), ..Message::default() }
}

/// Stores a message and then its score, as the server does.
fn add(store: &Store, mut message: Message, score: f32) -> Seq {
    let seq = store.receive(&message).unwrap().seq;
    message.predicted.get_or_insert_default().flags.insert(ADE.into(), FlagScore { score, flagged: score >= 0.5 });
    store.screened(seq, &message, "test").unwrap();
    seq
}
