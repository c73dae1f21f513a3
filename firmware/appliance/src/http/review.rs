//! One record: reading it, changing it and erasing it.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use schema::{Edit, Seq};
use serde::Deserialize;

use super::body::JsonBody;
use super::error::Error;
use super::server::Shared;
use super::view::RecordView;
use crate::sessions::Staff;

type Answer = Result<Json<RecordView>, Error>;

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

#[derive(Deserialize)]
pub struct Revised {
    revision: i64,
    #[serde(flatten)]
    edit: Edit,
}

pub async fn edit(
    State(server): Shared,
    staff: Staff,
    Path(seq): Path<Seq>,
    JsonBody(body): JsonBody<Revised>,
) -> Answer {
    let Revised { revision, edit } = body;
    if edit == Edit::default() {
        return Err(Error::invalid("the edit changes nothing; give a verdict, a state, spans or a note"));
    }
    let record =
        server.staff.run(move |appliance| appliance.store.edit(&staff.unlocked.key, seq, revision, &staff.name, edit));
    Ok(Json(record.await?.into()))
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
        appliance.store.erase(seq, revision, &staff.name)
    });
    erased.await.map(|()| StatusCode::NO_CONTENT)
}
