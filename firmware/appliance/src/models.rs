//! The installed bundles.
//!
//! The listing of the folder `models` decides which is in use, so every switch is one rename. The newest
//! `0003-serial-7.tamiz` that loads is; with none, the built-in model is. One that is rolled back, damaged or no longer
//! needed leaves an empty `0003-serial-7.withdrawn`, which remembers its serial number.
//!
//! The folder `models-expected` has an empty file for each installed bundle, so that one which vanishes is noticed.

mod current;

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use engine::{Engine, ErrorKind};
use shared::bundle::{Bundle, Tag};
use store::{damaged, files};

pub use self::current::CurrentModel;
use crate::settings;

/// How many bundles stay on the card: the one in use, and two to roll back to.
const KEPT: usize = 3;

/// An engine, and the name by which records know it.
pub struct LoadedModel {
    pub engine: Engine,
    pub version: String,
    /// It changes with the bundle's terminology, the site's terms and the program.
    pub terminology_stamp: u64,
    /// What is wrong in the site's terms.
    pub terms_mistakes: Option<String>,
    /// The newer bundles that are installed and did not load, with the reasons.
    skipped: Vec<(PathBuf, engine::Error)>,
}

impl LoadedModel {
    pub fn new(engine: Engine, serial: Option<u64>) -> Self {
        let name = engine.manifest().name;
        let version = match serial {
            Some(serial) => format!("{name}, serial {serial}"),
            None => format!("{name}, built into {}", env!("CARGO_PKG_VERSION")),
        };
        Self { engine, version, terminology_stamp: 0, terms_mistakes: None, skipped: Vec::new() }
    }

    fn with_site_terms(mut self, data: &Path) -> Self {
        let (terms, checked) = settings::add_terms(data, &mut self.engine);
        let mut hasher = DefaultHasher::new();
        (self.engine.bundle().get(Tag::CONCEPTS), terms, env!("CARGO_PKG_VERSION")).hash(&mut hasher);
        Self {
            terminology_stamp: hasher.finish(),
            terms_mistakes: checked.err().map(|error| format!("{error:#}")),
            ..self
        }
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
    /// Oldest first.
    fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let names = files::names(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        let mut installations: Vec<_> = names.iter().filter_map(|name| Self::parse(name)).collect();
        installations.sort();
        Ok(installations)
    }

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
    expected: PathBuf,
}

impl InstalledBundles {
    pub fn new(data: &Path) -> Self {
        Self { data: data.into(), folder: data.join("models"), expected: data.join("models-expected") }
    }

    pub fn lock(&self) -> Result<File> {
        files::create_folder(&self.folder)?;
        Ok(files::lock(&self.folder)?)
    }

    /// Loads the newest bundle that it can. Damaged ones are set aside, which tells staff, and all others stay.
    pub fn load(&self) -> Result<LoadedModel> {
        Ok(self.load_bundle()?.with_site_terms(&self.data))
    }

    fn load_bundle(&self) -> Result<LoadedModel> {
        engine::check_environment()?;
        // A model must load even if the disk cannot be written, or the folder not be read.
        let _ = self.update_expected();
        let mut skipped = Vec::new();
        for installation in self.installed().unwrap_or_default().into_iter().rev() {
            let path = self.path(installation);
            match Engine::open(&path) {
                Ok(engine) => {
                    return Ok(LoadedModel { skipped, ..LoadedModel::new(engine, Some(installation.serial)) });
                }
                Err(error) => {
                    let is_damaged = error.kind() == ErrorKind::Damaged && fails_its_checksums(&path);
                    let is_set_aside = is_damaged && self.set_aside(installation, "model").is_ok();
                    if !is_set_aside {
                        skipped.push((path, error));
                    }
                }
            }
        }
        Ok(LoadedModel { skipped, ..LoadedModel::new(Engine::embedded()?, None) })
    }

    /// Opens an incident, moves there what is left of a bundle, and remembers its serial number.
    fn set_aside(&self, installation: Installation, kind: &str) -> Result<()> {
        damaged::set_aside(&self.data, kind, &[&self.path(installation)])?;
        Ok(files::write(&self.path(Installation { withdrawn: true, ..installation }), &[])?)
    }

    /// Tells staff of each expected bundle that has left no trace, and from now on expects those that are installed.
    fn update_expected(&self) -> Result<()> {
        let (known, installed) = (self.installations()?, self.installed()?);
        let expected = Installation::all_in(&self.expected)?;
        for &gone in expected.iter().filter(|installation| !installed.contains(installation)) {
            if !known.contains(&Installation { withdrawn: true, ..gone }) {
                self.set_aside(gone, "missing-model")?;
            }
            files::remove(&self.expected.join(gone.name()))?;
        }
        for new in installed.iter().filter(|installation| !expected.contains(installation)) {
            files::create_folder(&self.expected)?;
            files::write(&self.expected.join(new.name()), &[])?;
        }
        Ok(())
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
        self.installed()?.into_iter().rev().skip(KEPT).try_for_each(|installation| self.withdraw(installation))?;
        // The switch is made, and the next load tries this again.
        let _ = self.update_expected();
        Ok(())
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
        Installation::all_in(&self.folder)
    }

    fn installed(&self) -> Result<Vec<Installation>> {
        Ok(self.installations()?.into_iter().filter(|installation| !installation.withdrawn).collect())
    }
}

/// A bundle was tried before it was installed. If its bytes are still the same, the fault lies elsewhere.
fn fails_its_checksums(path: &Path) -> bool {
    fs::read(path).is_ok_and(|bytes| Bundle::from_bytes(&bytes).is_err())
}
