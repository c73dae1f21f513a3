//! What people say about a message after it has arrived.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::case::CaseFields;
use crate::coding::Coding;
use crate::labels::Spans;
use crate::message::{Answers, Findings};
use crate::reply::Reply;

/// A moment by the device's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Time {
    /// What the clock said, to the second.
    pub time: Timestamp,
    /// Whether the clock may have been wrong.
    pub time_doubtful: bool,
}

impl Time {
    /// The moment this many seconds after 1970 began.
    pub fn from_parts(second: i64, time_doubtful: bool) -> Self {
        Self { time: Timestamp::from_second(second).unwrap_or_default(), time_doubtful }
    }
}

/// Whether a person finds that a message reports a side effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It does.
    Yes,
    /// It does not.
    No,
    /// They cannot tell.
    Unsure,
}

/// How far the work on a message is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// Nobody has dealt with it.
    #[default]
    New,
    /// Someone must get back to it.
    FollowUp,
    /// It is dealt with.
    Closed,
    /// Another record reports the same case.
    Duplicate,
    /// It is a [`Case`](crate::Case), and stands in no queue. No edit leads to this state or from it.
    Case,
}

impl State {
    /// Every state.
    pub const ALL: [Self; 5] = [Self::New, Self::FollowUp, Self::Closed, Self::Duplicate, Self::Case];

    /// Its name in the database and in exports.
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::FollowUp => "follow-up",
            Self::Closed => "closed",
            Self::Duplicate => "duplicate",
            Self::Case => "case",
        }
    }
}

/// What a staff member changes. A field that is absent stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    /// The new verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The new state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// True raises a message that the device missed as urgent, and false takes that back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub urgent: Option<bool>,
    /// The same, as serious.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serious: Option<bool>,
    /// All the spans that are now asserted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spans: Option<Spans>,
    /// All the codes that staff have now chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub codes: Option<Vec<Coding>>,
    /// The fields of a case that change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<CaseFields>,
    /// True says that a case has been sent on as it now stands, and false takes that back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent: Option<bool>,
    /// A remark for colleagues.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// One step in a record's history.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The staff member who made it. The kiosk's answers have none.
    pub author: Option<String>,
    /// When.
    #[serde(flatten)]
    pub time: Time,
    /// What staff changed.
    #[serde(flatten)]
    pub edit: Edit,
    /// What the person answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Answers>,
    /// What screening found in those answers.
    #[serde(flatten)]
    pub findings: Findings,
    /// An SMS to the message's sender.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<Reply>,
    /// Whether it was made on another device.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
}
