//! `tamiz export`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use store::{Keyring, files};

use super::data::DataOption;
use super::open_folder::OpenFolder;
use super::secrets::{self, Unlock};
use appliance::export::{self, Contents, Format};

/// Write every record, for headquarters, a spreadsheet or retraining
///
/// In JSON Lines, `labels` and `spans` hold only what staff asserted, and the model's output is under `predicted`.
#[derive(Args)]
#[command(after_help = "Example: tamiz export --data clinic --format csv --encrypt --output /media/usb/march.csv.age")]
pub struct Export {
    #[command(flatten)]
    data: DataOption,
    #[command(flatten)]
    unlock: Unlock,
    /// The format
    #[arg(long)]
    format: Format,
    /// Write this new file, in place of standard output; it needs --encrypt, --encrypt-to or --plain
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Encrypt to headquarters' key, or to the recovery key; `age --decrypt` opens the file
    #[arg(long)]
    encrypt: bool,
    /// Encrypt to this age public key, or to the one in this file
    #[arg(long, value_name = "KEY", conflicts_with = "encrypt")]
    encrypt_to: Option<String>,
    /// Do not encrypt: anyone who gets the file can read the messages
    #[arg(long, conflicts_with_all = ["encrypt", "encrypt_to"])]
    plain: bool,
}

impl Export {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.output.is_none() || self.encrypt || self.encrypt_to.is_some() || self.plain,
            "the file would hold patients' messages; add --encrypt, or --plain to let anyone who gets it read them"
        );
        let keyring = Keyring::load(&self.data.path)?;
        let named = self.encrypt_to.as_deref().map(secrets::public_key).transpose()?;
        let encrypt_to = named.as_ref().or(self.encrypt.then(|| keyring.recovery_key()));
        // A message can hold commands for a terminal, and only JSON spells them out.
        let readable = self.format == Format::Jsonl && encrypt_to.is_none();
        ensure!(readable || self.output.is_some() || !io::stdout().is_terminal(), "name a file with --output");

        let folder = OpenFolder::new(&self.data.path, self.unlock.manager_key(&keyring)?)?;
        let contents = Contents::of(&folder.catalog()?);
        let (source, settings) = (folder.source(), &folder.settings);
        let export = export::Export { source, contents: &contents, settings, format: self.format, encrypt_to };
        match &self.output {
            Some(path) => save(&export, path).with_context(|| format!("cannot write {}", path.display())),
            None => export.write(&mut io::stdout().lock()),
        }
    }
}

/// On return the stick can be pulled out. Half an export is not left to pass for a whole one.
fn save(export: &export::Export<'_>, path: &Path) -> Result<()> {
    let mut file = files::create(path)?;
    let saved = export.write(&mut file).and_then(|()| Ok(file.sync_all().and_then(|()| files::sync_name(path))?));
    saved.inspect_err(|_| _ = files::remove(path))
}
