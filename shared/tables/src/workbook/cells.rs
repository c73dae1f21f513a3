//! Turns a workbook's cell into text that reads the same in any country.

use calamine::{Data, ExcelDateTime};
use jiff::SignedDuration;

use crate::{Kind, Value};

const SECONDS_IN_DAY: f64 = 86_400.0;

pub(super) struct Cell {
    /// Its row and column, from 0.
    pub place: (u32, u32),
    pub value: Value,
    /// Its formula, if that has saved nothing that could be a message.
    pub formula: Option<String>,
}

impl Cell {
    pub fn new(place: (u32, u32), saved: &Data, formula: Option<String>) -> Self {
        let value = value(saved);
        // Programs that cannot work a formula out save an empty text or 0 for it.
        let lacks_text = matches!(saved, Data::Error(_)) || matches!(value.text.as_str(), "" | "0");
        Self { place, value, formula: formula.filter(|_| lacks_text) }
    }

    /// A formula that has no value reads as it was written.
    pub fn unsaved(place: (u32, u32), formula: String) -> Self {
        Self { place, value: formula.clone().into(), formula: Some(formula) }
    }
}

fn value(cell: &Data) -> Value {
    let (text, kind) = match cell {
        Data::Int(number) => (number.to_string(), Kind::Number),
        Data::Float(number) if number.is_finite() => (number.to_string(), Kind::Number),
        Data::Bool(answer) => (answer.to_string(), Kind::Boolean),
        // Excel counts days, so a time of day alone is less than 1.
        Data::DateTime(moment) if moment.is_duration() || moment.as_f64() < 1.0 => {
            (clock(moment.as_f64() * SECONDS_IN_DAY), Kind::Text)
        }
        Data::DateTime(moment) => (date(moment), Kind::Date),
        Data::DateTimeIso(moment) => (iso_date(moment), Kind::Date),
        Data::DurationIso(time) => (iso_seconds(time).map_or_else(|| time.clone(), clock), Kind::Text),
        _ => (cell.to_string(), Kind::Text),
    };
    Value { text, kind }
}

fn date(moment: &ExcelDateTime) -> String {
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}

fn iso_date(moment: &str) -> String {
    let whole_seconds = moment.split_once('.').map_or(moment, |(whole, _)| whole);
    whole_seconds.trim_end_matches("T00:00:00").replace('T', " ")
}

/// The seconds in a time as ods has it, such as `PT09H30M00S`.
fn iso_seconds(time: &str) -> Option<f64> {
    time.parse::<SignedDuration>().ok().map(|duration| duration.as_secs_f64())
}

fn clock(seconds: f64) -> String {
    let (sign, seconds) = (if seconds < 0.0 { "-" } else { "" }, seconds.abs().round() as u64);
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
