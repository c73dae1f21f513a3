//! The appliance: takes messages in, keeps them private, and puts them before staff.
//!
//! A message comes through `http` or the SMS `inbox`, and `intake` stores and screens it. Staff reach it through one of
//! the `sessions`, which hold the only key, and search it in the `catalog`. `gammu` is the service that fills the inbox,
//! and sends the `replies` from the `outbox`.
//!
//! The `coder` gives a record its concepts, and staff make `cases`. Both become `reports`, which `counts` and `signals`
//! add up. An `export` carries records to headquarters' `import`.

mod alert;
mod answers;
mod appliance;
mod bell;
mod cases;
mod catalog;
mod coder;
mod counts;
pub mod demo;
mod details;
mod drafts;
pub mod export;
mod folding;
pub mod gammu;
mod guesses;
mod http;
pub mod import;
mod inbox;
mod intake;
mod language;
mod machine;
mod models;
mod notices;
mod outbox;
mod periods;
mod phone;
mod privacy;
mod replies;
mod reports;
mod serve;
mod sessions;
pub mod settings;
pub mod signals;
pub mod signing;
mod sms_file;
mod sms_health;
mod sms_parts;
pub mod update;

pub use self::catalog::{Catalog, Source};
pub use self::coder::Coder;
pub use self::counts::Counts;
pub use self::http::Code;
pub use self::notices::Trouble;
pub use self::periods::{Period, Periods};
pub use self::privacy::keep_memory_private;
pub use self::serve::{ServeOptions, serve};
