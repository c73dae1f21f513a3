//! Adds to a result what comes from word lists and rules, and not from the network.

use shared::words::{Kind, Word};

use crate::{Engine, Screening};

impl Engine {
    pub(super) fn annotate(&self, _text: &str, words: &[Word], screening: &mut Screening) {
        screening.unreadable = is_unreadable(words);
    }
}

/// Whether a fifth of the letters, and more than a stray symbol such as the β of β-blocker, are in another script.
fn is_unreadable(words: &[Word]) -> bool {
    let letters = |kind| words.iter().filter(|word| word.kind == kind).map(|word| word.text.chars().count()).sum();
    let (foreign, latin): (usize, usize) = (letters(Kind::Foreign), letters(Kind::Letters));
    foreign * 4 > latin && (foreign > 1 || latin == 0)
}
