//! Screens health messages in English and Spanish, offline.
//!
//! An [`Engine`] is a loaded model. It gives each message a [`Screening`]: whether the message reports a side effect,
//! whether it has a danger sign, and where its drugs, reactions and diseases are.
//!
//! ```
//! # #[cfg(feature = "embedded-model")] {
//! let engine = engine::Engine::embedded()?;
//! let result = engine.screen("Zoloft gives me nausea")?;
//!
//! println!("side effect: {:.2}", result.flags["ade"].score);
//! for span in &result.spans {
//!     println!("{} {:?} at {}..{}", span.label, span.text, span.start, span.end);
//! }
//! # }
//! # Ok::<(), engine::Error>(())
//! ```
//!
//! Use a result to order a queue that people read. A message that is not flagged may still report harm, and one that
//! is [unreadable](Screening::unreadable) has not been understood at all.
//!
//! Load an engine once and share it between threads. Offsets count code points, not bytes; [`Span::text`] has the
//! words themselves.
//!
//! A message becomes [`Tokenised`], then the network's [`Inputs`] and [`Outputs`] for each window, then [`RawScores`].
//! From those [`decide`] makes the flags and spans, and rules add danger signs, denials and concepts.
//!
//! The feature `embedded-model`, which is on by default, builds the default model into the program. Without it, use
//! [`Engine::open`].
#![warn(missing_docs)]

mod decide;
mod engine;
mod error;
mod fallback;
mod linker;
mod network;
pub mod probes;
mod raw_scores;
mod recall;
mod rules;
mod sections;
pub mod signature;
mod site_terms;
mod terminology;
mod threads;
mod tokenised;

pub use lexicon::DangerSigns;
pub use schema::{ClassScore, Concept, FlagScore, Screening, Span};

pub use self::decide::{decide, tag};
pub use self::engine::{Engine, MAX_CHARACTERS};
pub use self::error::{Error, ErrorKind};
pub use self::linker::{Choice, Linker};
pub use self::network::{Inputs, Outputs, check_environment};
pub use self::raw_scores::RawScores;
pub use self::rules::UNNAMED_SIGN;
pub use self::sections::MAX_BUNDLE_BYTES;
pub use self::terminology::Terminology;
pub use self::threads::cores;
pub use self::tokenised::Tokenised;
