//! A data folder that a command has unlocked.

use std::path::Path;

use anyhow::Result;
use appliance::settings::Settings;
use appliance::{Catalog, Coder, Source};
use store::{SecretKey, Store};

use crate::cli::terminal::note;

pub struct OpenFolder {
    store: Store,
    key: SecretKey,
    coder: Coder,
    pub settings: Settings,
}

impl OpenFolder {
    pub fn new(data: &Path, key: SecretKey) -> Result<Self> {
        let (store, (settings, checked)) = (Store::open(data)?, Settings::load(data));
        if let Err(mistakes) = checked {
            note(format_args!("{mistakes:#}"));
        }
        if settings.trust_clock {
            store.vouch_for_clock();
        }
        Ok(Self { store, key, coder: Coder::load(data), settings })
    }

    pub fn source(&self) -> Source<'_> {
        Source { store: &self.store, key: &self.key, coder: &self.coder }
    }

    /// A catalog that has read every record.
    pub fn catalog(&self) -> Result<Catalog> {
        let mut catalog = Catalog::default();
        catalog.read_all(self.source()).map(|()| catalog)
    }
}
