//! The folder `summaries`, which spares a large store from being decrypted record by record at each sign-in.
//!
//! Each file is an age file that sums up one [`Part`] of the records. The store does not look inside, and a file that is
//! missing or damaged costs only time. Erasing a record destroys the file of its part.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use schema::Seq;
use zeroize::Zeroizing;

use crate::entries::HEAD;
use crate::store::Store;
use crate::{Refusal, SecretKey, files, salvage, space};

const FOLDER: &str = "summaries";
const RECORDS: Seq = 1_024;

/// The records whose numbers lie in one range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part(Seq);

impl Part {
    /// The part that a record is in.
    pub fn of(seq: Seq) -> Self {
        Self(seq / RECORDS)
    }

    /// Its numbers.
    pub fn seqs(self) -> Range<Seq> {
        self.0 * RECORDS..(self.0 + 1) * RECORDS
    }

    fn path(self, data: &Path) -> PathBuf {
        data.join(FOLDER).join(format!("{:05}.age", self.0))
    }

    /// Overwrites the wrapped key of its file, so that nothing readable is left in the disk's free space.
    pub(crate) fn shred(self, data: &Path) -> io::Result<()> {
        let path = self.path(data);
        let mut file = match File::options().write(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            file => file?,
        };
        file.write_all(&[0; HEAD])?;
        file.sync_all()?;
        files::remove(&path)
    }
}

impl Store {
    /// The summary of a part, if a whole one is there.
    pub fn summary(&self, key: &SecretKey, part: Part) -> Option<Zeroizing<Vec<u8>>> {
        key.open(&fs::read(part.path(&self.data)).ok()?).ok()
    }

    /// Replaces the summary of a part with one that tells of `seqs`, unless one of those has been erased.
    pub fn save_summary(&self, part: Part, seqs: &[Seq], summary: &[u8]) -> Result<()> {
        let sealed = self.key.seal(summary)?;
        self.with(|connection| {
            // No program can erase while this transaction is open.
            let transaction = connection.transaction()?;
            for &seq in seqs {
                ensure!(salvage::is_stored(&transaction, seq)?, Refusal::Gone);
            }
            space::admit(&self.data, sealed.len())?;
            files::create_folder(&self.data.join(FOLDER))?;
            part.shred(&self.data)?;
            // It is written in place, since a temporary file that a crash left would be out of an erasure's reach.
            Ok(files::create_for_folder_owner(&part.path(&self.data))?.write_all(&sealed)?)
        })
    }
}
