//! The appliance's commands.

mod export;
mod init;
mod secrets;
mod serve;
mod staff;
mod update;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand, ValueHint};

#[derive(Subcommand)]
pub enum Device {
    Init(init::Init),
    Serve(serve::Serve),
    #[command(subcommand)]
    Staff(staff::Staff),
    Export(export::Export),
    Update(update::Update),
    Rollback(update::Rollback),
    Trust(update::Trust),
}

impl Device {
    pub fn run(self) -> Result<()> {
        crate::appliance::keep_memory_private()?;
        match self {
            Self::Init(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Staff(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Update(command) => command.run(),
            Self::Rollback(command) => command.run(),
            Self::Trust(command) => command.run(),
        }
    }
}

#[derive(Args)]
pub struct DataOption {
    /// The device's data folder
    #[arg(long = "data", value_name = "DIR", value_hint = ValueHint::DirPath)]
    path: PathBuf,
}
