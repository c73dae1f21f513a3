//! Staff's routes for the device itself: its state, exports and updates.

use std::io::{self, Write};
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};
use store::Keyring;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::body;
use super::error::{Code, Error};
use super::server::Shared;
use crate::export::{Export, Format};
use crate::sessions::Staff;
use crate::update::{self, BadBundle, MAX_BUNDLE_BYTES, ModelsChanged, Rollback};

/// How long an export waits for a client that has stopped reading. It holds the key meanwhile.
const STALL_TIME: Duration = Duration::from_secs(30);

const UPLOAD_TIME: Duration = Duration::from_mins(5);

/// Whatever cannot be found out is null, since this is where staff learn what has failed.
pub async fn overview(State(server): Shared, staff: Staff) -> Result<Json<Value>, Error> {
    let overview = server.staff.run(move |appliance| {
        let (store, model) = (&appliance.store, appliance.model.get().ok());
        let oldest = store.oldest_new().ok().flatten();
        let taggers = model.iter().flat_map(|model| &model.engine.manifest().spans);
        let span_labels = taggers.filter(|tagger| tagger.attribute.is_none()).map(|tagger| tagger.name);
        Ok(Json(json!({
            "notices": appliance.list_notices(),
            "stamp": store.stamp().ok(),
            "totals": store.totals().ok(),
            "oldest_new": oldest.map(|(seq, at)| json!({"seq": seq, "time": at.time, "time_doubtful": at.time_doubtful})),
            "free_bytes": store.free_space().ok(),
            "now": store.now(),
            "erasures": store.erasures(&staff.unlocked.key, 10).ok(),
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

#[derive(Deserialize)]
pub struct Wanted {
    format: Format,
    #[serde(default)]
    encrypt: bool,
}

/// Streams the export, so that it is never whole in memory nor on the card. A failure breaks the transfer off.
pub async fn export(State(server): Shared, staff: Staff, Query(wanted): Query<Wanted>) -> impl IntoResponse {
    let (sender, mut receiver) = mpsc::channel(4);
    let mut pipe = Pipe { chunks: sender.clone(), runtime: Handle::current() };
    let Wanted { format, encrypt } = wanted;
    tokio::spawn(async move {
        let written = server.staff.run(move |appliance| {
            let (store, keyring) = (&appliance.store, Keyring::load(&appliance.data)?);
            let seqs = staff.unlocked.whole_catalog(store)?.seqs();
            let encrypt_to = encrypt.then(|| keyring.recovery_key());
            Export { store, key: &staff.unlocked.key, seqs: &seqs, format, encrypt_to }.write(&mut pipe)
        });
        if written.await.is_err() {
            let _ = sender.send(Err(io::Error::other("the export failed"))).await;
        }
    });
    let kind = match (encrypt, format) {
        (true, _) => "application/octet-stream",
        (false, Format::Csv) => "text/csv; charset=utf-8",
        (false, Format::Jsonl) => "application/jsonl",
    };
    let chunks = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, "attachment")], Body::from_stream(chunks))
}

struct Pipe {
    chunks: mpsc::Sender<io::Result<Vec<u8>>>,
    runtime: Handle,
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.runtime.block_on(self.chunks.send_timeout(Ok(bytes.to_vec()), STALL_TIME));
        sent.map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub async fn update(State(server): Shared, _: Staff, request: Request) -> Result<Json<Value>, Error> {
    let bundle = body::read(request, MAX_BUNDLE_BYTES, UPLOAD_TIME).await?;
    switched(server.staff.run(|appliance| Ok(update::update(&appliance.data, bundle.into()))).await?)
}

pub async fn plan_rollback(State(server): Shared, _: Staff) -> Result<Json<Rollback>, Error> {
    server.staff.run(|appliance| Ok(update::plan_rollback(&appliance.data))).await?.map(Json).map_err(model_refusal)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    from: Option<String>,
    to: Option<String>,
}

pub async fn roll_back(State(server): Shared, _: Staff, Query(named): Query<Expected>) -> Result<Json<Value>, Error> {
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
