//! Draws each epoch's samples: picks rows, varies them, asks the teachers, and encodes the result.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use corpus::Example;
use corpus::augment::{AugmentSources, Names};
use corpus::terminology::Term;
use fastrand::Rng;
use rayon::prelude::*;
use schema::{DRUG, Label, SpanKind};

use super::links::KnownLinks;
use super::loss::Sample;
use super::targets::Targets;
use super::teacher;
use crate::compute::Compute;
use crate::data::dataset::{Dataset, Datasets};
use crate::data::oversampling::oversample;
use crate::evaluation::predictor::{Predictor, texts};
use crate::labels::LabelSet;
use crate::networks::model::TorchModel;
use crate::recipe::Recipe;
use crate::text::lists::Phrases;
use crate::text::mentions::{Mentions, PARTS, part};
use crate::text::text_path::TextPath;

/// One in this many of the open lexicons' drug names is used for swaps. Most of them are obscure.
const OPEN_NAME_STEP: usize = 16;

/// The training rows, with all that varies and labels them.
pub struct Sampler<'a> {
    recipe: &'a Recipe,
    /// The training sets, oversampled, each with its own mentions.
    sets: Vec<(Dataset, Names)>,
    teachers: BTreeMap<&'a PathBuf, Predictor>,
    pub terms: Vec<Term>,
    names: Names,
    everyday: Vec<Example>,
    /// The word lists for the rows of each part, if the lists hold training mentions.
    part_lists: Vec<Vec<u8>>,
}

impl<'a> Sampler<'a> {
    pub fn new(recipe: &'a Recipe, data: &'a Datasets, compute: Compute) -> Result<Self> {
        let mut teachers = BTreeMap::new();
        for path in data.train.iter().filter_map(|set| set.options.teacher.as_ref()) {
            if !teachers.contains_key(path) {
                teachers.insert(path, Predictor::open(path, compute).context("cannot open a teacher")?);
            }
        }
        let terms = recipe.text.terms.as_deref().map(corpus::terminology::read).transpose()?.unwrap_or_default();
        let mut names = Names::default();
        let open = terms.iter().filter(|term| !term.written && term.label == DRUG && !term.text.contains(' '));
        for term in terms.iter().filter(|term| term.written).chain(open.step_by(OPEN_NAME_STEP)) {
            names.add(SpanKind::plain(&term.label), term.language.as_deref(), &term.text);
        }
        let mut rng = Rng::with_seed(recipe.seed);
        let sets = data.train.iter().cloned().map(|mut set| {
            if let Some(ratio) = recipe.training.oversample {
                oversample(&mut set.rows, ratio, &mut rng);
            }
            let mentions = Names::of_mentions(&set.rows);
            (set, mentions)
        });
        let everyday = data.train.iter().flat_map(|set| padding(&set.rows, set.options.share, recipe.seed)).collect();
        Ok(Self { recipe, sets: sets.collect(), teachers, terms, names, everyday, part_lists: Vec::new() })
    }

    /// The rows that epochs are drawn from.
    pub fn rows(&self) -> impl Iterator<Item = &Example> {
        self.sets.iter().flat_map(|(set, _)| &set.rows)
    }

    /// Adds every label that the rows or their teachers teach.
    pub fn add_labels(&self, labels: &mut LabelSet) -> Result<()> {
        for (set, _) in &self.sets {
            set.rows.iter().for_each(|row| labels.add_example(row));
            if let Some(teacher) = &set.options.teacher {
                labels.add_labels(&self.teachers[teacher].labels(), |name| set.options.teaches(name));
            }
        }
        labels.validate()
    }

    /// The word lists for a new model. It also prepares those that its training rows are marked with.
    pub fn build_lists(&mut self) -> Result<Vec<u8>> {
        let (text, mut phrases) = (&self.recipe.text, Phrases::default());
        phrases.add_terms(&self.terms, text.rules);
        text.sentiment.iter().try_for_each(|path| phrases.add_sentiment(path, text.rules))?;
        if !text.mentions {
            return Ok(phrases.to_bytes());
        }
        let mentions = Mentions::count(&Vec::from_iter(self.rows()), text.rules);
        let without = |left_out| {
            let mut phrases = phrases.clone();
            phrases.add_mentions(&mentions, left_out);
            phrases.to_bytes()
        };
        self.part_lists = (0..PARTS).into_par_iter().map(|part| without(Some(part))).collect();
        Ok(without(None))
    }

