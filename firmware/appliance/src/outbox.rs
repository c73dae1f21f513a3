//! The folder that Gammu sends from, and what a file's whereabouts say about its SMS.
//!
//! A file that has vanished shows nothing, since a reboot empties the folder. Only a receipt shows that an SMS went:
//! `tamiz sms` renames the file, and a site's own Gammu moves it to a folder `sent` beside the outbox.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use schema::Delivery;
use serde::{Deserialize, Serialize};
use store::files;
use uuid::Uuid;

/// What `tamiz sms` puts before the name of a file that could not be sent.
pub const UNSENT_PREFIX: &str = "UNSENT-";

/// What it puts before the name of a reply that was sent.
pub const SENT_PREFIX: &str = "SENT-";

const REPLY_SUFFIX: &str = "_reply.smsbackup";

/// A link in the inbox, by which `tamiz sms` names its outbox.
const LINK: &str = ".outbox";

/// A file beside the package's folders, which are there whether SMS are set up or not. `tmpfiles.conf` names it too.
const PACKAGED: &str = "packaged";

pub fn is_outgoing(name: &str) -> bool {
    name.starts_with("OUT")
}

/// Whether the server wrote this file, and follows its fate.
pub fn is_reply(name: &str) -> bool {
    name.ends_with(REPLY_SUFFIX)
}

/// Gammu sends by the letter after `OUT`. The alert command's files have a C, and so go before any reply.
pub fn reply_name(is_automatic: bool, serial: u64, id: Uuid) -> String {
    let priority = if is_automatic { 'D' } else { 'E' };
    format!("OUT{priority}{serial:010}_{}{REPLY_SUFFIX}", id.simple())
}

/// Tells the server of `inbox` that `tamiz sms` sends from `outbox`.
pub fn announce(inbox: &Path, outbox: &Path) -> io::Result<()> {
    let fresh = inbox.join(".outbox-new");
    files::remove(&fresh)?;
    symlink(outbox, &fresh)?;
    files::rename(&fresh, &inbox.join(LINK))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Outbox {
    pub folder: PathBuf,
    /// Whether `tamiz sms` sends from it.
    is_supervised: bool,
}

impl Outbox {
    pub fn of(inbox: &Path) -> Self {
        let announced = fs::read_link(inbox.join(LINK)).ok();
        Self { is_supervised: announced.is_some(), folder: announced.unwrap_or_else(|| inbox.with_file_name("outbox")) }
    }

    pub fn is_writable(&self) -> bool {
        self.folder.is_dir() && access(&self.folder, Access::WRITE_OK).is_ok()
    }

    /// Whether the folder's being there is no sign of a Gammu.
    pub fn may_be_unused(&self) -> bool {
        !self.is_supervised && self.folder.with_file_name(PACKAGED).exists()
    }

    /// Whether each SMS that is sent leaves a receipt. A Gammu that has no folder for failures puts them in `sent` too.
    pub fn gives_receipts(&self) -> bool {
        self.is_supervised || ["sent", "error"].iter().all(|name| self.folder.with_file_name(name).is_dir())
    }

    /// Adds a whole file in one step. A site's own Gammu may be another user, so the folder's group may use it too.
    pub fn put(&self, name: &str, content: &str) -> io::Result<()> {
        let (partial, folder) = (self.folder.join(".leaving"), self.folder.metadata()?);
        files::remove(&partial)?;
        let mut file = files::create(&partial)?;
        if fchown(&file, None, Some(folder.gid())).is_ok() {
            file.set_permissions(Permissions::from_mode(0o600 | (folder.mode() & 0o060)))?;
        }
        file.write_all(content.as_bytes())?;
        files::rename(&partial, &self.folder.join(name))
    }

    /// How far a file has got, unless it has vanished.
    pub fn find(&self, name: &str) -> Option<Delivery> {
        self.places(name).into_iter().find(|(path, _)| path.exists()).map(|(_, delivery)| delivery)
    }

    /// Removes a file from wherever it is, which stops its SMS if that still waits. It may not be ours to remove.
    pub fn remove(&self, name: &str) {
        for (path, _) in self.places(name) {
            let _ = files::remove(&path);
        }
    }

    /// The outbox comes first, so that a file which is moved during a search is found in its new place.
    fn places(&self, name: &str) -> [(PathBuf, Delivery); 5] {
        let in_sent = if self.gives_receipts() { Delivery::Sent } else { Delivery::Unconfirmed };
        [
            (self.folder.join(name), Delivery::Waiting),
            (self.folder.join(format!("{SENT_PREFIX}{name}")), Delivery::Sent),
            (self.folder.join(format!("{UNSENT_PREFIX}{name}")), Delivery::Failed),
            (self.folder.with_file_name("sent").join(name), in_sent),
            (self.folder.with_file_name("error").join(name), Delivery::Failed),
        ]
    }
}
