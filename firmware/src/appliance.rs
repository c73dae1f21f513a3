//! The appliance: takes messages in, keeps them private, and puts them before staff.
//!
//! A message comes through [`http`] or [`inbox`], and [`intake`] stores and screens it. Staff reach it through one of
//! the [`sessions`], which hold the only key.

mod alert;
pub mod export;
mod guesses;
mod http;
mod inbox;
mod intake;
pub mod models;
mod notices;
mod sessions;
pub mod settings;
pub mod update;

use std::fmt::Display;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use lexicon::DangerSigns;
use rustix::process::{Resource, Rlimit, setrlimit};
use store::Store;

use self::alert::Alert;
use self::models::{Models, Shelf};
use self::notices::{Notices, Trouble};
use self::sessions::Sessions;
use self::settings::Settings;

/// What the server's threads share.
struct Appliance {
    data: PathBuf,
    settings: Settings,
    signs: DangerSigns,
    store: Store,
    models: Models,
    sessions: Sessions,
    notices: Notices,
    alert: Alert,
}

/// Serves until it is told to stop. Nobody may be there at boot, so whatever can be worked around becomes a notice.
pub fn serve(data: &Path, listen: SocketAddr, inbox: Option<PathBuf>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let stop = runtime.block_on(async { http::stop_signal() })?;

    let (store, notices) = (Store::claim(data)?, Notices::default());
    let (settings, checked) = Settings::load(data);
    notices.watch(Trouble::Settings, checked);
    let signs = notices.watch(Trouble::DangerSigns, settings::danger_signs(data)).unwrap_or_else(DangerSigns::builtin);
    if settings.trust_clock {
        store.vouch_for_clock();
    }
    let inbox = inbox.or_else(|| Some(data.join(settings.sms.inbox.as_ref()?)));
    let appliance = Arc::new(Appliance {
        data: data.into(),
        sessions: Sessions::new(data, settings.idle()),
        models: Models::new(Shelf::new(data)),
        alert: Alert::default(),
        settings,
        signs,
        store,
        notices,
    });

    let listener = runtime
        .block_on(tokio::net::TcpListener::bind(listen))
        .with_context(|| format!("cannot listen on {listen}; choose another address with --listen"))?;
    appliance.spawn(Appliance::keep_house);
    appliance.spawn(Appliance::raise_alerts);
    if let Some(folder) = inbox {
        appliance.spawn(move |appliance| inbox::watch(appliance, &folder));
    }
    log(format_args!("listening on http://{}", listener.local_addr()?));
    if !listen.ip().is_loopback() {
        log("other machines can connect, and HTTP is not encrypted; put a tunnel or a TLS proxy in front");
    }
    runtime.block_on(http::serve(appliance.clone(), listener, stop));
    runtime.shutdown_timeout(Duration::from_secs(5));
    appliance.store.close();
    Ok(())
}

impl Appliance {
    /// Starts a thread that must never end. If it does the process ends, for the service manager to start again.
    fn spawn(self: &Arc<Self>, work: impl FnOnce(&Self) + Send + 'static) {
        let appliance = self.clone();
        thread::spawn(move || {
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&appliance)));
            std::process::exit(70);
        });
    }

    /// Ends idle sessions, loads a model that a command has installed, and logs each new notice.
    fn keep_house(&self) {
        let mut logged = Vec::new();
        loop {
            self.sessions.expire();
            self.notices.watch(Trouble::Model, self.models.current());
            let notices = self.list_notices();
            for notice in notices.iter().filter(|notice| !logged.contains(*notice)) {
                log(format_args!("{}: {}", notice.kind, notice.detail));
            }
            logged = notices;
            thread::sleep(Duration::from_secs(1));
        }
    }
}

/// A core dump would put the key and the texts on disk, and a panic's message may quote a text.
pub fn keep_memory_private() -> Result<()> {
    std::panic::set_hook(Box::new(|panic| {
        log(format_args!("internal error at {}", panic.location().map(ToString::to_string).unwrap_or_default()));
    }));
    // This also keeps other programs of the same user, such as Gammu, out of this one's memory.
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
    Ok(setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?)
}

/// Never give this a message's text or sender, nor an inbox file's name. A log that cannot be written stops nothing.
fn log(line: impl Display) {
    let _ = io::stderr().write_all(format!("tamiz: {line}\n").as_bytes());
}
