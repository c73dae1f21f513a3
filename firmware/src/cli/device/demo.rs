//! `tamiz demo`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueHint};

/// Write made-up exports of three sites, to try `import`, `signals` and the staff's page on
///
/// Import them into a data folder of their own, and never into one that holds real reports.
#[derive(Args)]
#[command(after_help = "Example: tamiz demo made-up && tamiz init --data trial && tamiz import --data trial made-up/*")]
pub struct Demo {
    /// A new folder for the files
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        let folder = self.folder;
        fs::create_dir(&folder).with_context(|| format!("cannot make {}; name a new folder", folder.display()))?;
        for (site, export) in appliance::demo::exports()? {
            let path = folder.join(site.to_lowercase().replace(' ', "-")).with_extension("jsonl");
            fs::write(&path, export).with_context(|| format!("cannot write {}", path.display()))?;
            writeln!(io::stdout(), "{}", path.display())?;
        }
        Ok(())
    }
}
