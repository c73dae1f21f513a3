//! Uses the Rust library as a program would, for `make bench-features` to time.

use std::fs;
use std::hint::black_box;
use std::path::PathBuf;

use clap::Parser;
use engine::{DangerSigns, Engine};

/// Screen each line of a file, and write nothing
#[derive(Parser)]
struct Arguments {
    file: PathBuf,
    /// The bundle; without it, only danger signs and their denials are looked for
    #[arg(long)]
    model: Option<PathBuf>,
}

fn main() -> anyhow::Result<()> {
    let Arguments { file, model } = Arguments::parse();
    let texts = fs::read_to_string(file)?;
    if let Some(model) = model {
        let engine = Engine::open(&model)?;
        for text in texts.lines() {
            black_box(engine.screen(text)?);
        }
    } else {
        let signs = DangerSigns::builtin();
        for text in texts.lines() {
            black_box(signs.find(text));
        }
    }
    Ok(())
}
