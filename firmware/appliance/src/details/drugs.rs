//! A drug's dose, lot and purpose, and whether it was stopped.

use std::collections::{HashMap, HashSet};

use schema::{Action, Coding, DISEASE, DRUG, Record};

use super::{Token, tokens};

const UNITS: [&str; 9] = ["mg", "g", "mcg", "ug", "ml", "iu", "ui", "miligramos", "milligrams"];
const LOT: [&str; 4] = ["lot", "lote", "batch", "b/n"];
const BEFORE_LOT_NUMBER: [&str; 10] = ["no", "nº", "n", "nro", "num", "number", "numero", "is", "was", "es"];
const STOPPED: [&str; 9] =
    ["stopped", "quit", "discontinued", "suspendi", "suspendio", "suspendieron", "deje", "dejo", "suspendimos"];
const NEGATORS: [&str; 6] = ["not", "never", "t", "no", "nunca", "if"];
const OF: [&str; 2] = ["of", "de"];
const FOR: [&str; 2] = ["for", "para"];

/// The words that may stand between a verb or a preposition and its noun.
const LINKS: [&str; 16] =
    ["the", "my", "his", "her", "taking", "of", "at", "el", "la", "los", "las", "mi", "su", "de", "tomar", "a"];

/// How far after a drug its details can stand: "de 250 mg/5 ml para la tos".
const WORDS_AFTER: usize = 8;

/// As in "250 mg/5 ml".
const WORDS_IN_A_DOSE: usize = 3;

/// What a message says of one drug.
#[derive(Debug, Default, PartialEq)]
pub struct DrugDetails {
    pub dose: String,
    pub lot: String,
    pub indication: String,
    pub action: Option<Action>,
}

/// Each drug of `codings`, with its details.
pub fn drugs<'a>(record: &Record, codings: &'a [Coding]) -> Vec<(&'a Coding, DrugDetails)> {
    let words = tokens(&record.message.text);
    let diseases = codings.iter().filter(|coding| coding.label == DISEASE);
    let diseases: HashMap<_, _> = diseases.filter_map(|disease| Some((disease.place?.0, &disease.text))).collect();
    let drugs = codings.iter().filter(|coding| coding.label == DRUG);
    let drug_starts: HashSet<usize> = drugs.filter_map(|drug| Some(drug.place?.0)).collect();
    let details = |(drug, lot): (&'a Coding, String)| {
        let Some((start, end)) = drug.place else { return (drug, DrugDetails { lot, ..DrugDetails::default() }) };
        let (before, rest) = words.split_at(words.partition_point(|word| word.start < start));
        let (inside, after) = rest.split_at(rest.partition_point(|word| word.start < end));
        let after = &after[..after.iter().take(WORDS_AFTER).take_while(|word| !word.begins_sentence).count()];
        // In "aspirin, 500 mg of metformin" the dose is the next drug's.
        let is_of_next =
            |rest: &[Token<'_>]| matches!(rest, [of, next, ..] if of.is(&OF) && drug_starts.contains(&next.start));
        let (dose, rest) = match dose(after).filter(|&(_, length)| !is_of_next(&after[length..])) {
            Some((dose, length)) => (dose, &after[length..]),
            None => {
                let dose_inside = (0..inside.len()).find_map(|from| Some(dose(&inside[from..])?.0));
                (dose_inside.or_else(|| dose_before(before)).unwrap_or_default(), after)
            }
        };
        let is_said_stopped =
            rest.first().is_some_and(|word| word.is(&["stopped", "discontinued", "suspendido", "suspendida"]))
                && rest.len() == 1;
        let action = (is_stopped(before) || is_said_stopped).then_some(Action::Withdrawn);
        (drug, DrugDetails { dose, lot, indication: indication(rest, &diseases).unwrap_or_default(), action })
    };
    lots(record, codings).into_iter().map(details).collect()
}

/// Each drug of `codings`, with its lot or an empty text. A lot belongs to the drug that stands last before it, or else
/// to the only suspect drug. The drugs must be in the text's order, and those without a place last.
pub fn lots<'a>(record: &Record, codings: &'a [Coding]) -> Vec<(&'a Coding, String)> {
    let mut drugs: Vec<_> =
        codings.iter().filter(|coding| coding.label == DRUG).map(|drug| (drug, String::new())).collect();
    let mut suspects = drugs.iter().enumerate().filter(|(_, (drug, _))| drug.suspect);
    let first = suspects.next().map(|(index, (drug, _))| (index, *drug));
    let is_same = |one: &Coding, other: &Coding| one.concept.is_some() && one.concept == other.concept;
    let only_suspect =
        first.filter(|(_, first)| suspects.all(|(_, (other, _))| is_same(first, other))).map(|(index, _)| index);

    // A drug keeps the first of its lots, since a later one may be of a drug that was not marked.
    for (start, lot) in lot_numbers(&record.message.text).into_iter().rev() {
        let before = drugs.partition_point(|(drug, _)| drug.place.is_some_and(|place| place.0 < start));
        let last_before = before.checked_sub(1);
        last_before.or(only_suspect).into_iter().for_each(|index| drugs[index].1.clone_from(&lot));
    }
    for (_, lot) in lot_numbers(&record.answers.medicine) {
        only_suspect.into_iter().for_each(|index| drugs[index].1.clone_from(&lot));
    }
    drugs
}

