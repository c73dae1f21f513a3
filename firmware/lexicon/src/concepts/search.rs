//! Finds concepts for a person who is typing one's name.

use super::section::read_line;
use super::wording::stem;
use super::{ConceptRef, Concepts, Terminology};
use crate::spelling::plain_words;

impl<'a> Concepts<'a> {
    /// The concepts of a label that have a wording in which each word of `query` begins a word. The likeliest come first.
    pub fn search(&self, label: &str, query: &str) -> Vec<ConceptRef<'a>> {
        let typed: Vec<String> = plain_words(query).collect();
        if typed.is_empty() {
            return Vec::new();
        }
        let mut found: Vec<_> = self.serving(label).flat_map(|terminology| terminology.search(&typed)).collect();
        let linked = self.link(label, query);
        found.extend(linked);
        found.sort_by_cached_key(|&concept| {
            let is_named = names(concept).any(|name| begins_words(&typed, name));
            (Some(concept) != linked, !is_common(concept), !is_named, concept.name.len(), concept)
        });
        found.dedup();
        found
    }

    /// The concept of a label that has this code.
    pub fn with_code(&self, label: &str, code: &str) -> Option<ConceptRef<'a>> {
        self.serving(label).flat_map(Terminology::concepts).find(|concept| concept.id == code)
    }
}

impl<'a> Terminology<'a> {
    fn concepts(&self) -> impl Iterator<Item = ConceptRef<'a>> + use<'a> {
        str::from_utf8(self.stored.concepts).unwrap_or_default().lines().filter_map(read_line)
    }

    /// A key holds stems, in which the glossary's synonyms have replaced the commonest words. So the names of the common
    /// concepts are searched too.
    fn search(&self, typed: &[String]) -> Vec<ConceptRef<'a>> {
        let stems: Vec<String> = typed.iter().map(|word| stem(word)).collect();
        let has_all = |key: &str| {
            let has = |(word, stem)| key.split([' ', '=']).any(|part| part.starts_with(word) || part.starts_with(stem));
            typed.iter().zip(&stems).all(has)
        };
        let keys = self.keys.entries().filter(|(key, _)| str::from_utf8(key).is_ok_and(has_all));
        let common = self.concepts().filter(|&concept| is_common(concept));
        let by_name = common.filter(|&concept| names(concept).any(|name| begins_words(typed, name)));
        keys.filter_map(|(_, offset)| self.concept(offset)).chain(by_name).collect()
    }
}

fn is_common(concept: ConceptRef<'_>) -> bool {
    concept.en.is_some() || concept.es.is_some()
}

fn names(concept: ConceptRef<'_>) -> impl Iterator<Item = &str> {
    [Some(concept.name), concept.en, concept.es].into_iter().flatten()
}

fn begins_words(typed: &[String], name: &str) -> bool {
    typed.iter().all(|word| plain_words(name).any(|other| other.starts_with(word)))
}
