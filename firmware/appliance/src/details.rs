//! Reads the details that a case's form asks for and no model marks, where a message states them plainly.

mod drugs;
mod patient;
#[cfg(test)]
mod tests;

pub use self::drugs::{drugs, lots};
pub use self::patient::patient;
use crate::folding::fold;

/// A run of letters and digits. A hyphen, a point, a comma or a slash between two of those is part of it.
struct Token<'a> {
    text: &'a str,
    folded: String,
    /// In code points.
    start: usize,
    /// Whether the end of a sentence or of a line comes before it.
    begins_sentence: bool,
}

impl Token<'_> {
    fn is(&self, words: &[&str]) -> bool {
        words.contains(&self.folded.as_str())
    }

    /// Its leading number and what is glued to that, as in "500mg".
    fn amount(&self) -> Option<(&str, &str)> {
        let end = self.folded.find(|character: char| !character.is_ascii_digit() && !".,".contains(character));
        let (number, rest) = self.folded.split_at(end.unwrap_or(self.folded.len()));
        (!number.is_empty()).then_some((number, rest.trim_start_matches('-')))
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let characters: Vec<_> = text.char_indices().collect();
    let at = |index: usize| characters.get(index).map(|&(_, character)| character);
    let is_inner = |index: usize| {
        let neighbours = [at(index.wrapping_sub(1)), at(index + 1)];
        let joins = |test: fn(&char) -> bool| neighbours.iter().all(|neighbour| neighbour.as_ref().is_some_and(test));
        match at(index) {
            Some('-' | '/') => joins(|character| character.is_alphanumeric()),
            Some('.' | ',') => joins(char::is_ascii_digit),
            other => other.is_some_and(char::is_alphanumeric),
        }
    };
    let (mut tokens, mut index, mut begins_sentence) = (Vec::new(), 0, true);
    while index < characters.len() {
        let end = (index..).find(|&end| !is_inner(end)).unwrap_or(index);
        if end == index {
            begins_sentence |= ".!?\n".contains(characters[index].1);
        } else {
            let word = &text[characters[index].0..characters.get(end).map_or(text.len(), |&(byte, _)| byte)];
            tokens.push(Token { text: word, folded: fold(word), start: index, begins_sentence });
            begins_sentence = false;
        }
        index = end.max(index + 1);
    }
    tokens
}
