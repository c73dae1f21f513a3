//! How the server learns whether SMS work: it asks `tamiz sms` on a hidden socket in the inbox.

use std::io::Write;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use store::files;

/// `tamiz-sms.service` names it too.
const SOCKET: &str = ".status";
const ANSWER_TIME: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
pub struct Status {
    pub fault: Option<Fault>,
}

/// What has failed, and how. It holds nothing of a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    Daemon(String),
    Modem(String),
}

/// Its file outlasts it, so that the server can tell a service that has died from one that is not in use.
pub struct StatusSocket(UnixListener);

impl StatusSocket {
    pub fn bind(inbox: &Path) -> Result<Self> {
        let bind = || {
            let fresh = inbox.join(".status-new");
            files::remove(&fresh)?;
            let listener = UnixListener::bind(&fresh)?;
            listener.set_nonblocking(true)?;
            files::rename(&fresh, &inbox.join(SOCKET)).map(|()| Self(listener))
        };
        bind().with_context(|| format!("cannot make a socket in {}", inbox.display()))
    }

    /// Answers all who are asking. One who has hung up is no fault.
    pub fn answer(&self, status: &Status) {
        while let Ok((mut server, _)) = self.0.accept() {
            let _ = server.write_all(&serde_json::to_vec(status).unwrap_or_default());
        }
    }
}

/// There is no status if `tamiz sms` has never served this inbox.
pub fn ask(inbox: &Path) -> Result<Option<Status>> {
    let socket = inbox.join(SOCKET);
    if !socket.exists() {
        return Ok(None);
    }
    let service = UnixStream::connect(socket)?;
    service.set_read_timeout(Some(ANSWER_TIME))?;
    Ok(Some(serde_json::from_reader(service)?))
}
