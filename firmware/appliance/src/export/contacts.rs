//! Takes telephone numbers and e-mail addresses out of a narrative, which begins as a copy of people's messages.

use std::ops::RangeInclusive;

use schema::Case;

use crate::folding::{digits, is_date, is_in_number};

const WITHHELD: &str = "[contact withheld]";

/// A number is the reporter's if it has the last so many digits of theirs, whatever is dialled before those.
const OWN_DIGITS: usize = 7;

/// How many digits a telephone number has, with or without its country's code.
const TELEPHONE_DIGITS: RangeInclusive<usize> = 8..=15;

/// A case's narrative without e-mail addresses and telephone numbers. Its lots stay, and so do dates and ranges.
pub fn narrative(case: &Case) -> String {
    let lots: Vec<_> = case.drugs.values().map(|drug| drug.lot.as_str()).collect();
    withhold(&case.narrative, &case.reporter.contact, &lots)
}

fn withhold(text: &str, contact: &str, lots: &[&str]) -> String {
    let own = digits(contact);
    let own = own.len().checked_sub(OWN_DIGITS).map(|start| &own[start..]);
    let is_telephone = |run: &str| {
        let digits = digits(run);
        let is_clinical = || is_date(run) || run.contains(" - ") || lots.iter().any(|lot| lot.contains(run));
        (TELEPHONE_DIGITS.contains(&digits.len()) && !is_clinical()) || own.is_some_and(|own| digits.contains(own))
    };
    let is_address = |run: &str| run.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'));

    let text = withhold_runs(text, |character| character.is_alphanumeric() || "@._+-".contains(character), is_address);
    // A number does not run on into the next sentence.
    text.split_inclusive(". ").map(|sentence| withhold_runs(sentence, is_in_number, is_telephone)).collect()
}

/// Replaces those runs of characters that are contacts, and keeps the punctuation around them.
fn withhold_runs(text: &str, in_run: impl Fn(char) -> bool, is_contact: impl Fn(&str) -> bool) -> String {
    let withhold = |piece: &str| {
        let run = piece.trim_end_matches(|character: char| !in_run(character) || !character.is_alphanumeric());
        let run = run.trim_start_matches(|character: char| !character.is_alphanumeric() && character != '+');
        if is_contact(run) { piece.replacen(run, WITHHELD, 1) } else { piece.into() }
    };
    text.split_inclusive(|character| !in_run(character)).map(withhold).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contacts_go_however_they_are_written_and_other_numbers_stay() {
        for (text, expected) in [
            ("Call 202-555-0114. 3 days now", "Call [contact withheld]. 3 days now"),
            ("tel:2025550114, o +34 600 000 987", "tel:[contact withheld], o [contact withheld]"),
            (
                "cel 55 9876 5432 o 5555-1234, DNI 12345678",
                "cel [contact withheld] o [contact withheld], DNI [contact withheld]",
            ),
            ("(ana.ñ@example.org).", "([contact withheld])."),
        ] {
            assert_eq!(withhold(text, "+1 (202) 555 0114", &[]), expected);
        }
        let clinical =
            "2027-01-02: on 15/12/2026 10 am, lot 123456789, 300 mg@8h, platelets 150 000 - 400 000, +2 kg 🙂";
        assert_eq!(["+12025550114", ""].map(|contact| withhold(clinical, contact, &["123456789"])), [clinical; 2]);
    }
}
