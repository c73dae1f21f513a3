//! Staff's routes for the device itself: its state and its updates.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query, Request, State};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::body;
use super::error::{Code, Error};
use super::server::Shared;
use super::session::Manager;
use crate::sessions::Staff;
use crate::update::{self, BadBundle, MAX_BUNDLE_BYTES, ModelsChanged, Rollback};

const UPLOAD_TIME: Duration = Duration::from_mins(5);

/// Whatever cannot be found out is null, since this is where staff learn what has failed.
pub async fn overview(State(server): Shared, staff: Staff) -> Result<Json<Value>, Error> {
    let overview = server.staff.run(move |appliance| {
        let (store, model) = (&appliance.store, appliance.model.get().ok());
        let oldest = store.oldest_new().ok().flatten();
        let mut erasures = store.erasures(&staff.unlocked.key, 10).ok();
        erasures.iter_mut().for_each(|erasures| erasures.retain(|erasure| erasure.seq.is_some()));
        let taggers = model.iter().flat_map(|model| &model.engine.manifest().spans);
        let span_labels = taggers.filter(|tagger| tagger.attribute.is_none()).map(|tagger| tagger.name);
        Ok(Json(json!({
            "notices": appliance.list_notices(),
            "stamp": store.stamp().ok(),
            "totals": store.totals().ok(),
            "oldest_new": oldest.map(|(seq, at)| json!({"seq": seq, "time": at.time, "time_doubtful": at.time_doubtful})),
            "free_bytes": store.free_space().ok(),
            "now": store.now(),
            "erasures": erasures,
            "role": staff.role,
            "model": model.as_ref().map(|model| &model.version),
            "span_labels": span_labels.collect::<Vec<_>>(),
            "can_roll_back": appliance.model.bundles.can_roll_back(),
        })))
    });
    overview.await
}

/// Acknowledges one notice, or without an id all of them.
pub async fn acknowledge(State(server): Shared, _: Staff, id: Option<Path<String>>) -> Result<StatusCode, Error> {
    let chosen = move |other: &str| id.as_ref().is_none_or(|Path(id)| id == other);
    server.staff.run(|appliance| appliance.acknowledge_notices(chosen)).await.map(|()| StatusCode::NO_CONTENT)
}

pub async fn update(State(server): Shared, _: Manager, request: Request) -> Result<Json<Value>, Error> {
    let bundle = body::read(request, MAX_BUNDLE_BYTES, UPLOAD_TIME).await?;
    switched(server.staff.run(|appliance| Ok(update::update(&appliance.data, bundle.into()))).await?)
}

pub async fn plan_rollback(State(server): Shared, _: Manager) -> Result<Json<Rollback>, Error> {
    server.staff.run(|appliance| Ok(update::plan_rollback(&appliance.data))).await?.map(Json).map_err(model_refusal)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    from: Option<String>,
    to: Option<String>,
}

pub async fn roll_back(State(server): Shared, _: Manager, Query(named): Query<Expected>) -> Result<Json<Value>, Error> {
    let expected = match (named.from, named.to) {
        (Some(from), Some(to)) => Some(Rollback { from, to }),
        (None, None) => None,
        _ => return Err(Error::invalid("give both from and to, as GET /v1/model/rollback names them")),
    };
    switched(server.staff.run(move |appliance| Ok(update::roll_back(&appliance.data, expected.as_ref()))).await?)
}

fn switched(version: anyhow::Result<String>) -> Result<Json<Value>, Error> {
    Ok(Json(json!({"model": version.map_err(model_refusal)?})))
}

fn model_refusal(error: anyhow::Error) -> Error {
    let code = if error.is::<ModelsChanged>() { Code::ModelChanged } else { Code::ModelRefused };
    let mut refusal = Error::new(code, &error);
    if let Some(BadBundle { reason, .. }) = error.downcast_ref() {
        refusal.body["reason"] = json!(reason);
    }
    refusal
}
