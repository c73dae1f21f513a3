//! `tamiz update`, `tamiz rollback` and `tamiz trust`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::data::DataOption;
use appliance::signing::SigningKey;
use appliance::update::{MAX_BUNDLE_BYTES, roll_back, update};

/// Check a signed bundle and switch to it, also under a running server
///
/// A bundle is refused if it is unsigned or altered, has a lower serial number, loses a label, fails its own test
/// messages on this processor, misses a message that the one in use must flag, or flags many that it does not.
#[derive(Args)]
pub struct Update {
    #[command(flatten)]
    data: DataOption,
    /// The bundle, signed with `tamiz-trainer sign`
    bundle: PathBuf,
}

impl Update {
    pub fn run(self) -> Result<()> {
        let install = || {
            let size = self.bundle.metadata()?.len();
            ensure!(size <= MAX_BUNDLE_BYTES as u64, "a bundle may have {} MB at most", MAX_BUNDLE_BYTES >> 20);
            update(&self.data.path, fs::read(&self.bundle)?.into())
        };
        announce(&install().with_context(|| format!("{} was not installed", self.bundle.display()))?)
    }
}

/// Return to the bundle before the one in use
#[derive(Args)]
pub struct Rollback {
    #[command(flatten)]
    data: DataOption,
}

impl Rollback {
    pub fn run(self) -> Result<()> {
        announce(&roll_back(&self.data.path, None)?)
    }
}

fn announce(version: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "in use: {}", crate::cli::terminal::printable(version))?)
}

/// Accept updates that are signed with a key
#[derive(Args)]
pub struct Trust {
    #[command(flatten)]
    data: DataOption,
    /// The public key, from `tamiz-trainer keygen`
    #[arg(value_name = "KEY.pub")]
    key: PathBuf,
}

impl Trust {
    pub fn run(self) -> Result<()> {
        let path = SigningKey::read(&self.key)?.trust(&self.data.path)?;
        Ok(writeln!(io::stdout(), "trusted until you remove {}", path.display())?)
    }
}
