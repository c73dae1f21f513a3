//! Reads the pages of a database and of its log without SQLite, which finds a page only through those above it.
//!
//! The format is described at <https://sqlite.org/fileformat2.html>. The log's checksums are not checked: one bad frame
//! would hide all later ones, and erasing overwrites parts of frames.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::layout::{DATABASE, LOG, PAGE};

const LOG_HEADER: usize = 32;
const FRAME_HEADER: usize = 24;
const LOG_MAGIC: [u8; 3] = [0x37, 0x7f, 0x06];

/// Where one version of a page lies.
#[derive(Clone, Copy)]
pub struct Version {
    in_log: bool,
    offset: u64,
}

/// One version of a page in the log.
struct Frame {
    version: Version,
    page: u32,
    ends_commit: bool,
    /// It changes each time that the log starts again, and so tells its frames from those that were there before.
    salt: Vec<u8>,
}

/// Every version of every page in a folder's database. What cannot be read is taken as zeros.
pub struct Pages {
    folder: PathBuf,
    database: Option<File>,
    log: Option<File>,
    /// Leftovers in the log, then the database, then the log's commits: a later version is the better one.
    pub versions: Vec<Version>,
    newest: HashMap<u32, Version>,
}

impl Pages {
    /// Never call it on the data folder: closing the files would give up SQLite's locks on them.
    pub fn open(folder: &Path) -> Self {
        let [database, log] = [DATABASE, LOG].map(|name| File::open(folder.join(name)).ok());
        let (committed, leftovers) = log.as_ref().map(frames).unwrap_or_default();
        let offsets = database.iter().flat_map(|file| (0..length(file)).step_by(PAGE));
        let in_database = (1..).zip(offsets.map(|offset| Version { in_log: false, offset }));
        let numbered = |frame: Frame| (frame.page, frame.version);
        let all: Vec<_> =
            leftovers.into_iter().map(numbered).chain(in_database).chain(committed.into_iter().map(numbered)).collect();
        let versions = all.iter().map(|&(_, version)| version).collect();
        Self { folder: folder.into(), database, log, versions, newest: all.into_iter().collect() }
    }

    pub fn read(&self, version: Version) -> Vec<u8> {
        let file = if version.in_log { &self.log } else { &self.database };
        file.as_ref().map_or_else(|| vec![0; PAGE], |file| read(file, version.offset, PAGE))
    }

    /// The best version of the page with this number.
    pub fn newest(&self, page: u32) -> Option<Vec<u8>> {
        self.newest.get(&page).filter(|_| page > 0).map(|&version| self.read(version))
    }

    /// Overwrites with zeros each place where one of `secrets` stands, in a sound page or not.
    pub fn wipe(&self, secrets: &[&[u8]]) -> io::Result<()> {
        for (name, in_log) in [(DATABASE, false), (LOG, true)] {
            let file = match File::options().read(true).write(true).open(self.folder.join(name)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                file => file?,
            };
            for version in self.versions.iter().filter(|version| version.in_log == in_log) {
                let page = read(&file, version.offset, PAGE);
                for secret in secrets {
                    for start in memmem::find_iter(&page, secret) {
                        file.write_all_at(&vec![0; secret.len()], version.offset + start as u64)?;
                    }
                }
            }
            file.sync_data()?;
        }
        Ok(())
    }
}

/// The frames of the log's commits, and the leftovers: those of an earlier log, and of a commit that never finished.
fn frames(log: &File) -> (Vec<Frame>, Vec<Frame>) {
    let end = length(log);
    let frame = |offset: u64| {
        let header = read(log, offset, FRAME_HEADER);
        let version = Version { in_log: true, offset: offset + FRAME_HEADER as u64 };
        Frame {
            version,
            page: u32::from_be_bytes([header[0], header[1], header[2], header[3]]),
            ends_commit: header[4..8] != [0; 4] && version.offset + PAGE as u64 <= end,
            salt: header[8..16].to_vec(),
        }
    };
    let frames: Vec<_> = (LOG_HEADER as u64..end).step_by(FRAME_HEADER + PAGE).map(frame).collect();

    let header = read(log, 0, LOG_HEADER);
    let salt = match header.starts_with(&LOG_MAGIC) {
        true => Some(header[16..24].to_vec()),
        false => frames.iter().find(|frame| frame.page > 0).map(|frame| frame.salt.clone()),
    };
    let is_current = |frame: &Frame| salt.as_ref() == Some(&frame.salt);
    let last_commit = frames.iter().rfind(|frame| is_current(frame) && frame.ends_commit);
    let last_offset = last_commit.map_or(0, |frame| frame.version.offset);
    frames.into_iter().partition(|frame| is_current(frame) && frame.version.offset <= last_offset)
}

fn length(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

fn read(file: &File, offset: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    let _ = file.read_exact_at(&mut bytes, offset);
    bytes
}
