//! `tamiz rescue`.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use clap::Args;
use store::{Keyring, Store};

use super::data::DataOption;
use super::secrets::Unlock;

/// Take in the records of each database in DIR/damaged, also under a running server
///
/// No record is doubled, and none that staff have erased returns, so it is safe to run again. The databases stay as
/// they are. A record keeps its number, unless the store has given the same numbers to others.
#[derive(Args)]
#[command(after_help = "Example: tamiz rescue --data clinic")]
pub struct Rescue {
    #[command(flatten)]
    data: DataOption,
    #[command(flatten)]
    unlock: Unlock,
}

impl Rescue {
    pub fn run(self) -> Result<()> {
        let data = &self.data.path;
        let key = self.unlock.manager_key(&Keyring::load(data)?)?;
        let rescues = Store::open(data)?.rescue(&key).context("the rescue was cut short, and can be run again")?;
        ensure!(!rescues.is_empty(), "no folder in {} holds a messages.db to take in", data.join("damaged").display());
        for store::Rescue { folder, taken, known, erased, unreadable } in rescues {
            let counts = format!("{taken} taken in, {known} already there, {erased} erased, {unreadable} unreadable");
            writeln!(io::stdout(), "{}: {counts}", folder.display())?;
        }
        Ok(())
    }
}
