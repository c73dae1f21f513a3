//! The appliance: takes messages in, keeps them private, and puts them before staff.
//!
//! A message comes through `http` or the SMS `inbox`, and `intake` stores and screens it. Staff reach it through one of
//! the `sessions`, which hold the only key, and search it in the `catalog`. `gammu` is the service that fills the inbox.

mod alert;
mod answers;
mod appliance;
mod bell;
mod catalog;
mod counts;
mod drafts;
pub mod export;
mod folding;
pub mod gammu;
mod guesses;
mod http;
mod inbox;
mod intake;
mod machine;
mod models;
mod notices;
mod privacy;
mod serve;
mod sessions;
pub mod settings;
pub mod signing;
mod sms_file;
mod sms_health;
pub mod update;

pub use self::catalog::Catalog;
pub use self::counts::Period;
pub use self::http::Code;
pub use self::notices::Trouble;
pub use self::privacy::keep_memory_private;
pub use self::serve::{ServeOptions, serve};
