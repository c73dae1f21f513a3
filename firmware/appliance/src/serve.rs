//! Starts the server and its threads.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use store::Store;

use crate::appliance::Appliance;
use crate::bell::Bell;
use crate::models::{CurrentModel, InstalledBundles};
use crate::notices::{Notices, Trouble};
use crate::privacy::log;
use crate::replies::Replies;
use crate::sessions::Sessions;
use crate::settings::{self, Settings};
use crate::{http, inbox, machine, sms_health};

/// What the command line tells the server.
pub struct ServeOptions {
    pub listen: SocketAddr,
    /// The SMS inbox, in place of the one in the settings.
    pub inbox: Option<PathBuf>,
    /// The socket of the service that sets the clock.
    pub clock_socket: Option<PathBuf>,
}

/// Serves until it is told to stop. Nobody may be there at boot, so whatever can be worked around becomes a notice.
pub fn serve(data: &Path, options: ServeOptions) -> Result<()> {
    let ServeOptions { listen, inbox, clock_socket } = options;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let stop = runtime.block_on(async { http::stop_signal() })?;

    let (store, notices) = (Store::claim(data)?, Notices::load(data));
    let (settings, checked) = Settings::load(data);
    notices.watch(Trouble::Settings, checked);
    let (signs, checked) = settings::danger_signs(data);
    notices.watch(Trouble::DangerSigns, checked);
    if settings.trust_clock {
        store.vouch_for_clock();
    }
    let inbox = inbox.or_else(|| Some(data.join(settings.sms.inbox.as_ref()?)));
    let appliance = Arc::new(Appliance {
        data: data.into(),
        sessions: Sessions::new(data, settings.idle()),
        model: CurrentModel::new(InstalledBundles::new(data)),
        replies: Replies::new(data, inbox.as_deref()),
        alert: Bell::default(),
        clock_socket,
        settings,
        signs,
        store,
        notices,
    });

    let listener = runtime
        .block_on(tokio::net::TcpListener::bind(listen))
        .with_context(|| format!("cannot listen on {listen}; choose another address with --listen"))?;
    appliance.spawn(Appliance::check_each_second);
    appliance.spawn(Appliance::raise_alerts);
    appliance.spawn(Appliance::follow_replies);
    if let Some(folder) = inbox {
        let watched = folder.clone();
        appliance.spawn(move |appliance| sms_health::watch(&appliance.notices, &watched));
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

    /// Ends idle sessions, loads a model that a command has installed, checks the machine, and logs each new notice.
    fn check_each_second(&self) {
        let mut logged = Vec::new();
        loop {
            self.sessions.expire();
            self.notices.watch(Trouble::ModelSkipped, self.model.retry_skipped());
            let model = self.notices.watch(Trouble::Model, self.model.get());
            let mistakes = model.and_then(|model| model.terms_mistakes.clone());
            self.notices.watch(Trouble::Terms, mistakes.map_or(Ok(()), |mistakes| Err(anyhow!(mistakes))));
            self.notices.watch(Trouble::Swap, machine::check_swap());
            self.notices.watch(Trouble::VolatileData, machine::check_lasting(&self.data));
            let notices = self.list_notices();
            for notice in notices.iter().filter(|notice| !logged.contains(*notice)) {
                log(format_args!("{}: {}", notice.kind, notice.detail));
            }
            logged = notices;
            thread::sleep(Duration::from_secs(1));
        }
    }
}
