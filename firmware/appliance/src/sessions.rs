//! Who is signed in. The key is in memory only while someone is.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use parking_lot::{Mutex, MutexGuard};
use store::{Keyring, PublicKey, Role, SecretKey, SecretString, Store};
use uuid::Uuid;

use crate::catalog::{Catalog, Source};
use crate::coder::Coder;
use crate::drafts::Drafts;
use crate::guesses::Guesses;

const LONGEST_SESSION: Duration = Duration::from_hours(12);

/// The key, and all that has been learnt with it. Sessions share one, and the last takes it along.
pub struct Unlocked {
    pub key: SecretKey,
    pub public_key: PublicKey,
    pub catalog: Mutex<Catalog>,
}

impl Unlocked {
    /// The catalog, once it has read every record.
    pub fn whole_catalog(&self, store: &Store, coder: &Coder) -> Result<MutexGuard<'_, Catalog>> {
        let mut catalog = self.catalog.lock();
        catalog.read_all(Source { store, key: &self.key, coder })?;
        Ok(catalog)
    }
}

/// A member who is signed in.
#[derive(Clone)]
pub struct Staff {
    pub name: String,
    pub role: Role,
    /// What their requests must carry.
    pub token: String,
    /// What their browser's cookie holds. It can end a session, and do nothing else.
    pub screen: Uuid,
    pub unlocked: Arc<Unlocked>,
}

struct Session {
    staff: Staff,
    /// The keyring at sign-in. A member whose entry has changed since is signed out.
    keyring: Keyring,
    began: Instant,
    used: Instant,
}

pub struct Sessions {
    data: PathBuf,
    idle: Duration,
    by_token: Mutex<HashMap<String, Session>>,
    guesses: Mutex<Guesses>,
    pub drafts: Drafts,
}

/// There have been too many wrong guesses, and the next must wait this many seconds.
#[derive(Debug)]
pub struct MustWait(pub u64);

impl fmt::Display for MustWait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "too many wrong guesses; try again in {} seconds", self.0)
    }
}

impl Sessions {
    pub fn new(data: &Path, idle: Duration) -> Self {
        Self {
            data: data.into(),
            idle,
            by_token: Mutex::default(),
            guesses: Mutex::default(),
            drafts: Drafts::default(),
        }
    }

    pub fn sign_in(&self, name: &str, passphrase: &SecretString, screen: Option<Uuid>) -> Result<Staff> {
        let keyring = Keyring::load(&self.data)?;
        let member = keyring.find(name);
        // The lock is held throughout, so that guesses cannot be made side by side.
        let mut guesses = self.guesses.lock();
        if let Some(wait) = guesses.wait(member, Instant::now()) {
            bail!(MustWait(wait.as_secs() + 1));
        }
        let key = keyring.unlock(name, passphrase);
        guesses.note(member, key.is_ok(), Instant::now());
        let (key, public_key) = (key?, keyring.public_key().clone());

        let mut sessions = self.by_token.lock();
        let shared = sessions.values().next().map(|session| session.staff.unlocked.clone());
        let name = member.unwrap_or(name);
        let staff = Staff {
            name: name.into(),
            role: keyring.role(name),
            token: Uuid::new_v4().simple().to_string(),
            screen: screen.unwrap_or_else(Uuid::new_v4),
            unlocked: shared.unwrap_or_else(|| Arc::new(Unlocked { key, public_key, catalog: Mutex::default() })),
        };
        let now = Instant::now();
        sessions.insert(staff.token.clone(), Session { staff: staff.clone(), keyring, began: now, used: now });
        Ok(staff)
    }

    /// The member whose token this is. Their idle time starts again.
    pub fn resume(&self, token: &str) -> Option<Staff> {
        self.expire();
        let mut sessions = self.by_token.lock();
        let session = sessions.get_mut(token)?;
        session.used = Instant::now();
        Some(session.staff.clone())
    }

    pub fn sign_out(&self, whom: impl Fn(&Staff) -> bool) {
        self.by_token.lock().retain(|_, session| !whom(&session.staff));
    }

    /// Ends the sessions that are idle, too old, or of a member who has been removed. The others follow their member's role.
    pub fn expire(&self) {
        let mut sessions = self.by_token.lock();
        if sessions.is_empty() {
            return;
        }
        let current = Keyring::load(&self.data).ok();
        sessions.retain(|_, Session { staff, keyring, began, used }| {
            let Some(current) = &current else { return false };
            staff.role = current.role(&staff.name);
            current.agrees_on(keyring, &staff.name) && used.elapsed() < self.idle && began.elapsed() < LONGEST_SESSION
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_leaves_memory_with_the_last_session() -> Result<()> {
        let (folder, passphrase) = (tempfile::tempdir()?, "five unrelated words".into());
        Store::create(folder.path(), &Keyring::new("Ana", &passphrase, SecretKey::generate()?.1, 4)?)?;
        let sessions = Sessions::new(folder.path(), Duration::ZERO);
        let first = sessions.sign_in("Ana", &passphrase, None)?.token;
        let key = Arc::downgrade(&sessions.sign_in("Ana", &passphrase, None)?.unlocked);
        sessions.sign_out(|staff| staff.token == first);
        assert!(key.upgrade().is_some());
        sessions.expire();
        assert!(key.upgrade().is_none());
        Ok(())
    }
}
