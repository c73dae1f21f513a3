//! Passes each SMS to the server through the inbox, and keeps it on the SIM until the server has removed its file.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use store::files;

use super::spool::{Received, Spool};
use crate::sms_file;

/// After this long, the server is taken to be unable to store the SMS.
const STUCK: Duration = Duration::from_secs(5);

/// How long parts wait for Gammu to say that it has saved them all. It never will if it died meanwhile.
const ABANDONED: Duration = Duration::from_secs(30);

pub struct Handover {
    inbox: PathBuf,
    state: State,
    /// The SMS that were stored while Gammu was not waiting. It reads them from the SIM once more.
    stored: HashSet<u64>,
    hasher: RandomState,
}

enum State {
    Idle,
    Saving { since: Instant },
    Offered { since: Instant, file: PathBuf, hash: u64, last_row: i64 },
}

impl Handover {
    pub fn new(inbox: &Path) -> Self {
        Self { inbox: inbox.into(), state: State::Idle, stored: HashSet::new(), hasher: RandomState::new() }
    }

    pub fn is_stuck(&self) -> bool {
        matches!(self.state, State::Offered { since, .. } if since.elapsed() >= STUCK)
    }

    pub fn advance(&mut self, spool: &Spool) -> Result<()> {
        // This is read before the rows, so that they are all there if it is true.
        let is_gammu_waiting = spool.is_gammu_waiting();
        if let State::Offered { file, hash, last_row, .. } = &self.state {
            if file.try_exists()? {
                return Ok(());
            }
            if !is_gammu_waiting {
                self.stored.insert(*hash);
            }
            spool.forget_received(*last_row)?;
            self.state = State::Idle;
        }

        let received = spool.received()?;
        match (received.chunk_by(is_next_part).next(), &self.state) {
            (None, _) if is_gammu_waiting => spool.release_gammu()?,
            (None, _) => {}
            (Some(message), _) if is_gammu_waiting => self.offer(message, spool)?,
            (Some(message), State::Saving { since }) if since.elapsed() >= ABANDONED => self.offer(message, spool)?,
            (Some(_), State::Idle) => self.state = State::Saving { since: Instant::now() },
            (Some(_), _) => {}
        }
        Ok(())
    }

    fn offer(&mut self, message: &[Received], spool: &Spool) -> Result<()> {
        let parts: Vec<_> = message.iter().map(|received| received.part.clone()).collect();
        let (name, content) = (file_name(&message[0].sent), sms_file::write(&parts));
        let (hash, last_row) = (self.hasher.hash_one((&name, &content)), message[message.len() - 1].row);
        if self.stored.remove(&hash) {
            self.state = State::Idle;
            return spool.forget_received(last_row);
        }
        let file = self.inbox.join(name);
        put(&file, &content).with_context(|| format!("cannot write to {}", self.inbox.display()))?;
        self.state = State::Offered { since: Instant::now(), file, hash, last_row };
        Ok(())
    }
}

/// Gammu saves a message's parts in one go and in order.
fn is_next_part(earlier: &Received, later: &Received) -> bool {
    earlier.part.address == later.part.address && earlier.part.position().number + 1 == later.part.position().number
}

/// Gammu's form of name, without the sender. It is the message's id, by which the server knows one that is read again.
fn file_name(sent: &str) -> String {
    format!("IN{}_00__00.txt", sent.replace(['-', ':'], "").replace(' ', "_"))
}

/// The server uses `files::write` in this folder, and that allows only one writer.
fn put(file: &Path, content: &str) -> std::io::Result<()> {
    let partial = file.with_file_name(".arriving");
    files::remove(&partial)?;
    files::create(&partial)?.write_all(content.as_bytes())?;
    files::rename(&partial, file)
}
