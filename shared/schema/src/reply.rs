//! An SMS to a message's sender.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// An SMS to a message's sender, or news of how an earlier one with the same `id` has fared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// What tells it from other replies.
    pub id: Uuid,
    /// What it says. News of an earlier reply has no text.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// How far it has got.
    pub delivery: Delivery,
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
}
