//! The `tamiz` program.

use std::process::ExitCode;

use clap::Parser;
use tamiz::cli::Cli;

fn main() -> ExitCode {
    Cli::parse().run()
}
