//! Makes texts comparable for search and counting.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Text without case or accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkd().filter(|&character| !is_combining_mark(character)).flat_map(char::to_lowercase).collect()
}

/// A text's words, folded, without apostrophes or other signs.
pub fn words(text: &str) -> Vec<String> {
    let folded = fold(text).replace(['\'', '’'], "");
    folded
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// Folded text in which each telephone number is its digits alone, without the zeros that are dialled before it.
pub fn bare_numbers(folded: &str) -> String {
    /// With fewer digits, a number is no telephone's, and its zeros count.
    const FEWEST_DIGITS: usize = 7;

    let (mut bare, mut rest) = (String::new(), folded);
    while let Some(start) = rest.find(|character: char| character.is_ascii_digit()) {
        let (before, after) = rest.split_at(start);
        let run = after.split(|character| !is_in_number(character)).next().unwrap_or_default();
        let number = run.trim_end_matches(|character: char| !character.is_ascii_digit());
        let digits = digits(&number.replace("(0)", ""));
        bare.push_str(before.trim_end_matches(['+', '(']));
        bare.push_str(if digits.len() < FEWEST_DIGITS { &digits } else { digits.trim_start_matches('0') });
        rest = &after[number.len()..];
    }
    bare + rest
}

/// Whether a character can stand in a written telephone number.
pub fn is_in_number(character: char) -> bool {
    character.is_ascii_digit() || " +-‐‑–.()/".contains(character)
}

pub fn digits(text: &str) -> String {
    text.matches(|character: char| character.is_ascii_digit()).collect()
}

/// Whether a run of numbers begins as 2027-03-15 or 15/3/2027 does.
pub fn is_date(run: &str) -> bool {
    let lengths: Vec<_> = run.split(' ').next().unwrap_or_default().split(['-', '/', '.']).map(str::len).collect();
    matches!(lengths[..], [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4])
}
