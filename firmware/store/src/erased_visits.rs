//! The last kiosk messages that staff erased. The kiosk sends a message again with its answers, which must not bring it
//! back, even after a restart.
//!
//! The file holds their fingerprints. The kiosk's ids are 128 random bits, so no guess at a text can be tested on them.

use std::fs;
use std::path::Path;

use anyhow::Result;
use schema::{Channel, Message};

use crate::repeats::Fingerprint;
use crate::store::Store;
use crate::{files, space};

const FILE: &str = "erased-visits";
const REMEMBERED: usize = 128;

impl Store {
    /// Keeps late answers from storing a message anew.
    pub(crate) fn keep_erased(&self, message: &Message) -> Result<()> {
        let Some(fingerprint) = Fingerprint::of(message).filter(|_| message.channel == Channel::Kiosk) else {
            return Ok(());
        };
        // The data folder may have one writer at a time.
        let _database = self.database.lock();
        let mut newest_first = read(&self.data);
        newest_first.insert(0, fingerprint.0);
        newest_first.truncate(REMEMBERED);
        space::make_room(&self.data)?;
        Ok(files::write(&self.data.join(FILE), newest_first.as_flattened())?)
    }
}

pub fn has(data: &Path, message: &Message) -> bool {
    Fingerprint::of(message).is_some_and(|fingerprint| read(data).contains(&fingerprint.0))
}

fn read(data: &Path) -> Vec<[u8; 32]> {
    fs::read(data.join(FILE)).unwrap_or_default().as_chunks().0.to_vec()
}
