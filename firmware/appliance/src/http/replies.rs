//! The thread with a message's sender: reading it, typing a reply, and sending that.

use anyhow::{Result, ensure};
use axum::Json;
use axum::extract::{Path, State};
use schema::Seq;
use serde::Serialize;
use store::Refusal;

use super::body::JsonBody;
use super::error::Error;
use super::server::Shared;
use crate::appliance::Appliance;
use crate::replies::by_staff::{MAX_PARTS, Obstacle, Typed};
use crate::replies::thread::Turn;
use crate::sessions::Staff;

/// How many of a person's latest messages are shown, besides the one that is open.
const SHOWN: usize = 50;

#[derive(Serialize)]
pub struct Thread {
    turns: Vec<Turn>,
    /// How many earlier messages are left out.
    omitted: usize,
    /// The number that a reply would go to, unless there is an obstacle.
    to: Option<String>,
    obstacle: Option<Obstacle>,
    parts_left: usize,
    max_parts: usize,
    draft: Option<Typed>,
}

#[derive(Serialize)]
pub struct Length {
    parts: usize,
}

pub async fn read(State(server): Shared, staff: Staff, Path(seq): Path<Seq>) -> Result<Json<Thread>, Error> {
    server.staff.run(move |appliance| thread(appliance, &staff, seq).map(Json)).await
}

pub async fn send(
    State(server): Shared,
    staff: Staff,
    Path(seq): Path<Seq>,
    JsonBody(typed): JsonBody<Typed>,
) -> Result<Json<Thread>, Error> {
    let sent = server.staff.run(move |appliance| {
        let newest = messages(appliance, &staff, seq)?.pop().unwrap_or(seq);
        appliance.reply(&staff, seq, newest, &typed)?;
        appliance.replies.drafts.discard(seq, &staff.name);
        thread(appliance, &staff, seq).map(Json)
    });
    sent.await
}

/// Keeps what is typed so far, and says how many SMS it takes.
pub async fn keep_draft(
    State(server): Shared,
    staff: Staff,
    Path(seq): Path<Seq>,
    JsonBody(typed): JsonBody<Typed>,
) -> Result<Json<Length>, Error> {
    let kept = server.staff.run(move |appliance| {
        ensure!(appliance.store.has(seq)?, Refusal::Gone);
        appliance.replies.drafts.keep(&staff.unlocked.public_key, seq, &staff.name, &typed)?;
        Ok(Json(Length { parts: typed.parts() }))
    });
    kept.await
}

fn messages(appliance: &Appliance, staff: &Staff, seq: Seq) -> Result<Vec<Seq>> {
    Ok(staff.unlocked.whole_catalog(&appliance.store, &appliance.coder())?.thread(seq))
}

fn thread(appliance: &Appliance, staff: &Staff, seq: Seq) -> Result<Thread> {
    let (key, mut earlier) = (&staff.unlocked.key, messages(appliance, staff, seq)?);
    let mut shown = earlier.split_off(earlier.len().saturating_sub(SHOWN));
    shown.extend(earlier.extract_if(.., |other| *other == seq));
    let records = appliance.store.records(key, &shown)?;
    let route = appliance.route(records.iter().find(|record| record.seq == seq).ok_or(Refusal::Gone)?);
    Ok(Thread {
        turns: appliance.turns(&records),
        omitted: earlier.len(),
        to: route.as_ref().ok().map(|(phone, _)| phone.as_str().into()),
        obstacle: route.err(),
        parts_left: appliance.parts_left(),
        max_parts: MAX_PARTS,
        draft: appliance.replies.drafts.of_member(key, &staff.name)?.remove(&seq),
    })
}
