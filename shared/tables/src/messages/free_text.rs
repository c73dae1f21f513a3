//! Tells a column of people's own words from one of names, places, codes and ticked answers.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::{TEXT_NAMES, fold};

/// What a few words complain of, if anything. Nothing in their shape tells "Mareo" from "Marta".
pub type ComplaintTest = Arc<dyn Fn(&str) -> Option<Complaint> + Send + Sync>;

/// What a [`ComplaintTest`] has found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Complaint {
    /// The words name a reaction, as the name "Dolores" does too.
    Reaction,
    /// They tell of a danger sign.
    DangerSign,
}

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

/// Only a long cell or a danger sign under such a name is. A Spanish noun is among the English ones if it can begin a
/// question, as in "paciente refiere".
#[rustfmt::skip]
const FACTS: Nouns = Nouns {
    english: &[
        "name", "surname", "username", "user", "patient", "sender", "author", "reporter", "nurse", "doctor", "worker",
        "who", "by", "from", "to", "address", "clinic", "site", "facility", "hospital", "ward", "place", "location",
        "city", "town", "village", "district", "region", "country", "drug", "medicine", "medication", "vaccine", "dose",
        "age", "date", "time", "timestamp", "source", "agent", "diagnosis", "disease", "program", "programme",
        "paciente", "usuario", "temporal",
    ],
    spanish: &[
        "nombre", "nombres", "apellido", "apellidos", "remitente", "autor", "promotor", "promotora", "enfermera",
        "medico", "responsable", "direccion", "clinica", "centro", "puesto", "establecimiento", "hospital", "sala",
        "sitio", "lugar", "comunidad", "aldea", "municipio", "ciudad", "distrito", "departamento", "provincia", "zona",
        "pais", "medicamento", "farmaco", "vacuna", "dosis", "edad", "fecha", "hora", "fuente", "diagnostico",
        "enfermedad", "programa",
    ],
};

/// Under such a name a short phrase is one of a list of choices, unless it is a complaint.
#[rustfmt::skip]
const CHOICES: Nouns = Nouns {
    english: &[
        "type", "kind", "category", "class", "label", "topic", "status", "channel", "sex", "gender", "route",
        "severity", "sentiment", "occupation", "ade", "adr",
    ],
    spanish: &[
        "tipo", "categoria", "clase", "etiqueta", "tema", "estado", "canal", "sexo", "genero", "via", "gravedad",
        "ocupacion", "ram",
    ],
};

/// The name of such a thing is no mere fact. All are folded.
#[rustfmt::skip]
const HARM_NAMES: &[&str] = &[
    "aename", "eventname", "reactionname", "effectname", "symptomname",
    "nombreevento", "nombredelevento", "nombrereaccion", "nombredelareaccion", "nombredelefecto", "nombredelsintoma",
];

/// Answers that say nothing by themselves.
#[rustfmt::skip]
const TICKS: &[&str] = &[
    "yes", "no", "ok", "na", "nan", "null", "true", "false", "none", "checked", "done", "pending", "reviewed",
    "not applicable", "not sure", "don't know",
    "si", "sí", "ninguno", "ninguna", "nada", "revisado", "listo", "pendiente", "no aplica", "no sé", "no sabe",
];

/// Words that are in small letters inside names and dates too.
const LINKS: &[&str] =
    &["de", "del", "la", "las", "los", "el", "da", "van", "von", "of", "the", "and", "at", "am", "pm"];

/// Words that show a sentence even where each word begins with a capital.
const SENTENCE_WORDS: &[&str] =
    &["no", "me", "mi", "le", "se", "con", "que", "tiene", "tuvo", "muy", "my", "he", "she", "is", "has", "had", "not"];

/// A cell of this many words is free text under any name, however often it recurs.
const LONG: usize = 8;

/// A longer run of letters is a code, in bytes.
const LONGEST_WORD: usize = 64;

/// A column is a list of choices if it has no more phrases than this, and each stands at least so many times.
const MOST_CHOICES: usize = 50;
const LEAST_USES: usize = 3;

/// This many of a column's distinct cells are tested for complaints, beside its phrases. One danger sign is enough,
/// but one in so many must name a reaction.
const SAMPLE: usize = 200;
const CELLS_PER_COMPLAINT: usize = 10;

/// What a column's name says of its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    Free,
    Fact,
    Choice,
    Neutral,
}

