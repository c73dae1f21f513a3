//! The way of every message: danger signs, then the disk, then the model.
//!
//! The signs come first because they need neither of the others. The disk comes before the model so that a message on
//! which the model fails, or the power does, waits for staff as one that could not be screened.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use schema::{Answers, Findings, Message, Screening};
use store::{Receipt, Refusal};
use uuid::Uuid;

use crate::answers;
use crate::appliance::Appliance;
use crate::notices::Trouble;
use crate::privacy::log;

/// What a model made of a message.
#[derive(Clone)]
pub struct Reading {
    /// The model's version.
    model: String,
    screening: Screening,
}

/// What became of a message.
pub struct Outcome {
    pub id: Uuid,
    pub stored: Result<Receipt>,
    /// The model's result, if it gave one. Its danger signs are filled in either way.
    pub screening: Screening,
    /// The model's result as it gave it, for [`Appliance::take_again`].
    pub reading: Option<Reading>,
}

impl Outcome {
    /// Whether it came with answers, and staff had erased it meanwhile.
    pub fn was_erased(&self) -> bool {
        is_gone(&self.stored)
    }

    /// The version of the model that read it, unless it could not be screened.
    pub fn model(&self) -> Option<String> {
        self.reading.as_ref().filter(|reading| !reading.screening.unreadable).map(|reading| reading.model.clone())
    }
}

fn is_gone(stored: &Result<Receipt>) -> bool {
    stored.as_ref().is_err_and(|error| Refusal::of(error) == Some(Refusal::Gone))
}

impl Appliance {
    pub fn take(&self, message: Message, answers: Option<Answers>) -> Outcome {
        match answers {
            Some(answers) => self.take_answers(self.prepare(message), answers),
            None => self.take_again(message, None),
        }
    }

    /// Takes a message that may have been tried before. If it has an `earlier` reading, the model is spared.
    pub fn take_again(&self, message: Message, earlier: Option<Reading>) -> Outcome {
        let message = self.prepare(message);
        let stored = self.store.receive(&message);
        self.alert_and_screen(message, stored, earlier, false)
    }

    fn prepare(&self, message: Message) -> Message {
        let urgent_reasons = self.danger_signs(&message.text);
        Message { id: Uuid::new_v4(), site: self.settings.site.clone(), urgent_reasons, ..message }
    }

    /// The message was stored when it was first sent, so the model may read it and the answers before those are.
    fn take_answers(&self, mut message: Message, answers: Answers) -> Outcome {
        let mut reading = self.screen(&message);
        let findings = self.screen_answers(&message, reading.as_ref(), &answers);
        let mut stored = self.store.receive_answers(&message, answers.clone(), &findings);
        if is_gone(&stored) && (findings.is_urgent() || findings.is_serious()) {
            // Staff must still see these, so they make a record with nothing of the erased text.
            message = Message { text: answers::lines(answers.all()), urgent_reasons: Vec::new(), ..message };
            reading = None;
            stored = self.store.receive_answers(&message, answers, &findings);
        }
        if is_gone(&stored) {
            let screening = Screening { urgent: findings.is_urgent(), ..Screening::default() };
            return Outcome { id: message.id, stored, screening, reading: None };
        }
        self.alert_and_screen(message, stored, reading, findings.is_urgent())
    }

    fn screen_answers(&self, message: &Message, reading: Option<&Reading>, answers: &Answers) -> Findings {
        let signs = or_default(|| answers::danger_signs(&self.signs, message, answers));
        let without = reading.map(|reading| reading.screening.clone()).unwrap_or_default();
        let screen = || Some(answers::screen(&self.model.get().ok()?.engine, &message.text, &without, answers));
        let by_model = or_default(screen).unwrap_or_default();
        if signs.is_empty() { by_model } else { Findings { urgent_reasons: signs, ..by_model } }
    }

    /// All that follows the first write, whether that failed or not.
    fn alert_and_screen(
        &self,
        mut message: Message,
        stored: Result<Receipt>,
        earlier: Option<Reading>,
        urgent_answers: bool,
    ) -> Outcome {
        let already_urgent = urgent_answers || !message.urgent_reasons.is_empty();
        let new_record = stored.as_ref().ok().filter(|receipt| !receipt.repeat).map(|receipt| receipt.seq);
        self.report_write(&stored, already_urgent, new_record.is_some() || urgent_answers);

        let Some(reading) = earlier.or_else(|| self.screen(&message)) else {
            log("a message could not be screened, and waits near the top of the queue");
            let screening =
                Screening { urgent: already_urgent, urgent_reasons: message.urgent_reasons, ..Screening::default() };
            return Outcome { id: message.id, stored, screening, reading: None };
        };
        let mut screening = reading.screening.clone();
        let urgent_by_model = screening.urgent && !already_urgent;
        if let Some(seq) = new_record {
            message.urgent_reasons.clone_from(&screening.urgent_reasons);
            message.predicted = Some(screening.clone());
            self.report_write(&self.store.screened(seq, &message, &reading.model), urgent_by_model, true);
        } else {
            self.report_write(&stored, urgent_by_model, false);
        }
        screening.urgent |= urgent_answers;
        Outcome { id: message.id, stored, screening, reading: Some(reading) }
    }

    pub fn danger_signs(&self, text: &str) -> Vec<String> {
        or_default(|| self.signs.find(text))
    }

    fn screen(&self, message: &Message) -> Option<Reading> {
        or_default(|| {
            let model = self.model.get().ok()?;
            let screening = model.engine.screen_after_signs(&message.text, message.urgent_reasons.clone()).ok()?;
            Some(Reading { model: model.version.clone(), screening })
        })
    }

    /// Tells staff if a write failed, and raises the alert for an urgent message whether it failed or not.
    ///
    /// `is_news` is false for a message that was only sent again.
    fn report_write<T>(&self, written: &Result<T>, urgent: bool, is_news: bool) {
        match written {
            Ok(_) if is_news => self.notices.clear(Trouble::Storage),
            Err(error) if Refusal::of(error) != Some(Refusal::Full) => {
                self.notices.raise(Trouble::Storage, format!("{error:#}"));
            }
            _ => {}
        }
        if !urgent {
            return;
        }
        let must_alert = match written {
            Ok(_) => is_news,
            Err(_) => self.notices.raise(Trouble::UnsavedUrgent, "an urgent message could not be stored".into()),
        };
        if must_alert {
            self.alert.ring();
        }
    }
}

/// A panic in screening must lose no message.
fn or_default<T: Default>(screen: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(screen)).unwrap_or_default()
}
