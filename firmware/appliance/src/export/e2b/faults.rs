//! What a centre would refuse a case for. Nothing is cut or made up to get it through.

use std::fmt;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use schema::{AgeUnit, Case, CaseDrug, CaseReaction, MinimumElement, Outcome, PartialDate, Patient, Seriousness, Sex};
use serde::Serialize;
use uuid::Uuid;

/// The most characters in the name of a product or of an ingredient.
pub const LONGEST_NAME: usize = 250;

/// Nobody has lived to more years.
const OLDEST: u16 = 122;

/// Something that staff must put right in a case.
#[derive(Serialize)]
pub struct Fault {
    /// The field's path in the form.
    field: String,
    /// The number of its drug or reaction, from 1.
    row: Option<usize>,
    /// The field in English.
    #[serde(skip)]
    name: String,
    #[serde(flatten)]
    problem: Problem,
}

/// The staff's page has words for each, in `pages/report-words.js`.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "problem", rename_all = "kebab-case")]
enum Problem {
    NoElement { element: MinimumElement },
    Empty,
    NoMeddra,
    NotMeddra,
    TooLong { most: usize },
    Future,
    TooOld,
    PregnantMan,
    BeforeStart,
    NotFatal,
    Damaged,
}

/// Collects the faults of a case.
struct Checker {
    faults: Vec<Fault>,
    today: Date,
    /// The drug or reaction that is being checked.
    row: Option<Row>,
}

struct Row {
    path: String,
    noun: &'static str,
    number: usize,
}

/// A field's last name in the form, and its name in English.
type Field = (&'static str, &'static str);

pub fn find(case: &Case, id: Uuid) -> Vec<Fault> {
    let mut checker = Checker { faults: Vec::new(), today: ZonedDateTime::now().date(), row: None };
    checker.check_case(case, id);
    for (number, (key, drug)) in (1..).zip(&case.drugs).filter(|(_, (_, drug))| !is_blank_drug(drug)) {
        checker.row = Some(Row { path: format!("drugs.{key}"), noun: "drug", number });
        checker.check_drug(drug);
    }
    for (number, (key, reaction)) in (1..).zip(&case.reactions).filter(|(_, (_, row))| !is_blank_reaction(row)) {
        checker.row = Some(Row { path: format!("reactions.{key}"), noun: "reaction", number });
        checker.check_reaction(reaction);
    }
    checker.faults
}

/// Whether it is a row that staff added and left empty.
pub fn is_blank_drug(drug: &CaseDrug) -> bool {
    *drug == CaseDrug { role: drug.role, ..CaseDrug::default() }
}

pub fn is_blank_reaction(reaction: &CaseReaction) -> bool {
    *reaction == CaseReaction::default()
}

pub fn is_meddra_code(code: &str) -> bool {
    code.len() == 8 && code.starts_with('1') && code.bytes().all(|byte| byte.is_ascii_digit())
}

impl Checker {
    fn check_case(&mut self, case: &Case, id: Uuid) {
        self.add_if(id.is_nil(), ("id", "the case's id"), Problem::Damaged);
        for element in case.missing() {
            let field = match element {
                MinimumElement::Patient => ("patient", "the patient"),
                MinimumElement::Reporter => ("reporter", "the reporter"),
                MinimumElement::Drug => ("drugs", "a suspect drug"),
                MinimumElement::Reaction => ("reactions", "a reaction"),
            };
            self.add_if(true, field, Problem::NoElement { element });
        }
        self.past(("received", "the day it was first heard of"), case.received);
        let Patient { age, age_unit, sex, pregnant, .. } = case.patient;
        self.add_if(age > Some(OLDEST) && age_unit == AgeUnit::Years, ("patient.age", "the age"), Problem::TooOld);
        self.add_if((sex, pregnant) == (Some(Sex::Male), Some(true)), ("patient.sex", "the sex"), Problem::PregnantMan);
        self.text(("patient.initials", "the patient's code"), &case.patient.initials, 60);
        self.text(("reporter.name", "the reporter's name"), &case.reporter.name, 60);
        self.required_text(("narrative", "the narrative"), &case.narrative, 100_000);
    }

    fn check_drug(&mut self, drug: &CaseDrug) {
        self.required_text(("name", "the name"), &drug.name, LONGEST_NAME);
        self.text(("dose", "the dose"), &drug.dose, 2_000);
        self.text(("lot", "the lot"), &drug.lot, 35);
        self.text(("indication", "the indication"), &drug.indication, 250);
        self.past(("started", "the start"), drug.started.as_ref().map(PartialDate::first_day));
        self.past(("stopped", "the end"), drug.stopped.as_ref().map(PartialDate::first_day));
        if let (Some(started), Some(stopped)) = (&drug.started, &drug.stopped) {
            // "2027-03" is not before "2027-03-15".
            let (started, stopped) = (started.to_string(), stopped.to_string());
            self.add_if(
                stopped < started && !started.starts_with(&stopped),
                ("stopped", "the end"),
                Problem::BeforeStart,
            );
        }
    }

    fn check_reaction(&mut self, reaction: &CaseReaction) {
        self.text(("words", "the wording"), &reaction.words, 250);
        // E.i.2.1b allows no null flavour.
        let problem = if reaction.meddra.trim().is_empty() { Problem::NoMeddra } else { Problem::NotMeddra };
        self.add_if(!is_meddra_code(&reaction.meddra), ("meddra", "the MedDRA code"), problem);
        self.past(("onset", "the onset"), reaction.onset.as_ref().map(PartialDate::first_day));
        let is_survived = reaction.outcome.is_some_and(|outcome| outcome != Outcome::Fatal);
        let is_death = reaction.serious.contains(&Seriousness::Death);
        self.add_if(is_death && is_survived, ("outcome", "the outcome"), Problem::NotFatal);
    }

    fn required_text(&mut self, field: Field, text: &str, most: usize) {
        self.add_if(text.trim().is_empty(), field, Problem::Empty);
        self.text(field, text, most);
    }

    fn text(&mut self, field: Field, text: &str, most: usize) {
        self.add_if(text.trim().chars().count() > most, field, Problem::TooLong { most });
    }

    fn past(&mut self, field: Field, day: Option<Date>) {
        self.add_if(day.is_some_and(|day| day > self.today), field, Problem::Future);
    }

    fn add_if(&mut self, is_wrong: bool, (field, name): Field, problem: Problem) {
        if !is_wrong {
            return;
        }
        self.faults.push(match &self.row {
            Some(Row { path, noun, number }) => {
                let (field, name) = (format!("{path}.{field}"), format!("{name} of {noun} {number}"));
                Fault { field, row: Some(*number), name, problem }
            }
            None => Fault { field: field.into(), row: None, name: name.into(), problem },
        });
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.problem {
            Problem::NoElement { .. } | Problem::Empty => write!(f, "{name} is missing"),
            Problem::NoMeddra => write!(f, "{name} is missing; type it in, or see e2b.meddra_terminology"),
            Problem::NotMeddra => write!(f, "{name} is not eight digits that begin with 1"),
            Problem::TooLong { most } => write!(f, "{name} has more than {most} characters"),
            Problem::Future => write!(f, "{name} is in the future, or this device's clock is wrong"),
            Problem::TooOld => write!(f, "{name} is over {OLDEST} years"),
            Problem::PregnantMan => write!(f, "{name} is male, although the patient is pregnant"),
            Problem::BeforeStart => write!(f, "{name} is before its start"),
            Problem::NotFatal => write!(f, "{name} is not fatal, although death is ticked"),
            Problem::Damaged => write!(f, "{name} is damaged; make the case anew from its messages"),
        }
    }
}
