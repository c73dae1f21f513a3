//! A site's own brands and words. They are marked wherever they stand, and linked as the site says.

mod parse;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use lexicon::{Denial, Passage, plain_word, plain_words};
use schema::{Concept, SUSPECT, Screening, Span};
use shared::manifest::Manifest;
use shared::words::Word;

pub use self::parse::parse;

/// The terms by their first word, the longest first.
#[derive(Clone, Default)]
pub struct SiteTerms(HashMap<String, Vec<Term>>);

#[derive(Clone)]
struct Term {
    label: String,
    words: Vec<String>,
    concept: Concept,
}

impl SiteTerms {
    /// The concept of the first term of this label that `text` holds.
    pub fn link(&self, label: &str, text: &str) -> Option<&Concept> {
        if self.0.is_empty() {
            return None;
        }
        let words: Vec<_> = plain_words(text).collect();
        self.find(&words).into_iter().find(|(_, term)| term.label == label).map(|(_, term)| &term.concept)
    }

    /// The concepts of the terms in which each word of `query` begins a word.
    pub fn search(&self, label: &str, query: &str) -> impl Iterator<Item = &Concept> {
        let typed: Vec<_> = plain_words(query).collect();
        let fits = |term: &&Term| typed.iter().all(|word| term.words.iter().any(|other| other.starts_with(word)));
        let of_label = self.0.values().flatten().filter(|term| term.label == label && !typed.is_empty());
        let mut found: Vec<_> = of_label.filter(fits).map(|term| &term.concept).collect();
        found.sort_by_key(|concept| &concept.name);
        found.into_iter()
    }

    /// Gives each term in a message a span, in place of those of its label that overlap it.
    pub fn mark(
        &self,
        screening: &mut Screening,
        text: &str,
        words: &[Word],
        passage: &Passage,
        manifest: &Manifest<'_>,
    ) {
        if self.0.is_empty() {
            return;
        }
        let (words, plain): (Vec<_>, Vec<_>) = words.iter().filter_map(|word| Some((word, plain_word(word)?))).unzip();
        for (place, Term { label, .. }) in self.find(&plain) {
            let (start, end) = (words[place.start].start, words[place.end - 1].end);
            let (from, to) = (start.code_point.0, end.code_point.0);
            let overlaps = |span: &Span| span.label == *label && span.start < to && from < span.end;
            let replaced: Vec<_> = screening.spans.extract_if(.., |span| overlaps(span)).collect();
            let attributes = match replaced.first() {
                Some(span) => span.attributes.clone(),
                None => missed_attributes(screening, label, manifest),
            };
            let is_denied = || passage.denial(start.code_point..end.code_point) == Some(Denial::Plain);
            let negated = replaced.iter().any(|span| span.negated) || is_denied();
            let (label, text) = (label.clone(), text[start.byte.0..end.byte.0].into());
            screening.spans.push(Span {
                label,
                start: from,
                end: to,
                text,
                score: 1.0,
                negated,
                attributes,
                concept: None,
            });
        }
        screening.spans.sort_by_key(Span::place);
    }

    /// The terms among `words`, in order. Where several begin at one word, the longest is taken.
    fn find(&self, words: &[String]) -> Vec<(Range<usize>, &Term)> {
        let (mut found, mut start) = (Vec::new(), 0);
        while start < words.len() {
            let term =
                self.0.get(&words[start]).into_iter().flatten().find(|term| words[start..].starts_with(&term.words));
            let end = start + term.map_or(1, |term| term.words.len());
            found.extend(term.map(|term| (start..end, term)));
            start = end;
        }
        found
    }
}

/// The attributes of a span that the network missed. In a flagged message that has no other suspect, it is the suspect.
fn missed_attributes(screening: &Screening, label: &str, manifest: &Manifest<'_>) -> BTreeMap<String, bool> {
    let is_flagged = screening.leading_flag().is_some_and(|flag| flag.flagged);
    let has_suspect = screening.spans.iter().any(|span| span.attributes.get(SUSPECT) == Some(&true));
    let learnt = manifest.spans.iter().filter(|head| head.name == label).filter_map(|head| head.attribute);
    let value = |name: &str| (name.into(), name == SUSPECT && is_flagged && !has_suspect);
    learnt.filter(|&name| name != schema::NEGATED).map(value).collect()
}
