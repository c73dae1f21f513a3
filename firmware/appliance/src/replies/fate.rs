//! Follows each reply through the outbox, and writes into its record what became of it.

use std::thread;
use std::time::Duration;

use schema::{Change, Delivery, Edit, Reply, Seq, State};
use store::Refusal;

use super::ledger::{Entry, Moment};
use crate::appliance::Appliance;
use crate::notices::Trouble;

const PAUSE: Duration = Duration::from_millis(500);

/// After this long in the outbox, a reply is taken back, and has failed.
const LONGEST_WAIT: Duration = Duration::from_hours(1);

impl Appliance {
    pub fn follow_replies(&self) {
        loop {
            self.check_replies();
            thread::sleep(PAUSE);
        }
    }

    /// Stops the waiting replies of a record that has just been erased, and discards their drafts.
    pub fn forget_replies(&self, erased: Seq) {
        self.replies.drafts.retain(|seq| seq != erased);
        self.check_replies();
    }

    fn check_replies(&self) {
        let mut ledger = self.replies.ledger.lock();
        if ledger.entries.is_empty() {
            return self.report_limit(0);
        }
        let now = ledger.moment(self.store.now());
        let mut has_news = false;
        for entry in ledger.entries.iter_mut().filter(|entry| entry.delivery == Delivery::Waiting) {
            entry.delivery = self.find_out(entry, now);
            has_news |= entry.delivery != Delivery::Waiting;
        }
        // A receipt is removed only once the ledger has what it shows.
        if has_news {
            ledger.save();
        }
        let mut has_recorded = false;
        for entry in ledger.entries.iter_mut().filter(|entry| entry.delivery != entry.recorded) {
            entry.outbox.remove(&entry.file);
            if entry.record.is_some_and(|seq| self.record_news(seq, entry)) {
                (entry.recorded, has_recorded) = (entry.delivery, true);
            }
        }
        if has_recorded {
            ledger.save();
        }
        ledger.tidy(now);
        self.report_limit(ledger.spent(now));
    }

    fn find_out(&self, entry: &mut Entry, now: Moment) -> Delivery {
        let is_erased = entry.record.is_some_and(|seq| matches!(self.store.has(seq), Ok(false)));
        if is_erased {
            return Delivery::Failed;
        }
        let delivery = match entry.outbox.find(&entry.file) {
            Some(Delivery::Waiting) if entry.age(now) >= LONGEST_WAIT => Delivery::Failed,
            Some(delivery) => delivery,
            None if entry.was_seen && !entry.outbox.gives_receipts() => Delivery::Unconfirmed,
            None => Delivery::Lost,
        };
        entry.was_seen = true;
        if delivery.is_failure() {
            self.report_unsent(entry.record);
        }
        delivery
    }

    /// A failure puts the record before staff again. It returns false if the news must be offered again.
    fn record_news(&self, seq: Seq, entry: &Entry) -> bool {
        let edit = Edit { state: entry.delivery.is_failure().then_some(State::New), ..Edit::default() };
        let reply = Some(Reply { id: entry.id, sms: None, delivery: entry.delivery });
        match self.store.append(seq, &Change { time: self.store.now(), edit, reply, ..Change::default() }) {
            Ok(()) => true,
            Err(error) => Refusal::of(&error) == Some(Refusal::Gone),
        }
    }

    pub(super) fn report_unsent(&self, record: Option<Seq>) {
        let message = record.map_or_else(|| "a message that is not stored".into(), |seq| format!("message #{seq}"));
        self.notices.raise(Trouble::SmsUnsent, format!("the reply to {message} was not sent"));
    }

    fn report_limit(&self, spent: usize) {
        let settings = &self.settings.sms;
        if spent > 0 && spent >= settings.staff_limit() {
            let limit = settings.daily_limit;
            self.notices.raise(Trouble::SmsLimit, format!("{spent} SMS in 24 hours; sms.daily_limit is {limit}"));
        } else {
            self.notices.clear(Trouble::SmsLimit);
        }
    }
}
