//! Matches patterns against one message. A pattern's length is bounded, so a search is linear in the message.

use super::list::{Gap, PatternStep, SignList, SignPattern};
use super::vocabulary::WordId;
use crate::tokens::Break;
use crate::{Denial, Passage};

/// How far before a sign an exception to it can begin.
const EXCEPTION_REACH: usize = 12;

pub struct Matcher<'a> {
    signs: &'a SignList,
    passage: &'a Passage,
    /// The words that each token can stand for, end to end, and where each token's begin.
    words: Vec<WordId>,
    starts: Vec<usize>,
}

/// A match so far.
#[derive(Clone, Copy)]
struct Match {
    start: usize,
    end: usize,
    /// A bit for each token from `start` that a step took, and not a gap.
    taken: u128,
}

impl Match {
    fn at(start: usize) -> Self {
        Self { start, end: start, taken: 0 }
    }

    fn has(self, token: usize) -> bool {
        (self.start..self.end).contains(&token) && self.taken >> (token - self.start) & 1 == 1
    }
}

impl<'a> Matcher<'a> {
    pub fn new(signs: &'a SignList, passage: &'a Passage) -> Self {
        let (mut words, mut starts) = (Vec::new(), vec![0]);
        for token in &passage.tokens {
            signs.vocabulary.look_up(&token.key, &mut words);
            starts.push(words.len());
        }
        Self { signs, passage, words, starts }
    }

    /// The words that a token can stand for.
    pub fn words(&self, token: usize) -> &[WordId] {
        self.starts.get(token + 1).map_or(&[], |&end| &self.words[self.starts[token]..end])
    }

    /// Whether `pattern` has a match at `start` that is not denied, and whose two ends no exception takes.
    pub fn is_reported(&self, pattern: &[PatternStep], exceptions: [&[SignPattern]; 2], start: usize) -> bool {
        self.any_match(pattern, Match::at(start), &|found| {
            let covers = |exception: &SignPattern, from| {
                self.any_match(exception, Match::at(from), &|it| it.has(start) && it.has(found.end - 1))
            };
            let mut near = start.saturating_sub(EXCEPTION_REACH)..=start;
            let is_excepted = |from| exceptions.into_iter().flatten().any(|exception| covers(exception, from));
            !self.is_denied(found) && !near.any(is_excepted)
        })
    }

    /// Only a plain denial counts, and none by a negator that is part of the sign.
    fn is_denied(&self, found: Match) -> bool {
        let scopes = &self.passage.scopes;
        let taken = || (found.start..found.end).filter(|&token| found.has(token));
        let negators = taken().filter_map(|token| scopes.before(token));
        let (own, others): (Vec<_>, Vec<_>) = negators.partition(|&(_, negator)| found.has(negator));
        // A match can span two items of a checklist, as in "rash: no, fever: yes".
        let is_answered_no = taken().any(|token| scopes.is_denied_after(token) && !found.has(token + 1));
        others.iter().any(|&(denial, _)| denial == Denial::Plain) || (own.is_empty() && is_answered_no)
    }

    /// Whether some way to go on from `so_far` through `steps` is accepted.
    fn any_match(&self, steps: &[PatternStep], so_far: Match, accept: &dyn Fn(Match) -> bool) -> bool {
        let Some((step, later)) = steps.split_first() else { return accept(so_far) };
        let (most_words, strongest) = match step.gap {
            Gap::None => (0, Break::Pause),
            Gap::Short => (2, Break::Pause),
            Gap::Long => (8, Break::Comma),
        };
        let mut places =
            (so_far.end..=so_far.end + most_words).take_while(|&at| at == so_far.start || self.reaches(at, strongest));
        places.any(|at| {
            self.lengths(step, at).any(|length| {
                let taken = so_far.taken | ((1 << length) - 1) << (at - so_far.start);
                self.any_match(later, Match { end: at + length, taken, ..so_far }, accept)
            })
        })
    }

    /// The length of each of the step's words and phrases that stands at `at`.
    fn lengths(&self, step: &PatternStep, at: usize) -> impl Iterator<Item = usize> {
        let is = |step: &PatternStep, at| self.words(at).iter().any(|word| step.words.contains(word));
        let stands = move |phrase: &&SignPattern| {
            phrase
                .iter()
                .zip(at..)
                .all(|(step, token)| is(step, token) && (token == at || self.reaches(token, Break::Pause)))
        };
        let sets = if self.words(at).is_empty() { &[] } else { step.sets.as_slice() };
        let phrases = sets.iter().flat_map(|&set| &self.signs.sets[set]).filter(stands);
        is(step, at).then_some(1).into_iter().chain(phrases.map(Vec::len))
    }

    /// Whether there is such a token, with nothing stronger than `strongest` before it.
    fn reaches(&self, token: usize, strongest: Break) -> bool {
        self.passage.tokens.get(token).is_some_and(|token| token.before <= strongest)
    }
}
