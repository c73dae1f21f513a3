//! A manager's routes for exports and imports.

use std::io::{self, Write};
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Query, Request, State};
use axum::http::header;
use axum::response::IntoResponse;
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
use crate::export::{Contents, Export, Format};
use crate::import::{BadExport, Imported, Importer};

/// How long an export waits for a client that has stopped reading. It holds the key meanwhile.
const STALL_TIME: Duration = Duration::from_secs(30);

/// Some 25,000 records. The command takes larger files.
const MAX_IMPORT_BYTES: usize = 64 << 20;
const IMPORT_TIME: Duration = Duration::from_mins(5);

/// The header that holds the secret keys for an encrypted import, with spaces between them.
const IDENTITY: &str = "tamiz-identity";

#[derive(Deserialize)]
pub struct Wanted {
    format: Format,
    #[serde(default)]
    encrypt: bool,
}

/// Streams the export, so that it is never whole in memory nor on the card. A failure breaks the transfer off.
pub async fn export(State(server): Shared, Manager(staff): Manager, Query(wanted): Query<Wanted>) -> impl IntoResponse {
    let (sender, mut receiver) = mpsc::channel(4);
    let mut pipe = Pipe { chunks: sender.clone(), runtime: Handle::current() };
    let Wanted { format, encrypt } = wanted;
    tokio::spawn(async move {
        let written = server.staff.run(move |appliance| {
            let (coder, keyring) = (appliance.coder(), Keyring::load(&appliance.data)?);
            let contents = Contents::of(&*staff.unlocked.whole_catalog(&appliance.store, &coder)?);
            let source = Source { store: &appliance.store, key: &staff.unlocked.key, coder: &coder };
            let encrypt_to = encrypt.then(|| keyring.recovery_key());
            Export { source, contents: &contents, settings: &appliance.settings, format, encrypt_to }.write(&mut pipe)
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
