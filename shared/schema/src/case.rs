//! A case: one patient's report, as a national centre wants it.

mod fields;
mod partial_date;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use self::fields::CaseFields;
pub use self::partial_date::PartialDate;
use crate::screening::Concept;

/// A case's form. An empty text, or `None`, is not known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    /// The ids of the messages that it is made from, and when each arrived.
    pub messages: BTreeMap<Uuid, Timestamp>,
    /// The day on which it was first heard of. Its time limit runs from then.
    pub received: Option<Date>,
    /// Who was affected.
    pub patient: Patient,
    /// Who told of it.
    pub reporter: Reporter,
    /// The medicines, in the order of their keys.
    pub drugs: BTreeMap<String, CaseDrug>,
    /// The harms, in the order of their keys.
    pub reactions: BTreeMap<String, CaseReaction>,
    /// What happened, in words.
    pub narrative: String,
}

/// Who was affected.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Patient {
    /// Their initials, or the site's code for them.
    pub initials: String,
    /// Their age when the reaction began.
    pub age: Option<u16>,
    /// What `age` counts.
    pub age_unit: AgeUnit,
    /// Their sex.
    pub sex: Option<Sex>,
    /// Whether they were pregnant.
    pub pregnant: Option<bool>,
}

/// What an age counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs)]
pub enum AgeUnit {
    #[default]
    Years,
    Months,
    Weeks,
    Days,
}

/// A patient's sex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs)]
pub enum Sex {
    Female,
    Male,
}

/// Who told of a case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reporter {
    /// Their name or initials.
    pub name: String,
    /// How to reach them.
    pub contact: String,
    /// What they are.
    pub qualification: Option<Qualification>,
}

/// What a reporter is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Qualification {
    /// A doctor.
    Physician,
    /// A pharmacist.
    Pharmacist,
    /// A nurse, or another health worker.
    HealthWorker,
    /// The patient, or anyone else.
    Consumer,
}

/// A medicine of a case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseDrug {
    /// Its name, as it was reported.
    pub name: String,
    /// The terminology's entry for it.
    pub concept: Option<Concept>,
    /// Whether it may be the cause.
    pub role: DrugRole,
    /// How much, how often and by which route.
    pub dose: String,
    /// The lot or batch.
    pub lot: String,
    /// When it was first taken.
    pub started: Option<PartialDate>,
    /// When it was last taken.
    pub stopped: Option<PartialDate>,
    /// What it was taken for.
    pub indication: String,
    /// What was done about it.
    pub action: Option<Action>,
}

/// A medicine's part in a case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DrugRole {
    /// It may be the cause.
    #[default]
    Suspect,
    /// It was only taken at the same time.
    Concomitant,
}

/// What was done about a medicine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs)]
pub enum Action {
    Withdrawn,
    Reduced,
    Increased,
    Unchanged,
    /// As for a vaccine, or a course that had ended.
    NotApplicable,
}

/// A harm of a case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseReaction {
    /// The patient's or the reporter's words for it.
    pub words: String,
    /// The terminology's entry for it.
    pub concept: Option<Concept>,
    /// The code of its lowest level term in MedDRA, as staff typed it.
    pub meddra: String,
    /// When it began.
    pub onset: Option<PartialDate>,
    /// How it has ended so far.
    pub outcome: Option<Outcome>,
    /// Why it is serious. It is not if there is no reason.
    pub serious: BTreeSet<Seriousness>,
}

/// How a reaction has ended so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs)]
pub enum Outcome {
    Recovered,
    Recovering,
    NotRecovered,
    /// Recovered, with lasting harm.
    Sequelae,
    Fatal,
}

/// The reasons for which ICH E2A calls a reaction serious. All but the last are spelt as [`SERIOUS`](crate::SERIOUS).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs)]
pub enum Seriousness {
    Death,
    LifeThreatening,
    Hospitalisation,
    Disability,
    BirthDefect,
    /// Another condition that is medically important.
    Important,
}

/// The four things without which a report is not a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MinimumElement {
    /// Initials or a code, an age or a sex.
    Patient,
    /// A name, a contact or a qualification.
    Reporter,
    /// A suspect drug.
    Drug,
    /// A reaction.
    Reaction,
}

impl Case {
    /// The minimum elements that it lacks.
    pub fn missing(&self) -> Vec<MinimumElement> {
        let Self { patient, reporter, .. } = self;
        let has_patient = is_filled(&patient.initials) || patient.age.is_some() || patient.sex.is_some();
        let has_reporter =
            is_filled(&reporter.name) || is_filled(&reporter.contact) || reporter.qualification.is_some();
        let elements = [
            (MinimumElement::Patient, has_patient),
            (MinimumElement::Reporter, has_reporter),
            (MinimumElement::Drug, self.suspect_drugs().any(|drug| is_filled(&drug.name) || drug.concept.is_some())),
            (MinimumElement::Reaction, self.reactions.values().any(CaseReaction::is_named)),
        ];
        elements.into_iter().filter(|(_, is_there)| !is_there).map(|(element, _)| element).collect()
    }

    /// The medicines that may be the cause.
    pub fn suspect_drugs(&self) -> impl Iterator<Item = &CaseDrug> {
        self.drugs.values().filter(|drug| drug.role == DrugRole::Suspect)
    }

    /// Whether any of its reactions is serious.
    pub fn is_serious(&self) -> bool {
        self.reactions.values().any(|reaction| !reaction.seriousness().is_empty())
    }
}

impl CaseReaction {
    /// Whether it says what the reaction was.
    pub fn is_named(&self) -> bool {
        is_filled(&self.words) || self.concept.is_some() || is_filled(&self.meddra)
    }

    /// Why it is serious. A fatal outcome is a death, whether that is ticked or not.
    pub fn seriousness(&self) -> BTreeSet<Seriousness> {
        let death = (self.outcome == Some(Outcome::Fatal)).then_some(Seriousness::Death);
        self.serious.iter().copied().chain(death).collect()
    }
}

fn is_filled(text: &str) -> bool {
    !text.trim().is_empty()
}
