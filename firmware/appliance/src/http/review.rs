//! One record: reading it, drafting a change, making it, and erasing the record.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use schema::{Edit, Seq};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::body::JsonBody;
use super::error::Error;
use super::server::Shared;
use super::view::RecordView;
use crate::drafts::Draft;
use crate::sessions::Staff;

type Answer = Result<Json<RecordView>, Error>;

const FIELDS: &str = "verdict, state, urgent, serious, spans or note";

pub async fn read(State(server): Shared, staff: Staff, Path(seq): Path<Seq>) -> Answer {
    server.staff.run(move |appliance| Ok(Json(appliance.store.record(&staff.unlocked.key, seq)?.into()))).await
}

/// Like [`read`], for a person: it ends the record's banner.
pub async fn open(State(server): Shared, staff: Staff, Path(seq): Path<Seq>) -> Answer {
    let record = server.staff.run(move |appliance| {
        let mut record = appliance.store.record(&staff.unlocked.key, seq)?;
        // If the mark cannot be written the banner stays, and staff still see the message.
        record.opened = record.opened || appliance.store.mark_opened(seq, record.revision).is_ok();
        Ok(Json(record.into()))
    });
    record.await
}

/// Serde cannot deny unknown fields beside flattened ones, so they are gathered here.
#[derive(Deserialize)]
pub struct EditBody {
    revision: i64,
    #[serde(flatten)]
    edit: Edit,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl EditBody {
    fn check(self) -> Result<Draft, Error> {
        if let Some(name) = self.unknown.keys().next() {
            return Err(Error::invalid(format!("an edit has no field {name:?}, so nothing was changed; use {FIELDS}")));
        }
        if self.edit == Edit::default() {
            return Err(Error::invalid(format!("the edit changes nothing; give {FIELDS}")));
        }
        Ok(Draft { revision: self.revision, edit: self.edit })
    }
}

pub async fn edit(
    State(server): Shared,
    staff: Staff,
    Path(seq): Path<Seq>,
    JsonBody(body): JsonBody<EditBody>,
) -> Answer {
    let Draft { revision, edit } = body.check()?;
    let record =
        server.staff.run(move |appliance| appliance.store.edit(&staff.unlocked.key, seq, revision, &staff.name, edit));
    Ok(Json(record.await?.into()))
}

pub async fn drafts(State(server): Shared, staff: Staff) -> Result<Json<BTreeMap<Seq, Draft>>, Error> {
    server
        .staff
        .run(move |appliance| appliance.sessions.drafts.of_member(&staff.unlocked.key, &staff.name).map(Json))
        .await
}

pub async fn keep_draft(
    State(server): Shared,
    staff: Staff,
    Path(seq): Path<Seq>,
    JsonBody(body): JsonBody<EditBody>,
) -> Result<StatusCode, Error> {
    let draft = body.check()?;
    let kept = server.staff.run(move |appliance| {
        // An erased record takes no draft.
        appliance.store.record(&staff.unlocked.key, seq)?;
        appliance.sessions.drafts.keep(&staff.unlocked.public_key, seq, &staff.name, &draft)
    });
    kept.await.map(|()| StatusCode::NO_CONTENT)
}

pub async fn discard_draft(State(server): Shared, staff: Staff, Path(seq): Path<Seq>) -> StatusCode {
    server.appliance.sessions.drafts.discard(seq, &staff.name);
    StatusCode::NO_CONTENT
}

#[derive(Deserialize)]
pub struct Revision {
    revision: i64,
}

pub async fn erase(
    State(server): Shared,
    staff: Staff,
    Path(seq): Path<Seq>,
    Query(Revision { revision }): Query<Revision>,
) -> Result<StatusCode, Error> {
    let erased = server.staff.run(move |appliance| {
        // A repeat that is not merged yet would outlive the record.
        let _catalog = staff.unlocked.whole_catalog(&appliance.store)?;
        // Not even a disk that takes no new file may keep staff from erasing.
        let _ = appliance.store.keep_erased(&staff.unlocked.key, seq);
        appliance.store.erase(seq, revision, &staff.name)?;
        appliance.sessions.drafts.erase(seq);
        Ok(())
    });
    erased.await.map(|()| StatusCode::NO_CONTENT)
}
