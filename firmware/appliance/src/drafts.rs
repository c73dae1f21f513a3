//! The edits that staff have begun and not saved. They outlast a page and a session, but not the server.
//!
//! They are in memory only, and encrypted there, since nothing may be readable once the last member has signed out.

use std::collections::BTreeMap;

use anyhow::Result;
use parking_lot::Mutex;
use schema::{Edit, Seq};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use store::{PublicKey, SecretKey};

/// An edit, and the revision of the record that it was made on.
#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub revision: i64,
    #[serde(flatten)]
    pub edit: Edit,
}

/// At most one draft for each record and member.
#[derive(Default)]
pub struct Drafts(Mutex<BTreeMap<(Seq, String), Vec<u8>>>);

impl Drafts {
    pub fn keep(&self, key: &PublicKey, seq: Seq, member: &str, draft: &impl Serialize) -> Result<()> {
        let mut writer = key.seal_stream(Vec::new())?;
        serde_json::to_writer(&mut writer, draft)?;
        self.0.lock().insert((seq, member.into()), writer.finish()?);
        Ok(())
    }

    pub fn of_member<T: DeserializeOwned>(&self, key: &SecretKey, member: &str) -> Result<BTreeMap<Seq, T>> {
        let drafts = self.0.lock();
        let own = drafts.iter().filter(|((_, author), _)| author == member);
        own.map(|((seq, _), sealed)| Ok((*seq, serde_json::from_slice(&key.open(sealed)?)?))).collect()
    }

    pub fn discard(&self, seq: Seq, member: &str) {
        self.0.lock().remove(&(seq, member.into()));
    }

    /// Discards every member's drafts of the records that are no longer stored.
    pub fn retain(&self, is_stored: impl Fn(Seq) -> bool) {
        self.0.lock().retain(|(seq, _), _| is_stored(*seq));
    }
}
