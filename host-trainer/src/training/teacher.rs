//! Distillation: a trained model's probabilities as targets.

use anyhow::Result;
use engine::{Engine, RawScores};
use rayon::prelude::*;
use shared::manifest::Manifest;
use shared::words::Word;

use super::targets::Targets;
use crate::evaluation::predictor::Predictor;

/// Soft labels for each text, on the student's `words`. An ensemble gives its members' mean.
pub fn soft_targets(teacher: &Predictor, texts: &[&str], words: &[Vec<Word>]) -> Result<Vec<Targets>> {
    let soften = |manifest: &Manifest<'_>, raw_scores: Vec<RawScores>| {
        raw_scores.into_par_iter().zip(words).map(|(raw, words)| Targets::soft(manifest, &raw, words)).collect()
    };
    match teacher {
        Predictor::Bundle(engine) => soften(engine.manifest(), engine.map(texts, Engine::raw_scores)?),
        Predictor::Run(model) => soften(&model.manifest()?, model.read(texts)?),
        Predictor::Ensemble(members) => {
            let mut by_text = vec![Vec::new(); texts.len()];
            for member in members {
                by_text.iter_mut().zip(soft_targets(member, texts, words)?).for_each(|(all, one)| all.push(one));
            }
            Ok(by_text.iter().map(|all| Targets::mean(all)).collect())
        }
    }
}
