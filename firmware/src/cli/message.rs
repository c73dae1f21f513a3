//! A message as `tamiz screen` has read it.

use std::fmt;
use std::sync::Arc;

use tables::{Problem, Value};

/// The file and the line that a message came from.
pub struct Origin(pub Arc<str>, pub u64);

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.0, self.1)
    }
}

pub struct InputMessage {
    /// Text, or a JSON number digit for digit.
    pub id: Value,
    pub text: String,
    pub origin: Origin,
    /// The rest of its row, with the columns' names.
    pub others: Vec<(String, Value)>,
    pub problem: Option<Problem>,
}
