//! Decides whether a bundle may replace the one in use.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use minisign_verify::PublicKey;
use shared::bundle::Bundle;
use store::{Keyring, Uuid, files};

use super::models::{Model, Shelf};
use crate::{Engine, signature};

/// The largest bundle that a device takes.
pub const MAX_BUNDLE_BYTES: usize = 256 << 20;

/// Checks a bundle and switches to it. It gives the version in use afterwards; on an error, nothing has changed.
pub fn update(data: &Path, bytes: Bytes) -> Result<String> {
    Keyring::load(data)?;
    // Nothing but the table of sections is read before the signature is known to be good.
    let serial = signature::verify(&Bundle::from_bytes(&bytes)?, &trusted_keys(data)?)?;
    let shelf = Shelf::new(data);
    let _lock = shelf.lock()?;
    let current = shelf.load()?;
    if current.engine.bytes() == bytes {
        return Ok(current.version);
    }
    let highest = shelf.highest_serial()?;
    ensure!(
        serial >= highest,
        "the bundle's serial number {serial} is lower than {highest}, which this device has had; \
         use `tamiz rollback` to go back, or sign it with a higher one"
    );
    let new = Model::new(Engine::from_bytes(bytes)?, Some(serial));
    keeps_heads(&current.engine, &new.engine)?;
    new.engine.self_test()?;
    keeps_flagging(&current.engine, &new.engine)?;
    shelf.install(new.engine.bytes(), serial)?;
    Ok(new.version)
}

/// Returns to the bundle before, and gives its version.
pub fn roll_back(data: &Path) -> Result<String> {
    Keyring::load(data)?;
    let shelf = Shelf::new(data);
    let _lock = shelf.lock()?;
    shelf.withdraw_newest()?;
    Ok(shelf.load()?.version)
}

fn keeps_heads(current: &Engine, new: &Engine) -> Result<()> {
    let heads = |engine: &Engine| -> BTreeSet<String> {
        let manifest = engine.manifest();
        let flags = manifest.flags.iter().map(|flag| format!("the flag {}", flag.name));
        let classes = manifest.classes.iter().map(|class| format!("the class {}", class.name));
        flags.chain(classes).chain(manifest.spans.iter().map(|span| format!("the span {}", span.name))).collect()
    };
    let lost: Vec<_> = heads(current).difference(&heads(new)).cloned().collect();
    ensure!(lost.is_empty(), "the bundle loses {}; train it with --from the bundle in use", lost.join(", "));
    Ok(())
}

fn keeps_flagging(current: &Engine, new: &Engine) -> Result<()> {
    for probe in current.probes()?.iter().filter(|probe| !probe.must_flag.is_empty()) {
        let flags = new.screen(&probe.text)?.flags;
        if let Some(name) = probe.must_flag.iter().find(|name| !flags.get(*name).is_some_and(|flag| flag.flagged)) {
            bail!("the bundle does not raise {name} on {:?}, which the one in use must flag; retrain it", probe.text);
        }
    }
    Ok(())
}

/// A public key for updates, as `tamiz-trainer keygen` writes it.
pub struct SigningKey(String);

impl SigningKey {
    pub fn read(path: &Path) -> Result<Self> {
        let file = tables::read_to_string(path)?;
        let lines = file.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let text = lines.collect::<Vec<_>>().join("\n") + "\n";
        ensure!(PublicKey::decode(&text).is_ok(), "{} is not a public signing key; name the .pub file", path.display());
        Ok(Self(text))
    }

    /// The line after the comment, which anyone may change.
    fn encoded(&self) -> Option<&str> {
        self.0.lines().nth(1)
    }

    /// Lets the key's bundles be installed, and gives the file whose removal ends that.
    pub fn trust(&self, data: &Path) -> Result<PathBuf> {
        Keyring::load(data)?;
        let folder = data.join("keys/trusted");
        files::create_folder(&folder)?;
        let _lock = files::lock(&folder)?;
        let mut paths = files::names(&folder)?.into_iter().map(|name| folder.join(name));
        if let Some(path) = paths.find(|path| Self::read(path).is_ok_and(|key| key.encoded() == self.encoded())) {
            return Ok(path);
        }
        let path = folder.join(format!("{}.pub", Uuid::new_v4()));
        files::write(&path, self.0.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}

fn trusted_keys(data: &Path) -> Result<Vec<PublicKey>> {
    let folder = data.join("keys/trusted");
    Ok(files::names(&folder)?.iter().filter_map(|name| PublicKey::from_file(folder.join(name)).ok()).collect())
}
