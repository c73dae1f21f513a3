//! Gives every message a result, even one that the reader refused or the network failed on.

use std::sync::Arc;
use std::time::Instant;

use anyhow::anyhow;
use engine::{DangerSigns, Engine, Screening, UNNAMED_SIGN};
use schema::REACTION;
use shared::manifest::Manifest;
use tables::{Complaint, ComplaintTest, Problem};

use super::message::InputMessage;
use super::screened::{Screened, Timing};

const ATTACHMENT: &str = "it stands for a voice note, a picture, a missed call or the like, which a person must see to";

pub struct Screener {
    engine: Engine,
    timing: bool,
}

impl Screener {
    pub fn new(engine: Engine, site_signs: Option<DangerSigns>, timing: bool) -> Self {
        match site_signs {
            Some(signs) => Self { engine: engine.with_danger_signs(signs), timing },
            None => Self { engine, timing },
        }
    }

    pub fn manifest(&self) -> &Manifest<'_> {
        self.engine.manifest()
    }

    /// Tells the reader whether a short cell is a reaction or a danger sign.
    pub fn complaint_test(self: &Arc<Self>) -> ComplaintTest {
        let screener = self.clone();
        Arc::new(move |words| {
            if screener.engine.danger_signs().find(words).is_empty() {
                screener.engine.terminology().link(REACTION, words).map(|_| Complaint::Reaction)
            } else {
                Some(Complaint::DangerSign)
            }
        })
    }

    pub fn screen(&self, InputMessage { id, text, origin, others, problem }: InputMessage) -> Screened {
        let start = Instant::now();
        let (mut screening, mut refusal) = self.screen_text(&text);
        if let Some(Problem::Refused { reason, readings }) = &problem {
            readings.iter().for_each(|reading| add_alarms(&mut screening, self.screen_text(reading).0));
            refusal = Some(reason.clone());
        }
        let unreadable_reason = match &refusal {
            Some(reason) => Some(format!("{origin}: {}", reason.replace('\n', "; "))),
            None => (problem == Some(Problem::Attachment)).then(|| ATTACHMENT.into()),
        };
        screening.unreadable |= unreadable_reason.is_some();
        let timing = self.timing.then(|| Timing { tokens: screening.tokens, micros: start.elapsed().as_micros() });
        let refusal = refusal.map(|reason| anyhow!("{origin}: {reason}"));
        Screened { id, text, screening, timing, unreadable_reason, others, refusal }
    }

    /// The engine's result. If the engine fails, what the patterns alone find, and the reason.
    fn screen_text(&self, text: &str) -> (Screening, Option<String>) {
        let (screening, error) = self.engine.screen_or_fall_back(text);
        (screening, error.map(|error| error.to_string()))
    }
}

/// Adds the danger signs and serious outcomes of another reading of the same row.
fn add_alarms(screening: &mut Screening, other: Screening) {
    screening.urgent |= other.urgent;
    screening.serious |= other.serious;
    for (reasons, more) in
        [(&mut screening.urgent_reasons, other.urgent_reasons), (&mut screening.serious_reasons, other.serious_reasons)]
    {
        let new: Vec<String> = more.into_iter().filter(|reason| !reasons.contains(reason)).collect();
        reasons.extend(new);
    }
    if screening.urgent_reasons.len() > 1 {
        screening.urgent_reasons.retain(|reason| reason != UNNAMED_SIGN);
    }
}
