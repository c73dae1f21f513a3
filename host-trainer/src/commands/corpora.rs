//! `tamiz-trainer corpora`

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of downloads, laid out as docs/corpora.md says
    downloads: PathBuf,
    /// The folder for the JSON Lines
    #[arg(long, value_name = "DIR", default_value = "corpora")]
    out: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    for (path, rows) in corpus::rebuild(&args.downloads, &args.out)? {
        eprintln!("wrote {} ({rows} rows)", path.display());
    }
    Ok(())
}
