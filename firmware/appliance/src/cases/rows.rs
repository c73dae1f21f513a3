//! Finds the row of a case's form that a drug or a reaction belongs in.

use std::collections::HashMap;

use jiff::Timestamp;
use schema::{Coding, Concept};

use crate::folding::fold;

/// The keys of a case's drugs, or of its reactions. Two are the same by their concepts, or if either has none, by their
/// words.
#[derive(Default)]
pub struct RowIndex {
    by_concept: HashMap<String, String>,
    by_words: HashMap<String, String>,
    uncoded_by_words: HashMap<String, String>,
    last: Option<String>,
}

impl RowIndex {
    /// Each row is its key, its words and its concept, in the order of the keys.
    pub fn of<'a>(rows: impl Iterator<Item = (&'a String, &'a String, &'a Option<Concept>)>) -> Self {
        let mut index = Self::default();
        rows.for_each(|(key, words, concept)| index.add(key, words, concept.as_ref()));
        index
    }

    /// The key of the first row that is the same as `coding`, or else of a new row.
    pub fn find_or_add(&mut self, coding: &Coding) -> String {
        let words = fold(&coding.text);
        let known = match &coding.concept {
            Some(concept) => {
                self.by_concept.get(&concept.id).into_iter().chain(self.uncoded_by_words.get(&words)).min()
            }
            None => self.by_words.get(&words),
        };
        known.cloned().unwrap_or_else(|| {
            let key = next_key(self.last.as_ref());
            self.add(&key, &coding.text, coding.concept.as_ref());
            key
        })
    }

    fn add(&mut self, key: &str, words: &str, concept: Option<&Concept>) {
        let own = match concept {
            Some(concept) => self.by_concept.entry(concept.id.clone()),
            None => self.uncoded_by_words.entry(fold(words)),
        };
        own.or_insert_with(|| key.into());
        self.by_words.entry(fold(words)).or_insert_with(|| key.into());
        self.last = Some(key.into());
    }
}

/// A key is a time in milliseconds, so that rows keep their order and two devices do not choose the same.
pub fn next_key(last: Option<&String>) -> String {
    let after_last = last.and_then(|key| key.parse::<i64>().ok()?.checked_add(1)).unwrap_or(0);
    format!("{:013}", after_last.max(Timestamp::now().as_millisecond()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_found_by_its_concept_or_by_its_words_where_either_has_none() {
        let mut rows = RowIndex::default();
        let mut key = |text: &str, code: Option<&str>| {
            let concept = code.map(|id| Concept { id: id.into(), name: text.into(), en: None, es: None });
            rows.find_or_add(&Coding { text: text.into(), concept, ..Coding::default() })
        };
        let [nausea, tingle] = [key("náuseas", Some("1")), key("Hormigueo", None)];
        assert!(nausea < tingle);
        assert_eq!([key("queasy", Some("1")), key("NAUSEAS", None)], [&*nausea; 2]);
        assert_eq!(key("hormigueo", Some("2")), tingle);
        assert!(key("náuseas", Some("3")) > tingle);
    }
}
