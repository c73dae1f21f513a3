//! Tells English from Spanish by their commonest words, which the model has no head for.

use std::collections::HashSet;

use crate::folding::words;
use crate::settings::Language;

/// Neither list has a word that is common in the other language, such as "no", "me", "a", "he", "has" or "son".
const ENGLISH: &str = "i im my the and is are was were have had it its of to in on with after since she her his him we \
    our they you not cant cannot can wont dont isnt this that from very at for but been help please baby child \
    mother pain blood breathe breathing bleeding swollen took taking gave gives got";
const SPANISH: &str = "el la los las un una del al y es en con por para mi mis su sus se le lo yo ella muy pero hay \
    desde despues tengo tiene estoy puedo puede siento tomo dio ayuda ayer hoy hijo hija nino nina bebe esposo \
    esposa madre dolor duele sangre respirar respira pecho fiebre";

/// Portuguese shares these with Spanish, so they only add to what other words show.
const ALSO_SPANISH: &str = "de que esta";

/// The language of a text, unless it has too little of either or much of both.
pub fn of(text: &str) -> Option<Language> {
    let words = words(text);
    let count = |list: &str| {
        let listed: HashSet<_> = list.split(' ').collect();
        words.iter().filter(|word| listed.contains(word.as_str())).count()
    };
    let (english, spanish) = (count(ENGLISH), count(SPANISH));
    if english > 3 * spanish {
        return Some(Language::En);
    }
    (spanish > 0 && spanish + count(ALSO_SPANISH) > 3 * english).then_some(Language::Es)
}

/// The languages of a text and of its lines, for telling those of many phrases in it.
pub struct TextLanguages<'a> {
    whole: Option<Language>,
    /// Up to the last line that has another language than the whole.
    lines: Vec<(&'a str, Option<Language>)>,
}

impl<'a> TextLanguages<'a> {
    pub fn new(text: &'a str) -> Self {
        let whole = of(text);
        let mut lines: Vec<_> = text.lines().map(|line| (line, of(line).or(whole))).collect();
        lines.truncate(lines.iter().rposition(|&(_, language)| language != whole).map_or(0, |last| last + 1));
        Self { whole, lines }
    }

    /// A word or two seldom tell their language, but the first line that has them does, or all of the text.
    pub fn of_phrase(&self, phrase: &str) -> Option<Language> {
        let line = || self.lines.iter().find(|(line, _)| line.contains(phrase));
        of(phrase).or_else(|| line().map_or(self.whole, |&(_, language)| language))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_named_only_when_it_is_clear() {
        let cases = [
            ("CAN’T BREATHE", Some(Language::En)),
            ("My son has had a fit since the La Paz trip and he is not waking", Some(Language::En)),
            ("no puedo respirar", Some(Language::Es)),
            ("Mi niño está convulsionando", Some(Language::Es)),
            ("convulsiones", None),
            ("mi baby no puede breathe", None),
            ("Не могу дышать", None),
        ];
        for (text, language) in cases {
            assert_eq!(of(text), language, "{text}");
        }
    }

    #[test]
    fn a_phrase_has_its_own_language_or_else_its_lines_or_else_the_texts() {
        let text = "fatigue\ntengo diarrea\nI have had the diarrea and the rash since it was given to her";
        let languages = TextLanguages::new(text);
        let found = ["mi pecho", "diarrea", "fatigue", "rash", "absent"].map(|phrase| languages.of_phrase(phrase));
        assert_eq!(found, [Language::Es, Language::Es, Language::En, Language::En, Language::En].map(Some));
    }
}
