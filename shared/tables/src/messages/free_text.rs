//! Tells a column of people's own words from one of names, places, codes and ticked answers.

use std::collections::HashMap;

use crate::{TEXT_NAMES, fold};

/// The nouns that a name is about: its last word in English, and its first in Spanish. All are folded.
struct Nouns {
    english: &'static [&'static str],
    spanish: &'static [&'static str],
}

/// One word under such a name is free text.
#[rustfmt::skip]
const FREE: Nouns = Nouns {
    english: &[
        "text", "message", "comment", "comments", "description", "note", "notes", "remarks", "details", "narrative",
        "observation", "observations", "symptoms", "complaint", "feedback",
    ],
    spanish: &[
        "texto", "mensaje", "comentario", "comentarios", "descripcion", "nota", "notas", "detalle", "detalles",
        "relato", "observacion", "observaciones", "sintomas", "queja",
    ],
};

/// Only a long cell under such a name is.
#[rustfmt::skip]
const FACTS: Nouns = Nouns {
    english: &[
        "name", "sender", "author", "address", "clinic", "site", "facility", "hospital", "place", "location", "city",
        "drug", "medicine", "medication", "vaccine", "dose", "date", "time", "status", "source", "agent",
    ],
    spanish: &[
        "nombre", "remitente", "autor", "direccion", "clinica", "centro", "puesto", "establecimiento", "hospital",
        "sitio", "lugar", "comunidad", "municipio", "medicamento", "vacuna", "dosis", "fecha", "hora", "fuente",
    ],
};

/// Answers that say nothing by themselves.
#[rustfmt::skip]
const TICKS: &[&str] = &[
    "yes", "no", "ok", "na", "nan", "null", "true", "false", "none", "checked", "done", "pending", "reviewed",
    "si", "sí", "ninguno", "ninguna", "nada", "revisado", "listo", "pendiente",
];

/// Words that are in small letters inside names and dates too.
const LINKS: &[&str] =
    &["de", "del", "la", "las", "los", "el", "da", "van", "von", "of", "the", "and", "at", "am", "pm"];

/// Words that show a sentence even in capitals.
const SENTENCE_WORDS: &[&str] =
    &["no", "me", "mi", "le", "se", "con", "que", "tiene", "tuvo", "muy", "my", "he", "she", "is", "has", "had", "not"];

/// A cell of this many words is free text under any name, however often it recurs.
const LONG: usize = 8;

/// A column is a list of choices if it has no more phrases than this, and each stands at least so many times.
const MOST_CHOICES: usize = 50;
const LEAST_USES: usize = 3;

/// What one column's cells show.
pub(super) struct Evidence {
    is_named_free: bool,
    is_named_fact: bool,
    pub is_filled: bool,
    /// The most words in one cell, up to [`LONG`].
    pub most_words: usize,
    has_long_prose: bool,
    /// How often each shorter phrase stands, up to one past [`MOST_CHOICES`] of them.
    phrases: HashMap<String, usize>,
}

impl Evidence {
    /// A survey's column has its question beside its name.
    pub fn new(name: &str, question: &str) -> Self {
        let is_free = |name: &str| {
            let folded = fold(name);
            FREE.include(name, usize::MAX)
                || (!folded.is_empty() && TEXT_NAMES.iter().any(|usual| fold(usual) == folded))
        };
        Self {
            is_named_free: is_free(name) || is_free(question),
            // "Drug name" is a fact, but "reaction to drug" is not.
            is_named_fact: FACTS.include(name, 2),
            is_filled: false,
            most_words: 0,
            has_long_prose: false,
            phrases: HashMap::new(),
        }
    }

    pub fn add(&mut self, cell: &str) {
        if self.has_long_prose {
            return;
        }
        self.is_filled |= !cell.trim().is_empty();
        let words: Vec<&str> = cell.split_whitespace().filter_map(word).take(LONG).collect();
        if matches!(words[..], [only] if TICKS.contains(&only.to_lowercase().as_str())) {
            return;
        }
        self.most_words = self.most_words.max(words.len());
        if cell.split_whitespace().nth(2).is_some() && is_prose(&words) {
            self.has_long_prose = words.len() == LONG;
            if self.phrases.len() <= MOST_CHOICES {
                *self.phrases.entry(words.join(" ")).or_default() += 1;
            }
        }
    }

    pub fn is_free_text(&self) -> bool {
        let varies = self.phrases.len() > MOST_CHOICES || self.phrases.values().any(|&uses| uses < LEAST_USES);
        (self.is_named_free && self.most_words > 0) || self.has_long_prose || (varies && !self.is_named_fact)
    }
}

impl Nouns {
    /// Form tools put a question's group before its name, as in `grupo/descripcion`.
    fn include(&self, name: &str, most_english_words: usize) -> bool {
        let own = name.rsplit('/').next().unwrap_or(name);
        let words: Vec<String> = own.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).map(fold).collect();
        let is_among = |word: Option<&String>, nouns: &[&str]| word.is_some_and(|word| nouns.contains(&word.as_str()));
        let last = words.last().filter(|_| words.len() <= most_english_words);
        is_among(words.first(), self.spanish) || is_among(last, self.english)
    }
}

/// The word in a run of characters, unless it is a code, a number or a single letter.
fn word(run: &str) -> Option<&str> {
    let word = run.trim_matches(|character: char| !character.is_alphanumeric());
    // U+FFFD stands for a letter in another encoding.
    let is_letter = |c: char| c.is_alphabetic() || matches!(c, '\'' | '’' | '\u{300}'..='\u{36f}' | '\u{fffd}');
    (word.chars().nth(1).is_some() && word.chars().all(is_letter)).then_some(word)
}

/// Whether words read as a sentence, and not as a name.
fn is_prose(words: &[&str]) -> bool {
    let is_common = |word: &&str| word.starts_with(char::is_lowercase) && !LINKS.contains(word);
    let shows_sentence = |word: &&str| SENTENCE_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word));
    match words {
        [] | [_] => false,
        [_, later @ ..] => words.len() == LONG || later.iter().any(is_common) || words.iter().any(shows_sentence),
    }
}
