//! The time of day, and whether to believe it. Order never depends on it.

use std::fs;
use std::ops::Range;
use std::path::Path;

use jiff::Timestamp;
use schema::Time;

/// The seconds from the start of 2026, before which no Tamiz ran, to the start of 2100.
pub const PLAUSIBLE_SECONDS: Range<i64> = 1_767_225_600..4_102_444_800;

/// How many seconds a clock may step back, as it does when it is corrected.
const SLACK: i64 = 120;

/// Doubts the time unless something vouches for it and it has not run backwards.
#[derive(Default)]
pub(crate) struct Clock {
    /// The latest second that was believed.
    pub latest: i64,
    /// Whether a person has vouched for the clock.
    pub vouched: bool,
}

impl Clock {
    pub fn now(&mut self) -> Time {
        let now = Timestamp::now().as_second();
        self.judge(now, synchronised() || hardware_clock_agrees(now))
    }

    fn judge(&mut self, now: i64, witnessed: bool) -> Time {
        let believed = (witnessed || self.vouched) && PLAUSIBLE_SECONDS.contains(&now) && now + SLACK >= self.latest;
        if believed {
            self.latest = self.latest.max(now);
        }
        Time::from_parts(now, !believed)
    }
}

fn synchronised() -> bool {
    Path::new("/run/systemd/timesync/synchronized").exists()
}

/// A board with no battery resumes from its last shutdown, which looks right and is not. Its hardware clock, if it has
/// one, starts again from 1970. A day's difference is allowed, for one that is set to local time.
fn hardware_clock_agrees(now: i64) -> bool {
    let reading = fs::read_to_string("/sys/class/rtc/rtc0/since_epoch").ok();
    reading.and_then(|text| text.trim().parse::<i64>().ok()).is_some_and(|second| second.abs_diff(now) < 86_400)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_doubtful_unless_it_is_witnessed_plausible_and_not_backwards() {
        let (mut clock, day) = (Clock::default(), PLAUSIBLE_SECONDS.start + 864_000);
        let readings = [
            (day, false, true),
            (86_400, true, true),
            (PLAUSIBLE_SECONDS.end, true, true),
            (day, true, false),
            (day - 5, true, false),
            (day - 3_600, true, true),
            (day + 60, true, false),
        ];
        for (now, witnessed, doubtful) in readings {
            assert_eq!(clock.judge(now, witnessed).time_doubtful, doubtful, "{now} {witnessed}");
        }
    }
}
