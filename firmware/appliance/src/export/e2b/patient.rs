//! The patient, with their reactions and drugs: sections D, E and G.

use schema::{Action, AgeUnit, CaseDrug, CaseReaction, DrugRole, Outcome, PartialDate, Patient, Seriousness, Sex};
use uuid::Uuid;

use super::hl7::{
    CodeList, Element, act, code, element, entity, filled, observation, role, value, yes_or_no_information,
};
use super::report::Content;
use crate::language::TextLanguages;
use crate::settings::Language;

const MEDDRA: &str = "2.16.840.1.113883.6.163";
const SEXES: &str = "1.0.5218";

// ICH's codes for observations.
const AGE: u8 = 3;
const HISTORY_TEXT: u8 = 18;
const INDICATION: u8 = 19;
const DRUG_ROLE: u8 = 20;
const OUTCOME: u8 = 27;
const REACTION: u8 = 29;
const SERIOUSNESS: [(Seriousness, u8); 6] = [
    (Seriousness::Death, 34),
    (Seriousness::LifeThreatening, 21),
    (Seriousness::Hospitalisation, 33),
    (Seriousness::Disability, 35),
    (Seriousness::BirthDefect, 12),
    (Seriousness::Important, 26),
];

// Its codes for groups of them.
const HISTORY: u8 = 1;
const DRUGS: u8 = 4;

/// Its code for the primary source, as the one who said something.
const REPORTER: u8 = 3;

pub fn assessment(Content { case, drugs, .. }: &Content, meddra_version: &str) -> Element {
    let with_role = |(drug, ingredients): &(CaseDrug, Vec<String>)| {
        let id = Uuid::new_v4();
        (administration(id, drug, ingredients), drug_role(id, drug.role).linked("component", "COMP"))
    };
    let (drugs, roles): (Vec<_>, Vec<_>) = drugs.iter().map(with_role).unzip();
    let languages = TextLanguages::new(&case.narrative);
    let reactions = case.reactions.values().map(|row| reaction(row, &languages, meddra_version));
    let facts =
        age(&case.patient).into_iter().chain([history(&case.patient)]).chain(reactions).chain([group(DRUGS, drugs)]);
    let patient = role("primaryRole", "INVSBJ")
        .child(person(&case.patient))
        .children(facts.map(|fact| fact.linked("subjectOf2", "SBJ")));
    act("adverseEventAssessment", "INVSTG").child(patient.linked("subject1", "SBJ")).children(roles)
}

/// D.1 and D.5.
fn person(patient: &Patient) -> Element {
    let name = filled("name", &patient.initials).unwrap_or_else(|| element("name").null("UNK"));
    let sex = patient.sex.map(|sex| match sex {
        Sex::Male => 1,
        Sex::Female => 2,
    });
    let sex = sex.map(|sex: u8| element("administrativeGenderCode").set("code", sex).set("codeSystem", SEXES));
    entity("player1", "PSN").child(name).child(sex)
}

/// D.2.2.
fn age(patient: &Patient) -> Option<Element> {
    let unit = match patient.age_unit {
        AgeUnit::Years => "a",
        AgeUnit::Months => "mo",
        AgeUnit::Weeks => "wk",
        AgeUnit::Days => "d",
    };
    Some(observation(AGE, value("PQ").set("value", patient.age?).set("unit", unit)))
}

/// D.7.2. ICH has no element for a pregnancy, and counts it among the concurrent conditions.
fn history(patient: &Patient) -> Element {
    let text = match patient.pregnant {
        Some(true) => value("ED").text("The patient was pregnant."),
        Some(false) => value("ED").text("The patient was not pregnant."),
        None => value("ED").null("UNK"),
    };
    group(HISTORY, vec![observation(HISTORY_TEXT, text)])
}

