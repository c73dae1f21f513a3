//! Gives Gammu the files that `gammu-smsd-inject` puts in the outbox.
//!
//! A file stays while its SMS waits, goes once it is sent, and is renamed if Gammu gives up.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use store::files;

use super::spool::{Outcome, Spool};
use crate::sms_file::{self, Part};

/// What is put before the name of a file that could not be sent.
pub const UNSENT_PREFIX: &str = "UNSENT-";

pub fn is_outgoing(name: &str) -> bool {
    name.starts_with("OUT")
}

pub fn advance(outbox: &Path, spool: &Spool) -> Result<()> {
    let unusable = || format!("cannot use {}", outbox.display());
    for outcome in spool.outcomes()? {
        settle(outbox, &outcome).with_context(unusable)?;
        spool.forget_outcome(&outcome)?;
    }
    for name in files::names(outbox).with_context(unusable)?.iter().filter(|name| is_outgoing(name)) {
        if !spool.is_queued(name)?
            && let Some(parts) = read_whole(&outbox.join(name))
        {
            spool.queue(name, &parts)?;
        }
    }
    Ok(())
}

fn settle(outbox: &Path, Outcome { name, was_sent, .. }: &Outcome) -> std::io::Result<()> {
    let file = outbox.join(name);
    if *was_sent || !file.exists() {
        return files::remove(&file);
    }
    files::rename(&file, &outbox.join(format!("{UNSENT_PREFIX}{name}")))
}

/// A file may still be being written. One that never becomes whole stays, and the server reports it.
fn read_whole(file: &Path) -> Option<Vec<Part>> {
    let parts = sms_file::read(&fs::read(file).ok()?);
    let last = parts.last()?;
    (!last.cut_short && parts.len() == last.position().total).then_some(parts)
}
