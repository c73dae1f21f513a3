//! `tamiz export`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use appliance::export::e2b::{Batch, Choice};
use appliance::export::{self, Document, Format};
use clap::Args;
use store::{Keyring, files};

use super::data::DataOption;
use super::open_folder::OpenFolder;
use super::secrets::{self, Unlock};
use crate::cli::terminal::{note, sum_up};

/// Write the records for headquarters, a spreadsheet or retraining, or the cases for a national centre
///
/// In JSON Lines, `labels` and `spans` hold only what staff asserted, and the model's output is under `predicted`.
///
/// E2B holds each case that is not marked as sent, or has changed since. A case that is not whole is left out, and
/// named on standard error with what it lacks.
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
    /// With e2b: only the case with this number, even if it was sent; give it again for each further case
    #[arg(long, value_name = "NUMBER")]
    case: Vec<i64>,
    /// With e2b: also the cases that were sent and have not changed
    #[arg(long, conflicts_with = "case")]
    all: bool,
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
            "the file would hold patients' reports; add --encrypt, or --plain to let anyone who gets it read them"
        );
        let choice = Choice::new(self.case, self.all);
        ensure!(self.format == Format::E2b || choice == Choice::Due, "--case and --all are for --format e2b");
        let keyring = Keyring::load(&self.data.path)?;
        let named = self.encrypt_to.as_deref().map(secrets::public_key).transpose()?;
        let encrypt_to = named.as_ref().or(self.encrypt.then(|| keyring.recovery_key()));
        // A message can hold commands for a terminal, and only JSON spells them out.
        let readable = self.format == Format::Jsonl && encrypt_to.is_none();
        ensure!(readable || self.output.is_some() || !io::stdout().is_terminal(), "name a file with --output");

        let folder = OpenFolder::new(&self.data.path, self.unlock.manager_key(&keyring)?)?;
        let (source, settings) = (folder.source(), &folder.settings);
        let document = Document::new(self.format, &choice, &folder.catalog()?, source, settings)?;
        if let Document::E2b(batch) = &document {
            batch.held_back.iter().for_each(note);
            batch.check()?;
        }
        let export = export::Export { source, document: &document, settings, encrypt_to };
        match &self.output {
            Some(path) => save(&export, path).with_context(|| format!("cannot write {}", path.display()))?,
            None => export.write(&mut io::stdout().lock())?,
        }
        if let Document::E2b(batch) = &document {
            sum_up(describe(batch));
        }
        Ok(())
    }
}

fn describe(Batch { whole, held_back, already_sent, .. }: &Batch) -> String {
    let numbers: Vec<_> = whole.iter().map(|report| format!("#{}", report.seq)).collect();
    let (written, held_back, numbers) = (whole.len(), held_back.len(), numbers.join(", "));
    format!(
        "{written} written ({numbers}), {held_back} held back, {already_sent} left out as sent\n\
        once the centre has the file, mark its cases as sent on the staff's page"
    )
}

/// On return the stick can be pulled out. Half an export is not left to pass for a whole one.
fn save(export: &export::Export<'_>, path: &Path) -> Result<()> {
    let mut file = files::create(path)?;
    let saved = export.write(&mut file).and_then(|()| Ok(file.sync_all().and_then(|()| files::sync_name(path))?));
    saved.inspect_err(|_| _ = files::remove(path))
}
