//! The command line. Each command has a file, with its arguments and their `run`.

mod bench;
mod bundle;
#[cfg(feature = "server")]
mod device;
mod doubts;
mod input;
mod manual;
mod message;
mod model;
mod ordered;
mod output;
mod pretty;
mod progress;
mod result_table;
mod screen;
mod screened;
mod screener;
mod summary;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// Screens health messages in English and Spanish for side effects, offline.
///
/// Tamiz marks the drugs, reactions and diseases in a message, and says which messages a person should read first.
/// It gives no diagnosis, and a message that it does not flag may still matter.
#[derive(Parser)]
#[command(name = "tamiz", version, after_help = "Try: tamiz screen --text \"Zoloft gives me nausea\"")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Screen(screen::Screen),
    #[command(subcommand)]
    Model(model::ModelCommand),
    #[cfg(feature = "server")]
    #[command(flatten)]
    Device(device::Device),
    Bench(bench::Bench),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn run(self) -> Result<ExitCode> {
        match self {
            Self::Screen(command) => return command.run(),
            Self::Model(command) => command.run(),
            #[cfg(feature = "server")]
            Self::Device(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Completions(command) => command.run(Cli::command()),
            Self::Man(command) => command.run(Cli::command()),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Cli {
    /// Runs the command, and reports any error on standard error.
    pub fn run(self) -> ExitCode {
        match self.command.run() {
            Ok(status) => status,
            Err(error) if terminal::is_closed_pipe(&error) => ExitCode::SUCCESS,
            Err(error) => {
                terminal::report(&error);
                ExitCode::FAILURE
            }
        }
    }
}
