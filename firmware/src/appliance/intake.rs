//! The way of every message: danger signs, then the disk, then the model.
//!
//! The signs come first because they need neither of the others. The disk comes before the model so that a message on
//! which the model fails, or the power does, waits for staff as one that could not be screened.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::Result;
use store::{Answers, Message, Rank, Receipt, Refusal, Uuid};

use super::models::Model;
use super::notices::Trouble;
use super::{Appliance, log};
use crate::Screening;
use crate::engine::UNNAMED_SIGN;

/// What became of a message.
pub struct Outcome {
    pub id: Uuid,
    pub stored: Result<Receipt>,
    /// The model's result, if it gave one. Its danger signs are filled in either way.
    pub screening: Screening,
    /// The model that read it, unless it could not be screened.
    pub model: Option<Arc<Model>>,
}

impl Appliance {
    pub(super) fn take(&self, message: Message, answers: Option<Answers>) -> Outcome {
        let mut message = Message { id: Uuid::new_v4(), site: self.settings.site.clone(), ..message };
        message.urgent_reasons = self.danger_signs(&message.text);
        let answered = answers.iter().flat_map(|answers| [&answers.medicine, &answers.patient, &answers.contact]);
        let urgent_answers = answered.into_iter().any(|answer| !self.danger_signs(answer).is_empty());

        let stored = match answers {
            Some(answers) => self.store.receive_answers(&message, answers, urgent_answers),
            None => self.store.receive(&message),
        };
        let is_new = stored.as_ref().is_ok_and(|receipt| !receipt.repeat);
        let urgent_at_once = urgent_answers || !message.urgent_reasons.is_empty();
        self.note_storage(&stored, urgent_at_once, is_new || urgent_answers);

        let (model, mut screening) = self.screen(&message.text).unzip();
        let result = screening.get_or_insert_default();
        // The engine splits words by its own vocabulary, and may find a sign more.
        let named = &message.urgent_reasons;
        result.urgent_reasons.retain(|reason| !named.contains(reason) && (named.is_empty() || reason != UNNAMED_SIGN));
        message.urgent_reasons.append(&mut result.urgent_reasons);
        result.urgent_reasons.clone_from(&message.urgent_reasons);
        result.urgent |= urgent_at_once;

        let newly_urgent = result.urgent && !urgent_at_once;
        match (&stored, &model) {
            (Ok(receipt), Some(model)) if is_new => {
                self.note_storage(&self.keep_result(*receipt, &mut message, model, result), newly_urgent, true);
            }
            _ => self.note_storage(&stored, newly_urgent, false),
        }
        let model = model.filter(|_| !result.unreadable);
        Outcome { id: message.id, stored, screening: screening.unwrap_or_default(), model }
    }

    fn danger_signs(&self, text: &str) -> Vec<String> {
        catch_unwind(AssertUnwindSafe(|| self.signs.find(text))).unwrap_or_default()
    }

    fn screen(&self, text: &str) -> Option<(Arc<Model>, Screening)> {
        let screen = || {
            let model = self.models.current().ok()?;
            let screening = model.engine.screen(text).ok()?;
            Some((model, screening))
        };
        let screened = catch_unwind(AssertUnwindSafe(screen)).ok().flatten();
        if screened.is_none() {
            log("a message could not be screened, and waits near the top of the queue");
        }
        screened
    }

    fn keep_result(&self, receipt: Receipt, message: &mut Message, model: &Model, result: &Screening) -> Result<()> {
        // Through text, a score keeps the few digits of its f32.
        message.predicted = Some(serde_json::from_slice(&serde_json::to_vec(result)?)?);
        let score = model.deciding_flag().and_then(|flag| result.flags.get(flag.name)).map_or(0.0, |flag| flag.score);
        let score = Some(score).filter(|_| !result.unreadable && message.damage.is_none());
        self.store.screened(receipt.seq, message, Rank { model: &model.version, score, urgent: result.urgent })
    }

    /// Tells staff if a write failed, and raises the alert for an urgent message whether it failed or not.
    fn note_storage<T>(&self, written: &Result<T>, urgent: bool, is_news: bool) {
        match written {
            Ok(_) if is_news => self.notices.clear(Trouble::Storage),
            Err(error) if Refusal::of(error) != Some(Refusal::Full) => {
                self.notices.raise(Trouble::Storage, format!("{error:#}"));
            }
            _ => {}
        }
        let unsaved = || self.notices.raise(Trouble::UnsavedUrgent, "an urgent message could not be stored".into());
        if urgent && if written.is_ok() { is_news } else { unsaved() } {
            self.alert.wake();
        }
    }
}
