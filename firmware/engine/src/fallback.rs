//! Gives a result to a message that the model cannot screen, so that one such message does not stop a run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use schema::Screening;

use crate::engine::Engine;
use crate::error::Error;

impl Engine {
    /// Like [`Self::screen`], but a message that is too long, or on which the model fails, has a result beside its
    /// error. That result is unreadable, and has only the danger signs that the patterns find.
    pub fn screen_or_fall_back(&self, text: &str) -> (Screening, Option<Error>) {
        let error = match catch_unwind(AssertUnwindSafe(|| self.screen(text))) {
            Ok(Ok(screening)) => return (screening, None),
            Ok(Err(error)) => error,
            Err(_) => Error::damaged("the model failed on this message; try another model"),
        };
        let urgent_reasons = self.danger_signs().find(text);
        let urgent = !urgent_reasons.is_empty();
        (Screening { urgent, urgent_reasons, unreadable: true, ..Screening::default() }, Some(error))
    }
}
