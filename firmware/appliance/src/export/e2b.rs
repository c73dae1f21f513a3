//! Cases as ICH E2B(R3), for a national centre. Comments name the elements by their numbers in ICH's guide.
//!
//! A case becomes a `report`, unless it has `faults`. `message` and `patient` lay that out, in the elements of `hl7`.

mod faults;
mod hl7;
mod message;
mod patient;
mod report;

use std::fmt;
use std::io::Write;

use anyhow::{Result, bail, ensure};
use schema::{Record, Sent, Seq, State};
use serde::Serialize;

pub use self::faults::Fault;
use self::report::Report;
pub(super) use self::report::{case_id, meddra_code};
use crate::catalog::Source;
use crate::coder::Coder;
use crate::settings::{self, Settings};

/// Which cases to write.
#[derive(Debug, PartialEq, Eq)]
pub enum Choice {
    /// Those that are not marked as sent, or have changed since.
    Due,
    All,
    Only(Vec<Seq>),
}

impl Choice {
    pub fn new(named: Vec<Seq>, all: bool) -> Self {
        match (named.is_empty(), all) {
            (false, _) => Self::Only(named),
            (true, true) => Self::All,
            (true, false) => Self::Due,
        }
    }
}

/// The chosen cases, sorted by whether they can be written.
#[derive(Default, Serialize)]
pub struct Batch {
    /// What the settings lack.
    lines_to_add: Vec<&'static str>,
    /// The chosen numbers that no case has.
    unknown: Vec<Seq>,
    pub whole: Vec<Report>,
    pub held_back: Vec<HeldBack>,
    /// How many were left out because they stand as they were sent.
    pub already_sent: usize,
}

/// A case that a centre would refuse.
#[derive(Serialize)]
pub struct HeldBack {
    seq: Seq,
    faults: Vec<Fault>,
}

impl Batch {
    pub fn gather(source: Source<'_>, settings: &Settings, choice: &Choice) -> Result<Self> {
        let mut batch = Self { lines_to_add: settings.e2b.lines_to_add(&settings.site), ..Self::default() };
        let mut seqs = source.store.queue(Some(State::Case))?;
        seqs.sort_unstable();
        if let Choice::Only(named) = choice {
            batch.unknown = named.iter().copied().filter(|seq| !seqs.contains(seq)).collect();
            seqs.retain(|seq| named.contains(seq));
        }
        source.each(&seqs, |record| {
            if *choice == Choice::Due && matches!(record.sent(), Sent::At(_)) {
                batch.already_sent += 1;
                return Ok(());
            }
            match Report::new(&record, source.coder, settings) {
                Ok(report) => batch.whole.push(report),
                Err(faults) => batch.held_back.push(HeldBack { seq: record.seq, faults }),
            }
            Ok(())
        })?;
        Ok(batch)
    }

    /// Says what to do, if no valid file can be made of it.
    pub fn check(&self) -> Result<()> {
        ensure!(
            self.lines_to_add.is_empty(),
            "E2B needs these lines in the data folder's {}, with your own values:\n{}",
            settings::FILE,
            self.lines_to_add.join("\n")
        );
        if let Some(seq) = self.unknown.first() {
            bail!("there is no case #{seq}; the staff's page lists their numbers");
        }
        match (self.whole.len(), self.held_back.len(), self.already_sent) {
            (0, 0, 0) => bail!("there are no cases; make one from a message on the staff's page"),
            (0, 0, _) => bail!("every case is marked as sent; to write them again, add --all or --case NUMBER"),
            (0, ..) => bail!("no case is whole, so nothing was written; complete them on the staff's page"),
            _ => Ok(()),
        }
    }

    pub(super) fn write(&self, settings: &Settings, out: &mut dyn Write) -> Result<()> {
        self.check()?;
        Ok(message::write_batch(&self.whole, settings, out)?)
    }
}

/// What keeps a case out of a file.
pub fn faults(case: &Record, coder: &Coder, settings: &Settings) -> Vec<Fault> {
    Report::new(case, coder, settings).err().unwrap_or_default()
}

impl fmt::Display for HeldBack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "case #{} is held back:", self.seq)?;
        self.faults.iter().try_for_each(|fault| write!(f, "\n{fault}"))
    }
}
