//! Shows how far a long run has come, on standard error.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Progress {
    bar: ProgressBar,
    wanted: bool,
}

impl Progress {
    /// `total` is the number of messages, if that is known. Results on the terminal are progress enough.
    pub fn new(total: Option<u64>, results_show: bool) -> Self {
        let template = match total {
            Some(_) => "{wide_bar} {percent:>3}%  {msg} messages, {eta} left",
            None => "{spinner} {msg} messages in {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        let wanted = io::stderr().is_terminal() && !results_show;
        Self { bar: bar.with_style(style).with_finish(ProgressFinish::AndClear), wanted }
    }

    pub fn set_messages(&self, count: u64) {
        if self.wanted && self.bar.elapsed() > DELAY {
            if self.bar.is_hidden() {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.set_position(count);
            self.bar.set_message(HumanCount(count).to_string());
        }
    }

    /// Takes the bar away while `write` uses the terminal.
    pub fn aside(&self, write: impl FnOnce()) {
        self.bar.suspend(write);
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
