//! Spellings that hide the differences which do not change a word.

use shared::clean::Rules;
use shared::words::{Kind, Word, words};

/// The cleaned words of `text`, without marks, apostrophes and `'s`.
pub fn plain_words(text: &str) -> impl Iterator<Item = String> {
    words(text, Rules::default()).filter_map(|word| plain_word(&word))
}

/// A word as [`plain_words`] gives it, unless that leaves it out.
pub fn plain_word(word: &Word) -> Option<String> {
    let is_wanted = matches!(word.kind, Kind::Letters | Kind::Digits | Kind::Foreign) && word.text != "'s";
    is_wanted.then(|| word.text.replace('\'', ""))
}

/// A cleaned word as it sounds, roughly, in English or Spanish: `cephalexin` and `sefalexin` come out alike.
pub fn sound(word: &str) -> String {
    let mut sound = String::with_capacity(word.len());
    let mut letters = word.chars().filter(|&letter| letter != '\'').peekable();
    while let Some(letter) = letters.next() {
        let heard = match (letter, letters.peek()) {
            ('p', Some('h')) => 'f',
            ('c', Some('h')) => 'c',
            ('c', Some('e' | 'i' | 'y')) | ('z', _) => 's',
            ('c' | 'q', _) => 'k',
            ('v', _) => 'b',
            ('y', _) if word.len() > 1 => 'i',
            ('a' | 'o', Some('e')) if word.len() > 5 => continue,
            _ => letter,
        };
        match letter {
            'p' | 'r' | 'a' => _ = letters.next_if_eq(&'h'),
            'q' => _ = letters.next_if_eq(&'u'),
            _ => {}
        }
        if !(word.len() > 3 && heard.is_ascii_alphabetic() && sound.ends_with(heard)) {
            sound.push(heard);
        }
    }
    sound
}

/// The letters that occur in `word`, a bit for each.
pub fn letter_set(word: &[u8]) -> u32 {
    word.iter().fold(0, |set, letter| set | 1 << (letter & 31))
}

/// Whether a writer could well put the one letter for the other: two vowels, or neighbours on a keyboard.
pub fn is_slip(one: u8, other: u8) -> bool {
    let is_vowel = |letter| b"aeiou".contains(&letter);
    let are_neighbours = |pair: &[u8]| pair == [one, other] || pair == [other, one];
    (is_vowel(one) && is_vowel(other)) || b"qwertyuiop asdfghjkl zxcvbnm".windows(2).any(are_neighbours)
}
