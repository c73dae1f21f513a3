//! The appliance's commands.

mod data;
mod demo;
mod export;
mod import;
mod init;
mod open_folder;
mod rescue;
mod secrets;
mod serve;
mod signals;
mod sms;
mod staff;
mod update;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Device {
    Init(init::Init),
    Serve(serve::Serve),
    Sms(sms::Sms),
    #[command(subcommand)]
    Staff(staff::Staff),
    Export(export::Export),
    Import(import::Import),
    Signals(signals::Signals),
    Demo(demo::Demo),
    Rescue(rescue::Rescue),
    Update(update::Update),
    Rollback(update::Rollback),
    Trust(update::Trust),
}

impl Device {
    pub fn run(self) -> Result<()> {
        appliance::keep_memory_private()?;
        match self {
            Self::Init(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Sms(command) => command.run(),
            Self::Staff(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Signals(command) => command.run(),
            Self::Demo(command) => command.run(),
            Self::Rescue(command) => command.run(),
            Self::Update(command) => command.run(),
            Self::Rollback(command) => command.run(),
            Self::Trust(command) => command.run(),
        }
    }
}
