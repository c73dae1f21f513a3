//! What Tamiz knows from word lists and rules, and not from the network.
//!
//! A [`Passage`] is a message as the rules read it, with what it [denies](Denial). [`DangerSigns`] finds what makes
//! it urgent, and [`concepts`] links a span to a terminology.
#![warn(missing_docs)]

mod bare_answer;
pub mod concepts;
mod negation;
mod passage;
mod signs;
mod spelling;
mod tokens;

pub use bare_answer::is_bare_answer;
pub use negation::Denial;
pub use passage::Passage;
pub use signs::DangerSigns;
pub use spelling::{plain_word, plain_words};
