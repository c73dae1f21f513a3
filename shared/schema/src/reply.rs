//! An SMS to a message's sender.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::message::Seq;

/// An SMS to a message's sender, or news of how an earlier one with the same `id` has fared.
///
/// One whose change has no author is the device's own answer to a danger sign.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// What tells it from other replies.
    pub id: Uuid,
    /// The SMS itself. News of an earlier reply has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sms: Option<Sms>,
    /// How far it has got.
    pub delivery: Delivery,
}

/// What a reply says, and to whom.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sms {
    /// The telephone number.
    pub to: String,
    /// The words.
    pub text: String,
    /// The person's newest message when it was written, by its number at its site. So a thread's order needs no clock.
    pub after: Seq,
}

/// How far a reply has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Delivery {
    /// It is in the outbox.
    Waiting,
    /// The network has taken it.
    Sent,
    /// It did not go.
    Failed,
    /// It vanished from the outbox, as at a reboot, and has probably not gone.
    Lost,
    /// A Gammu that does not tell sent from failed has finished with it.
    Unconfirmed,
    /// It did not go, because the day's SMS were used up.
    OverLimit,
}

impl Delivery {
    /// Whether staff must reach the person another way.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Lost | Self::OverLimit)
    }
}
