//! Gives Gammu the files that the server and `gammu-smsd-inject` put in the outbox.
//!
//! A file stays while its SMS waits, and removing it stops the SMS. It is renamed if Gammu gives up. Once it is sent it
//! goes, but a reply is renamed, as a receipt for the server.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};
use store::files;

use super::spool::{Outcome, Spool};
use crate::outbox::{SENT_PREFIX, UNSENT_PREFIX, is_outgoing, is_reply};
use crate::sms_file::{self, Part};

pub fn advance(outbox: &Path, spool: &Spool) -> Result<()> {
    let unusable = || format!("cannot use {}", outbox.display());
    for outcome in spool.outcomes()? {
        settle(outbox, &outcome).with_context(unusable)?;
        spool.forget_outcome(&outcome)?;
    }
    let (names, queued) = (files::names(outbox).with_context(unusable)?, spool.queued()?);
    for name in queued.iter().filter(|name| !names.contains(name)) {
        spool.withdraw(name)?;
    }
    for name in names.iter().filter(|name| is_outgoing(name) && !queued.contains(name)) {
        if let Some(parts) = read_whole(&outbox.join(name)) {
            spool.queue(name, &parts)?;
        }
    }
    Ok(())
}

fn settle(outbox: &Path, Outcome { name, was_sent, .. }: &Outcome) -> io::Result<()> {
    let file = outbox.join(name);
    let prefix = match was_sent {
        true if is_reply(name) => SENT_PREFIX,
        true => return files::remove(&file),
        false => UNSENT_PREFIX,
    };
    match files::rename(&file, &outbox.join(format!("{prefix}{name}"))) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        renamed => renamed,
    }
}

/// A file may still be being written. One that never becomes whole stays, and the server reports it.
fn read_whole(file: &Path) -> Option<Vec<Part>> {
    let parts = sms_file::read(&fs::read(file).ok()?);
    let last = parts.last()?;
    (!last.cut_short && parts.len() == last.position().total).then_some(parts)
}
