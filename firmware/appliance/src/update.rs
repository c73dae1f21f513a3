//! Decides whether a bundle may replace the one in use.

use std::fmt;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use bytes::Bytes;
use engine::Engine;
use engine::probes::Probe;
use schema::{Screening, head_names};
use serde::{Deserialize, Serialize};
use shared::bundle::Bundle;
use store::Keyring;
use strum::VariantArray;

use crate::models::{InstalledBundles, LoadedModel};
use crate::signing;

/// The largest bundle that a device takes.
pub const MAX_BUNDLE_BYTES: usize = 256 << 20;

/// Why a bundle was refused. The staff's page has words for each, in `pages/trouble-words.js`.
#[derive(Clone, Copy, Debug, Serialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The file is not a whole bundle that this program can run.
    Unreadable,
    /// It is unsigned, altered, or signed with a key that the device does not trust.
    Untrusted,
    /// Its serial number is too low.
    Older,
    /// It loses a label, or fails on test messages.
    Worse,
}

/// An error that is the bundle's fault.
#[derive(Debug)]
pub(crate) struct BadBundle {
    pub reason: Reason,
    cause: anyhow::Error,
}

impl Reason {
    fn because(self, cause: impl Into<anyhow::Error>) -> anyhow::Error {
        anyhow!(BadBundle { reason: self, cause: cause.into() })
    }
}

impl fmt::Display for BadBundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.cause)
    }
}

/// The two models of a rollback, by their versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rollback {
    /// The one that is removed.
    pub from: String,
    /// The one that then serves.
    pub to: String,
}

impl Rollback {
    fn of(bundles: &InstalledBundles) -> Result<Self> {
        bundles.rollback_versions().map(|(from, to)| Self { from, to })
    }
}

/// The models are no longer those that a rollback named. This is what it would do now.
#[derive(Debug)]
pub(crate) struct ModelsChanged(Rollback);

impl fmt::Display for ModelsChanged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rollback { from, to } = &self.0;
        write!(f, "the models have changed, so none was removed; a rollback would now go from {from:?} to {to:?}")
    }
}

/// Checks a bundle and switches to it. It gives the version in use afterwards; on an error, nothing has changed.
pub fn update(data: &Path, bytes: Bytes) -> Result<String> {
    Keyring::load(data)?;
    // Nothing but the table of sections is read before the signature is known to be good.
    let serial = signed_serial(data, &bytes)?;
    let bundles = InstalledBundles::new(data);
    let _lock = bundles.lock()?;
    let current = bundles.load()?;
    if current.engine.bytes() == bytes {
        return Ok(current.version);
    }
    let highest = bundles.highest_serial()?;
    if serial < highest {
        return Err(Reason::Older.because(anyhow!(
            "the bundle's serial number {serial} is lower than {highest}, which this device has had; \
             use `tamiz rollback` to go back, or sign it with a higher one"
        )));
    }
    let engine = Engine::from_bytes(bytes).map_err(|error| Reason::Unreadable.because(error))?;
    is_no_worse(&current.engine, &engine).map_err(|error| Reason::Worse.because(error))?;
    bundles.install(engine.bytes(), serial)?;
    Ok(LoadedModel::new(engine, Some(serial)).version)
}

/// What a rollback would do now.
pub fn plan_rollback(data: &Path) -> Result<Rollback> {
    let bundles = InstalledBundles::new(data);
    let _lock = bundles.lock()?;
    Rollback::of(&bundles)
}

/// Returns to the bundle before, and gives its version. With `expected`, it does that rollback or none.
pub fn roll_back(data: &Path, expected: Option<&Rollback>) -> Result<String> {
    Keyring::load(data)?;
    engine::check_environment()?;
    let bundles = InstalledBundles::new(data);
    let _lock = bundles.lock()?;
    if let Some(expected) = expected {
        let actual = Rollback::of(&bundles)?;
        ensure!(actual == *expected, ModelsChanged(actual));
    }
    bundles.withdraw_newest()?;
    Ok(bundles.load()?.version)
}

fn signed_serial(data: &Path, bytes: &[u8]) -> Result<u64> {
    let bundle = Bundle::from_bytes(bytes).map_err(|error| Reason::Unreadable.because(error))?;
    signing::verify(data, &bundle).map_err(|error| Reason::Untrusted.because(error))
}

fn is_no_worse(current: &Engine, new: &Engine) -> Result<()> {
    keeps_heads(current, new)?;
    new.self_test()?;
    let probes = current.probes()?;
    let results = probes.iter().map(|probe| new.screen(&probe.text)).collect::<Result<Vec<_>, _>>()?;
    keeps_flagging(&probes, &results)?;
    current.manifest().flags.iter().try_for_each(|flag| keeps_quiet(flag.name, &probes, &results))
}

fn keeps_heads(current: &Engine, new: &Engine) -> Result<()> {
    let lost: Vec<_> = head_names(current.manifest()).difference(&head_names(new.manifest())).cloned().collect();
    ensure!(lost.is_empty(), "the bundle loses {}; train it with --from the bundle in use", lost.join(", "));
    Ok(())
}

/// `results` are the new model's, on the test messages of the one in use.
fn keeps_flagging(probes: &[Probe], results: &[Screening]) -> Result<()> {
    for (probe, result) in probes.iter().zip(results) {
        if let Some(name) = probe.must_flag.iter().find(|name| !result.raises(name)) {
            bail!("the bundle does not raise {name} on {:?}, which the one in use must flag; retrain it", probe.text);
        }
    }
    Ok(())
}

/// A better model may find a report that the one in use missed, but not in over a quarter of its plainest negatives.
fn keeps_quiet(flag: &str, probes: &[Probe], results: &[Screening]) -> Result<()> {
    let is_quiet = |probe: &Probe| probe.flags.get(flag).is_some_and(|flag| !flag.flagged);
    let quiet: Vec<_> = probes.iter().zip(results).filter(|(probe, _)| is_quiet(probe)).collect();
    let alarms: Vec<_> = quiet.iter().filter(|(_, result)| result.raises(flag)).map(|(probe, _)| &probe.text).collect();
    ensure!(
        4 * alarms.len() <= quiet.len(),
        "the bundle raises {flag} on {} of the {} test messages on which the one in use does not, such as {:?}; \
         retrain it with more messages that lack {flag}",
        alarms.len(),
        quiet.len(),
        alarms[0]
    );
    Ok(())
}
