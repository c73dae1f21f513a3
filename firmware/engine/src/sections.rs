//! Reads a bundle's file, and its sections where they lie.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use lexicon::concepts::Concepts;
use shared::bundle::{Bundle, MAGIC, Tag};
use shared::compounds::Compounds;
use shared::manifest::Manifest;
use shared::marks::Lists;
use shared::vocab::Vocab;

use crate::error::{Error, ErrorKind};
use crate::linker::Linker;

/// The most bytes in a bundle that is loaded from a file.
pub const MAX_BUNDLE_BYTES: u64 = 1 << 30;

pub struct Sections<'a> {
    pub bundle: Bundle<'a>,
    pub manifest: Manifest<'a>,
    pub vocab: Vocab<'a>,
    pub compounds: Compounds<'a>,
    pub lists: Lists<'a>,
    pub concepts: Concepts<'a>,
    pub linker: Option<Linker<'a>>,
}

impl<'a> Sections<'a> {
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let bundle = Bundle::from_bytes(bytes)?;
        let concepts = bundle.get(Tag::CONCEPTS).map(Concepts::from_bytes).transpose();
        Ok(Self {
            manifest: Manifest::of(&bundle)?,
            vocab: Vocab::from_bytes(bundle.require(Tag::VOCAB)?)?,
            compounds: Compounds::from_bytes(bundle.require(Tag::COMPOUNDS)?)?,
            lists: Lists::from_bytes(bundle.require(Tag::LISTS)?)?,
            concepts: concepts.map_err(Error::damaged)?.unwrap_or_default(),
            linker: bundle.get(Tag::LINKER).map(Linker::from_bytes).transpose()?,
            bundle,
        })
    }
}

/// Refuses a file of another kind, or an oversized one, before reading it.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let cannot_read = |error: io::Error| Error::new(ErrorKind::CannotRead, error);
    let (mut file, mut bytes) = (File::open(path).map_err(cannot_read)?, Vec::new());
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes).map_err(cannot_read)?;
    if bytes != MAGIC {
        return Err(shared::Error::NotABundle.into());
    }
    let size = file.metadata().map_err(cannot_read)?.len();
    if size > MAX_BUNDLE_BYTES {
        return Err(Error::new(ErrorKind::TooLong, "the bundle is larger than 1 GiB; export a smaller model"));
    }
    bytes.try_reserve_exact(size as usize).map_err(|error| cannot_read(error.into()))?;
    file.take(MAX_BUNDLE_BYTES).read_to_end(&mut bytes).map_err(cannot_read)?;
    Ok(bytes)
}
