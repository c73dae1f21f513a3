//! `tamiz import`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use appliance::Catalog;
use appliance::import::{Imported, Importer};
use clap::{Args, ValueHint};
use store::Keyring;

use super::data::DataOption;
use super::open_folder::OpenFolder;
use super::secrets::{self, Unlock};
use crate::cli::terminal::{note, printable, report};

/// Take in other devices' exports, also under a running server
///
/// Each record is kept once, at its newest, in whatever order the files come. What was changed here stays, and what a
/// site has erased is erased here. A file that is damaged changes nothing, and does not stop the others.
#[derive(Args)]
#[command(after_help = "Example: tamiz import --data headquarters --identity headquarters.key /media/usb/*.jsonl.age")]
pub struct Import {
    #[command(flatten)]
    data: DataOption,
    #[command(flatten)]
    unlock: Unlock,
    /// A file with the age secret key that opens encrypted exports; give it again for each further key
    #[arg(long, value_name = "KEY", value_hint = ValueHint::FilePath)]
    identity: Vec<PathBuf>,
    /// Files from `tamiz export --format jsonl`, plain or encrypted; `-` is standard input
    #[arg(value_name = "EXPORT", required = true, value_hint = ValueHint::FilePath)]
    exports: Vec<PathBuf>,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let keyring = Keyring::load(&self.data.path)?;
        let identity = (!self.identity.is_empty()).then(|| secrets::secret_keys(&self.identity)).transpose()?;
        let (folder, mut catalog) =
            (OpenFolder::new(&self.data.path, self.unlock.manager_key(&keyring)?)?, Catalog::default());
        let mut importer = Importer::new(folder.source(), &mut catalog, identity.as_ref())?;

        let mut refused = 0;
        for path in &self.exports {
            let name = printable(&path.display().to_string());
            match import(&mut importer, path).with_context(|| format!("{name} was not imported")) {
                // Nobody may be reading, and the other files must be imported all the same.
                Ok(imported) => {
                    let _ = writeln!(io::stdout(), "{name}: {}", describe(&imported));
                    for id in imported.sent_cases_erased {
                        let id = id.simple();
                        note(format_args!(
                            "a case that had been sent is erased; tell the centre that its id ends in {id:X}"
                        ));
                    }
                }
                Err(error) => {
                    report(&error);
                    refused += 1;
                }
            }
        }
        ensure!(refused == 0, "{refused} of {} files changed nothing", self.exports.len());
        Ok(())
    }
}

fn import(importer: &mut Importer<'_>, path: &Path) -> Result<Imported> {
    if path == Path::new("-") {
        return importer.import(io::stdin().lock());
    }
    ensure!(!path.is_dir(), "it is a folder; name the files in it");
    importer.import(File::open(path)?)
}

fn describe(&Imported { added, updated, unchanged, erased, left_erased, unreadable, .. }: &Imported) -> String {
    let rare = [(erased, "erased"), (left_erased, "left out as erased"), (unreadable, "unreadable at their site")];
    let rare: String =
        rare.iter().filter(|(count, _)| *count > 0).map(|(count, fate)| format!(", {count} {fate}")).collect();
    format!("{added} new, {updated} updated, {unchanged} unchanged{rare}")
}
