//! A linear-chain CRF over the tags Outside, Begin and Inside.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::units::WordRange;

/// A word's part in a span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tag {
    /// In no span.
    #[default]
    Outside,
    /// The first word of a span.
    Begin,
    /// A later word of a span.
    Inside,
}

/// The tags, in the order in which [`Scores`] holds them.
pub const TAGS: [Tag; 3] = [Tag::Outside, Tag::Begin, Tag::Inside];

/// A number for each tag.
pub type Scores = [f32; 3];

/// For each tag of a word, the best tag for the word before.
pub type Backpointers = [Tag; 3];

/// The learned scores of one span label. Those for entering a span by `Inside` are never used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Crf {
    /// The score of each tag on the first word.
    pub start: Scores,
    /// The score of going from one tag (the row) to the next.
    pub transitions: [Scores; 3],
    /// The score of each tag on the last word.
    pub end: Scores,
}

impl Crf {
    /// Writes the best tag for each word into `path`. A path never enters a span by `Inside`.
    ///
    /// `scratch` and `path` need one entry for each word.
    pub fn decode(&self, emissions: &[Scores], scratch: &mut [Backpointers], path: &mut [Tag]) -> Result<(), Error> {
        let scratch = scratch.get_mut(..emissions.len()).ok_or(Error::BufferFull)?;
        let path = path.get_mut(..emissions.len()).ok_or(Error::BufferFull)?;
        let Some((&first, rest)) = emissions.split_first() else { return Ok(()) };
        let mut best = add(self.after(None), first);
        for (&emission, backpointers) in rest.iter().zip(&mut scratch[1..]) {
            let arriving = |to: Tag| TAGS.map(|from| best[from as usize] + self.after(Some(from))[to as usize]);
            *backpointers = TAGS.map(|to| best_tag(arriving(to)));
            best = centred(add(TAGS.map(|to| highest(arriving(to))), emission));
        }
        let mut tag = best_tag(add(best, self.end));
        for (slot, backpointers) in path.iter_mut().zip(scratch).rev() {
            *slot = tag;
            tag = backpointers[tag as usize];
        }
        Ok(())
    }

    /// The probabilities of tags and spans, by the forward–backward algorithm.
    ///
    /// `scratch` needs two entries for each word.
    pub fn posterior<'a>(&self, emissions: &[Scores], scratch: &'a mut [Scores]) -> Result<Posterior<'a>, Error> {
        let scratch = scratch.get_mut(..2 * emissions.len()).ok_or(Error::BufferFull)?;
        let (futures, marginals) = scratch.split_at_mut(emissions.len());
        let mut beyond = self.end;
        for (future, &emission) in futures.iter_mut().zip(emissions).rev() {
            *future = centred(add(emission, beyond));
            beyond = TAGS.map(|from| log_sum_exp(add(self.after(Some(from)), *future)));
        }
        let mut previous: Option<Scores> = None;
        for (marginal, &future) in marginals.iter_mut().zip(&*futures) {
            *marginal = match previous {
                None => self.next_tag(None, future),
                Some(previous) => TAGS.iter().fold([0.0; 3], |sum, &from| {
                    add(sum, self.next_tag(Some(from), future).map(|chance| chance * previous[from as usize]))
                }),
            };
            previous = Some(*marginal);
        }
        Ok(Posterior { crf: *self, futures, marginals })
    }

    /// The score of each tag after `previous`, or on the first word.
    fn after(&self, previous: Option<Tag>) -> Scores {
        let mut scores = previous.map_or(self.start, |tag| self.transitions[tag as usize]);
        if matches!(previous, None | Some(Tag::Outside)) {
            scores[Tag::Inside as usize] = f32::NEG_INFINITY;
        }
        scores
    }

    /// The probability of each tag for a word, given the tag before it.
    fn next_tag(&self, previous: Option<Tag>, future: Scores) -> Scores {
        let scores = add(self.after(previous), future);
        let total = log_sum_exp(scores);
        scores.map(|score| libm::expf(score - total))
    }
}

/// The distribution over a message's tag paths.
#[derive(Clone, Copy, Debug)]
pub struct Posterior<'a> {
    crf: Crf,
    /// For each word and tag, the log score of all ways to finish from there, less a constant.
    futures: &'a [Scores],
    /// The probability of each tag on each word.
    pub marginals: &'a [Scores],
}

impl Posterior<'_> {
    /// The probability that exactly these words form a span. The range must be within the message and not empty.
    pub fn span(&self, words: WordRange) -> f32 {
        let goes_on = |from, &future| self.crf.next_tag(Some(from), future)[Tag::Inside as usize];
        let (mut probability, mut last) = (self.marginals[words.start.0][Tag::Begin as usize], Tag::Begin);
        for future in &self.futures[words.indices()][1..] {
            probability *= goes_on(last, future);
            last = Tag::Inside;
        }
        let ends = self.futures.get(words.end.0).map_or(1.0, |future| 1.0 - goes_on(last, future));
        (probability * ends).clamp(0.0, 1.0)
    }
}

fn add(a: Scores, b: Scores) -> Scores {
    core::array::from_fn(|tag| a[tag] + b[tag])
}

fn highest(scores: Scores) -> f32 {
    scores[best_tag(scores) as usize]
}

fn best_tag(scores: Scores) -> Tag {
    TAGS.into_iter()
        .fold(Tag::Outside, |best, tag| if scores[tag as usize] > scores[best as usize] { tag } else { best })
}

/// Keeps running scores near zero, so that a long message loses no precision.
fn centred(scores: Scores) -> Scores {
    let top = highest(scores);
    scores.map(|score| score - top)
}

fn log_sum_exp(scores: Scores) -> f32 {
    highest(scores) + libm::logf(centred(scores).map(libm::expf).iter().sum())
}
