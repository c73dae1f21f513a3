//! `tamiz-trainer keygen`

use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use minisign::{KeyAlgorithm, KeyPair};

#[derive(clap::Args)]
#[command(after_help = "Example: tamiz-trainer keygen site")]
pub struct Args {
    /// The start of the two files' names: NAME.key signs, and devices trust NAME.pub
    name: PathBuf,
    #[command(flatten)]
    passphrase: Passphrase,
}

#[derive(clap::Args)]
pub struct Passphrase {
    /// A file whose first line is the key's passphrase; without it, you are asked
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
}

impl Passphrase {
    /// Given `None`, minisign asks at the terminal.
    pub fn read(&self) -> Result<Option<String>> {
        let Some(path) = &self.passphrase_file else { return Ok(None) };
        let text = tables::read_to_string(path)?;
        let line = text.trim_start().split(['\r', '\n']).next().unwrap_or_default().trim_end();
        ensure!(!line.is_empty(), "{} is empty; write the passphrase on its first line", path.display());
        Ok(Some(line.into()))
    }

    /// What to say if it could not be had, or was wrong.
    pub fn advice(&self) -> &'static str {
        match self.passphrase_file {
            Some(_) => "check the key and the passphrase file",
            None => "type its passphrase at a terminal, or name a file with --passphrase-file",
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let [secret, public] = ["key", "pub"].map(|extension| args.name.with_added_extension(extension));
    for path in [&secret, &public] {
        ensure!(!path.exists(), "{} exists, and devices may depend on it; choose another name", path.display());
    }
    let pair = KeyPair::generate_encrypted_keypair(KeyAlgorithm::Ed25519, args.passphrase.read()?)
        .with_context(|| format!("no key was made; {}", args.passphrase.advice()))?;
    create(&secret, 0o600, &pair.sk.to_box(Some("Tamiz signing key"))?.to_bytes())?;
    create(&public, 0o644, &pair.pk.to_box()?.to_bytes())?;
    eprintln!("keep {} secret, and away from the devices", secret.display());
    eprintln!("on each device, run: tamiz trust --data DIR {}", public.display());
    Ok(())
}

fn create(path: &Path, mode: u32, bytes: &[u8]) -> Result<()> {
    let write = || {
        let mut file = OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
