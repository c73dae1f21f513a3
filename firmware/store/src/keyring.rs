//! The device's key, locked once for each staff member and once for recovery.
//!
//! It lives outside the database, and twice, because without it every message is lost.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use age::secrecy::{ExposeSecret, SecretString};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use zeroize::Zeroizing;

use crate::{PublicKey, Refusal, SecretKey, damaged, files};

/// The base-2 logarithm of scrypt's work factor. It takes 128 MB, which the smallest boards have.
pub const DEFAULT_PASSPHRASE_COST: u8 = 17;

const MIN_PASSPHRASE: usize = 12;
const MAX_NAME: usize = 64;
const COPIES: [&str; 2] = ["keyring", "keyring.copy"];

/// Who can unlock a device's messages.
#[derive(Clone, Serialize, Deserialize)]
pub struct Keyring {
    public_key: PublicKey,
    recovery_key: PublicKey,
    passphrase_cost: u8,
    locked_for_recovery: Vec<u8>,
    staff: BTreeMap<String, Vec<u8>>,
    /// All other members are managers.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    reviewers: BTreeSet<String>,
}

/// What the program lets a member do. Both roles unlock the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// Reads, codes and answers messages, and makes cases.
    Reviewer,
    /// Also exports, imports, erases, and changes the model and the staff.
    Manager,
}

impl Keyring {
    /// Makes a new key for a device, with its first staff member, who is a manager.
    pub fn new(name: &str, passphrase: &SecretString, recovery_key: PublicKey, passphrase_cost: u8) -> Result<Self> {
        let (key, public_key) = SecretKey::generate()?;
        let locked_for_recovery = recovery_key.seal(key.text().expose_secret().as_bytes())?;
        let (staff, reviewers) = Default::default();
        let mut keyring = Self { public_key, recovery_key, passphrase_cost, locked_for_recovery, staff, reviewers };
        keyring.add(name, passphrase, &key)?;
        Ok(keyring)
    }

    /// Reads the first whole copy in a data folder.
    pub fn load(data: &Path) -> Result<Self> {
        let [first, second] = copies(data);
        Self::read(&first).or_else(|error| Self::read(&second).map_err(|_| error)).with_context(|| {
            let data = data.display();
            match folder_is_absent(&first) {
                true => format!("{data} is not set up; run `tamiz init --data {data}`"),
                false => format!("cannot read the keys in {data}; run as its owner, or restore `keys` from a backup"),
            }
        })
    }

    /// Whether a data folder has keys, whole or not.
    pub fn exists(data: &Path) -> bool {
        copies(data).iter().any(|path| path.exists())
    }

    /// Changes the keyring of a data folder, with other writers kept out.
    pub fn change(data: &Path, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        Self::load(data)?;
        let _lock = files::lock(&data.join("keys"))?;
        let mut keyring = Self::load(data)?;
        change(&mut keyring)?;
        keyring.save(data)
    }

    /// Sets a damaged copy aside, and makes the two alike again.
    pub(crate) fn mend(data: &Path) -> Result<()> {
        let paths = copies(data);
        for path in paths.iter().filter(|path| path.exists() && Self::read(path).is_err()) {
            damaged::set_aside(data, "keys", &[path])?;
        }
        let [first, second] = paths.map(|path| fs::read(path).ok());
        if first == second { Ok(()) } else { Self::change(data, |_| Ok(())) }
    }

    pub(crate) fn save(&self, data: &Path) -> Result<()> {
        files::create_folder(&data.join("keys"))?;
        let json = serde_json::to_string(self)?;
        let text = format!("{json}\n{}\n", checksum(&json));
        copies(data).iter().try_for_each(|path| files::write(path, text.as_bytes())).context("cannot save the keys")
    }

    fn read(path: &Path) -> Result<Self> {
        match fs::read_to_string(path)?.trim_end().split_once('\n') {
            Some((json, sum)) if sum == checksum(json) => Ok(serde_json::from_str(json)?),
            _ => bail!("{} is damaged", path.display()),
        }
    }

    /// The key that messages are encrypted to.
    pub fn public_key(&self) -> &PublicKey {
        &self.public_key
    }

    /// The public half of the recovery key, which may be headquarters'.
    pub fn recovery_key(&self) -> &PublicKey {
        &self.recovery_key
    }

