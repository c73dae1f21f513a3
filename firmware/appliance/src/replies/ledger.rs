//! The replies of the last day: what they cost, whom they answered and how far they have got.
//!
//! It is needed while nobody is signed in, so it is not encrypted, and holds no text and no number.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use jiff::civil::DateTime;
use schema::{Delivery, Seq, Sms, Time};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use store::files;
use uuid::Uuid;

use crate::outbox::{self, Outbox};
use crate::phone::Phone;
use crate::privacy::log;
use crate::{sms_file, sms_parts};

pub const DAY: Duration = Duration::from_hours(24);

/// How much running time a power cut may leave uncounted.
const SAVE_EVERY: Duration = Duration::from_mins(10);

const FOLDER: &str = "replies";
const FILE: &str = "ledger";

/// Where in the outbox the ledger lies while the card takes no writes.
const SPARE: &str = ".ledger";

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    pub entries: Vec<Entry>,
    /// How many entries there have ever been.
    serial: u64,
    salt: Uuid,
    /// How long the server had run, over all its starts, at the moment `counted`.
    running: Duration,
    #[serde(skip, default = "Instant::now")]
    counted: Instant,
    #[serde(skip)]
    folder: PathBuf,
    #[serde(skip)]
    spare: Option<PathBuf>,
}

/// One reply.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub id: Uuid,
    /// The record that holds it. An answer goes also while its message cannot be stored.
    pub record: Option<Seq>,
    pub delivery: Delivery,
    /// What its record says of it.
    pub recorded: Delivery,
    /// The message that it answers, if it is automatic.
    pub cause: Option<Cause>,
    pub outbox: Outbox,
    pub file: String,
    /// Whether its file has been in the outbox since the server started.
    #[serde(skip)]
    pub was_seen: bool,
    parts: usize,
    made: Moment,
    /// The running time at which it was last needed.
    pub used: Duration,
    #[serde(skip)]
    is_of_this_run: bool,
}

/// Why a reply is sent.
pub enum Origin {
    Staff(Seq),
    DangerSign(Option<Seq>, Cause),
}

/// Enough of an SMS to know it again, and its sender.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// Two bytes of a salted hash. Thousands of numbers share them, so they name nobody.
    pub sender: [u8; 2],
    /// When the network took it, by the network's clock.
    pub sent: DateTime,
    length: usize,
}

/// A moment by two clocks: the running time, and the time of day, which may be wrong.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Moment {
    pub running: Duration,
    time: Time,
}

impl Ledger {
    pub fn load(data: &Path, outbox: Option<&Outbox>) -> Self {
        let (folder, spare) = (data.join(FOLDER), outbox.map(|outbox| outbox.folder.join(SPARE)));
        let read = |path: PathBuf| serde_json::from_slice::<Self>(&fs::read(path).ok()?).ok();
        let saved = spare.clone().and_then(read).or_else(|| read(folder.join(FILE)));
        let empty = Self {
            entries: Vec::new(),
            serial: 0,
            salt: Uuid::new_v4(),
            running: Duration::ZERO,
            counted: Instant::now(),
            folder: folder.clone(),
            spare: spare.clone(),
        };
        saved.map_or(empty, |saved| Self { folder, spare, ..saved })
    }

    /// If neither the card nor the outbox takes it, it is still right until the server stops.
    pub fn save(&mut self) {
        let now = Instant::now();
        (self.running, self.counted) = (self.running + (now - self.counted), now);
        if let Err(error) = self.write() {
            log(format_args!("the day's count of SMS could not be saved: {error}"));
        }
    }

    fn write(&self) -> io::Result<()> {
        let json = serde_json::to_vec(self)?;
        let on_card = files::create_folder(&self.folder).and_then(|()| files::write(&self.folder.join(FILE), &json));
        match (on_card, &self.spare) {
            (Ok(()), Some(spare)) => files::remove(spare),
            (Err(_), Some(spare)) => files::write(spare, &json),
            (on_card, None) => on_card,
        }
    }

    pub fn moment(&self, time: Time) -> Moment {
        Moment { running: self.running + self.counted.elapsed(), time }
    }

