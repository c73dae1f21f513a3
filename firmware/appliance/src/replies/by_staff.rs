//! Sends what a member of staff has written, or says why it cannot be sent.

use std::fmt;

use anyhow::{Result, ensure};
use schema::{Change, Channel, Delivery, Record, Reply, Seq, Sms};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::ledger::Origin;
use crate::appliance::Appliance;
use crate::outbox::Outbox;
use crate::phone::Phone;
use crate::sessions::Staff;
use crate::sms_parts;

/// The most SMS in one reply.
pub const MAX_PARTS: usize = 6;

/// A reply as it is typed. Its `id` lets it be posted again without going twice.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Typed {
    pub id: Uuid,
    pub text: String,
    /// The number that its author was shown.
    pub to: String,
}

/// Why a reply cannot be sent. The staff's page has words for each, in `pages/reply-words.js`.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    Imported,
    NoService,
    NoNumber,
    Barred,
    OtherNumber,
    UsedId,
    Empty,
    TooLong,
    Limit,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Imported => "this message was imported; answer it at its site",
            Self::NoService => "this device has no outbox that Gammu sends from; set up SMS",
            Self::NoNumber => "this message has no telephone number that takes SMS",
            Self::Barred => "this number is costly, or outside sms.prefixes; reach the person another way",
            Self::OtherNumber => "`to` is not this message's number; read its thread again",
            Self::UsedId => "another reply has this id; give this one a new id",
            Self::Empty => "the text is empty",
            Self::TooLong => "the text takes too many SMS; shorten it",
            Self::Limit => "the day's SMS are used up; reply later, or raise sms.daily_limit",
        })
    }
}

impl Typed {
    /// The text as it is sent. Gammu would take a zero for its end.
    fn words(&self) -> String {
        self.text.replace(|character: char| character.is_control() && character != '\n', " ").trim().into()
    }

    pub fn parts(&self) -> usize {
        sms_parts::count(&self.words())
    }
}

impl Appliance {
    /// The number that a reply to this record would go to, and the outbox that it would go through.
    pub fn route(&self, record: &Record) -> Result<(Phone, Outbox), Obstacle> {
        if record.message.site_seq.is_some() {
            return Err(Obstacle::Imported);
        }
        let is_in_use = |outbox: &Outbox| record.message.channel == Channel::Sms || !outbox.may_be_unused();
        let outbox = self.replies.outbox().filter(is_in_use).ok_or(Obstacle::NoService)?;
        let phone = Phone::of(record).ok_or(Obstacle::NoNumber)?;
        if phone.is_allowed(&self.settings.sms.prefixes) { Ok((phone, outbox)) } else { Err(Obstacle::Barred) }
    }

    /// How many more SMS staff may send now.
    pub fn parts_left(&self) -> usize {
        let ledger = self.replies.ledger.lock();
        self.settings.sms.staff_limit().saturating_sub(ledger.spent(ledger.moment(self.store.now())))
    }

    /// Sends a reply to record `seq`, unless it was sent already. `after` is the person's newest message.
    pub fn reply(&self, staff: &Staff, seq: Seq, after: Seq, typed: &Typed) -> Result<()> {
        let mut ledger = self.replies.ledger.lock();
        let (record, text) = (self.store.record(&staff.unlocked.key, seq)?, typed.words());
        let same_id = record.replies().filter(|(_, reply)| reply.id == typed.id).find_map(|(_, it)| it.sms.as_ref());
        if let Some(earlier) = same_id {
            ensure!(earlier.text == text, Obstacle::UsedId);
            return Ok(());
        }
        let (phone, outbox) = self.route(&record).map_err(anyhow::Error::msg)?;
        let (time, parts) = (self.store.now(), typed.parts());
        let now = ledger.moment(time);
        ensure!(Phone::parse(&typed.to).as_ref() == Some(&phone), Obstacle::OtherNumber);
        ensure!(parts > 0, Obstacle::Empty);
        ensure!(parts <= MAX_PARTS, Obstacle::TooLong);
        ensure!(ledger.spent(now) + parts <= self.settings.sms.staff_limit(), Obstacle::Limit);

        let sms = Sms { to: phone.as_str().into(), text, after };
        let reply = Some(Reply { id: typed.id, sms: Some(sms.clone()), delivery: Delivery::Waiting });
        let change = Change { author: Some(staff.name.clone()), time, reply, ..Change::default() };
        let entry = ledger.add(typed.id, &sms.text, Origin::Staff(seq), outbox, now);
        if let Err(error) = self.store.append(seq, &change) {
            ledger.entries.pop();
            ledger.save();
            return Err(error);
        }
        entry.post(&sms);
        Ok(())
    }
}
