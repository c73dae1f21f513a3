//! Runs the site's command while an urgent message waits.
//!
//! The command learns the site and how many messages wait, and nothing of any of them.

use std::num::NonZero;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::appliance::Appliance;
use crate::notices::Trouble;

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// The least time between runs. It doubles while urgent messages come faster than that, since a run may send an SMS.
const SHORTEST_REST: Duration = Duration::from_secs(5);
const LONGEST_REST: Duration = Duration::from_mins(1);

impl Appliance {
    /// Looks at the store first of all, so that a power cut loses no alert.
    pub fn raise_alerts(&self) {
        let repeat = Duration::from_mins(self.settings.alert.repeat_minutes.into());
        let mut rest = SHORTEST_REST;
        loop {
            let Some(ran) = self.alert_if_waiting() else {
                rest = SHORTEST_REST;
                self.alert.wait(repeat);
                continue;
            };
            let (ended, succeeded) = (Instant::now(), self.notices.watch(Trouble::Alert, ran).is_some());
            self.alert.wait(if succeeded { repeat } else { TIME_LIMIT });
            match rest.checked_sub(ended.elapsed()) {
                Some(rest_left) => {
                    thread::sleep(rest_left);
                    // The next run counts the messages that rang meanwhile.
                    self.alert.silence();
                    rest = LONGEST_REST.min(2 * rest);
                }
                None => rest = SHORTEST_REST,
            }
        }
    }

    /// Runs the command, unless there is none or nothing waits.
    fn alert_if_waiting(&self) -> Option<Result<()>> {
        let (program, arguments) = self.settings.alert.command.split_first()?;
        let waiting = NonZero::new(self.urgent_waiting())?;
        let mut command = Command::new(program);
        command.args(arguments).env("TAMIZ_SITE", &self.settings.site).env("TAMIZ_WAITING", waiting.to_string());
        Some(run(&mut command).with_context(|| format!("the alert command {program} failed")))
    }
}

fn run(command: &mut Command) -> Result<()> {
    let (mut child, start) = (command.stdin(Stdio::null()).spawn()?, Instant::now());
    while start.elapsed() < TIME_LIMIT {
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "it ended with {status}");
            return Ok(());
        }
        thread::sleep(Duration::from_millis(100));
    }
    child.kill()?;
    child.wait()?;
    bail!("it was stopped after {} seconds", TIME_LIMIT.as_secs())
}
