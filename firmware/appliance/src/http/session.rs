//! Signing in and out.
//!
//! The page keeps its token in memory and sends it in a header. No other page can borrow it, as it could a cookie, and
//! it is gone when the page is.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::json;
use store::Role;
use uuid::Uuid;

use super::body::JsonBody;
use super::error::{Code, Error};
use super::server::{Server, Shared};
use crate::sessions::Staff;

const COOKIE: &str = "tamiz-screen=";

/// A handler that takes `Staff` runs only for a member who is signed in.
impl FromRequestParts<Arc<Server>> for Staff {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Error> {
        let token =
            parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        let advice = "this is for staff; sign in with POST /v1/session, and send its token as Authorization: Bearer";
        let staff = token.and_then(|token| server.appliance.sessions.resume(token));
        staff.ok_or_else(|| Error::new(Code::SignedOut, advice))
    }
}

/// A handler that takes `Manager` runs only for a manager who is signed in.
pub struct Manager(pub Staff);

impl FromRequestParts<Arc<Server>> for Manager {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Error> {
        match Staff::from_request_parts(parts, server).await? {
            staff if staff.role == Role::Manager => Ok(Self(staff)),
            _ => Err(Error::new(Code::NotManager, "only a manager can do this; ask one")),
        }
    }
}

/// Which browser a request comes from, if staff have ever signed in on it.
pub fn screen(headers: &HeaderMap) -> Option<Uuid> {
    let cookies = headers.get(header::COOKIE)?.to_str().ok()?;
    cookies.split(';').find_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.parse().ok())
}

#[derive(Deserialize)]
pub struct Credentials {
    name: String,
    passphrase: String,
}

pub async fn sign_in(
    State(server): Shared,
    headers: HeaderMap,
    JsonBody(Credentials { name, passphrase }): JsonBody<Credentials>,
) -> Result<impl IntoResponse, Error> {
    let (screen, passphrase) = (screen(&headers), passphrase.into());
    let staff = server.sign_in.run(move |appliance| appliance.sessions.sign_in(&name, &passphrase, screen)).await?;
    let cookie = format!("{COOKIE}{}; Path=/; HttpOnly; SameSite=Lax", staff.screen);
    Ok(([(header::SET_COOKIE, cookie)], Json(json!({"name": staff.name, "role": staff.role, "token": staff.token}))))
}

/// Tells the server that someone is still at the screen.
pub async fn keep(_: Staff) -> StatusCode {
    StatusCode::NO_CONTENT
}

pub async fn sign_out(State(server): Shared, staff: Staff) -> StatusCode {
    server.appliance.sessions.sign_out(|other| other.token == staff.token);
    StatusCode::NO_CONTENT
}
