//! The patient's age and sex, and whether she is pregnant.

use std::collections::BTreeSet;

use schema::{AgeUnit, Patient, Record, Sex};

use super::{Token, tokens};

#[rustfmt::skip]
const FEMALE: [&str; 23] = [
    "daughter", "wife", "mother", "mum", "mom", "sister", "grandmother", "aunt", "girl", "woman", "female",
    "hija", "esposa", "madre", "mama", "hermana", "abuela", "tia", "nina", "mujer", "senora", "femenina", "nieta",
];
#[rustfmt::skip]
const MALE: [&str; 23] = [
    "son", "husband", "father", "dad", "brother", "grandfather", "uncle", "boy", "man", "male",
    "hijo", "esposo", "marido", "padre", "papa", "hermano", "abuelo", "tio", "nino", "hombre", "senor", "masculino", "nieto",
];
const ANYONE: [&str; 5] = ["child", "patient", "pt", "paciente", "pte"];
const BABY: [&str; 4] = ["baby", "newborn", "bebe", "lactante"];
const POSSESSIVE: [&str; 9] = ["my", "our", "his", "her", "whose", "mi", "su", "nuestro", "nuestra"];
const ARTICLES: [&str; 4] = ["the", "el", "la", "a"];

/// With these, writers say what they themselves are, take or feel.
const SELF: [&str; 11] = ["i", "im", "myself", "yo", "tengo", "estoy", "soy", "tome", "siento", "empece", "tuve"];

/// After these, a relative is not the one affected: "my wife gave me…".
const TELLS_OR_GIVES: [&str; 12] =
    ["me", "gave", "told", "says", "said", "thinks", "bought", "noticed", "dice", "dijo", "cree", "noto"];

/// After these, "3 meses" is how long something has lasted: "tengo 3 meses tomando…".
const DURATION: [&str; 11] =
    ["de", "con", "en", "sin", "que", "tomando", "usando", "pregnant", "embarazada", "ago", "postpartum"];

const PREGNANT: [&str; 5] = ["pregnant", "embarazada", "gestante", "embarazo", "pregnancy"];
const PREGNANCY_FLAG: &str = "pregnancy";

/// The kiosk's answer about who was affected goes before the message. A message that tells of two people says nothing,
/// since either could be the patient.
pub fn patient(record: &Record) -> Patient {
    let (answer, mut text) = (tokens(&record.answers.patient), tokens(&record.message.text));
    let is_about_other = answer.iter().any(is_person) && !text.iter().any(is_person) && speaks_of_self(&text);
    let is_about_self = answer.first().is_some_and(|word| word.is(&SELF) || word.is(&["me"])) && relatives(&text) > 0;
    if is_about_other || is_about_self || relatives(&text) + usize::from(speaks_of_self(&text)) > 1 {
        text.clear();
    }
    let ages: Vec<_> = (0..text.len()).filter_map(|index| Some((index, stated_age(&text, index)?))).collect();
    let stated = ages.first().filter(|(_, first)| ages.iter().all(|(_, other)| other == first));
    let charted = text.iter().find_map(charted);
    let age = (0..answer.len()).find_map(|index| answered_age(&answer, index));
    let age = age.or(stated.map(|&(_, age)| age)).or(charted.map(|(age, _)| (age, AgeUnit::Years)));

    // The flag is raised for breastfeeding too.
    let is_flagged = record.message.predicted.as_ref().is_some_and(|screening| screening.raises(PREGNANCY_FLAG));
    let says_pregnant = |words: &[Token<'_>]| {
        let is_denied = |index: usize| words[index.saturating_sub(2)..index].iter().any(|word| word.is(&["not", "no"]));
        (0..words.len()).any(|index| words[index].is(&PREGNANT) && !is_denied(index))
    };
    // A baby's report can tell of the pregnancy that it came from.
    let pregnant =
        says_pregnant(&answer) || is_flagged && says_pregnant(&text) && !text.iter().any(|word| word.is(&BABY));
    let after_age = stated.and_then(|&(index, _)| text[index + 1..].iter().find(|word| !is_of_age(word))).and_then(sex);
    let sex = answer.iter().find_map(sex).or(subject_sex(&text)).or(after_age).or(charted.map(|(_, sex)| sex));
    Patient {
        age: age.map(|(age, _)| age),
        age_unit: age.map(|(_, unit)| unit).unwrap_or_default(),
        sex: sex.or(pregnant.then_some(Sex::Female)),
        pregnant: (pregnant && sex != Some(Sex::Male)).then_some(true),
        ..Patient::default()
    }
}

fn sex(word: &Token<'_>) -> Option<Sex> {
    word.is(&FEMALE).then_some(Sex::Female).or(word.is(&MALE).then_some(Sex::Male))
}

fn is_person(word: &Token<'_>) -> bool {
    sex(word).is_some() || word.is(&ANYONE) || word.is(&BABY)
}

fn is_of_age(word: &Token<'_>) -> bool {
    word.amount().is_some() || unit(&word.folded).is_some() || word.is(&["old"])
}