    /// The samples of one epoch. They depend on nothing but the seed and the epoch, so a resumed run gets the same.
    pub fn epoch(&self, epoch: usize, model: &TorchModel) -> Result<Vec<Sample>> {
        let list = self.recipe.text.links.as_deref();
        let known_links = model.linked_concepts.as_ref().map(|_| KnownLinks::new(model, list)).transpose()?;
        let (text, labels, part_lists) = (&model.text, &model.labels, &self.part_lists);
        let mut samples = Vec::new();
        for (number, (set, mentions)) in (0_u64..).zip(&self.sets) {
            let (options, seed) = (&set.options, self.recipe.seed ^ (number << 32));
            let mut rng = Rng::with_seed(seed ^ ((epoch as u64 + 1) << 48));
            let sources = AugmentSources { names: &self.names, mentions, rows: &set.rows, everyday: &self.everyday };
            let picked = pick(&set.rows, options.share, epoch, seed);
            let varied: Vec<_> = picked.iter().map(|row| options.augment.apply(row, sources, &mut rng)).collect();
            let unmarked: Vec<_> = varied.iter().map(|_| rng.f32() < self.recipe.training.list_dropout).collect();
            let words = varied.par_iter().map(|row| text.words(&row.text)).collect::<Result<Vec<_>>>()?;
            let taught = match &options.teacher {
                Some(teacher) => teacher::soft_targets(&self.teachers[teacher], &texts(&varied), &words)?,
                None => vec![Targets::default(); varied.len()],
            };

            let rows = (picked, varied, unmarked, words, taught).into_par_iter();
            let of_rows = rows.map(|(original, row, is_unmarked, words, mut taught)| {
                taught.retain(|name| options.teaches(name));
                taught.sharpen_tags(options.sharpen_spans);
                let mut targets = Targets::gold(&row, &words, labels);
                targets.blend(taught, options.teacher_weight);
                if let Some(known) = &known_links {
                    targets.links = known.links(&row, &words);
                }
                let mut message = text.encode_words(words, part_lists.get(part(original)).map(Vec::as_slice))?;
                if is_unmarked {
                    message.marks.iter_mut().for_each(|marks| marks.0[1..].fill(0));
                }
                Ok([translated(&row, &targets, text)?, Some(Sample { message, targets })])
            });
            samples.extend(of_rows.collect::<Result<Vec<_>>>()?.into_iter().flatten().flatten());
        }
        samples.retain(|sample| sample.targets != Targets::default());
        Ok(samples)
    }
}

/// A row's translation, if it has one. It has the row's flags, but the spans' offsets do not apply to it.
fn translated(row: &Example, targets: &Targets, text: &TextPath) -> Result<Option<Sample>> {
    let Some(translation) = &row.translation else { return Ok(None) };
    let targets = Targets { chances: targets.chances.clone(), ..Targets::default() };
    Ok(Some(Sample { message: text.encode(translation)?, targets }))
}

/// An epoch's share of `rows`. Epochs go on through one shuffled order, so that every row has its turn.
fn pick(rows: &[Example], share: f64, epoch: usize, seed: u64) -> Vec<&Example> {
    let mut order: Vec<&Example> = rows.iter().collect();
    Rng::with_seed(seed).shuffle(&mut order);
    let count = (share * rows.len() as f64).ceil() as usize;
    order.into_iter().cycle().skip(epoch * count % rows.len().max(1)).take(count).collect()
}

/// The rows of a set that others can be put among. Only its share counts, or a large corpus would crowd out the rest.
fn padding(rows: &[Example], share: f64, seed: u64) -> impl Iterator<Item = Example> {
    pick(rows, share, 0, seed).into_iter().filter(|row| holds_nothing(row)).cloned()
}

/// Whether a row is labelled as having no flag and no span, so that it can pad another.
fn holds_nothing(row: &Example) -> bool {
    let all_no = row.labels.values().all(|label| *label == Label::Flag(false));
    let span_labels = row.spans.keys().filter(|kind| kind.other_attribute().is_none()).count();
    all_no && !row.labels.is_empty() && span_labels > 1 && row.spans.values().all(Vec::is_empty)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_set_pads_other_rows_with_its_share_of_harmless_ones() {
        let rows = |ade: bool| -> Vec<Example> {
            let row = json!({"text": "hello", "labels": {"ade": ade}, "spans": {"drug": [], "reaction": []}});
            vec![serde_json::from_value(row).unwrap(); 40]
        };
        assert_eq!(padding(&rows(false), 0.25, 1).count(), 10);
        assert_eq!(padding(&rows(true), 0.25, 1).count(), 0);
    }
}
