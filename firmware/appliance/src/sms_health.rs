//! Tells staff when SMS cannot come in or did not go out.

use std::collections::HashMap;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use store::files;

use crate::gammu::status::{self, Fault};
use crate::notices::{Notices, Trouble};
use crate::outbox::{Outbox, UNSENT_PREFIX, is_outgoing, is_reply};

/// How long an SMS may wait in the outbox before staff are told.
const OVERDUE: Duration = Duration::from_mins(2);

pub fn watch(notices: &Notices, inbox: &Path) {
    let mut unsent = Unsent::default();
    loop {
        match status::ask(inbox) {
            Ok(status) => report(notices, status.and_then(|status| status.fault)),
            Err(_) => {
                report(notices, Some(Fault::Daemon("tamiz-sms is not running; see `journalctl -u tamiz-sms`".into())))
            }
        }
        unsent.check(&Outbox::of(inbox).folder, notices, Instant::now());
        thread::sleep(Duration::from_secs(1));
    }
}

/// Fails while one of the notices about SMS stands.
pub fn check(notices: &Notices) -> Result<()> {
    match [Trouble::SmsDaemon, Trouble::Modem, Trouble::SmsUnsent].into_iter().find(|&trouble| notices.has(trouble)) {
        Some(trouble) => bail!("SMS are failing; see the notice {} on the staff's page", trouble.kind()),
        None => Ok(()),
    }
}

/// Raises before it clears, so that the device never looks healthy between two faults.
fn report(notices: &Notices, fault: Option<Fault>) {
    let standing = fault.map(|fault| {
        let (trouble, detail) = match fault {
            Fault::Daemon(detail) => (Trouble::SmsDaemon, detail),
            Fault::Modem(detail) => (Trouble::Modem, detail),
        };
        notices.raise(trouble, detail);
        trouble
    });
    for ended in [Trouble::SmsDaemon, Trouble::Modem].into_iter().filter(|&trouble| Some(trouble) != standing) {
        notices.clear(ended);
    }
}

/// What is known of each file in the outbox, by its name.
#[derive(Default)]
struct Unsent(HashMap<String, Outgoing>);

#[derive(Clone, Copy)]
enum Outgoing {
    WaitingSince(Instant),
    Reported,
}

impl Unsent {
    /// An SMS that failed stays until staff acknowledge it, so that its notice outlasts a restart of the server.
    fn check(&mut self, folder: &Path, notices: &Notices, now: Instant) {
        let names = files::names(folder).unwrap_or_default();
        self.0.retain(|name, _| names.contains(name));
        let acknowledged = !notices.has(Trouble::SmsUnsent);
        for name in names {
            // A reply's failure goes into its record, and is reported from there.
            let failed = name.starts_with(UNSENT_PREFIX) && !is_reply(&name);
            if !failed && !is_outgoing(&name) {
                continue;
            }
            let path = folder.join(&name);
            let outgoing = self.0.entry(name).or_insert(Outgoing::WaitingSince(now));
            match *outgoing {
                Outgoing::WaitingSince(since) if failed || now - since >= OVERDUE => {
                    notices.raise(Trouble::SmsUnsent, "an SMS was not sent; reach its recipient another way".into());
                    *outgoing = Outgoing::Reported;
                }
                Outgoing::Reported if failed && acknowledged => _ = files::remove(&path),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_sms_that_nothing_sends_is_reported_once_and_stays_in_the_outbox() -> Result<()> {
        let (folder, data) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let (notices, start) = (Notices::load(data.path()), Instant::now());
        let mut unsent = Unsent::default();
        let mut is_reported_after = |wait| {
            unsent.check(folder.path(), &notices, start + wait);
            check(&notices).is_err()
        };
        let waiting = folder.path().join("OUTC20270301_101500_00_+34600_sms0.smsbackup");
        fs::write(&waiting, "")?;
        assert!(!is_reported_after(Duration::ZERO));
        assert!(!is_reported_after(OVERDUE / 2));
        assert!(is_reported_after(OVERDUE));
        notices.clear(Trouble::SmsUnsent);
        assert!(!is_reported_after(OVERDUE * 2));
        assert!(waiting.exists());
        Ok(())
    }
}
