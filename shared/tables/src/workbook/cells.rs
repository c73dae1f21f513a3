//! Turns a workbook's cell into text that reads the same in any country.

use calamine::{Data, ExcelDateTime};

use crate::{Kind, Value};

pub(super) fn value(cell: &Data) -> Value {
    let (text, kind) = match cell {
        Data::Int(number) => (number.to_string(), Kind::Number),
        Data::Float(number) if number.is_finite() => (number.to_string(), Kind::Number),
        Data::Bool(answer) => (answer.to_string(), Kind::Boolean),
        // Excel counts days, so a time of day alone is less than 1.
        Data::DateTime(moment) if moment.is_duration() || moment.as_f64() < 1.0 => (clock(moment.as_f64()), Kind::Text),
        Data::DateTime(moment) => (date(moment), Kind::Date),
        Data::DateTimeIso(moment) => (moment.trim_end_matches("T00:00:00").replace('T', " "), Kind::Date),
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

fn clock(days: f64) -> String {
    let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