impl Naming {
    fn of(name: &str, question: &str) -> Self {
        let is_free = |name: &str| {
            let folded = fold(name);
            FREE.include(name, usize::MAX)
                || (!folded.is_empty() && TEXT_NAMES.iter().any(|usual| fold(usual) == folded))
        };
        // "Drug name" is a fact, but "reaction to drug" is not.
        match name {
            _ if is_free(name) || is_free(question) => Self::Free,
            _ if HARM_NAMES.iter().any(|harm| fold(name).starts_with(harm)) => Self::Neutral,
            _ if FACTS.include(name, 2) => Self::Fact,
            _ if CHOICES.include(name, 2) => Self::Choice,
            _ => Self::Neutral,
        }
    }
}

/// What one column's cells show.
pub(super) struct Evidence {
    naming: Naming,
    pub is_filled: bool,
    /// The most words in one cell, up to [`LONG`].
    pub most_words: usize,
    has_long_prose: bool,
    /// How often each shorter phrase stands, up to one past [`MOST_CHOICES`] of them.
    phrases: HashMap<String, usize>,
    /// The words of the first distinct cells.
    sample: HashSet<String>,
    has_complaints: OnceCell<bool>,
}

impl Evidence {
    /// A survey's column has its question beside its name.
    pub fn new(name: &str, question: &str) -> Self {
        Self {
            naming: Naming::of(name, question),
            is_filled: false,
            most_words: 0,
            has_long_prose: false,
            phrases: HashMap::new(),
            sample: HashSet::new(),
            has_complaints: OnceCell::new(),
        }
    }

    pub fn add(&mut self, cell: &str) {
        if self.has_long_prose {
            return;
        }
        self.is_filled |= !cell.trim().is_empty();
        let words: Vec<&str> = cell.split_whitespace().filter_map(word).take(LONG).collect();
        let phrase = words.join(" ");
        if words.is_empty() || TICKS.contains(&phrase.to_lowercase().as_str()) {
            return;
        }
        self.most_words = self.most_words.max(words.len());
        self.has_long_prose = words.len() == LONG;
        if self.phrases.len() <= MOST_CHOICES && is_phrase(&words) {
            *self.phrases.entry(phrase.clone()).or_default() += 1;
        }
        if self.sample.len() < SAMPLE {
            self.sample.insert(phrase);
        }
    }

    pub fn is_free_text(&self, is_complaint: Option<&ComplaintTest>) -> bool {
        let varies = self.phrases.len() > MOST_CHOICES || self.phrases.values().any(|&uses| uses < LEAST_USES);
        match self.naming {
            _ if self.has_long_prose => true,
            Naming::Free => self.most_words > 0,
            Naming::Neutral if varies => true,
            Naming::Fact | Naming::Neutral | Naming::Choice => {
                is_complaint.is_some_and(|test| self.has_complaints(test))
            }
        }
    }

    /// Whether it has words under a name that does not say what they are.
    pub fn has_unexplained_words(&self) -> bool {
        self.naming == Naming::Neutral && self.most_words > 0
    }

    fn has_complaints(&self, is_complaint: &ComplaintTest) -> bool {
        *self.has_complaints.get_or_init(|| {
            let later_phrases = self.phrases.keys().filter(|phrase| !self.sample.contains(*phrase));
            let found: Vec<_> = self.sample.iter().chain(later_phrases).filter_map(|cell| is_complaint(cell)).collect();
            let has_many = !found.is_empty() && found.len() * CELLS_PER_COMPLAINT >= self.sample.len();
            found.contains(&Complaint::DangerSign) || (has_many && self.naming != Naming::Fact)
        })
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
    (word.chars().nth(1).is_some() && word.len() <= LONGEST_WORD && word.chars().all(is_letter)).then_some(word)
}

/// Whether words may be a phrase, and not a name. In capitals the two look alike.
fn is_phrase(words: &[&str]) -> bool {
    let is_among = |word: &str, known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_in_capitals = !words.iter().any(|word| word.contains(char::is_lowercase));
    let is_common = |word: &&str| (is_in_capitals || word.starts_with(char::is_lowercase)) && !is_among(word, LINKS);
    words.len() > 1 && (words[1..].iter().any(is_common) || words.iter().any(|word| is_among(word, SENTENCE_WORDS)))
}
