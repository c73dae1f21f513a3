//! A manager's routes for exports and imports.

use std::io::{self, Write};
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Query, Request, State};
use axum::http::header;
use axum::response::IntoResponse;
use schema::Seq;
use serde::Deserialize;
use serde_json::json;
use store::{Keyring, SecretKey};
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::body;
use super::error::{Code, Error};
use super::server::Shared;
use super::session::Manager;
use crate::catalog::Source;
use crate::export::e2b::{Batch, Choice};
use crate::export::{Document, Export, Format};
use crate::import::{BadExport, Imported, Importer};

/// How long an export waits for a client that has stopped reading. It holds the key meanwhile.
const STALL_TIME: Duration = Duration::from_secs(30);

/// Some 25,000 records. The command takes larger files.
const MAX_IMPORT_BYTES: usize = 64 << 20;
const IMPORT_TIME: Duration = Duration::from_mins(5);

/// The header that holds the secret keys for an encrypted import, with spaces between them.
const IDENTITY: &str = "tamiz-identity";

/// The header that says how many cases an E2B file leaves out because they are not whole.
const HELD_BACK: &str = "tamiz-held-back";

#[derive(Deserialize)]
pub struct Wanted {
    format: Format,
    #[serde(default)]
    encrypt: bool,
}

/// Which cases an E2B file is to hold.
#[derive(Deserialize)]
pub struct WantedCases {
    case: Option<Seq>,
    #[serde(default)]
    all: bool,
}

impl WantedCases {
    fn choice(&self) -> Choice {
        Choice::new(self.case.into_iter().collect(), self.all)
    }
}

/// Says what an E2B export would hold, and what is in its way.
pub async fn preview_e2b(
    State(server): Shared,
    Manager(staff): Manager,
    Query(cases): Query<WantedCases>,
) -> Result<Json<Batch>, Error> {
    let batch = server.staff.run(move |appliance| {
        let source = Source { store: &appliance.store, key: &staff.unlocked.key, coder: &appliance.coder() };
        Batch::gather(source, &appliance.settings, &cases.choice())
    });
    batch.await.map(Json)
}

/// Streams the export, so that it is never whole on the card. A failure on the way breaks the transfer off.
pub async fn export(
    State(server): Shared,
    Manager(staff): Manager,
    Query(Wanted { format, encrypt }): Query<Wanted>,
    Query(cases): Query<WantedCases>,
) -> Result<impl IntoResponse, Error> {
    let unlocked = staff.unlocked.clone();
    let document = server.staff.run(move |appliance| {
        let source = Source { store: &appliance.store, key: &unlocked.key, coder: &appliance.coder() };
        let catalog = unlocked.whole_catalog(source.store, source.coder)?;
        Document::new(format, &cases.choice(), &catalog, source, &appliance.settings)
    });
    let (document, mut held_back) = (document.await?, None);
    if let Document::E2b(batch) = &document {
        batch.check().map_err(Error::invalid)?;
        held_back = Some([(HELD_BACK, batch.held_back.len().to_string())]);
    }

    let (sender, mut receiver) = mpsc::channel(4);
    let mut pipe = Pipe { chunks: sender.clone(), runtime: Handle::current() };
    tokio::spawn(async move {
        let written = server.staff.run(move |appliance| {
            let (coder, keyring) = (appliance.coder(), Keyring::load(&appliance.data)?);
            let source = Source { store: &appliance.store, key: &staff.unlocked.key, coder: &coder };
            let encrypt_to = encrypt.then(|| keyring.recovery_key());
            Export { source, document: &document, settings: &appliance.settings, encrypt_to }.write(&mut pipe)
        });
        if written.await.is_err() {
            let _ = sender.send(Err(io::Error::other("the export failed"))).await;
        }
    });
    let kind = match (encrypt, format) {
        (true, _) => "application/octet-stream",
        (false, Format::Csv | Format::Analysts) => "text/csv; charset=utf-8",
        (false, Format::Jsonl) => "application/jsonl",
        (false, Format::E2b) => "application/xml",
        (false, Format::Listing) => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    };
    let chunks = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
    let headers = [(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, "attachment")];
    Ok((headers, held_back, Body::from_stream(chunks)))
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

pub async fn import(State(server): Shared, Manager(staff): Manager, request: Request) -> Result<Json<Imported>, Error> {
    let keys = request.headers().get(IDENTITY).map(|keys| String::from_utf8_lossy(keys.as_bytes()).replace(' ', "\n"));
    let identity = keys.map(|keys| SecretKey::parse(&keys.into())).transpose().map_err(Error::invalid)?;
    let file = body::read(request, MAX_IMPORT_BYTES, IMPORT_TIME).await?;
    let imported = server.staff.run(move |appliance| {
        let source = Source { store: &appliance.store, key: &staff.unlocked.key, coder: &appliance.coder() };
        let mut catalog = staff.unlocked.catalog.lock();
        let imported = Importer::new(source, &mut catalog, identity.as_ref())?.import(&file[..]);
        appliance.sessions.drafts.retain(|seq| catalog.has(seq));
        Ok(imported)
    });
    imported.await?.map(Json).map_err(|error| match error.downcast_ref::<BadExport>() {
        Some(fault) => {
            let mut refusal = Error::new(Code::ImportRefused, fault);
            refusal.body["reason"] = json!(fault.reason());
            refusal
        }
        None => error.into(),
    })
}
