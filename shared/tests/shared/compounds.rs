use shared::clean::Rules;
use shared::compounds::Compounds;
use shared::words::Word;

use crate::{dictionary, spelt};

pub fn known_words() -> Vec<u8> {
    let common =
        ["a", "de", "del", "dia", "dolor", "cabeza", "celiaco", "tos", "seca", "sin", "toma"].map(|word| (word, -5f32));
    let rare = [("cabe", -12.0), ("za", -12.0), ("diabetes", -8.0), ("betes", -14.0)];
    dictionary(common.into_iter().chain(rare).map(|(word, score)| (word, score.to_le_bytes())))
}

fn split(text: &str, rules: Rules) -> Vec<Word> {
    Compounds::from_bytes(&known_words()).unwrap().words(text, rules).collect()
}

#[test]
fn a_hashtag_is_split_into_its_likeliest_words() {
    assert_eq!(spelt(split("#dolordecabeza #DIADELCELIACO", Rules::default())), "# dolor de cabeza # dia del celiaco");
}

#[test]
fn a_word_stays_whole_unless_a_split_is_clearly_right() {
    for text in ["dolordecabeza", "#diabetes", "#tosseca", "#dolordecabezx", "#deadeadea"] {
        assert_eq!(spelt(split(text, Rules::default())).replace("# ", "#"), text);
    }
}

#[test]
fn the_parts_point_at_the_original_text() {
    let text = "#di\u{301}adelcel&iacute;aco";
    let parts: Vec<_> =
        split(text, Rules::default()).iter().map(|word| &text[word.start.byte.0..word.end.byte.0]).collect();
    assert_eq!(parts, ["#", "di\u{301}a", "del", "cel&iacute;aco"]);
}

#[test]
fn a_teacher_that_keeps_accents_gets_the_same_words() {
    let places = |text, keep_spelling| -> Vec<_> {
        split(text, Rules { keep_spelling, ..Rules::default() }).iter().map(|word| (word.start, word.end)).collect()
    };
    for text in ["#díadelcelíaco", "#síntoma"] {
        assert_eq!(places(text, true), places(text, false), "{text}");
    }
}
