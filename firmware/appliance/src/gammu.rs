//! `tamiz sms`: runs Gammu SMSD so that no SMS is lost and no fault is hidden. `docs/sms.md` has the reasons.
//!
//! Gammu works on a database in memory, the `spool`. The `handover` moves each SMS from there to the inbox, and
//! `sending` feeds it from the outbox. The server sees only those two folders and the `status`.

mod config;
mod daemon;
mod handover;
mod health;
mod pin;
mod sending;
mod spool;
pub(crate) mod status;

use std::fs::File;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use self::config::{Config, Mode};
use self::daemon::{Daemon, Event};
use self::handover::Handover;
use self::health::Health;
use self::pin::PinGuard;
use self::spool::Spool;
use self::status::{Fault, Status, StatusSocket};
use crate::outbox;

const TICK: Duration = Duration::from_millis(200);
const RESTART_PAUSE: Duration = Duration::from_secs(5);

/// Runs until it is killed, and Gammu dies with it.
pub fn supervise(config: &Path, spool: &Path, state: &Path) -> Result<()> {
    let config = Config::read(config)?;
    let claim = File::open(spool).with_context(|| format!("cannot open {}", spool.display()))?;
    claim.try_lock().with_context(|| format!("another `tamiz sms` is using {}; stop it first", spool.display()))?;
    outbox::announce(&config.inbox, &config.outbox)
        .with_context(|| format!("cannot write to {}", config.inbox.display()))?;
    let socket = StatusSocket::bind(&config.inbox)?;
    let mut supervisor = Supervisor {
        spool: Spool::open(spool)?,
        handover: Handover::new(&config.inbox),
        health: Health::new(Instant::now()),
        pin: PinGuard::new(state, &config.codes()),
        socket,
        config,
    };
    let mut next = Next::Resume;
    loop {
        next = match next {
            Next::Resume => supervisor.run(supervisor.working_mode())?,
            Next::Unlock => supervisor.run(Mode::Unlock)?,
            Next::Pause => supervisor.pause()?,
        };
    }
}

/// What follows a run of Gammu.
enum Next {
    Resume,
    Unlock,
    Pause,
}

struct Supervisor {
    config: Config,
    spool: Spool,
    handover: Handover,
    health: Health,
    pin: PinGuard,
    socket: StatusSocket,
}

impl Supervisor {
    /// Gammu sends nothing while it waits for an SMS to be stored, and an alert matters most when storage has failed.
    fn working_mode(&self) -> Mode {
        if self.handover.is_stuck() { Mode::SendOnly } else { Mode::SendAndReceive }
    }

    /// Runs Gammu until it ends or must be replaced.
    fn run(&mut self, mode: Mode) -> Result<Next> {
        self.spool.prepare_for_start()?;
        sending::advance(&self.config.outbox, &self.spool)?;
        self.health.started(Instant::now());
        let mut daemon = Daemon::start(&self.config, mode, self.spool.folder())?;
        loop {
            self.tick()?;
            if let Some(next) = self.judge(&mut daemon, mode)? {
                return Ok(next);
            }
        }
    }

    fn pause(&mut self) -> Result<Next> {
        let start = Instant::now();
        while start.elapsed() < RESTART_PAUSE {
            self.tick()?;
        }
        Ok(Next::Resume)
    }

    /// The work that goes on whether Gammu runs or not.
    fn tick(&mut self) -> Result<()> {
        thread::sleep(TICK);
        self.handover.advance(&self.spool)?;
        sending::advance(&self.config.outbox, &self.spool)?;
        self.socket.answer(&Status { fault: self.health.fault().cloned() });
        Ok(())
    }

    /// Follows what Gammu does, and says what comes next if this run must end.
    fn judge(&mut self, daemon: &mut Daemon, mode: Mode) -> Result<Option<Next>> {
        let now = Instant::now();
        while let Some(event) = daemon.next_event() {
            match event {
                Event::Received => self.health.progressed(now),
                Event::Unreachable(fault) | Event::Failed(fault) => self.health.fail(fault),
                Event::Locked => return Ok(Some(self.ask_to_unlock())),
                Event::Ended => {
                    let status = daemon.stop()?;
                    let never_tried_pin = daemon.last_failed_to_connect() && status.code().is_some();
                    if mode == Mode::Unlock && never_tried_pin {
                        self.pin.allow_again()?;
                    }
                    self.health.ended(status);
                    return Ok(Some(Next::Pause));
                }
            }
        }
        match self.spool.take_heartbeat()? {
            // Gammu has no heartbeat until the SIM is unlocked.
            Some(_) if mode == Mode::Unlock => return self.pin.allow_again().map(|()| Some(Next::Resume)),
            Some(heartbeat) => self.health.beat(heartbeat, now),
            None => {}
        }
        let is_stalled = self.health.check_stalled(now);
        let is_outdated = mode != Mode::Unlock && (mode != self.working_mode() || daemon.clock_was_set_back());
        Ok((is_stalled || is_outdated).then_some(Next::Resume))
    }

    fn ask_to_unlock(&mut self) -> Next {
        let (detail, next) = match self.pin.claim_attempt() {
            Ok(()) => ("the SIM is being unlocked".into(), Next::Unlock),
            Err(error) => (format!("the SIM is locked: {error:#}"), Next::Pause),
        };
        self.health.fail(Fault::Modem(detail));
        next
    }
}
