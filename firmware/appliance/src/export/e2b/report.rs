//! A case as it leaves: with what follows from its form filled in, and without what must stay behind.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use schema::{Case, CaseDrug, CaseReaction, DrugRole, Outcome, REACTION, Record, Seq, Seriousness};
use serde::Serialize;

use super::faults::{self, Fault};
use crate::coder::Coder;
use crate::export::contacts;
use crate::folding::fold;
use crate::periods::local_day;
use crate::settings::{E2bSettings, Settings};

/// The most letters of a site's name in a case's id, which has room for 100 characters.
const SITE_IN_ID: usize = 30;

/// A whole case. Its JSON says only which version of which case it is.
#[derive(Serialize)]
pub struct Report {
    pub seq: Seq,
    revision: i64,
    #[serde(skip)]
    pub(super) content: Content,
}

pub(super) struct Content {
    pub id: String,
    pub received: Date,
    /// When its form last changed.
    pub changed: Timestamp,
    pub case: Case,
    /// The suspect ones first, each with the names of its ingredients.
    pub drugs: Vec<(CaseDrug, Vec<String>)>,
}

impl Report {
    pub(super) fn new(record: &Record, coder: &Coder, settings: &Settings) -> Result<Self, Vec<Fault>> {
        let mut case = record.case_fields().to_case();
        let received = *case.received.get_or_insert(local_day(record.time));
        fill_in(&mut case, coder, &settings.e2b);
        case.narrative = contacts::narrative(&case);
        let faults = faults::find(&case, record.message.id);
        if !faults.is_empty() {
            return Err(faults);
        }

        case.reactions.retain(|_, reaction| !faults::is_blank_reaction(reaction));
        let drugs = std::mem::take(&mut case.drugs).into_values().filter(|drug| !faults::is_blank_drug(drug));
        let with_ingredients = |drug: CaseDrug| {
            let ingredients = drug.concept.iter().flat_map(|concept| coder.ingredients(concept));
            let names = ingredients.map(|ingredient| ingredient.name);
            let names = names.filter(|name| name.chars().count() <= faults::LONGEST_NAME).collect();
            (drug, names)
        };
        let mut drugs: Vec<_> = drugs.map(with_ingredients).collect();
        drugs.sort_by_key(|(drug, _)| drug.role != DrugRole::Suspect);

        let (id, changed) = (case_id(record, &settings.e2b), last_change(record, received));
        Ok(Self { seq: record.seq, revision: record.revision, content: Content { id, received, changed, case, drugs } })
    }
}

/// C.1.1 and C.1.8.1. The site and the number are those that the case was made with, so that neither a new name for the
/// site nor an import changes them.
pub fn case_id(case: &Record, settings: &E2bSettings) -> String {
    let letters: String =
        fold(&case.message.site).chars().filter(char::is_ascii_alphanumeric).take(SITE_IN_ID).collect();
    let site = if letters.is_empty() { "tamiz" } else { &letters };
    format!("{}-{site}-{}", settings.country, case.message.id.simple()).to_ascii_uppercase()
}

/// The code that staff typed, or else the concept's if that is MedDRA's. Other terminologies have numbers too, so only
/// the settings can say so, and only of the terminology that is in use.
pub fn meddra_code<'a>(reaction: &'a CaseReaction, coder: &Coder, settings: &E2bSettings) -> Option<&'a str> {
    let typed = Some(reaction.meddra.trim()).filter(|code| !code.is_empty());
    let of_concept = || {
        let code = reaction.concept.as_ref().filter(|_| settings.meddra_terminology)?.id.as_str();
        coder.terminology()?.with_code(REACTION, code).map(|_| code)
    };
    typed.or_else(of_concept).filter(|code| faults::is_meddra_code(code))
}

fn fill_in(case: &mut Case, coder: &Coder, settings: &E2bSettings) {
    for drug in case.drugs.values_mut().filter(|drug| drug.name.trim().is_empty()) {
        drug.name = drug.concept.as_ref().map(|concept| concept.name.clone()).unwrap_or_default();
    }
    for reaction in case.reactions.values_mut() {
        if let Some(code) = meddra_code(reaction, coder, settings) {
            reaction.meddra = code.into();
        }
        reaction.outcome =
            reaction.outcome.or(reaction.serious.contains(&Seriousness::Death).then_some(Outcome::Fatal));
    }
}

/// Another device's clock may have been wrong, and a centre refuses a time in the future or before the first news.
fn last_change(case: &Record, received: Date) -> Timestamp {
    let changes = case.history.iter().filter(|change| change.edit.case.is_some()).map(|change| change.time.time);
    let first_news = TimeZone::system().to_timestamp(received.at(0, 0, 0, 0)).ok();
    changes.chain(first_news).max().unwrap_or(case.time.time).min(Timestamp::now())
}
