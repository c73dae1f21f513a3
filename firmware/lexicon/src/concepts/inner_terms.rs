//! Finds the terms that a wording holds besides other words, and chooses among them.

use shared::dictionary::Search;

use super::wording::{Weight, WeightedWord, Wording, exact_key};
use super::{ConceptRef, Decision, Terminology};

/// The most ordinary words that are left out. With more, a term is often not what the span is about.
const MAX_LEFT_OUT: u32 = 3;

/// A bit for each word of a wording, the lowest for the first.
type WordSet = u32;

#[derive(Clone, Copy)]
struct InnerTerm<'a> {
    words: WordSet,
    concept: Option<ConceptRef<'a>>,
}

/// Every term whose words are all in one wording.
pub struct InnerTerms<'w, 'a> {
    words: &'w [WeightedWord],
    terms: Vec<InnerTerm<'a>>,
}

impl<'w, 'a> InnerTerms<'w, 'a> {
    /// Where two terminologies have a term of the same words, the earlier one's is taken.
    pub fn find(wording: &'w Wording, terminologies: &[&Terminology<'a>]) -> Self {
        let mut found = Self { words: wording.words(), terms: Vec::new() };
        let counted = found.words.iter().filter(|word| word.weight != Weight::Filler);
        let mut stems: Vec<&str> = counted.map(|word| word.stem.as_str()).collect();
        stems.sort_unstable();
        stems.dedup();
        for terminology in terminologies {
            found.extend(terminology, terminology.keys.search(), 0, &stems);
            found.add_short_words(terminology);
        }
        found
    }

    /// Adds the terms whose key goes on from `prefix`, the key of the words `taken`, with some of the sorted `stems`.
    fn extend(&mut self, terminology: &Terminology<'a>, prefix: Search<'a, 4>, taken: WordSet, stems: &[&str]) {
        for (index, stem) in stems.iter().enumerate() {
            let Some(key) = prefix.clone().then(stem.as_bytes()) else { continue };
            let words = taken | self.such_that(|word| word.weight != Weight::Filler && word.stem == *stem);
            if let Some(loose) = key.value()
                && self.terms.iter().all(|term| term.words != words)
            {
                let exact = terminology.keys.get(self.exact_key(words).as_bytes());
                self.terms.push(InnerTerm { words, concept: terminology.concept(exact.unwrap_or(loose)) });
            }
            if let Some(longer) = key.then(b" ") {
                self.extend(terminology, longer, words, &stems[index + 1..]);
            }
        }
    }

    /// Adds the terms of one word that is too short to have a loose key, as written or as a plural.
    fn add_short_words(&mut self, terminology: &Terminology<'a>) {
        for word in self.words.iter().filter(|word| word.weight != Weight::Filler) {
            let words = self.such_that(|other| other.plain == word.plain);
            let get = |plain: &str| terminology.keys.get(format!("={plain}").as_bytes());
            if let Some(offset) = get(&word.plain).or_else(|| get(word.plain.strip_suffix('s')?))
                && self.terms.iter().all(|term| term.words != words)
            {
                self.terms.push(InnerTerm { words, concept: terminology.concept(offset) });
            }
        }
    }

    /// The most specific of the terms that leave out only qualifiers and details.
    pub fn most_specific(&self) -> Decision<'a> {
        let needed = self.such_that(|word| word.weight > Weight::Detail);
        let details = self.such_that(|word| word.weight == Weight::Detail);
        // "Dead" and "feel awful" mean something else beside a part of the body.
        let needed = if self.is_clear(needed) { needed } else { needed | details };
        self.choose(|term| holds(term.words, needed))
    }

    /// The most specific of the terms that also leave out ordinary words, if those belong to no other concept's term.
    pub fn among_ordinary_words(&self) -> Decision<'a> {
        let needed = self.such_that(|word| matches!(word.weight, Weight::Essential | Weight::Modifier));
        let clear = self.such_that(|word| matches!(word.weight, Weight::Essential | Weight::Ordinary));
        let weighty = self.such_that(|word| word.weight > Weight::Detail);
        self.choose(|term| {
            let left_out = weighty & !term.words;
            let is_unbroken = left_out & first_to_last(term.words & weighty) == 0;
            let is_central = is_unbroken && left_out.count_ones() <= MAX_LEFT_OUT;
            let is_rival = |other: &InnerTerm<'a>| {
                other.words & clear & !term.words != 0 && other.concept.is_some() && other.concept != term.concept
            };
            holds(term.words, needed) && self.is_clear(term.words) && is_central && !self.terms.iter().any(is_rival)
        })
    }

    /// The fitting term with the most words, the weightier first. Where terms of several concepts tie, it is the term
    /// of the words that they share: "pain in arms and legs" is pain.
    fn choose(&self, fits: impl Fn(&InnerTerm<'a>) -> bool) -> Decision<'a> {
        let tiers = [
            self.such_that(|word| word.weight > Weight::Detail),
            self.such_that(|word| word.weight == Weight::Detail),
            self.such_that(|word| word.weight == Weight::Qualifier),
        ];
        let rank = |term: &InnerTerm<'a>| tiers.map(|tier| (term.words & tier).count_ones());
        let fitting: Vec<InnerTerm<'a>> = self.terms.iter().copied().filter(fits).collect();
        let best = *fitting.iter().max_by_key(|term| rank(term))?;
        let tied = || fitting.iter().filter(|term| rank(term) == rank(&best));
        if tied().all(|term| term.concept == best.concept) {
            return Some(best.concept);
        }
        let shared = tied().fold(best.words, |shared, term| shared & term.words);
        Some(fitting.iter().find(|term| term.words == shared).and_then(|term| term.concept))
    }

    /// Whether these words keep their meaning beside others. Modifiers, or one ambiguous word, do not.
    fn is_clear(&self, set: WordSet) -> bool {
        let subjects = set & self.such_that(|word| word.weight.is_subject());
        let ambiguous = self.such_that(|word| word.weight == Weight::Ambiguous);
        subjects & !ambiguous != 0 || subjects.count_ones() > 1
    }

    fn such_that(&self, test: impl Fn(&WeightedWord) -> bool) -> WordSet {
        self.words.iter().enumerate().fold(0, |set, (index, word)| set | WordSet::from(test(word)) << index)
    }

    fn exact_key(&self, set: WordSet) -> String {
        let kept = self.words.iter().enumerate().filter(|(index, _)| holds(set, 1 << index));
        exact_key(kept.map(|(_, word)| word))
    }
}

fn holds(set: WordSet, part: WordSet) -> bool {
    set & part == part
}

/// The words of `set` and all that lie between them.
fn first_to_last(set: WordSet) -> WordSet {
    set.checked_ilog2().map_or(0, |last| (2 << last) - (1 << set.trailing_zeros()))
}
