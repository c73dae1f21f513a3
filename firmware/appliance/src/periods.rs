//! The weeks or months of a chart, in the device's time zone.

use anyhow::Result;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use schema::Time;
use serde::Deserialize;

pub const PERIODS: usize = 12;

/// The width of a bar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Period {
    /// From Monday to Sunday.
    #[default]
    Week,
    /// A calendar month.
    Month,
}

/// Twelve periods in a row.
pub struct Periods {
    /// The first day of each.
    pub days: Vec<Date>,
    /// When each begins, and when the last ends.
    edges: Vec<Timestamp>,
}

impl Periods {
    /// Those that end with today's.
    pub fn until_today(period: Period) -> Result<Self> {
        let today = ZonedDateTime::now();
        let date = today.date();
        let (start, step) = match period {
            Period::Week => (date.checked_sub(i64::from(date.weekday().to_monday_zero_offset()).days())?, 1.week()),
            Period::Month => (date.first_of_month(), 1.month()),
        };
        let mut days: Vec<Date> = start.checked_add(step)?.series(-step).take(PERIODS + 1).collect();
        days.reverse();
        let midnight = |day: &Date| today.time_zone().to_timestamp(day.at(0, 0, 0, 0));
        let edges = days.iter().map(midnight).collect::<Result<_, _>>()?;
        days.pop();
        Ok(Self { days, edges })
    }

    /// Which of them a time falls in.
    pub fn column(&self, time: Time) -> Option<usize> {
        self.edges.partition_point(|&edge| edge <= time.time).checked_sub(1).filter(|&column| column < PERIODS)
    }
}

pub fn local_day(time: Time) -> Date {
    TimeZone::system().to_datetime(time.time).date()
}