    pub fn cause(&self, sender: &Phone, sent: DateTime, text: &str) -> Cause {
        let hash = Sha256::new().chain_update(self.salt).chain_update(sender.ending()).finalize();
        Cause { sender: [hash[0], hash[1]], sent, length: text.len() }
    }

    /// Adds a reply, and saves it before it can be sent, so that no crash leaves one uncounted or unwatched.
    pub fn add(&mut self, id: Uuid, text: &str, origin: Origin, outbox: Outbox, now: Moment) -> &mut Entry {
        let (record, cause) = match origin {
            Origin::Staff(seq) => (Some(seq), None),
            Origin::DangerSign(record, cause) => (record, Some(cause)),
        };
        let index = self.entries.len();
        self.serial += 1;
        self.entries.push(Entry {
            id,
            record,
            delivery: Delivery::Waiting,
            recorded: Delivery::Waiting,
            cause,
            outbox,
            file: outbox::reply_name(cause.is_some(), self.serial, id),
            was_seen: false,
            parts: sms_parts::count(text),
            made: now,
            used: now.running,
            is_of_this_run: true,
        });
        self.save();
        &mut self.entries[index]
    }

    /// The SMS that the last 24 hours have cost. Those that failed count, since some of their parts may have gone.
    pub fn spent(&self, now: Moment) -> usize {
        self.entries.iter().filter(|entry| entry.age(now) < DAY).map(|entry| entry.parts).sum()
    }

    /// Forgets what has not been needed for a day of running, and now and then saves the running time.
    pub fn tidy(&mut self, now: Moment) {
        let before = self.entries.len();
        self.entries.retain(|entry| now.running.saturating_sub(entry.used) < DAY || !entry.is_finished());
        if self.entries.len() < before || (before > 0 && self.counted.elapsed() >= SAVE_EVERY) {
            self.save();
        }
    }
}

impl Entry {
    /// Its age by the running time. The time that the device was off counts only by a clock that is believed.
    pub fn age(&self, now: Moment) -> Duration {
        let running = now.running.saturating_sub(self.made.running);
        let (then, now) = (self.made.time, now.time);
        if self.is_of_this_run || then.time_doubtful || now.time_doubtful {
            return running;
        }
        running.max(now.time.duration_since(then.time).try_into().unwrap_or_default())
    }

    /// Puts its SMS into the outbox. If that fails, the entry is soon found to be lost.
    pub fn post(&mut self, sms: &Sms) {
        let parts = sms_parts::split(&sms.to, &sms.text, self.id.as_bytes()[0]);
        match self.outbox.put(&self.file, &sms_file::write_outgoing(&parts)) {
            Ok(()) => self.was_seen = true,
            Err(error) => log(format_args!("cannot write to {}: {error}", self.outbox.folder.display())),
        }
    }

    fn is_finished(&self) -> bool {
        self.delivery != Delivery::Waiting && (self.record.is_none() || self.recorded == self.delivery)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_days_cost_ends_by_running_time_or_by_a_believed_clock_after_a_restart() -> io::Result<()> {
        let data = tempfile::tempdir()?;
        let at = |running_hours, clock_hours: i64, is_doubtful| Moment {
            running: Duration::from_hours(running_hours),
            time: Time::from_parts(1_800_000_000 + 3_600 * clock_hours, is_doubtful),
        };
        let mut ledger = Ledger::load(data.path(), None);
        ledger.add(Uuid::nil(), &"á".repeat(71), Origin::Staff(1), Outbox::of(data.path()), at(0, 0, false));
        let restarted = Ledger::load(data.path(), None);
        let cases = [
            (at(23, 23, false), [2, 2]),
            (at(24, -900, true), [0, 0]),
            (at(1, -900, false), [2, 2]),
            (at(1, 900, true), [2, 2]),
            (at(1, 24, false), [2, 0]),
        ];
        for (index, (now, spent)) in cases.into_iter().enumerate() {
            assert_eq!([ledger.spent(now), restarted.spent(now)], spent, "case {index}");
        }
        Ok(())
    }
}