fn speaks_of_self(words: &[Token<'_>]) -> bool {
    // "34 yo" is an age.
    let is_self = |index: usize| {
        words[index].is(&SELF) && !(index > 0 && words[index].is(&["yo"]) && is_of_age(&words[index - 1]))
    };
    (0..words.len()).any(is_self)
}

/// How many different people are someone's, as in "my wife" and "su bebé".
fn relatives(words: &[Token<'_>]) -> usize {
    let after_possessive =
        words.iter().enumerate().filter(|(_, word)| word.is(&POSSESSIVE)).map(|(index, _)| &words[index + 1..]);
    let nouns =
        after_possessive.filter_map(|rest| rest.iter().find(|word| !is_of_age(word)).filter(|word| is_person(word)));
    let opens_with_other = words.first().is_some_and(is_person);
    nouns.map(|noun| &noun.folded).collect::<BTreeSet<_>>().len() + usize::from(opens_with_other)
}

/// The sex of the person with whom a message begins, as in "My daughter has…" and "Mujer de 34 años…".
fn subject_sex(words: &[Token<'_>]) -> Option<Sex> {
    let is_opening = |word: &Token<'_>| {
        word.is(&POSSESSIVE) || word.is(&ARTICLES) || word.is(&ANYONE) || word.is(&BABY) || is_of_age(word)
    };
    let index = words.iter().position(|word| !is_opening(word))?;
    // "Son las tres" is about no son.
    let is_noun = index > 0 || !words[index].is(&["son", "man"]);
    let is_bystander = words.get(index + 1).is_some_and(|next| next.is(&TELLS_OR_GIVES) || next.is(&["s"]));
    sex(&words[index]).filter(|_| is_noun && !is_bystander && !speaks_of_self(words))
}

/// A woman's age, as health workers chart it: "42F" or "F/31". An M is no help, since in Spanish it can be a woman.
fn charted(word: &Token<'_>) -> Option<(u16, Sex)> {
    let number = word.text.strip_suffix('F').or(word.text.strip_prefix("F/"))?;
    // A temperature in Fahrenheit is higher.
    Some((number.trim_end_matches('/').parse().ok().filter(|&age| age < 95)?, Sex::Female))
}

fn unit(word: &str) -> Option<AgeUnit> {
    match word.trim_end_matches("-old") {
        "year" | "years" | "yr" | "yrs" | "yo" | "y/o" | "ano" | "anos" | "anitos" => Some(AgeUnit::Years),
        "month" | "months" | "mes" | "meses" => Some(AgeUnit::Months),
        "week" | "weeks" | "semana" | "semanas" => Some(AgeUnit::Weeks),
        "day" | "days" | "dia" | "dias" => Some(AgeUnit::Days),
        _ => None,
    }
}

/// The whole number at `index`, the word for its unit if it has one, and the words after both.
fn quantity<'w, 't>(words: &'w [Token<'t>], index: usize) -> Option<(u16, Option<&'w str>, &'w [Token<'t>])> {
    let (number, glued) = words[index].amount()?;
    let (number, rest) = (number.parse().ok().filter(|&number| number <= 120)?, &words[index + 1..]);
    match rest.split_first() {
        _ if !glued.is_empty() => unit(glued).map(|_| (number, Some(glued), rest)),
        Some((next, after)) if unit(&next.folded).is_some() => Some((number, Some(&next.folded), after)),
        _ => Some((number, None, rest)),
    }
}

fn is_duration(after: &[Token<'_>]) -> bool {
    let says_age = after.get(1).is_some_and(|word| word.is(&["edad"]));
    after.first().is_some_and(|word| word.is(&DURATION) && !word.begins_sentence) && !says_age
}

/// In that answer a bare number is an age: "my son, 6".
fn answered_age(words: &[Token<'_>], index: usize) -> Option<(u16, AgeUnit)> {
    let (number, unit_word, after) = quantity(words, index)?;
    let unit = unit_word.and_then(unit).unwrap_or_default();
    let is_of_pregnancy = unit != AgeUnit::Years && words.iter().any(|word| word.is(&PREGNANT));
    let counts_something =
        unit_word.is_none() && after.first().is_some_and(|next| !next.is(&PREGNANT) && sex(next).is_none());
    (!is_of_pregnancy && !counts_something && (unit == AgeUnit::Years || !is_duration(after))).then_some((number, unit))
}

/// In a message it takes a word that says so: "6 years old", "aged 6", "tengo 34 años", "mi hijo de 6 años".
fn stated_age(words: &[Token<'_>], index: usize) -> Option<(u16, AgeUnit)> {
    let (number, unit_word, after) = quantity(words, index)?;
    let before = |steps: usize, wanted: &dyn Fn(&Token<'_>) -> bool| {
        index.checked_sub(steps).is_some_and(|at| wanted(&words[at]))
    };
    let unit = unit_word.and_then(unit);
    let is_named = before(1, &|word| word.is(&["aged", "age", "edad"]));
    let says_old = unit_word.is_some_and(|word| word.ends_with("-old") || ["yo", "y/o"].contains(&word))
        || after.first().is_some_and(|word| word.is(&["old"]));
    let has_name = before(2, &|word| word.text.starts_with(char::is_uppercase)) && before(3, &is_person);
    let is_of_person = before(1, &|word| word.is(&["de"])) && (before(2, &is_person) || has_name);
    let is_had = before(1, &|word| word.is(&["tengo", "tiene"])) && unit == Some(AgeUnit::Years) && !is_duration(after);
    (is_named || unit.is_some() && (says_old || is_of_person || is_had)).then(|| (number, unit.unwrap_or_default()))
}
