//! Sees that a wrong PIN is tried only once. Three tries block a SIM.
//!
//! An attempt is noted on disk before it is made, and the note stays unless it is known to have done no harm. So no
//! crash or power cut leads to a second attempt.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use store::files;

pub struct PinGuard {
    folder: PathBuf,
    /// The file that notes an attempt with the site's PIN, if it has one. It is empty, so a full disk has room for it.
    note: Option<PathBuf>,
}

impl PinGuard {
    pub fn new(folder: &Path, codes: &[String]) -> Self {
        let hex: String = codes.join(" ").bytes().map(|byte| format!("{byte:02x}")).collect();
        Self { folder: folder.into(), note: (!codes.is_empty()).then(|| folder.join(format!("tried-{hex}"))) }
    }

    /// Succeeds if the PIN may be entered once.
    pub fn claim_attempt(&self) -> Result<()> {
        let folder = self.folder.display();
        let note = self.note.as_ref().context("set its PIN in gammu-smsdrc, and restart tamiz-sms")?;
        ensure!(
            !note.exists(),
            "the PIN failed and is not tried again; correct it and restart tamiz-sms, or if it is right, empty {folder}"
        );
        let write = || files::create(note)?.sync_all().and_then(|()| files::sync_name(note));
        write().with_context(|| format!("the PIN is not tried, because the attempt cannot be noted in {folder}"))
    }

    /// For a PIN that was accepted, or was never entered.
    pub fn allow_again(&self) -> Result<()> {
        Ok(self.note.iter().try_for_each(|note| files::remove(note))?)
    }
}
