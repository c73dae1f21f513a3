//! Gets passphrases and keys from the user. A secret is never an argument, which other users could see.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use store::{ExposeSecret, Keyring, PublicKey, Refusal, Role, SecretKey, SecretString};

/// How a command that reads messages gets the key.
#[derive(Args)]
pub struct Unlock {
    /// A file whose first line is your passphrase; without it, you are asked
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
    /// Unlock with the recovery key in this file instead
    #[arg(long, value_name = "FILE", conflicts_with = "passphrase_file")]
    recovery_key_file: Option<PathBuf>,
}

impl Unlock {
    /// The key, for any member.
    pub fn key(&self, keyring: &Keyring) -> Result<SecretKey> {
        self.key_for(keyring, |_| true)
    }

    /// The key, for a manager.
    pub fn manager_key(&self, keyring: &Keyring) -> Result<SecretKey> {
        self.key_for(keyring, |_| false)
    }

    /// The key, for a manager or for a reviewer who `is_allowed`. Each member's entry is tried, so no name is needed.
    pub fn key_for(&self, keyring: &Keyring, is_allowed: impl Fn(&str) -> bool) -> Result<SecretKey> {
        if let Some(path) = &self.recovery_key_file {
            return keyring.recover(&secret_keys(std::slice::from_ref(path))?);
        }
        let passphrase = match &self.passphrase_file {
            Some(path) => read(path)?,
            None => ask("Your passphrase: ", "--passphrase-file")?,
        };
        let (allowed, others): (Vec<_>, Vec<_>) =
            keyring.names().partition(|name| keyring.role(name) == Role::Manager || is_allowed(name));
        let unlock = |name: &&str| keyring.unlock(name, &passphrase).ok();
        allowed.iter().find_map(unlock).ok_or_else(|| match others.iter().find(|name| unlock(name).is_some()) {
            Some(name) => anyhow!("only a manager can do this, and {name} is a reviewer; ask a manager"),
            None => Refusal::WrongPassphrase.into(),
        })
    }
}

/// The age secret keys in these files.
pub fn secret_keys(paths: &[PathBuf]) -> Result<SecretKey> {
    let read = |path: &PathBuf| {
        let is_key_itself = path.to_string_lossy().starts_with("AGE-SECRET");
        ensure!(!is_key_itself, "other users can see a command's arguments; put the key in a file, and name that");
        let key = SecretKey::parse(&tables::read_to_string(path)?.into());
        Ok(key.with_context(|| format!("cannot use {}", path.display()))?.text().expose_secret().to_owned())
    };
    SecretKey::parse(&paths.iter().map(read).collect::<Result<Vec<_>>>()?.join("\n").into())
}

/// A passphrase that is being chosen. `option` is how to name its file.
pub fn new_passphrase(file: Option<&Path>, name: &str, option: &str) -> Result<SecretString> {
    if let Some(path) = file {
        return read(path);
    }
    let (first, second) = (ask(&format!("New passphrase for {name}: "), option)?, ask("Once more: ", option)?);
    ensure!(first.expose_secret() == second.expose_secret(), "the two differ; run the command again");
    Ok(first)
}

/// An age public key, or a file that holds one.
pub fn public_key(argument: &str) -> Result<PublicKey> {
    ensure!(!argument.starts_with("AGE-SECRET"), "this is the secret key; give the public one, which begins with age1");
    if argument.starts_with("age1") && !Path::new(argument).exists() {
        return argument.parse();
    }
    let text = tables::read_to_string(Path::new(argument))?;
    text.split_whitespace().find(|word| word.starts_with("age1")).unwrap_or_default().parse()
}

fn read(path: &Path) -> Result<SecretString> {
    let text = SecretString::from(tables::read_to_string(path)?);
    let line = text.expose_secret().trim_start().split(['\r', '\n']).next().unwrap_or_default();
    ensure!(!line.is_empty(), "{} is empty; write the passphrase on its first line", path.display());
    Ok(line.into())
}

fn ask(prompt: &str, option: &str) -> Result<SecretString> {
    let typed = rpassword::prompt_password(prompt).ok();
    Ok(typed
        .with_context(|| format!("cannot ask for a passphrase here; put it in a file, and name that with {option}"))?
        .into())
}
