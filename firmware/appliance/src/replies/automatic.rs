//! Answers an SMS that has a danger sign with the site's danger words.

use std::time::Duration;

use anyhow::Result;
use jiff::civil::DateTime;
use schema::{Change, Delivery, Reply, Seq, Sms};
use store::Receipt;
use uuid::Uuid;

use super::ledger::{Cause, DAY, Entry, Ledger, Moment, Origin};
use super::quotes;
use crate::appliance::Appliance;
use crate::language;
use crate::phone::Phone;
use crate::settings::Language;
use crate::sms_parts;

/// How long a number that was answered is not answered again. This is what ends a loop.
const QUIET: Duration = Duration::from_hours(2);

/// This ends a loop with a machine that is slower than that.
const MOST_IN_A_DAY: usize = 3;

/// An SMS that has a danger sign.
pub struct UrgentSms<'a> {
    pub sender: &'a str,
    pub text: &'a str,
    /// When the network took it.
    pub sent: DateTime,
    /// Its record, unless it could not be stored.
    pub receipt: Option<Receipt>,
}

impl Appliance {
    /// However often it is called for one SMS, that is answered once.
    pub fn answer_danger(&self, urgent: &UrgentSms<'_>) {
        let (Some(phone), Some(outbox)) = (self.number_to_answer(urgent), self.replies.outbox()) else { return };
        let seq = urgent.receipt.map(|receipt| receipt.seq);
        let sms = Sms { to: phone.as_str().into(), text: self.danger_words(urgent.text), after: seq.unwrap_or(0) };

        let mut ledger = self.replies.ledger.lock();
        let (now, cause) = (ledger.moment(self.store.now()), ledger.cause(&phone, urgent.sent, urgent.text));
        if let Some(entry) = ledger.entries.iter_mut().find(|entry| entry.cause == Some(cause)) {
            entry.used = now.running;
            if let (None, Some(seq)) = (entry.record, seq) {
                self.record_entry(entry, seq, &sms);
                ledger.save();
            }
            return;
        }
        if was_just_answered(&ledger, cause, now) {
            return;
        }
        if ledger.spent(now) + sms_parts::count(&sms.text) > self.settings.sms.daily_limit.into() {
            if let Some(Receipt { seq, repeat: false }) = urgent.receipt {
                let _ = self.record_answer(seq, Uuid::new_v4(), &sms, Delivery::OverLimit);
                self.report_unsent(Some(seq));
            }
            return;
        }
        let entry = ledger.add(Uuid::new_v4(), &sms.text, Origin::DangerSign(seq, cause), outbox, now);
        if let Some(seq) = seq {
            self.record_entry(entry, seq, &sms);
        }
        entry.post(&sms);
    }

    fn number_to_answer(&self, urgent: &UrgentSms<'_>) -> Option<Phone> {
        let settings = &self.settings.sms;
        let phone = Phone::parse(urgent.sender)?;
        let is_wanted = settings.answer_danger && settings.daily_limit > 0;
        let is_person = !phone.may_be_short_code() && !self.is_echo(urgent.text);
        (is_wanted && is_person && phone.is_allowed(&settings.prefixes)).then_some(phone)
    }

    /// Whether a text quotes the danger words, and patterns find no sign in it beyond theirs.
    fn is_echo(&self, text: &str) -> bool {
        let is_echo_of = |ours: &&String| {
            let our_signs = self.danger_signs(ours);
            quotes::quotes(text, ours) && self.danger_signs(text).iter().all(|sign| our_signs.contains(sign))
        };
        [&self.settings.danger.en, &self.settings.danger.es].iter().any(is_echo_of)
    }

    fn danger_words(&self, text: &str) -> String {
        let (en, es) = (self.settings.danger.en.trim(), self.settings.danger.es.trim());
        match (language::of(text), self.settings.language) {
            (Some(Language::En), _) => en.into(),
            (Some(Language::Es), _) => es.into(),
            _ if en == es => en.into(),
            (None, Language::En) => format!("{en}\n{es}"),
            (None, Language::Es) => format!("{es}\n{en}"),
        }
    }

    /// The answer goes whether its record takes it or not.
    fn record_entry(&self, entry: &mut Entry, seq: Seq, sms: &Sms) {
        entry.record = self.record_answer(seq, entry.id, sms, entry.delivery).is_ok().then_some(seq);
        entry.recorded = entry.delivery;
    }

    fn record_answer(&self, seq: Seq, id: Uuid, sms: &Sms, delivery: Delivery) -> Result<()> {
        let reply = Some(Reply { id, sms: Some(sms.clone()), delivery });
        self.store.append(seq, &Change { time: self.store.now(), reply, ..Change::default() })
    }
}

/// The network's clock shows that hours have passed even if the device was off meanwhile, and has no clock of its own.
fn was_just_answered(ledger: &Ledger, cause: Cause, now: Moment) -> bool {
    let answers = ledger.entries.iter().filter_map(|entry| {
        let earlier = entry.cause.filter(|earlier| earlier.sender == cause.sender)?;
        let by_network = cause.sent.duration_since(earlier.sent).unsigned_abs();
        Some((entry.delivery, entry.age(now).max(by_network)))
    });
    let today: Vec<_> = answers.filter(|&(_, age)| age < DAY).collect();
    // A backlog can hold hours of one person's SMS, and the answer that still waits serves for all of them.
    let is_fresh =
        |&(delivery, age): &(Delivery, _)| delivery == Delivery::Waiting || (age < QUIET && !delivery.is_failure());
    today.len() >= MOST_IN_A_DAY || today.iter().any(is_fresh)
}
