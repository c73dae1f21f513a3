//! Says which drugs, reactions and diseases a record tells of, and their concepts.
//!
//! Words are linked by today's terminology, so that records from older models and from other sites count together with
//! new ones. What staff chose goes before that, and the concept that a record came with serves where nothing links.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use engine::Terminology;
use schema::{Coding, Concept, DISEASE, DRUG, Mention, REACTION, Record, SUSPECT, Span, SpanKind};

use crate::answers;
use crate::models::{CurrentModel, InstalledBundles, LoadedModel};

/// It remembers people's words, so it lasts no longer than one request or command. The default has no terminology.
#[derive(Default)]
pub struct Coder {
    model: Option<Arc<LoadedModel>>,
    linked: RefCell<HashMap<(String, String), Option<Concept>>>,
}

impl Coder {
    pub(crate) fn new(model: Option<Arc<LoadedModel>>) -> Self {
        Self { model, linked: RefCell::default() }
    }

    /// A coder with the terminology of a data folder's model, if that loads.
    pub fn load(data: &Path) -> Self {
        Self::new(CurrentModel::new(InstalledBundles::new(data)).get().ok())
    }

    /// It changes whenever the same record might be coded otherwise.
    pub(crate) fn stamp(&self) -> u64 {
        self.model.as_ref().map_or(0, |model| model.terminology_stamp)
    }

    pub(crate) fn terminology(&self) -> Option<Terminology<'_>> {
        Some(self.model.as_ref()?.engine.terminology())
    }

    /// What the message marks and does not deny, then the medicines of the kiosk's answer, then what staff added.
    pub fn codings(&self, record: &Record) -> Vec<Coding> {
        let mut codings: Vec<_> =
            [DRUG, REACTION, DISEASE].into_iter().flat_map(|label| marked(record, label)).collect();
        codings.extend(self.answered_medicines(record));
        let site_codes: HashMap<_, _> = record.message.site_codes.iter().map(|coding| (coding.key(), coding)).collect();
        for coding in &mut codings {
            let at_site = site_codes.get(&coding.key()).and_then(|other| other.concept.clone());
            coding.concept = self.link(&coding.label, &coding.text).or(at_site).or(coding.concept.take());
        }
        // "The pills" are the drug that the message or its answer names, if there is one.
        let is_generic =
            |coding: &Coding| coding.label == DRUG && coding.concept.is_none() && self.is_generic(&coding.text);
        if codings.iter().any(|coding| coding.suspect && !is_generic(coding)) {
            codings.retain(|coding| !is_generic(coding));
        }
        with_choices(codings, &record.codes)
    }

    pub(crate) fn link(&self, label: &str, words: &str) -> Option<Concept> {
        let (terminology, mut linked) = (self.terminology()?, self.linked.borrow_mut());
        let link =
            || terminology.link(label, words).or_else(|| terminology.combination(words).filter(|_| label == DRUG));
        linked.entry((label.into(), words.into())).or_insert_with(link).clone()
    }

    /// Whether a drug's words are no more than "my pills".
    pub(crate) fn is_generic(&self, words: &str) -> bool {
        self.terminology().is_some_and(|terminology| terminology.is_generic(DRUG, words))
    }

    pub(crate) fn ingredients(&self, drug: &Concept) -> Vec<Concept> {
        self.terminology().map_or_else(|| vec![drug.clone()], |terminology| terminology.ingredients(drug))
    }

    fn answered_medicines(&self, record: &Record) -> Vec<Coding> {
        let latest = record.history.iter().rfind(|change| change.answers.is_some());
        let screened = latest.and_then(|change| change.findings.medicines.clone());
        let answer = Some(&record.answers.medicine).filter(|answer| !answer.is_empty());
        screened.or_else(|| Some(answers::listed_medicines(self.terminology()?, answer?))).unwrap_or_default()
    }
}

/// Lays what staff have chosen over the codings of the same words, and adds what they added.
fn with_choices(mut codings: Vec<Coding>, choices: &[Coding]) -> Vec<Coding> {
    let indices: HashMap<_, _> =
        codings.iter().enumerate().rev().map(|(index, coding)| (coding.key(), index)).collect();
    for chosen in choices {
        match indices.get(&chosen.key()) {
            Some(&index) => codings[index].clone_from(chosen),
            None if chosen.place.is_none() => codings.push(chosen.clone()),
            // Its mark has since been changed or removed.
            None => {}
        }
    }
    codings
}

/// The staff's marks of a label if they have checked it, and otherwise the model's.
fn marked(record: &Record, label: &str) -> Vec<Coding> {
    let kind = SpanKind::plain(label);
    let mentions = record.asserted_mentions(&kind).unwrap_or_else(|| record.predicted_mentions(&kind));
    // A drug is suspect unless the model has said that it is not. Some models do not say.
    let spans = record.message.predicted.iter().flat_map(|screening| screening.spans_of(&kind));
    let cleared: HashSet<_> =
        spans.filter(|span| span.attributes.get(SUSPECT) == Some(&false)).map(Span::place).collect();
    let coding = |Mention { place, text, concept }| {
        let suspect = label == DRUG && !cleared.contains(&place);
        Coding { label: label.into(), place: Some(place), text, concept, suspect }
    };
    mentions.into_iter().map(coding).collect()
}
