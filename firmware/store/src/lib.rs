//! A device's messages, in SQLite, encrypted to a public key.
//!
//! Anyone who can open the folder can [add a message](Store::receive). Reading one takes the [`SecretKey`], which only
//! a staff member's passphrase or the recovery key gets out of the [`Keyring`].
#![warn(missing_docs)]

mod clock;
mod columns;
mod connection;
pub mod damaged;
mod database;
mod entries;
mod erased_visits;
mod erasure;
pub mod files;
mod import;
mod intake;
mod keyring;
mod keys;
mod layout;
mod migrations;
mod queue;
mod read;
mod refusal;
mod repeats;
mod rescue;
mod review;
mod salvage;
mod space;
mod store;
mod summaries;
mod tally;

pub use age::secrecy::{ExposeSecret, SecretString};

pub use crate::clock::PLAUSIBLE_SECONDS;
pub use crate::erasure::Erasure;
pub use crate::import::{Import, SiteReports};
pub use crate::intake::Receipt;
pub use crate::keyring::{DEFAULT_PASSPHRASE_COST, Keyring, Role};
pub use crate::keys::{PublicKey, SecretKey};
pub use crate::queue::Version;
pub use crate::refusal::Refusal;
pub use crate::repeats::Fingerprint;
pub use crate::rescue::Rescue;
pub use crate::store::Store;
pub use crate::summaries::Part;
