//! One record: reading it, drafting a change, making it, and erasing the record.

use std::collections::BTreeMap;

use anyhow::ensure;
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use schema::{CaseFields, Edit, Seq};
use serde::Deserialize;
use serde::de::IgnoredAny;
use store::Refusal;

use super::body::JsonBody;
use super::error::{Code, Error};
use super::server::Shared;
use super::session::Manager;
use super::view::RecordView;
use crate::drafts::Draft;
use crate::sessions::Staff;

type Answer = Result<Json<RecordView>, Error>;

const FIELDS: &str = "verdict, state, urgent, serious, spans, codes, case, sent or note";

pub async fn read(State(server): Shared, staff: Staff, Path(seq): Path<Seq>) -> Answer {
    let record = server.staff.run(move |appliance| {
        Ok(Json(RecordView::new(appliance.store.record(&staff.unlocked.key, seq)?, &appliance.coder())))
    });
    record.await
}

/// Like [`read`], for a person: it ends the record's banner.
pub async fn open(State(server): Shared, staff: Staff, Path(seq): Path<Seq>) -> Answer {
    let record = server.staff.run(move |appliance| {
        let mut record = appliance.store.record(&staff.unlocked.key, seq)?;
        // If the mark cannot be written the banner stays, and staff still see the message.
        record.opened = record.opened || appliance.store.mark_opened(seq, record.revision).is_ok();
        Ok(Json(RecordView::new(record, &appliance.coder())))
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
    /// An edit that is fit to store.
    pub fn check(self) -> Result<Draft, Error> {
        let draft = self.check_draft()?;
        if let Some(Err((path, fault))) = draft.edit.case.as_ref().map(CaseFields::check) {
            let mut refusal = Error::invalid(format!("the field {path} is wrong, so nothing was changed: {fault}"));
            refusal.body["field"] = path.into();
            return Err(refusal);
        }
        Ok(draft)
    }

    /// A draft of a case may hold a date that is half typed.
    fn check_draft(self) -> Result<Draft, Error> {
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
    let record = server.staff.run(move |appliance| {
        let record = appliance.store.edit(&staff.unlocked.key, seq, revision, &staff.name, edit)?;
        Ok(Json(RecordView::new(record, &appliance.coder())))
    });
    record.await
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
    let draft = body.check_draft()?;
    let kept = server.staff.run(move |appliance| {
        ensure!(appliance.store.has(seq)?, Refusal::Gone);
        appliance.sessions.drafts.keep(&staff.unlocked.public_key, seq, &staff.name, &draft)
    });
    kept.await.map(|()| StatusCode::NO_CONTENT)
}

pub async fn discard_draft(State(server): Shared, staff: Staff, Path(seq): Path<Seq>) -> StatusCode {
    server.appliance.sessions.drafts.discard(seq, &staff.name);
    StatusCode::NO_CONTENT
}

#[derive(Deserialize)]
pub struct Erasing {
    revision: i64,
    /// Whether the cases that have held the message may go with it.
    #[serde(default)]
    with_cases: bool,
}

/// Erases a message or a case. A case repeats its messages' words, so it cannot outlast one.
pub async fn erase(
    State(server): Shared,
    Manager(staff): Manager,
    Path(seq): Path<Seq>,
    Query(Erasing { revision, with_cases }): Query<Erasing>,
) -> Result<StatusCode, Error> {
    let erased = server.staff.run(move |appliance| {
        let (store, key) = (&appliance.store, &staff.unlocked.key);
        // A repeat that is not merged yet would outlive the record.
        let catalog = staff.unlocked.whole_catalog(store, &appliance.coder())?;
        let record = store.record(key, seq)?;
        ensure!(record.revision == revision, Refusal::Stale);
        let cases = catalog.cases_that_held(record.message.id);
        if !cases.is_empty() && !with_cases {
            return Ok(Err(cases));
        }
        for case in store.records(key, &cases)? {
            store.erase(key, case.seq, case.revision, &staff.name)?;
        }
        store.erase(key, seq, revision, &staff.name)?;
        appliance.forget_replies(seq);
        appliance.sessions.drafts.retain(|other| other != seq && !cases.contains(&other));
        Ok(Ok(StatusCode::NO_CONTENT))
    });
    erased.await?.map_err(|cases| {
        let mut refusal = Error::new(Code::InCase, "a case holds this message; add with_cases=true to erase both");
        refusal.body["cases"] = cases.into();
        refusal
    })
}