/// Each lot number, and where the word "lot" stands before it.
fn lot_numbers(text: &str) -> Vec<(usize, String)> {
    let lower = text.to_ascii_lowercase();
    if !LOT.iter().any(|word| lower.contains(word)) {
        return Vec::new();
    }
    let words = tokens(text);
    let number_after = |index: usize| {
        // "I slept a lot 10 hours" has no lot.
        let is_much = index > 0 && words[index].is(&["lot"]) && words[index - 1].is(&["a", "whole", "awful"]);
        let mut rest = words[index + 1..].iter().take(4).skip_while(|word| word.is(&BEFORE_LOT_NUMBER));
        let first = rest.next()?;
        // Its letters can stand apart: "MV 2207".
        let is_prefix = first.text.len() <= 3 && first.text.bytes().all(|byte| byte.is_ascii_uppercase());
        let (prefix, number) =
            if is_prefix { (format!("{} ", first.text), rest.next()?) } else { (String::new(), first) };
        let is_number = number.text.len() >= 3 && number.text.contains(|character: char| character.is_ascii_digit());
        (is_number && !is_much).then(|| (words[index].start, prefix + number.text))
    };
    (0..words.len()).filter(|&index| words[index].is(&LOT)).filter_map(number_after).collect()
}

/// The dose with which `words` begin, and how many of them it takes.
fn dose(words: &[Token<'_>]) -> Option<(String, usize)> {
    let skipped = usize::from(words.first()?.is(&LINKS));
    let amount = words.get(skipped)?;
    let is_unit = |unit: &str| unit.split('/').next().is_some_and(|unit| UNITS.contains(&unit));
    let mut end = match amount.amount()? {
        (_, "") => words.get(skipped + 1).filter(|unit| is_unit(&unit.folded)).map(|_| skipped + 2)?,
        (_, unit) => is_unit(unit).then_some(skipped + 1)?,
    };
    // "250 mg/5 ml" goes on.
    if words[end - 1].text.ends_with(|character: char| character.is_ascii_digit()) {
        end += words.get(end).filter(|unit| is_unit(&unit.folded)).map(|_| 1)?;
    }
    Some((words[skipped..end].iter().map(|word| word.text).collect::<Vec<_>>().join(" "), end))
}

/// The dose with which `before` ends, as "I took 500 mg of" does.
fn dose_before(before: &[Token<'_>]) -> Option<String> {
    let (_, words) = before.split_last().filter(|(last, _)| last.is(&OF))?;
    let from = |start: usize| dose(&words[start..]).filter(|&(_, length)| start + length == words.len());
    (words.len().saturating_sub(WORDS_IN_A_DOSE)..words.len()).find_map(from).map(|(dose, _)| dose)
}

/// The disease in "for my tuberculosis", if `words` begin so. `diseases` are by where they start.
fn indication(words: &[Token<'_>], diseases: &HashMap<usize, &String>) -> Option<String> {
    let (_, rest) = words.split_first().filter(|(first, _)| first.is(&FOR))?;
    let mut candidates = rest.iter().take(1 + usize::from(rest.first()?.is(&LINKS)));
    candidates.find_map(|word| diseases.get(&word.start).copied()).cloned()
}

/// Whether `before` ends as "I stopped taking the" does.
fn is_stopped(before: &[Token<'_>]) -> bool {
    let mut words = before.iter().rev().skip_while(|word| word.is(&LINKS));
    words.next().is_some_and(|verb| verb.is(&STOPPED)) && !words.take(2).any(|word| word.is(&NEGATORS))
}
