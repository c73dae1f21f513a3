//! Telephone numbers that an SMS can be sent to.

use schema::Record;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::folding::{is_date, words};

/// With fewer digits, a number is a short code. E.164 allows no more than 15.
const DIGITS: std::ops::RangeInclusive<usize> = 7..=15;

/// A few countries' subscribers have numbers this short, and so have other countries' short codes.
const LONGEST_SHORT_CODE: usize = 7;

/// A number with more digits has its country's code, with or without a plus.
const LONGEST_NATIONAL: usize = 11;

/// So many digits in a row are a whole number, and those beside them are something else.
const WHOLE_NUMBER: usize = 9;

/// In a contact, the number after one of these is an identity card's.
const IDENTITY_CARDS: [&str; 9] = ["dni", "cedula", "cc", "ci", "dpi", "dui", "rut", "nie", "id"];

/// How Mexico's and Argentina's mobiles begin, with a digit that may be left out.
const MOBILE_CODES: [(&str, &str); 2] = [("+521", "+52"), ("+549", "+54")];

/// A country's code, with the digit that Mexico and Argentina put before a mobile's number.
const LONGEST_COUNTRY_CODE: usize = 4;

/// Satellite and other international networks, and the premium rates of North America, Britain and Spain.
const COSTLY: [&str; 16] = [
    "+808", "+870", "+878", "+881", "+882", "+883", "+979", "+1900", "+449", "+4470", "+4487", "+34803", "+34806",
    "+34807", "+34905", "+34907",
];

/// Digits, after a plus if they begin with a country's code.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phone(Zeroizing<String>);

impl Phone {
    /// The number of a record's sender, or else the first one in the contact that was given at the kiosk.
    pub fn of(record: &Record) -> Option<Self> {
        match &record.message.sender {
            Some(sender) => Self::parse(sender),
            None => Self::within(&record.answers.contact),
        }
    }

    /// Reads a text that is a number and nothing else.
    pub fn parse(written: &str) -> Option<Self> {
        let bare = written.replace("(0)", "").replace(is_punctuation, "");
        let abroad = bare.strip_prefix('+').or(bare.strip_prefix("00"));
        let digits = abroad.unwrap_or(&bare);
        let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
        let is_whole = DIGITS.contains(&digits.trim_start_matches('0').len());
        let plus =
            if abroad.is_some() || (digits.len() > LONGEST_NATIONAL && !digits.starts_with('0')) { "+" } else { "" };
        (is_number && is_whole).then(|| Self(format!("{plus}{digits}").into()))
    }

    /// The digits of an e-mail address, an identity card or a date are no telephone's.
    fn within(contact: &str) -> Option<Self> {
        let (mut rest, mut is_after_card) = (String::new(), false);
        for word in contact.split_inclusive([' ', ',', ';', '/']) {
            let is_other = word.contains('@') || is_date(word.trim_end_matches([' ', ',', ';', '/'])) || is_after_card;
            is_after_card = words(word).first().is_some_and(|word| IDENTITY_CARDS.contains(&word.as_str()));
            rest += if is_other { "," } else { word };
        }
        let is_in_number =
            |character: char| character.is_ascii_digit() || character == '+' || is_punctuation(character);
        let number = |run: &str| {
            let has_code = run.trim_start().starts_with(['+', '0']);
            let whole = run
                .split(' ')
                .find(|group| group.len() >= WHOLE_NUMBER && group.bytes().all(|byte| byte.is_ascii_digit()));
            Self::parse(whole.filter(|_| !has_code).unwrap_or(run))
        };
        rest.split(|character| !is_in_number(character)).filter_map(number).min_by_key(Self::may_be_short_code)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Its digits, without the zeros that are dialled before them.
    pub fn digits(&self) -> &str {
        self.0.trim_start_matches(['+', '0'])
    }

    /// The digits that every way of writing it ends in.
    pub fn ending(&self) -> &str {
        &self.0[self.0.len() - DIGITS.start()..]
    }

    /// People leave out their country's code, and the network adds it.
    pub fn is_same(&self, other: &Self) -> bool {
        let adds_code = |full: &Self, national: &Self| {
            let code = full.digits().strip_suffix(national.digits());
            !national.is_international() && code.is_some_and(|code| code.len() <= LONGEST_COUNTRY_CODE)
        };
        let adds_mobile_digit = |long: &Self, short: &Self| {
            let has_same_rest = |(with, without)| {
                long.0.strip_prefix(with).is_some_and(|rest| short.0.strip_prefix(without) == Some(rest))
            };
            MOBILE_CODES.into_iter().any(has_same_rest)
        };
        let is_longer_form = |long, short| adds_code(long, short) || adds_mobile_digit(long, short);
        self == other || is_longer_form(self, other) || is_longer_form(other, self)
    }

    pub fn may_be_short_code(&self) -> bool {
        self.digits().len() <= LONGEST_SHORT_CODE
    }

    /// Whether it is neither known to be costly nor outside the site's `prefixes`, if there are any.
    pub fn is_allowed(&self, prefixes: &[String]) -> bool {
        let is_listed = prefixes.is_empty() || prefixes.iter().any(|prefix| self.0.starts_with(prefix));
        let is_costly = COSTLY.iter().any(|prefix| self.0.starts_with(prefix));
        !self.is_international() || (is_listed && !is_costly)
    }

    fn is_international(&self) -> bool {
        self.0.starts_with('+')
    }
}

fn is_punctuation(character: char) -> bool {
    character.is_whitespace() || "-‐‑–.()".contains(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_in_a_contact_is_found_however_it_is_written() {
        let cases = [
            ("María, 600 111 222", Some("600111222")),
            ("tel:+44 (0)7700 900123 (Tom)", Some("+447700900123")),
            ("0034 600-111-222 / 600333444", Some("+34600111222")),
            ("DNI 12345678Z, (202) 555.0114", Some("2025550114")),
            ("ana1234567@example.org", None),
            ("cama 12", None),
            ("600111222 600333444", Some("600111222")),
            ("cédula: 1020304050, cel 3001112222", Some("3001112222")),
            ("casa 7 600111222 9-15h", Some("600111222")),
            ("05.06.1990", None),
            ("254712000000", Some("+254712000000")),
            ("*123#", None),
        ];
        for (contact, number) in cases {
            assert_eq!(Phone::within(contact).as_ref().map(Phone::as_str), number, "{contact}");
        }
    }

    #[test]
    fn a_number_is_the_same_with_its_countrys_code_and_not_with_another() {
        let cases = [
            ("07700 900123", "+447700900123", true),
            ("55 1234 5678", "+5215512345678", true),
            ("+34600111222", "0034600111222", true),
            ("+525512345678", "+5215512345678", true),
            ("+34600111222", "+234600111222", false),
            ("600111222", "+34700111222", false),
        ];
        for (one, other, is_same) in cases {
            let [one, other] = [one, other].map(|number| Phone::parse(number).unwrap());
            assert_eq!([one.is_same(&other), other.is_same(&one)], [is_same; 2], "{}", one.as_str());
        }
    }
}
