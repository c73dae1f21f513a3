//! Prepares a device for a fault, and does to its files what a card can do.

use std::fs;

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::types::FromSql;
use rusqlite::{Connection, Params};
use schema::{Edit, Seq, State, Verdict};
use store::{SecretKey, Store, damaged};
use tempfile::TempDir;

use crate::{Device, add, message};

pub const PAGE: usize = 4096;

impl Device {
    /// A stopped device with the texts "message 1", "message 2" and so on.
    pub fn with_messages(count: usize) -> Self {
        let device = Self::new();
        let store = device.start();
        for number in 1..=count {
            add(&store, message(&format!("message {number}")), 0.5);
        }
        device
    }

    /// Gives a record a verdict, and closes it.
    pub fn close(&self, store: &Store, seq: Seq) {
        let edit = Edit { verdict: Some(Verdict::Yes), state: Some(State::Closed), ..Edit::default() };
        store.edit(&self.key, seq, store.record(&self.key, seq).unwrap().revision, "Ana", edit).unwrap();
    }

    pub fn erase(&self, store: &Store, seq: Seq) {
        store.erase(&self.key, seq, store.record(&self.key, seq).unwrap().revision, "Ana").unwrap();
    }

    /// The device as a kill would leave it now.
    pub fn copy(&self) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("keys")).unwrap();
        fs::hard_link(self.data().join("reserve"), folder.path().join("reserve")).unwrap();
        let names = ["keys/keyring", "keys/keyring.copy", "messages.db", "messages.db-wal", "tally"];
        for name in names.into_iter().filter(|name| self.data().join(name).exists()) {
            fs::copy(self.data().join(name), folder.path().join(name)).unwrap();
        }
        Self { folder, key: SecretKey::parse(self.key.text()).unwrap() }
    }

    /// Changes a file in place, and gives its new content.
    pub fn alter(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut bytes = fs::read(self.data().join(name)).unwrap();
        change(&mut bytes);
        fs::write(self.data().join(name), &bytes).unwrap();
        bytes
    }

    /// Pages count from 1.
    pub fn zero_page(&self, page: usize) {
        self.alter("messages.db", |bytes| bytes[(page - 1) * PAGE..][..PAGE].fill(0));
    }

    pub fn root_page(&self, table: &str) -> usize {
        self.select::<u32>("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table]) as usize
    }

    pub fn body(&self, entry: i64) -> Vec<u8> {
        self.select("SELECT body FROM entries WHERE id = ?", [entry])
    }

    pub fn execute(&self, sql: &str) {
        Connection::open(self.data().join("messages.db")).unwrap().execute_batch(sql).unwrap();
    }

    /// The kinds of the incidents that staff have not acknowledged.
    pub fn incidents(&self) -> Vec<String> {
        damaged::unseen(self.data()).unwrap().into_iter().map(|incident| incident.kind).collect()
    }

    /// It leaves the log as it is.
    fn select<T: FromSql>(&self, sql: &str, parameters: impl Params) -> T {
        let database = Connection::open(self.data().join("messages.db")).unwrap();
        database.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
        database.query_one(sql, parameters, |row| row.get(0)).unwrap()
    }
}
