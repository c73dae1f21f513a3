//! Recognises a message that is no more than a yes, a no or thanks.

use std::collections::HashSet;
use std::sync::LazyLock;

use shared::words::Word;

use crate::spelling::plain_word;

static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("../data/bare-answers.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

/// Whether a message has words, and only such as those of "ya no, gracias a Dios". Its meaning lies in the question.
pub fn is_bare_answer(words: &[Word]) -> bool {
    let mut plain = words.iter().filter_map(plain_word).peekable();
    plain.peek().is_some() && plain.all(|word| WORDS.contains(word.as_str()))
}
