//! Fills in a case's form from a message, as far as the message goes. It overwrites nothing.

use std::collections::BTreeSet;

use schema::{Case, CaseDrug, CaseFields, CaseReaction, Coding, DrugRole, REACTION, Record, Seriousness};
use serde_json::{from_value, json};

use super::rows::{RowIndex, next_key};
use crate::answers;
use crate::details;
use crate::periods::local_day;

/// The fields that `message` adds to a case that has the fields `stored`.
pub fn fields_from(message: &Record, codings: &[Coding], stored: &CaseFields) -> CaseFields {
    let mut case = stored.to_case();
    if case.messages.insert(message.message.id, message.time.time).is_none() {
        let day = local_day(message.time);
        case.received = Some(case.received.map_or(day, |received| received.min(day)));
        add_people(&mut case, message);
        add_drugs(&mut case, message, codings);
        add_reactions(&mut case, message, codings);
        let told = answers::lines([&message.message.text, &message.answers.medicine, &message.answers.patient]);
        case.narrative = format!("{}\n\n{day}: {told}", case.narrative).trim_start().into();
    }
    let mut fields = CaseFields::of(&case);
    fields.0.retain(|path, value| stored.0.get(path) != Some(value));
    fields
}

fn add_people(Case { patient, reporter, .. }: &mut Case, message: &Record) {
    let told = details::patient(message);
    if patient.age.is_none() && told.age.is_some() {
        (patient.age, patient.age_unit) = (told.age, told.age_unit);
    }
    patient.sex = patient.sex.or(told.sex);
    patient.pregnant = patient.pregnant.or(told.pregnant);
    let contact = message.message.sender.as_ref().unwrap_or(&message.answers.contact);
    if crate::catalog::sender_key(message).is_some() {
        fill(&mut reporter.contact, contact);
    }
}

fn add_drugs(case: &mut Case, message: &Record, codings: &[Coding]) {
    // The model finds no suspect where there is no harm, as in a pregnancy. A case needs one.
    let has_suspect = codings.iter().any(|coding| coding.suspect) || case.suspect_drugs().next().is_some();
    let mut rows = RowIndex::of(case.drugs.iter().map(|(key, drug)| (key, &drug.name, &drug.concept)));
    for (coding, told) in details::drugs(message, codings) {
        let key = rows.find_or_add(coding);
        let role = if coding.suspect || !has_suspect { DrugRole::Suspect } else { DrugRole::Concomitant };
        let new = CaseDrug { name: coding.text.clone(), concept: coding.concept.clone(), role, ..CaseDrug::default() };
        let drug = case.drugs.entry(key).or_insert(new);
        if coding.suspect && case.messages.len() == 1 {
            drug.role = DrugRole::Suspect;
        }
        fill(&mut drug.dose, &told.dose);
        fill(&mut drug.lot, &told.lot);
        fill(&mut drug.indication, &told.indication);
        drug.action = drug.action.or(told.action);
    }
}

/// A message does not say which of its reactions was the serious one, so each of them is ticked. A reason that has
/// no reaction gets an empty one, for staff to name.
fn add_reactions(case: &mut Case, message: &Record, codings: &[Coding]) {
    let reasons = message.message.predicted.iter().flat_map(|screening| &screening.serious_reasons);
    let mut serious: Vec<Seriousness> = reasons.filter_map(|reason| from_value(json!(reason)).ok()).collect();
    serious.extend((serious.is_empty() && message.raised_serious()).then_some(Seriousness::Important));

    let mut rows = RowIndex::of(case.reactions.iter().map(|(key, row)| (key, &row.words, &row.concept)));
    let mut keys = BTreeSet::new();
    for coding in codings.iter().filter(|coding| coding.label == REACTION) {
        let key = rows.find_or_add(coding);
        let new =
            CaseReaction { words: coding.text.clone(), concept: coding.concept.clone(), ..CaseReaction::default() };
        case.reactions.entry(key.clone()).or_insert(new);
        keys.insert(key);
    }
    // "She is in hospital now" names no reaction, and is about those that the case has.
    if keys.is_empty() {
        keys.extend(case.reactions.keys().cloned());
    }
    let keys = Vec::from_iter(keys);
    for reason in serious {
        let mut ticked = if reason == Seriousness::Death { fatal(case, &keys) } else { keys.clone() };
        ticked.extend(ticked.is_empty().then(|| next_key(case.reactions.keys().last())));
        ticked.into_iter().for_each(|key| _ = case.reactions.entry(key).or_default().serious.insert(reason));
    }
}

/// A reaction that is ticked as a death is reported as fatal, so only the death itself is, or else the only reaction.
fn fatal(case: &Case, keys: &[String]) -> Vec<String> {
    let is_death = |reaction: &CaseReaction| {
        let is_named_so = reaction.concept.as_ref().is_some_and(|concept| concept.name.eq_ignore_ascii_case("death"));
        is_named_so || reaction.seriousness().contains(&Seriousness::Death)
    };
    match (case.reactions.iter().find(|(_, reaction)| is_death(reaction)), keys) {
        (Some((key, _)), _) | (None, [key]) => vec![key.clone()],
        _ => Vec::new(),
    }
}

fn fill(field: &mut String, told: &str) {
    if field.is_empty() {
        *field = told.into();
    }
}
