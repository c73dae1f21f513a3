//! One run of `gammu-smsd`, and what its log says.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use anyhow::{Context, Result};

use super::config::{Config, Mode};
use super::status::Fault;

const CONFIG_FILE: &str = "smsdrc";

/// A smaller step of the clock stops Gammu for no longer than a restart does.
const CLOCK_SLACK: Duration = Duration::from_secs(3);

// How the lines of Gammu's log begin that tell of a fault in the modem or the SIM. None holds a text or a number.
const CONNECTION_ERRORS: [&str; 3] = ["Can't open device", "Error at init connection", "Error getting security status"];
const SIM_ERRORS: [&str; 5] =
    ["Error entering PIN", "ERROR: incorrect PIN", "ERROR: phone requires", "Error getting SMS", "Error deleting SMS"];

pub enum Event {
    Received,
    /// The SIM asks for its PIN.
    Locked,
    /// Gammu did not get as far as the SIM.
    Unreachable(Fault),
    Failed(Fault),
    Ended,
}

/// Gammu is only ever killed outright. Asked to stop, it would first delete from the SIM the SMS that it is holding.
pub struct Daemon {
    process: Child,
    events: Receiver<Event>,
    last_failed_to_connect: bool,
    /// When it started, by the clock that can be set and by the one that cannot.
    started: (SystemTime, Instant),
}

impl Daemon {
    pub fn start(config: &Config, mode: Mode, spool: &Path) -> Result<Self> {
        fs::write(spool.join(CONFIG_FILE), config.for_gammu(mode)).context("cannot write Gammu's configuration")?;
        let log_copy = config.log.as_ref().and_then(|path| File::options().create(true).append(true).open(path).ok());
        let (log, log_writer) = io::pipe()?;
        let mut command = Command::new("setpriv");
        command.args(["--pdeathsig", "KILL", "gammu-smsd", "--config", CONFIG_FILE, "--no-use-log"]);
        // With this, Gammu ends after a refused PIN instead of connecting again.
        command.args(["--max-failures", "1"]);
        command.current_dir(spool).env("TZ", "UTC0").env("LC_ALL", "C.UTF-8");
        command.stdin(Stdio::null()).stdout(log_writer.try_clone()?).stderr(log_writer);
        let process = command.spawn().context("cannot run setpriv; install util-linux")?;

        let (sender, events) = mpsc::channel();
        thread::spawn(move || follow(BufReader::new(log), log_copy, &sender));
        Ok(Self { process, events, last_failed_to_connect: false, started: (SystemTime::now(), Instant::now()) })
    }

    pub fn next_event(&mut self) -> Option<Event> {
        let event = self.events.try_recv().ok()?;
        if !matches!(event, Event::Ended) {
            self.last_failed_to_connect = matches!(event, Event::Unreachable(_));
        }
        Some(event)
    }

    /// Whether the last that it said was that it could not reach the SIM. After a refused PIN, it says nothing more.
    pub fn last_failed_to_connect(&self) -> bool {
        self.last_failed_to_connect
    }

    /// Gammu does nothing more until such a clock has caught up.
    pub fn clock_was_set_back(&self) -> bool {
        let (time_of_day, instant) = self.started;
        time_of_day + instant.elapsed() > SystemTime::now() + CLOCK_SLACK
    }

    pub fn stop(&mut self) -> io::Result<ExitStatus> {
        self.process.kill()?;
        self.process.wait()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

fn follow(log: impl BufRead, mut copy: Option<File>, events: &Sender<Event>) {
    for line in log.split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        if let Some(copy) = &mut copy {
            let _ = writeln!(copy, "{line}");
        }
        if let Some(event) = interpret(&line) {
            let _ = events.send(event);
        }
    }
    let _ = events.send(Event::Ended);
}

fn interpret(line: &str) -> Option<Event> {
    let said = line.split_once("]: ").map_or(line, |(_, said)| said);
    let begins = |beginnings: &[&str]| beginnings.iter().any(|beginning| said.starts_with(beginning));
    if begins(&["Starting run on receive"]) {
        Some(Event::Received)
    } else if begins(&["Warning: no code in config"]) {
        Some(Event::Locked)
    } else if begins(&CONNECTION_ERRORS) {
        Some(Event::Unreachable(Fault::Modem(format!("Gammu says: {said}"))))
    } else if begins(&SIM_ERRORS) {
        Some(Event::Failed(Fault::Modem(format!("Gammu says: {said}"))))
    } else if begins(&["Failed to read config", "Error processing SMS"]) {
        Some(Event::Failed(Fault::Daemon(format!("Gammu says: {said}"))))
    } else if begins(&["setpriv: failed to execute", "DBI did not find any drivers", "DBI failed to init"]) {
        Some(Event::Failed(Fault::Daemon("Gammu cannot start; install gammu-smsd and libdbd-sqlite3".into())))
    } else {
        None
    }
}
