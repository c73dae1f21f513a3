//! The installed bundles.
//!
//! The listing of the folder `models` is all the state there is, so every switch is one rename. The newest
//! `0003-serial-7.tamiz` is in use; with none, the built-in model is. One that is rolled back, damaged or no longer
//! needed leaves an empty `0003-serial-7.withdrawn`, which remembers its serial number.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use shared::manifest::Flag;
use store::{damaged, files};

use crate::Engine;

/// How many bundles stay on the card: the one in use, and two to roll back to.
const KEPT: usize = 3;

/// An engine, and the name by which records know it.
pub struct Model {
    pub engine: Engine,
    pub version: String,
}

impl Model {
    pub fn new(engine: Engine, serial: Option<u64>) -> Self {
        let name = engine.manifest().name;
        let version = match serial {
            Some(serial) => format!("{name}, serial {serial}"),
            None => format!("{name}, built into {}", env!("CARGO_PKG_VERSION")),
        };
        Self { engine, version }
    }

    /// The flag whose score orders the queue.
    pub fn deciding_flag(&self) -> Option<&Flag<'_>> {
        let flags = &self.engine.manifest().flags;
        flags.iter().find(|flag| flag.name == "ade").or(flags.first())
    }
}

/// One installation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    number: u64,
    serial: u64,
    withdrawn: bool,
}

impl Slot {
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

/// The bundles of a data folder. Whoever loads or changes them holds [`Shelf::lock`].
pub struct Shelf {
    data: PathBuf,
    folder: PathBuf,
}

impl Shelf {
    pub fn new(data: &Path) -> Self {
        Self { data: data.into(), folder: data.join("models") }
    }

    pub fn lock(&self) -> Result<File> {
        files::create_folder(&self.folder)?;
        Ok(files::lock(&self.folder)?)
    }

    /// Loads the newest whole bundle. Damaged ones are set aside, which tells staff.
    pub fn load(&self) -> Result<Model> {
        for slot in self.installed()?.into_iter().rev() {
            let path = self.path(slot);
            match fs::read(&path).map_err(Into::into).and_then(Engine::from_bytes) {
                Ok(engine) => return Ok(Model::new(engine, Some(slot.serial))),
                // On a disk that cannot be written the file stays, and the older model serves all the same.
                Err(_) => {
                    let _ = files::write(&self.path(Slot { withdrawn: true, ..slot }), &[]);
                    let _ = damaged::set_aside(&self.data, "model", &[&path]);
                }
            }
        }
        Ok(Model::new(Engine::embedded()?, None))
    }

    /// The highest serial number that was ever installed.
    pub fn highest_serial(&self) -> Result<u64> {
        Ok(self.slots()?.iter().map(|slot| slot.serial).max().unwrap_or(0))
    }

    pub fn can_roll_back(&self) -> bool {
        self.installed().is_ok_and(|installed| !installed.is_empty())
    }

    pub fn install(&self, bytes: &[u8], serial: u64) -> Result<()> {
        let number = self.slots()?.last().map_or(0, |slot| slot.number) + 1;
        let path = self.path(Slot { number, serial, withdrawn: false });
        files::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        self.installed()?.into_iter().rev().skip(KEPT).try_for_each(|slot| self.withdraw(slot))
    }

    pub fn withdraw_newest(&self) -> Result<()> {
        self.withdraw(
            self.installed()?.pop().context("the built-in model is in use, so there is nothing to roll back")?,
        )
    }

    fn withdraw(&self, slot: Slot) -> Result<()> {
        let marker = self.path(Slot { withdrawn: true, ..slot });
        files::rename(&self.path(slot), &marker)?;
        File::create(marker)?;
        Ok(())
    }

    fn path(&self, slot: Slot) -> PathBuf {
        self.folder.join(slot.name())
    }

    fn slots(&self) -> Result<Vec<Slot>> {
        let mut slots: Vec<_> = files::names(&self.folder)?.iter().filter_map(|name| Slot::parse(name)).collect();
        slots.sort();
        Ok(slots)
    }

    fn installed(&self) -> Result<Vec<Slot>> {
        Ok(self.slots()?.into_iter().filter(|slot| !slot.withdrawn).collect())
    }
}

/// The model that a server has loaded. It follows the shelf, whichever process changed that.
pub struct Models {
    pub shelf: Shelf,
    loaded: Mutex<Option<(Option<Slot>, Arc<Model>)>>,
}

impl Models {
    pub fn new(shelf: Shelf) -> Self {
        Self { shelf, loaded: Mutex::default() }
    }

    /// The model in use. A message that holds the old one finishes with it.
    pub fn current(&self) -> Result<Arc<Model>> {
        let newest = || self.shelf.installed().map(|mut installed| installed.pop());
        let mut loaded = self.loaded.lock();
        if let Some((_, model)) = loaded.as_ref().filter(|(slot, _)| newest().map_or(true, |newest| newest == *slot)) {
            return Ok(model.clone());
        }
        // Without the lock, as on a disk that has become read-only, a model must still load.
        let _lock = self.shelf.lock();
        let model = Arc::new(self.shelf.load()?);
        *loaded = Some((newest()?, model.clone()));
        Ok(model)
    }
}