/// E.i.
fn reaction(reaction: &CaseReaction, languages: &TextLanguages<'_>, meddra_version: &str) -> Element {
    let words = filled("originalText", &reaction.words);
    let words = words.map(|words| words.set("language", language_code(languages.of_phrase(&reaction.words))));
    let term =
        value("CE").set("code", &reaction.meddra).set("codeSystem", MEDDRA).set("codeSystemVersion", meddra_version);
    let reasons = reaction.seriousness();
    let seriousness =
        SERIOUSNESS.map(|(reason, kind)| observation(kind, yes_or_no_information(reasons.contains(&reason))));
    let outcome = match reaction.outcome {
        None => 0,
        Some(Outcome::Recovered) => 1,
        Some(Outcome::Recovering) => 2,
        Some(Outcome::NotRecovered) => 3,
        Some(Outcome::Sequelae) => 4,
        Some(Outcome::Fatal) => 5,
    };
    let details = seriousness.into_iter().chain([observation(OUTCOME, value("CE").coded(CodeList::Outcome, outcome))]);
    act("observation", "OBS")
        .child(element("id").set("root", Uuid::new_v4()))
        .child(code(CodeList::Observation, REACTION))
        .child(period(reaction.onset.as_ref(), None))
        .child(term.child(words))
        .children(details.map(|detail| detail.linked("outboundRelationship2", "PERT")))
}

/// E.i.1.1b, in ISO 639-2.
fn language_code(language: Option<Language>) -> &'static str {
    match language {
        Some(Language::En) => "eng",
        Some(Language::Es) => "spa",
        None => "und",
    }
}

/// G.k.
fn administration(id: Uuid, drug: &CaseDrug, ingredients: &[String]) -> Element {
    let kind = |name| role(name, "MMAT").set("determinerCode", "KIND");
    let ingredient =
        |name: &String| role("ingredient", "ACTI").child(kind("ingredientSubstance").child(filled("name", name)));
    let product = kind("kindOfProduct").child(filled("name", &drug.name)).children(ingredients.iter().map(ingredient));
    act("substanceAdministration", "SBADM")
        .child(element("id").set("root", id))
        .child(consumable(product))
        .child(dosage(drug).map(|dosage| dosage.linked("outboundRelationship2", "COMP")))
        .child(indication(&drug.indication).map(|indication| indication.linked("inboundRelationship", "RSON")))
        .child(action(drug.action).linked("inboundRelationship", "CAUS"))
}

/// G.k.4.r, if any of it is known.
fn dosage(drug: &CaseDrug) -> Option<Element> {
    let lot =
        filled("lotNumberText", &drug.lot).map(|lot| consumable(entity("productInstanceInstance", "MMAT").child(lot)));
    let parts = [filled("text", &drug.dose), period(drug.started.as_ref(), drug.stopped.as_ref()), lot];
    let is_known = parts.iter().any(Option::is_some);
    is_known.then(|| act("substanceAdministration", "SBADM").children(parts.into_iter().flatten()))
}

/// G.k.7.r.1: the words, with no code.
fn indication(words: &str) -> Option<Element> {
    let words = value("CE").set("codeSystem", MEDDRA).child(filled("originalText", words)?);
    let source = role("assignedEntity", "ASSIGNED").child(code(CodeList::Role, REPORTER));
    Some(observation(INDICATION, words).child(source.linked("performer", "PRF")))
}

/// G.k.8.
fn action(action: Option<Action>) -> Element {
    let action = match action {
        None => 0,
        Some(Action::Withdrawn) => 1,
        Some(Action::Reduced) => 2,
        Some(Action::Increased) => 3,
        Some(Action::Unchanged) => 4,
        Some(Action::NotApplicable) => 9,
    };
    act("act", "ACT").child(code(CodeList::Action, action))
}

/// G.k.1, which stands apart and points to its drug.
fn drug_role(drug: Uuid, role: DrugRole) -> Element {
    let role = match role {
        DrugRole::Suspect => 1,
        DrugRole::Concomitant => 2,
    };
    act("causalityAssessment", "OBS")
        .child(code(CodeList::Observation, DRUG_ROLE))
        .child(value("CE").coded(CodeList::DrugRole, role))
        .child(act("productUseReference", "SBADM").child(element("id").set("root", drug)).linked("subject2", "SUBJ"))
}

fn consumable(product: Element) -> Element {
    role("instanceOfKind", "INST").child(product).linked("consumable", "CSM")
}

fn group(kind: u8, members: Vec<Element>) -> Element {
    let members = members.into_iter().map(|member| member.linked("component", "COMP"));
    act("organizer", "CATEGORY").child(code(CodeList::Grouping, kind)).children(members)
}

/// Each end is as exact as it is known.
fn period(start: Option<&PartialDate>, end: Option<&PartialDate>) -> Option<Element> {
    let bound = |name, date: Option<&PartialDate>| Some(element(name).set("value", date?.to_string().replace('-', "")));
    let period =
        element("effectiveTime").set("xsi:type", "IVL_TS").child(bound("low", start)).child(bound("high", end));
    start.or(end).map(|_| period)
}
