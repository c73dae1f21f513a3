//! The language of a reaction's words, which E2B wants beside them. A word or two seldom tell, but their message does.

use std::cmp::Ordering;

use crate::folding::fold;

#[rustfmt::skip]
const ENGLISH: [&str; 24] = [
    "the", "and", "of", "my", "i", "is", "was", "after", "with", "have", "had", "her", "his", "she", "it", "on", "in",
    "to", "from", "since", "gave", "gives", "took", "got",
];
#[rustfmt::skip]
const SPANISH: [&str; 24] = [
    "el", "la", "los", "las", "y", "de", "del", "mi", "en", "con", "por", "que", "un", "una", "se", "le", "es", "desde",
    "despues", "tras", "tengo", "tiene", "dio", "tomo",
];

/// ISO 639-2's code for a language that is not known.
const UNDETERMINED: &str = "und";

/// The ISO 639-2 code, by the words themselves, or else by their line of the narrative, or else by all of that.
pub fn of_words(words: &str, narrative: &str) -> &'static str {
    let line = narrative.lines().find(|line| line.contains(words)).unwrap_or_default();
    [words, line, narrative].into_iter().find_map(by_common_words).unwrap_or(UNDETERMINED)
}

fn by_common_words(text: &str) -> Option<&'static str> {
    let text = fold(text);
    let words = || text.split(|character: char| !character.is_alphabetic());
    let count = |common: &[&str]| words().filter(|word| common.contains(word)).count();
    match count(&ENGLISH).cmp(&count(&SPANISH)) {
        Ordering::Greater => Some("eng"),
        Ordering::Less => Some("spa"),
        Ordering::Equal => None,
    }
}
