//! Seeded property tests, against plain reference implementations where there can be one.

mod bundle;
mod compounds;
mod crf;
mod dictionary;
mod manifest;
mod marks;
mod spans;
mod vocab;
mod windows;
mod words;

use std::collections::BTreeMap;

use fastrand::Rng;
use shared::clean::Rules;
use shared::dictionary::Dictionary;
use shared::words::Word;

fn words(text: &str) -> Vec<Word> {
    shared::words::words(text, Rules::default()).collect()
}

fn spelt(words: impl IntoIterator<Item = Word>) -> String {
    words.into_iter().map(|word| word.text.to_string()).collect::<Vec<_>>().join(" ")
}

fn dictionary<'k, const N: usize>(entries: impl IntoIterator<Item = (&'k str, [u8; N])>) -> Vec<u8> {
    let mut bytes = Vec::new();
    Dictionary::write(BTreeMap::from_iter(entries).iter().map(|(key, value)| (key, *value)), &mut bytes);
    bytes
}

/// Up to `most` of `parts`, end to end.
fn joined(random: &mut Rng, parts: &[&str], most: usize) -> String {
    (0..random.usize(..=most)).map(|_| parts[random.usize(..parts.len())]).collect()
}

/// Text that mixes all that the text path treats specially with characters from the whole of Unicode.
fn any_text(random: &mut Rng) -> String {
    #[rustfmt::skip]
    const PARTS: &[&str] = &[
        "a", "É", "ñ", "ß", "ﬁ", "İ", "dolor", "de", "Cabeza", "#dolordecabeza", "ááááá", "electroencefalografistas", "7", "²",
        " ", "\r\n", "\u{a0}", "\u{200b}", "\u{200d}", "\u{301}", "\u{fe0f}", "\u{feff}", "\0", "#", "@", "_", "'", "’s", ".",
        "…", "¿", "&amp;", "&#233;", "&#x301;", "&", ";", "http://", "www.", "👩", "🏽", "🇪", "👩‍⚕️", "痛", "ж",
    ];
    let part = |random: &mut Rng| match random.u8(..8) {
        0 => random.char(..).to_string(),
        1 => random.char(..'\u{3400}').to_string(),
        _ => PARTS[random.usize(..PARTS.len())].into(),
    };
    (0..random.usize(..30)).map(|_| part(random)).collect()
}