    /// The staff's names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.staff.keys().map(String::as_str)
    }

    /// A member's name as it was first written. Case and surrounding spaces do not matter. Nor do accents, unless they
    /// alone tell two members apart.
    pub fn find(&self, name: &str) -> Option<&str> {
        let only_match = |plain: fn(&str) -> String| {
            let mut matches = self.names().filter(|member| plain(member) == plain(name));
            matches.next().filter(|_| matches.next().is_none())
        };
        only_match(without_case).or_else(|| only_match(without_accents))
    }

    /// Whether `name` is a member of both keyrings, with the same passphrase.
    pub fn agrees_on(&self, other: &Self, name: &str) -> bool {
        self.staff.contains_key(name) && self.staff.get(name) == other.staff.get(name)
    }

    /// The role of the member who has exactly this name.
    pub fn role(&self, name: &str) -> Role {
        if self.reviewers.contains(name) { Role::Reviewer } else { Role::Manager }
    }

    /// Gives a member another role, unless no manager would be left.
    pub fn set_role(&mut self, name: &str, role: Role) -> Result<()> {
        let name = self.member(name)?;
        match role {
            Role::Manager => _ = self.reviewers.remove(&name),
            Role::Reviewer => {
                self.check_other_manager(&name)?;
                self.reviewers.insert(name);
            }
        }
        Ok(())
    }

    fn check_other_manager(&self, name: &str) -> Result<()> {
        let has_other = self.names().any(|other| other != name && self.role(other) == Role::Manager);
        ensure!(has_other, "{name} is the only manager; add another first");
        Ok(())
    }

    /// Adds a manager.
    pub fn add(&mut self, name: &str, passphrase: &SecretString, key: &SecretKey) -> Result<()> {
        let name = name.trim();
        ensure!(
            (1..=MAX_NAME).contains(&name.chars().count()) && !name.contains(char::is_control),
            "a name must be one line of 1 to {MAX_NAME} characters"
        );
        if let Some(member) = self.find(name) {
            bail!("{member} is on the staff already; choose another name");
        }
        self.staff.insert(name.into(), self.lock(passphrase, key)?);
        Ok(())
    }

    /// Gives a member another passphrase.
    pub fn set_passphrase(&mut self, name: &str, passphrase: &SecretString, key: &SecretKey) -> Result<()> {
        self.staff.insert(self.member(name)?, self.lock(passphrase, key)?);
        Ok(())
    }

    /// Removes a member, unless no manager would be left.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let name = self.member(name)?;
        self.check_other_manager(&name)?;
        self.reviewers.remove(&name);
        self.staff.remove(&name);
        Ok(())
    }

    /// Unlocks the key with a member's passphrase. An unknown name takes as long as a wrong passphrase.
    pub fn unlock(&self, name: &str, passphrase: &SecretString) -> Result<SecretKey> {
        let member = self.find(name).and_then(|name| self.staff.get(name));
        let locked = member.or(self.staff.values().next()).ok_or(Refusal::WrongPassphrase)?;
        let mut identity = age::scrypt::Identity::new(normalised(passphrase));
        identity.set_max_work_factor(self.passphrase_cost);
        match age::decrypt(&identity, locked).map(Zeroizing::new) {
            Ok(plain) if member.is_some() => parse_key(&plain),
            _ => bail!(Refusal::WrongPassphrase),
        }
    }

    /// Unlocks the key with the recovery key.
    pub fn recover(&self, recovery_key: &SecretKey) -> Result<SecretKey> {
        parse_key(&recovery_key.open(&self.locked_for_recovery).context("this is not the device's recovery key")?)
    }

    fn member(&self, name: &str) -> Result<String> {
        let names = || self.names().collect::<Vec<_>>().join(", ");
        self.find(name).map(String::from).with_context(|| format!("{name} is not on the staff, which is: {}", names()))
    }

    fn lock(&self, passphrase: &SecretString, key: &SecretKey) -> Result<Vec<u8>> {
        ensure!(
            passphrase.expose_secret().trim().chars().count() >= MIN_PASSPHRASE,
            "a passphrase needs {MIN_PASSPHRASE} characters or more; five unrelated words make a good one"
        );
        let mut recipient = age::scrypt::Recipient::new(normalised(passphrase));
        recipient.set_work_factor(self.passphrase_cost);
        Ok(age::encrypt(&recipient, key.text().expose_secret().as_bytes())?)
    }
}

fn copies(data: &Path) -> [PathBuf; 2] {
    COPIES.map(|name| data.join("keys").join(name))
}

fn folder_is_absent(path: &Path) -> bool {
    path.parent().is_some_and(|folder| matches!(folder.try_exists(), Ok(false)))
}

fn checksum(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn without_case(name: &str) -> String {
    name.trim().nfkc().flat_map(char::to_lowercase).collect()
}

fn without_accents(name: &str) -> String {
    without_case(name).nfd().filter(|&character| !is_combining_mark(character)).collect()
}

/// Keyboards differ in whether ñ is one code point or two, and editors and phones add spaces that nobody sees.
fn normalised(passphrase: &SecretString) -> SecretString {
    passphrase.expose_secret().trim().nfkc().collect::<String>().into()
}

fn parse_key(plain: &[u8]) -> Result<SecretKey> {
    SecretKey::parse(&str::from_utf8(plain)?.into())
}
