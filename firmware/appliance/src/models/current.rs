//! The model that a server has loaded. It follows the installed bundles, whichever process changed them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use engine::Engine;
use parking_lot::Mutex;

use super::{Installation, InstalledBundles, LoadedModel};

/// How long a bundle that did not load is left alone. The pause doubles, since each try reads the whole file.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_mins(5);

pub struct CurrentModel {
    pub bundles: InstalledBundles,
    loaded: Mutex<Option<Loaded>>,
}

struct Loaded {
    model: Arc<LoadedModel>,
    /// The bundles that it was chosen from.
    installed: Vec<Installation>,
    /// When the skipped ones were last tried, and how long to wait from then.
    tried: Instant,
    pause: Duration,
}

impl CurrentModel {
    pub fn new(bundles: InstalledBundles) -> Self {
        Self { bundles, loaded: Mutex::default() }
    }

    /// The model in use. A message that holds the old one finishes with it.
    pub fn get(&self) -> Result<Arc<LoadedModel>> {
        let mut loaded = self.loaded.lock();
        let is_stale = |loaded: &Loaded| self.bundles.installed().is_ok_and(|installed| installed != loaded.installed);
        if let Some(loaded) = loaded.as_ref().filter(|loaded| !is_stale(loaded)) {
            return Ok(loaded.model.clone());
        }
        // Without the lock, as on a disk that has become read-only, a model must still load.
        let _lock = self.bundles.lock();
        let (model, installed) = (Arc::new(self.bundles.load()?), self.bundles.installed().unwrap_or_default());
        *loaded = Some(Loaded { model: model.clone(), installed, tried: Instant::now(), pause: FIRST_PAUSE });
        Ok(model)
    }

    /// Fails while a newer bundle than the one in use may be installed. From time to time it tries those again, and no
    /// message waits for that.
    pub fn retry_skipped(&self) -> Result<()> {
        self.bundles.installed()?;
        if self.due_for_retry().is_some_and(|model| has_other_outcome(&model)) {
            *self.loaded.lock() = None;
        }
        let Ok(model) = self.get() else { return Ok(()) };
        let reasons: Vec<_> = model.skipped.iter().map(|(_, error)| error.to_string()).collect();
        ensure!(reasons.is_empty(), "{} is in use; {}", model.version, reasons.join("; "));
        Ok(())
    }

    fn due_for_retry(&self) -> Option<Arc<LoadedModel>> {
        let mut loaded = self.loaded.lock();
        let due = loaded.as_mut().filter(|loaded| loaded.tried.elapsed() >= loaded.pause)?;
        (due.tried, due.pause) = (Instant::now(), LONGEST_PAUSE.min(2 * due.pause));
        Some(due.model.clone())
    }
}

/// Whether a bundle that was skipped now loads, or fails in another way.
fn has_other_outcome(model: &LoadedModel) -> bool {
    model.skipped.iter().any(|(path, before)| !Engine::open(path).is_err_and(|error| error.kind() == before.kind()))
}
