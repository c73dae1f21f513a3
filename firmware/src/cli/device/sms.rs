//! `tamiz sms`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};

/// Run Gammu SMSD, pass its SMS to `tamiz serve`, and report its faults there
///
/// An SMS leaves the SIM only once the server has stored it. The service tamiz-sms runs this command.
#[derive(Args)]
pub struct Sms {
    /// Gammu's settings, which name the modem, the PIN, the inbox and the outbox
    #[arg(long, value_name = "FILE", default_value = "/etc/tamiz/gammu-smsdrc")]
    config: PathBuf,
    /// A folder for Gammu's database, which holds texts and so must be in memory
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = "/run/tamiz-sms")]
    spool: PathBuf,
    /// A folder that outlasts a reboot, in which to note that a PIN was tried
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = "/var/lib/tamiz/sms")]
    state: PathBuf,
}

impl Sms {
    pub fn run(self) -> Result<()> {
        appliance::gammu::supervise(&self.config, &self.spool, &self.state)
    }
}
