//! Recognises the device's own words when they come back.

use crate::folding::words;

/// Someone may well write fewer of our words by chance, such as "call 112".
const FEWEST_WORDS: usize = 4;

/// This many words in a row are a quotation, even if it is cut short or has lost its accents.
const LONG_RUN: usize = 8;

/// Whether `text` quotes `ours`.
pub fn quotes(text: &str, ours: &str) -> bool {
    let (their_words, our_words) = (words(text), words(ours));
    let has_all = our_words.len() >= FEWEST_WORDS && text.contains(ours.trim());
    let has_run = our_words.windows(LONG_RUN).any(|run| their_words.windows(LONG_RUN).any(|theirs| theirs == run));
    their_words == our_words || has_all || has_run
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotation_is_told_from_a_person_who_uses_the_same_words() {
        let long = "Avise al médico ahora mismo o pida ayuda de emergencia. No espere.";
        let cases = [
            ("Auto: \"AVISE AL MEDICO AHORA MISMO O PIDA AYUDA D...", long, true),
            ("necesito ayuda de emergencia ahora mismo", long, false),
            ("Re: Go to the hospital now.", "Go to the hospital now.", true),
            ("I can't breathe, should I go to the hospital now?", "Go to the hospital now.", false),
            ("call 112!", "Call 112", true),
            ("Call 112 for me, I can't breathe", "Call 112", false),
        ];
        for (text, ours, is_quotation) in cases {
            assert_eq!(quotes(text, ours), is_quotation, "{text}");
        }
    }
}
