//! A message as it arrived.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use crate::coding::Coding;
use crate::screening::Screening;

/// A record's place in the order of arrival on one device.
pub type Seq = i64;

/// How a message arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Channel {
    /// From another program.
    #[default]
    Api,
    /// From the kiosk page.
    Kiosk,
    /// From Gammu's inbox.
    Sms,
    /// It is no message, but the empty start of a [`Case`](crate::Case) that staff made.
    Case,
}

/// A message as it arrived, and what the model made of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    /// Unique across devices.
    pub id: Uuid,
    /// Where the device stands.
    pub site: String,
    /// Its number at that site, if it was imported from there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site_seq: Option<Seq>,
    /// The codes that its site's own words gave it, if it was imported.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub site_codes: Vec<Coding>,
    /// How it arrived.
    pub channel: Channel,
    /// The id that its client gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_id: Option<String>,
    /// What the person wrote.
    pub text: String,
    /// Who sent it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sender: Option<String>,
    /// When its client says that it received it, as the client wrote that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub received: Option<String>,
    /// The client's other fields.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extra: BTreeMap<String, Value>,
    /// The language that the kiosk was showing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lang: Option<String>,
    /// The names of its danger signs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub urgent_reasons: Vec<String>,
    /// Set if the text may not be all that was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<Damage>,
    /// The model's result, unless it could not be screened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicted: Option<Screening>,
}

impl Message {
    /// Whether the model found a serious outcome in it.
    pub fn is_serious(&self) -> bool {
        self.predicted.as_ref().is_some_and(|screening| screening.serious)
    }

    /// The score that orders the queue, to six decimals. A message that the model could not read, or that may not be
    /// whole, has none.
    pub fn score(&self) -> Option<f64> {
        let screening = self.predicted.as_ref().filter(|screening| !screening.unreadable && self.damage.is_none())?;
        let score = screening.leading_flag().map_or(0.0, |flag| flag.score);
        Some((f64::from(score) * 1e6).round() / 1e6)
    }

    /// Names the signs and outcomes of its answers beside its own.
    pub fn add_findings(&mut self, findings: &Findings) {
        add_new(&mut self.urgent_reasons, &findings.urgent_reasons);
        if let Some(screening) = &mut self.predicted {
            add_new(&mut screening.urgent_reasons, &findings.urgent_reasons);
            add_new(&mut screening.serious_reasons, &findings.serious_reasons);
            screening.urgent |= findings.is_urgent();
            screening.serious |= findings.is_serious();
        }
    }
}

fn add_new(names: &mut Vec<String>, more: &[String]) {
    for name in more {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
}

/// What is left of a message that could not be read whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    /// The files that it came in.
    pub files: Vec<KeptFile>,
}

/// A file, byte for byte.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptFile {
    /// Its name.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// The answers to the kiosk's questions. An empty one was skipped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answers {
    /// Which medicine it was.
    pub medicine: String,
    /// Who was affected.
    pub patient: String,
    /// How to reach them.
    pub contact: String,
}

impl Answers {
    /// Each answer.
    pub fn all(&self) -> [&String; 3] {
        [&self.medicine, &self.patient, &self.contact]
    }
}

/// What screening found in the kiosk's answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    /// The names of their danger signs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub urgent_reasons: Vec<String>,
    /// The serious outcomes that they tell of, and the message alone does not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub serious_reasons: Vec<String>,
    /// The drugs in the answer about the medicine. It is `None` if no model has read that answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub medicines: Option<Vec<Coding>>,
}

impl Findings {
    /// Whether there is a danger sign.
    pub fn is_urgent(&self) -> bool {
        !self.urgent_reasons.is_empty()
    }

    /// Whether there is a serious outcome.
    pub fn is_serious(&self) -> bool {
        !self.serious_reasons.is_empty()
    }
}
