//! Writes the default terminology as CSV: `cargo run -p lexicon --example terms -- LEXICONS > terms.csv`.

use std::path::PathBuf;

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("name the folder of open lexicons")?);
    let terms = lexicon::sources::gather(&folder)?;
    let section = lexicon::concepts::build(&terms)?;
    eprintln!("{} terms, which take {} bytes in a bundle", terms.len(), section.len());
    lexicon::terms::write(&terms, std::io::stdout().lock())
}
