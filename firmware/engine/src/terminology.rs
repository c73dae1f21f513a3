//! The bundle's terminology, with a site's own words laid over it.

use lexicon::concepts::{ConceptRef, Concepts, Lookup};
use schema::{Concept, DRUG};

use crate::site_terms::SiteTerms;

/// Links words to concepts, and finds concepts. [`Engine::terminology`](crate::Engine::terminology) gives it.
#[derive(Clone, Copy)]
pub struct Terminology<'a> {
    pub(crate) concepts: &'a Concepts<'a>,
    pub(crate) site: &'a SiteTerms,
}

impl Terminology<'_> {
    /// The concept that the words of a span with this label stand for. The site's own words go first.
    pub fn link(self, label: &str, text: &str) -> Option<Concept> {
        self.link_or(label, text, || None)
    }

    /// As [`Self::link`], but for words that are unknown it links what `other_words` gives.
    pub(crate) fn link_or<'w>(
        self,
        label: &str,
        text: &str,
        other_words: impl FnOnce() -> Option<&'w str>,
    ) -> Option<Concept> {
        self.site.link(label, text).cloned().or_else(|| match self.concepts.look_up(label, text) {
            Lookup::Found(concept) => Some(owned(concept)),
            Lookup::Vague => None,
            Lookup::Unknown => self.concepts.link(label, other_words()?).map(owned),
        })
    }

    /// Whether `text` has nothing but words such as "my" and "pills", and so names nothing of this label.
    pub fn is_generic(self, label: &str, text: &str) -> bool {
        self.concepts.is_generic(label, text)
    }

    /// The concept of a label that has this code.
    pub fn with_code(self, label: &str, code: &str) -> Option<Concept> {
        self.concepts.with_code(label, code).map(owned)
    }

    /// Up to `limit` concepts for a person who has typed `query`, in either language, or a code. The likeliest come first.
    pub fn search(self, label: &str, query: &str, limit: usize) -> Vec<Concept> {
        let by_code = self.with_code(label, query.trim());
        // A reaction and a disease can share a name. Only the one that messages are linked to is offered.
        let is_counted = |concept: &ConceptRef<'_>| {
            let namesake =
                self.concepts.link(label, concept.name).filter(|it| it.name.eq_ignore_ascii_case(concept.name));
            namesake.is_none_or(|namesake| namesake.id == concept.id)
        };
        let in_bundle = self.concepts.search(label, query).into_iter().filter(is_counted).map(owned);
        let mut found: Vec<Concept> = Vec::new();
        for concept in by_code.into_iter().chain(self.site.search(label, query).cloned()).chain(in_bundle) {
            if found.len() == limit {
                break;
            }
            if found.iter().all(|earlier| earlier.id != concept.id) {
                found.push(concept);
            }
        }
        found
    }

    /// The combination that health workers write as "INH/RIF", if each part of it is a drug.
    pub fn combination(self, text: &str) -> Option<Concept> {
        let parts = text.contains(['/', '+']).then(|| text.split(['/', '+']))?;
        let drugs: Option<Vec<_>> = parts.map(|part| self.link(DRUG, part)).collect();
        Some(combine(drugs?.iter().flat_map(|drug| self.ingredients(drug)).collect()))
    }

    /// The ingredients of a combination. Any other drug is its own.
    pub fn ingredients(self, drug: &Concept) -> Vec<Concept> {
        let (ids, names): (Vec<_>, Vec<_>) = (drug.id.split('+').collect(), drug.name.split(" + ").collect());
        if ids.len() == 1 || ids.len() != names.len() {
            return vec![drug.clone()];
        }
        let ingredient = |(id, name): (&str, &str)| {
            let listed = self.link(DRUG, name).filter(|concept| concept.id == id);
            listed.unwrap_or_else(|| Concept { id: id.into(), name: name.into(), en: None, es: None })
        };
        ids.into_iter().zip(names).map(ingredient).collect()
    }
}

/// One concept that names all these, as the terminology's own combinations do.
pub(crate) fn combine(mut parts: Vec<Concept>) -> Concept {
    parts.sort_by(|one, other| one.name.cmp(&other.name));
    parts.dedup();
    let join = |name: fn(&Concept) -> Option<&String>, separator| {
        let names: Option<Vec<_>> = parts.iter().map(|part| name(part).map(String::as_str)).collect();
        Some(names?.join(separator))
    };
    Concept {
        id: join(|part| Some(&part.id), "+").unwrap_or_default(),
        name: join(|part| Some(&part.name), " + ").unwrap_or_default(),
        en: join(|part| part.en.as_ref(), " + "),
        es: join(|part| part.es.as_ref(), " + "),
    }
}

fn owned(concept: ConceptRef<'_>) -> Concept {
    let ConceptRef { id, name, en, es } = concept;
    Concept { id: id.into(), name: name.into(), en: en.map(String::from), es: es.map(String::from) }
}
