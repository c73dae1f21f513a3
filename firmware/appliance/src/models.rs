//! The installed bundles.
//!
//! The listing of the folder `models` is all the state there is, so every switch is one rename. The newest
//! `0003-serial-7.tamiz` is in use; with none, the built-in model is. One that is rolled back, damaged or no longer
//! needed leaves an empty `0003-serial-7.withdrawn`, which remembers its serial number.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use engine::{Engine, ErrorKind};
use parking_lot::Mutex;
use store::{damaged, files};

/// How many bundles stay on the card: the one in use, and two to roll back to.
const KEPT: usize = 3;

/// An engine, and the name by which records know it.
pub struct LoadedModel {
    pub engine: Engine,
    pub version: String,
}

impl LoadedModel {
    pub fn new(engine: Engine, serial: Option<u64>) -> Self {
        let name = engine.manifest().name;
        let version = match serial {
            Some(serial) => format!("{name}, serial {serial}"),
            None => format!("{name}, built into {}", env!("CARGO_PKG_VERSION")),
        };
        Self { engine, version }
    }
}

/// A bundle that is installed, or once was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Installation {
    number: u64,
    serial: u64,
    withdrawn: bool,
}

impl Installation {
    fn parse(name: &str) -> Option<Self> {
        let (stem, extension) = name.split_once('.')?;
        let (number, serial) = stem.split_once("-serial-")?;
        let withdrawn = ["tamiz", "withdrawn"].iter().position(|known| *known == extension)? == 1;
        Some(Self { number: number.parse().ok()?, serial: serial.parse().ok()?, withdrawn })
    }

    fn name(self) -> String {
        format!("{:04}-serial-{}.{}", self.number, self.serial, if self.withdrawn { "withdrawn" } else { "tamiz" })
    }
}

/// The bundles of a data folder. Whoever loads or changes them holds [`InstalledBundles::lock`].
pub struct InstalledBundles {
    data: PathBuf,
    folder: PathBuf,
}

impl InstalledBundles {
    pub fn new(data: &Path) -> Self {
        Self { data: data.into(), folder: data.join("models") }
    }

    pub fn lock(&self) -> Result<File> {
        files::create_folder(&self.folder)?;
        Ok(files::lock(&self.folder)?)
    }

    /// Loads the newest whole bundle. Damaged ones are set aside, which tells staff.
    pub fn load(&self) -> Result<LoadedModel> {
        for installation in self.installed()?.into_iter().rev() {
            let path = self.path(installation);
            match Engine::open(&path) {
                Ok(engine) => return Ok(LoadedModel::new(engine, Some(installation.serial))),
                Err(error) if error.kind() == ErrorKind::BadSetting => return Err(error.into()),
                // On a disk that cannot be written the file stays, and the older model serves all the same.
                Err(_) => {
                    let _ = files::write(&self.path(Installation { withdrawn: true, ..installation }), &[]);
                    let _ = damaged::set_aside(&self.data, "model", &[&path]);
                }
            }
        }
        Ok(LoadedModel::new(Engine::embedded()?, None))
    }

    /// The highest serial number that was ever installed.
    pub fn highest_serial(&self) -> Result<u64> {
        Ok(self.installations()?.iter().map(|installation| installation.serial).max().unwrap_or(0))
    }

    pub fn can_roll_back(&self) -> bool {
        self.installed().is_ok_and(|installed| !installed.is_empty())
    }

    /// The versions of the bundle that a rollback would remove, and of the model that would then serve.
    pub fn rollback_versions(&self) -> Result<(String, String)> {
        let version = |installation: Installation| {
            let engine = Engine::open(&self.path(installation)).ok()?;
            Some(LoadedModel::new(engine, Some(installation.serial)).version)
        };
        let mut installed = self.installed()?;
        let newest = installed.pop().context("no bundle is installed, so there is nothing to roll back")?;
        let earlier = match installed.into_iter().rev().find_map(version) {
            Some(version) => version,
            None => LoadedModel::new(Engine::embedded()?, None).version,
        };
        Ok((version(newest).unwrap_or_else(|| newest.name()), earlier))
    }

    pub fn install(&self, bytes: &[u8], serial: u64) -> Result<()> {
        let number = self.installations()?.last().map_or(0, |installation| installation.number) + 1;
        let path = self.path(Installation { number, serial, withdrawn: false });
        files::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        self.installed()?.into_iter().rev().skip(KEPT).try_for_each(|installation| self.withdraw(installation))
    }

    pub fn withdraw_newest(&self) -> Result<()> {
        self.withdraw(
            self.installed()?.pop().context("the built-in model is in use, so there is nothing to roll back")?,
        )
    }

    fn withdraw(&self, installation: Installation) -> Result<()> {
        let marker = self.path(Installation { withdrawn: true, ..installation });
        files::rename(&self.path(installation), &marker)?;
        File::create(marker)?;
        Ok(())
    }

    fn path(&self, installation: Installation) -> PathBuf {
        self.folder.join(installation.name())
    }

    fn installations(&self) -> Result<Vec<Installation>> {
        let mut installations: Vec<_> =
            files::names(&self.folder)?.iter().filter_map(|name| Installation::parse(name)).collect();
        installations.sort();
        Ok(installations)
    }

    fn installed(&self) -> Result<Vec<Installation>> {
        Ok(self.installations()?.into_iter().filter(|installation| !installation.withdrawn).collect())
    }
}

/// The model that a server has loaded. It follows the installed bundles, whichever process changed them.
pub struct CurrentModel {
    pub bundles: InstalledBundles,
    loaded: Mutex<Option<(Option<Installation>, Arc<LoadedModel>)>>,
}

impl CurrentModel {
    pub fn new(bundles: InstalledBundles) -> Self {
        Self { bundles, loaded: Mutex::default() }
    }

    /// The model in use. A message that holds the old one finishes with it.
    pub fn get(&self) -> Result<Arc<LoadedModel>> {
        let newest = || self.bundles.installed().map(|mut installed| installed.pop());
        let mut loaded = self.loaded.lock();
        if let Some((_, model)) =
            loaded.as_ref().filter(|(installation, _)| newest().map_or(true, |newest| newest == *installation))
        {
            return Ok(model.clone());
        }
        // Without the lock, as on a disk that has become read-only, a model must still load.
        let _lock = self.bundles.lock();
        let model = Arc::new(self.bundles.load()?);
        *loaded = Some((newest()?, model.clone()));
        Ok(model)
    }
}
