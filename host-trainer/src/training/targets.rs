//! What a message should be taught: probabilities, whether they come from gold labels or from a teacher.

use std::collections::BTreeMap;

use anyhow::Result;
use corpus::Example;
use engine::RawScores;
use schema::{DANGER, Label, SIGN, SpanKind};
use shared::crf::{Scores, Tag};
use shared::manifest::Manifest;
use shared::spans::touched;
use shared::units::CodePoint;
use shared::words::Word;

use super::links::Link;
use crate::labels::{LabelSet, LogitKey};

const OUTSIDE: Scores = [1.0, 0.0, 0.0];
const BEGIN: Scores = [0.0, 1.0, 0.0];
const INSIDE: Scores = [0.0, 0.0, 1.0];

/// A label that is absent is not taught.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Targets {
    /// The probability of each flag and of each class's values.
    pub chances: BTreeMap<LogitKey, f32>,
    /// For each kind of span, the probability of each tag on each word.
    pub tags: BTreeMap<SpanKind, Vec<Scores>>,
    /// The concepts of its reactions, where they are known.
    pub links: Vec<Link>,
}

impl Targets {
    /// The gold labels of `example`. Of overlapping spans with one label, the first and longest is kept.
    pub fn gold(example: &Example, words: &[Word], labels: &LabelSet) -> Self {
        let chances = labels.logit_keys().into_iter().filter_map(|key| {
            let truth = match (example.labels.get(&key.0)?, &key.1) {
                (Label::Flag(truth), None) => *truth,
                (Label::Class(truth), Some(value)) => truth == value,
                _ => return None,
            };
            Some((key, f32::from(truth)))
        });
        let tags = example.spans.iter().map(|(label, spans)| {
            let mut spans = spans.clone();
            spans.sort_by_key(|&(start, end)| (start, std::cmp::Reverse(end)));
            let mut tags = vec![OUTSIDE; words.len()];
            for span in spans.into_iter().filter_map(|(start, end)| touched(words, CodePoint(start)..CodePoint(end))) {
                if tags[span.start.0] == OUTSIDE {
                    tags[span.indices()].fill(INSIDE);
                    tags[span.start.0] = BEGIN;
                }
            }
            (label.clone(), tags)
        });
        Self { chances: chances.collect(), tags: tags.collect(), links: Vec::new() }
    }

    /// A teacher's calibrated flags and CRF marginals, moved onto the student's `words` by their place in the text.
    pub fn soft(manifest: &Manifest<'_>, raw: &RawScores, words: &[Word]) -> Result<Self> {
        let mut targets = Self::default();
        if raw.words.is_empty() {
            return Ok(targets);
        }
        let mut logits = raw.logits.iter().copied();
        for (flag, logit) in manifest.flags.iter().zip(&mut logits) {
            targets.chances.insert((flag.name.into(), None), flag.calibration.probability(logit));
        }
        for class in &manifest.classes {
            let logits: Vec<f32> = logits.by_ref().take(class.values.len()).collect();
            for (value, own) in class.values.iter().zip(&logits) {
                let chance = 1.0 / logits.iter().map(|logit| (logit - own).exp()).sum::<f32>();
                targets.chances.insert((class.name.into(), Some(value.to_string())), chance);
            }
        }
        // A teacher has learned to name a sign only where there is one.
        if targets.chances.get(&(DANGER.into(), None)).is_some_and(|&chance| chance < 0.5) {
            targets.retain(|name| name != SIGN);
        }
        let mut scratch = vec![Scores::default(); 2 * raw.words.len()];
        for (label, emissions) in manifest.spans.iter().zip(&raw.emissions) {
            let marginals = label.crf.posterior(emissions, &mut scratch)?.marginals;
            let tags = words.iter().map(|word| {
                let theirs = touched(&raw.words, word.start.code_point..word.end.code_point);
                let Some(index) = theirs.map(|range| range.start.0) else { return OUTSIDE };
                let [outside, begin, inside] = marginals[index];
                if raw.words[index].start < word.start { [outside, 0.0, begin + inside] } else { marginals[index] }
            });
            targets.tags.insert(label.into(), tags.collect());
        }
        Ok(targets)
    }

    /// Moves each probability towards `other`'s by `weight`, and takes the labels that only `other` has whole.
    pub fn blend(&mut self, other: Self, weight: f32) {
        self.blend_by(other, |_| weight, |_| weight);
    }

    /// For each label, the mean of those of `all` that have it.
    pub fn mean(all: &[Self]) -> Self {
        let mut mean = Self::default();
        for (index, next) in all.iter().enumerate() {
            let share =
                |has_label: &dyn Fn(&&Self) -> bool| 1.0 / all[..=index].iter().filter(has_label).count() as f32;
            mean.blend_by(
                next.clone(),
                |key| share(&|one| one.chances.contains_key(key)),
                |kind| share(&|one| one.tags.contains_key(kind)),
            );
        }
        mean
    }

