//! Lets staff set the clock, or vouch for it.
//!
//! The server has no right to set it. It sends the time to a service that has no other right.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::Deserialize;
use store::PLAUSIBLE_SECONDS;

use super::body;
use super::error::{Code, Error};
use super::server::Shared;
use crate::sessions::Staff;

const MAX_BODY: usize = 1 << 10;
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// A misspelt field is refused, or it would vouch for the very clock that it was meant to correct.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Correction {
    time: Option<Timestamp>,
}

pub async fn set_or_vouch(State(server): Shared, _: Staff, request: Request) -> Result<StatusCode, Error> {
    let body = body::read(request, MAX_BODY, TIME_LIMIT).await?;
    if let Some(time) = wanted_time(&body)? {
        let set = server.staff.run(move |appliance| Ok(set_clock(appliance.clock_socket.as_deref(), time))).await?;
        set.map_err(|error| Error::new(Code::ClockRefused, error))?;
    }
    server.appliance.store.vouch_for_clock();
    Ok(StatusCode::NO_CONTENT)
}

fn wanted_time(body: &[u8]) -> Result<Option<Timestamp>, Error> {
    if body.is_empty() {
        return Ok(None);
    }
    let invalid =
        |error| Error::invalid(format!(r#"send {{"time": "2027-03-01T10:15:00-06:00"}}, or nothing: {error}"#));
    let correction: Option<Correction> = serde_json::from_slice(body).map_err(invalid)?;
    Ok(correction.and_then(|correction| correction.time))
}

fn set_clock(socket: Option<&Path>, time: Timestamp) -> Result<()> {
    ensure!(PLAUSIBLE_SECONDS.contains(&time.as_second()), "{time} cannot be right; check the year");
    let socket = socket.context("this server may not set the clock; set it with `sudo date --set`")?;
    let answer =
        ask(socket, time).context("the clock's service does not answer; see `systemctl status tamiz-clock.socket`")?;
    ensure!(answer.trim() == "ok", "the clock could not be set; use `sudo date --set`: {}", answer.trim());
    Ok(())
}

fn ask(socket: &Path, time: Timestamp) -> Result<String> {
    let (mut service, mut answer) = (UnixStream::connect(socket)?, String::new());
    service.set_read_timeout(Some(TIME_LIMIT))?;
    service.write_all(format!("{}\n", time.as_second()).as_bytes())?;
    service.read_to_string(&mut answer)?;
    Ok(answer)
}
