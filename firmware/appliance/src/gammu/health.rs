//! Decides whether Gammu and the modem work. A fault stands, across Gammu's restarts, until they are seen to.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::spool::Heartbeat;
use super::status::Fault;
use crate::privacy::log;

/// When staff are told that Gammu gets nowhere. It is longer than Gammu waits for the network to take an SMS.
const STALL_TIME: Duration = Duration::from_mins(1);

/// When Gammu is replaced. A slow modem must have time to read a full SIM, or each new Gammu would be cut off too.
const RESTART_TIME: Duration = Duration::from_mins(10);

/// Gammu's heart also beats between its errors, so it takes two beats to show a round without one.
const BEATS_TO_RECOVER: u8 = 2;

pub struct Health {
    fault: Option<Fault>,
    /// Whether the fault arose in this run of Gammu.
    is_explained: bool,
    good_beats: u8,
    last_progress: Instant,
}

impl Health {
    pub fn new(now: Instant) -> Self {
        Self { fault: None, is_explained: false, good_beats: 0, last_progress: now }
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    pub fn started(&mut self, now: Instant) {
        *self = Self { fault: self.fault.take(), ..Self::new(now) };
    }

    pub fn progressed(&mut self, now: Instant) {
        self.last_progress = now;
    }

    pub fn beat(&mut self, heartbeat: Heartbeat, now: Instant) {
        if !heartbeat.has_network {
            return self.fail(Fault::Modem("the modem finds no network; check its aerial and its SIM".into()));
        }
        self.progressed(now);
        self.good_beats = self.good_beats.saturating_add(1);
        if self.good_beats >= BEATS_TO_RECOVER && self.fault.take().is_some() {
            self.is_explained = false;
            log("SMS work again");
        }
    }

    pub fn fail(&mut self, fault: Fault) {
        if self.fault.as_ref() != Some(&fault) {
            let (Fault::Daemon(detail) | Fault::Modem(detail)) = &fault;
            log(detail);
        }
        (self.fault, self.is_explained, self.good_beats) = (Some(fault), true, 0);
    }

    pub fn ended(&mut self, status: ExitStatus) {
        self.blame_daemon(format!("Gammu ended with {status}, and is started again"));
    }

    /// Reports a Gammu that gets nowhere, and says whether it must be started again.
    pub fn check_stalled(&mut self, now: Instant) -> bool {
        let silence = now - self.last_progress;
        if silence >= STALL_TIME {
            self.blame_daemon("Gammu or the modem does not answer".into());
        }
        silence >= RESTART_TIME
    }

    fn blame_daemon(&mut self, detail: String) {
        if !self.is_explained {
            self.fail(Fault::Daemon(detail));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: Heartbeat = Heartbeat { has_network: true };

    #[test]
    fn a_gammu_that_hangs_is_at_fault_until_another_one_works() {
        let start = Instant::now();
        let mut health = Health::new(start);
        health.beat(GOOD, start + STALL_TIME / 2);
        assert!(!health.check_stalled(start + STALL_TIME));
        assert_eq!(health.fault(), None);

        assert!(!health.check_stalled(start + STALL_TIME * 2));
        assert!(matches!(health.fault(), Some(Fault::Daemon(_))));

        let later = start + RESTART_TIME * 2;
        assert!(health.check_stalled(later));
        health.started(later);
        health.beat(GOOD, later);
        assert!(matches!(health.fault(), Some(Fault::Daemon(_))));
        health.beat(GOOD, later);
        assert_eq!(health.fault(), None);
    }

    #[test]
    fn heartbeats_between_errors_hide_no_fault() {
        let (now, fault) = (Instant::now(), Fault::Modem("Error getting SMS".into()));
        let mut health = Health::new(now);
        for _ in 0..3 {
            health.fail(fault.clone());
            health.beat(GOOD, now);
            assert_eq!(health.fault(), Some(&fault));
        }
    }
}
