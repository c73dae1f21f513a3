//! Builds the terminology that a bundle carries, from the open lexicons, the model-written lists or a user's table.

mod section;
mod sources;
mod terms;

pub use section::{Replaced, build, replace};
pub use sources::{gather, written};
pub use terms::{Term, plain, read, write};
