//! Keeps room for staff on a disk that fills up.
//!
//! Intake stops while there is still a margin. If something else takes that too, a reserve file is given up, so that
//! staff can still sign in, review and erase. Intake resumes only once the reserve is back.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::{Refusal, files};

const MARGIN: u64 = 1 << 20;
const RESERVE: usize = 2 << 20;
const FILE: &str = "reserve";

/// The bytes that an ordinary user may still write.
pub fn free(data: &Path) -> Result<u64> {
    let disk = rustix::fs::statvfs(data)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Checks that a message of `size` bytes leaves the margin and the reserve.
pub fn admit(data: &Path, size: usize) -> Result<()> {
    let reserve = data.join(FILE);
    let missing = if reserve.exists() { 0 } else { RESERVE };
    // A message stands both in the log and in the database for a while.
    ensure!(free(data)? >= MARGIN + (missing + 2 * size) as u64, Refusal::Full);
    if missing > 0 {
        files::write(&reserve, &vec![0; RESERVE])?;
    }
    Ok(())
}

/// Whether the margin is gone.
pub fn is_short(data: &Path) -> Result<bool> {
    Ok(free(data)? < MARGIN)
}

/// Gives up the reserve if the margin is gone.
pub fn make_room(data: &Path) -> Result<()> {
    if is_short(data)? {
        files::remove(&data.join(FILE))?;
    }
    Ok(())
}
