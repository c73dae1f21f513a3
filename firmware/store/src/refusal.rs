//! The errors that a caller may want to tell apart. They travel inside `anyhow::Error`.

use std::fmt;

/// Why the store did not do what was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The disk has no room for another message.
    Full,
    /// The record changed after the editor read it.
    Stale,
    /// Staff tried to lower a record that the device found urgent or serious.
    CannotLower,
    /// There is no such record.
    Gone,
    /// A span is empty, lies outside the text, or overlaps another of its label.
    BadSpan,
    /// The edit has a field of a case and the record is a message, or the reverse.
    WrongKind,
    /// The name and passphrase unlock nothing.
    WrongPassphrase,
    /// The database has this schema version, which came after this code.
    NewerSchema(u32),
    /// The database is missing, cut short or inconsistent.
    Damaged,
}

impl Refusal {
    /// The refusal behind an error, if there is one.
    pub fn of(error: &anyhow::Error) -> Option<Self> {
        use rusqlite::ErrorCode::{DatabaseCorrupt, DiskFull, NotADatabase};
        match error.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code) {
            Some(DiskFull) => Some(Self::Full),
            Some(DatabaseCorrupt | NotADatabase) => Some(Self::Damaged),
            _ => error.downcast_ref().copied(),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full => write!(f, "the disk is full, so nothing was stored; make room, then send it again"),
            Self::Stale => write!(f, "the record has changed since you opened it; open it again"),
            Self::CannotLower => write!(f, "only what staff raised can be lowered; close the record instead"),
            Self::Gone => write!(f, "there is no such record; it may have been erased"),
            Self::BadSpan => write!(f, "each span must lie inside the text and overlap no other of its label"),
            Self::WrongKind => write!(f, "only a case takes `case` and `sent`, and it takes no other field but `note`"),
            Self::WrongPassphrase => write!(f, "the name or the passphrase is wrong"),
            Self::NewerSchema(version) => write!(f, "the database has the newer schema {version}; upgrade Tamiz"),
            Self::Damaged => write!(f, "the database is damaged; start `tamiz serve`, which rescues what it can"),
        }
    }
}

impl std::error::Error for Refusal {}
