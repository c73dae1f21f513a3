//! Recognises a message that is sent again. Its fingerprint lives in memory: on disk, one with a guessable id would let
//! a thief confirm a guess at a text. A repeat that comes after a restart is merged once staff have signed in.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use schema::{Message, Seq};

/// The fewest recent messages that are remembered.
const REMEMBERED: usize = 14_000;

/// What a message and its repeats have in common: the channel, the client's id, the sender and the text.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(pub(crate) [u8; 32]);

impl Fingerprint {
    /// A message has none without an id from its client, and then repeats nothing. Nor does one that was imported: two
    /// sites' clients may well use the same ids.
    pub fn of(message: &Message) -> Option<Self> {
        let Message { channel, client_id, sender, text, damage, .. } = message;
        let client_id = client_id.as_ref().filter(|_| message.site_seq.is_none())?;
        let fields = serde_json::to_vec(&(channel, client_id, sender, text, damage)).ok()?;
        Some(Self(Sha256::digest(fields).into()))
    }
}

#[derive(Default)]
pub struct Recent {
    newer: HashMap<Fingerprint, Seq>,
    older: HashMap<Fingerprint, Seq>,
}

impl Recent {
    pub fn get(&self, fingerprint: Fingerprint) -> Option<Seq> {
        self.newer.get(&fingerprint).or(self.older.get(&fingerprint)).copied()
    }

    pub fn insert(&mut self, fingerprint: Fingerprint, seq: Seq) {
        if self.newer.len() >= REMEMBERED {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(fingerprint, seq);
    }
}
