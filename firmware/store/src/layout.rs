//! The files that make up a database, in the data folder and in `damaged`.

/// SQLite's main file.
pub const DATABASE: &str = "messages.db";

/// SQLite's write-ahead log, which holds the latest commits.
pub const LOG: &str = "messages.db-wal";

/// The log's index, which SQLite makes anew at each start.
pub const LOG_INDEX: &str = "messages.db-shm";

/// The copy of the database's tally.
pub const TALLY: &str = "tally";

/// The bytes in each page of the database.
pub const PAGE: usize = 4096;
