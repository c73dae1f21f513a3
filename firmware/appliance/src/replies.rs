//! SMS that go back to a message's sender. `docs/sms.md` has the rules.
//!
//! Staff's replies (`by_staff`) and the answers to danger signs (`automatic`) go into the `ledger`, the record and the
//! outbox, in that order. `fate` follows them from there, and `thread` shows them among the person's messages.

pub mod automatic;
pub mod by_staff;
mod fate;
mod ledger;
mod quotes;
pub mod thread;

use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use self::ledger::Ledger;
use crate::drafts::Drafts;
use crate::outbox::Outbox;

/// What the server keeps about replies, outside the records.
pub struct Replies {
    inbox: Option<PathBuf>,
    /// Whoever sends or follows a reply holds it throughout.
    ledger: Mutex<Ledger>,
    /// What staff have typed and not sent.
    pub drafts: Drafts,
}

impl Replies {
    pub fn new(data: &Path, inbox: Option<&Path>) -> Self {
        let ledger = Ledger::load(data, inbox.map(Outbox::of).as_ref()).into();
        Self { inbox: inbox.map(Into::into), ledger, drafts: Drafts::default() }
    }

    /// The outbox, if there is one that takes files.
    fn outbox(&self) -> Option<Outbox> {
        self.inbox.as_deref().map(Outbox::of).filter(Outbox::is_writable)
    }
}
