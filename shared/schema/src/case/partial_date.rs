//! A date that may be known only to its month or its year.

use std::fmt;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

/// `2027-03-15`, `2027-03` or `2027`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PartialDate(String);

impl PartialDate {
    /// The first day that it can stand for.
    pub fn first_day(&self) -> Date {
        first_day(&self.0).unwrap_or_default()
    }
}

fn first_day(text: &str) -> Option<Date> {
    let whole = match text.len() {
        4 => format!("{text}-01-01"),
        7 => format!("{text}-01"),
        _ => text.into(),
    };
    whole.parse().ok().filter(|day: &Date| day.year() >= 1900 && day.to_string() == whole)
}

impl TryFrom<String> for PartialDate {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        first_day(&text).map(|_| Self(text)).ok_or("write a date as 2027-03-15, 2027-03 or 2027")
    }
}

impl fmt::Display for PartialDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_needs_a_year_that_comes_first_and_a_day_that_exists() {
        let is_date = |text: &str| PartialDate::try_from(String::from(text)).is_ok();
        assert!(["2027", "2027-02", "2028-02-29"].into_iter().all(is_date));
        assert!(
            !["", "27", "0027", "2027-13", "2027-02-29", "03/04/2027", "20270304", "2027-3-4"].into_iter().any(is_date)
        );
    }
}
