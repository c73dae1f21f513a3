//! A refusal, as `{"error": "what to do", "code": "for programs"}`.

use std::fmt;

use axum::Json;
use axum::body::to_bytes;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};
use store::Refusal;
use strum::VariantArray;

use crate::replies::by_staff::Obstacle;
use crate::sessions::MustWait;

/// What kind of refusal it is. The staff's page has words for each, in `pages/trouble-words.js`.
#[derive(Clone, Copy, Debug, Serialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Invalid,
    SignedOut,
    WrongPassphrase,
    Forbidden,
    NotManager,
    NotFound,
    Gone,
    Slow,
    Stale,
    CannotLower,
    InCase,
    ReplyRefused,
    ModelChanged,
    TooLarge,
    NotJson,
    ModelRefused,
    ClockRefused,
    ImportRefused,
    Wait,
    Busy,
    Failed,
    DiskFull,
}

impl Code {
    fn status(self) -> StatusCode {
        match self {
            Self::Invalid => StatusCode::BAD_REQUEST,
            Self::SignedOut | Self::WrongPassphrase => StatusCode::UNAUTHORIZED,
            Self::Forbidden | Self::NotManager => StatusCode::FORBIDDEN,
            Self::NotFound | Self::Gone => StatusCode::NOT_FOUND,
            Self::Slow => StatusCode::REQUEST_TIMEOUT,
            Self::Stale | Self::CannotLower | Self::InCase | Self::ReplyRefused | Self::ModelChanged => {
                StatusCode::CONFLICT
            }
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::NotJson => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::ModelRefused | Self::ClockRefused | Self::ImportRefused => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Wait => StatusCode::TOO_MANY_REQUESTS,
            Self::Busy | Self::Failed => StatusCode::SERVICE_UNAVAILABLE,
            Self::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
        }
    }
}

#[derive(Debug)]
pub struct Error {
    status: StatusCode,
    /// Further fields may be added to it.
    pub body: Value,
    retry_after: Option<u64>,
}

impl Error {
    pub fn new(code: Code, message: impl fmt::Display) -> Self {
        Self { status: code.status(), body: json!({"error": format!("{message:#}"), "code": code}), retry_after: None }
    }

    pub fn invalid(message: impl fmt::Display) -> Self {
        Self::new(Code::Invalid, message)
    }

    pub fn too_large(message: impl fmt::Display) -> Self {
        Self::new(Code::TooLarge, message)
    }

    pub fn not_found() -> Self {
        Self::new(Code::NotFound, "there is no such page; the kiosk is at / and staff's at /staff")
    }

    pub fn busy() -> Self {
        Self { retry_after: Some(1), ..Self::new(Code::Busy, "the device is busy and did nothing; try again") }
    }
}

/// Gives axum's own refusals, of a method or an address, the form of ours.
pub async fn as_json(response: Response) -> Response {
    let is_json = response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    let status = response.status();
    if is_json || !status.is_client_error() {
        return response;
    }
    let reason = to_bytes(response.into_body(), 4 << 10).await.unwrap_or_default();
    let reason = if reason.is_empty() { status.to_string().into() } else { String::from_utf8_lossy(&reason) };
    Error { status, ..Error::invalid(reason) }.into_response()
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        if let Some(&MustWait(seconds)) = error.downcast_ref() {
            return Self { retry_after: Some(seconds), ..Self::new(Code::Wait, error) };
        }
        if let Some(obstacle) = error.downcast_ref::<Obstacle>() {
            let mut refusal = Self::new(Code::ReplyRefused, obstacle);
            refusal.body["reason"] = json!(obstacle);
            return refusal;
        }
        match Refusal::of(&error) {
            Some(Refusal::Full) => Self::new(Code::DiskFull, Refusal::Full),
            Some(Refusal::Stale) => Self::new(Code::Stale, error),
            Some(Refusal::CannotLower) => Self::new(Code::CannotLower, error),
            Some(Refusal::Gone) => Self::new(Code::Gone, error),
            Some(Refusal::BadSpan | Refusal::WrongKind) => Self::invalid(error),
            Some(Refusal::WrongPassphrase) => Self::new(Code::WrongPassphrase, error),
            _ => Self::new(Code::Failed, error),
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let retry_after = self.retry_after.map(|seconds| [(header::RETRY_AFTER, seconds.to_string())]);
        (self.status, retry_after, Json(self.body)).into_response()
    }
}