    fn blend_by(&mut self, other: Self, of_logit: impl Fn(&LogitKey) -> f32, of_tags: impl Fn(&SpanKind) -> f32) {
        for (key, chance) in other.chances {
            let weight = of_logit(&key);
            self.chances.entry(key).and_modify(|own| *own += weight * (chance - *own)).or_insert(chance);
        }
        for (kind, tags) in other.tags {
            let weight = of_tags(&kind);
            let own = self.tags.entry(kind).or_insert_with(|| tags.clone());
            own.as_flattened_mut()
                .iter_mut()
                .zip(tags.as_flattened())
                .for_each(|(own, other)| *own += weight * (other - *own));
        }
    }

    /// Moves each word's probabilities towards its likeliest tag by `share`.
    pub fn sharpen_tags(&mut self, share: f32) {
        for tag in self.tags.values_mut().flatten() {
            let [_, begin, inside] = *tag;
            let likeliest = match (begin + inside > 0.5, begin >= inside) {
                (false, _) => OUTSIDE,
                (true, true) => BEGIN,
                (true, false) => INSIDE,
            };
            tag.iter_mut().zip(likeliest).for_each(|(own, sure)| *own += share * (sure - *own));
        }
    }

    /// Keeps only the labels that are wanted.
    pub fn retain(&mut self, wanted: impl Fn(&str) -> bool) {
        self.chances.retain(|(name, _), _| wanted(name));
        self.tags.retain(|kind, _| wanted(&kind.to_string()));
    }
}

/// Makes per-word probabilities into those of a Markov chain that obeys the B/I/O constraints, and gives how often
/// that chain takes each transition. For a single path these are the path's own counts.
///
/// `Inside` that nothing before it can support, as at the start of a window, becomes `Begin`.
pub fn expected_transitions(tags: &mut [Scores]) -> [Scores; 3] {
    let mut counts = [[0.0; 3]; 3];
    let mut previous = None;
    for tag in tags {
        let [outside, begin, inside] = previous.unwrap_or(OUTSIDE);
        let supported = tag[Tag::Inside as usize].min(begin + inside);
        *tag = [tag[0], tag[1] + tag[2] - supported, supported];
        if previous.replace(*tag).is_none() {
            continue;
        }
        let going_on = supported / (begin + inside).max(f32::MIN_POSITIVE);
        let beginning = tag[1] / (tag[0] + tag[1]).max(f32::MIN_POSITIVE);
        for (row, (from, going_on)) in counts.iter_mut().zip([(outside, 0.0), (begin, going_on), (inside, going_on)]) {
            let free = from * (1.0 - going_on);
            *row = [row[0] + free * (1.0 - beginning), row[1] + free * beginning, row[2] + from * going_on];
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_path_gives_its_own_transitions_and_never_starts_inside() {
        let mut tags = [INSIDE, INSIDE, BEGIN, OUTSIDE, OUTSIDE];
        assert_eq!(expected_transitions(&mut tags), [[1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 0.0]]);
        assert_eq!(tags[0], BEGIN);
    }

    #[test]
    fn the_mean_of_an_attribute_is_over_the_teachers_that_have_it() {
        let teacher = |tag| Targets { tags: [("drug+suspect".into(), vec![tag])].into(), ..Targets::default() };
        assert_eq!(Targets::mean(&[Targets::default(), teacher(BEGIN), teacher(OUTSIDE)]), teacher([0.5, 0.5, 0.0]));
    }

    #[test]
    fn a_sharpened_word_is_in_a_span_if_that_is_likelier_than_not() {
        let targets =
            |tags: [Scores; 3]| Targets { tags: [("drug".into(), tags.to_vec())].into(), ..Targets::default() };
        let mut soft = targets([[0.375, 0.375, 0.25], [0.25, 0.0, 0.75], [0.75, 0.0, 0.25]]);
        soft.sharpen_tags(1.0);
        assert_eq!(soft, targets([BEGIN, INSIDE, OUTSIDE]));
    }

    #[test]
    fn soft_transitions_add_up_to_the_marginals_on_both_sides() {
        let mut tags = [[0.4, 0.6, 0.0], [0.3, 0.2, 0.5]];
        let counts = expected_transitions(&mut tags);
        for tag in 0..3 {
            assert!((counts[tag].iter().sum::<f32>() - tags[0][tag]).abs() < 1e-6);
            assert!((counts.iter().map(|row| row[tag]).sum::<f32>() - tags[1][tag]).abs() < 1e-6);
        }
        assert_eq!(counts[0][2], 0.0);
    }
}
