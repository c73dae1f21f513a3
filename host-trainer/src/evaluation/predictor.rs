//! Anything that can label messages: a bundle on the firmware's engine, a run in libtorch, or an ensemble of these.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use corpus::Example;
use corpus::metrics::Metrics;
use engine::{Engine, RawScores, decide};
use schema::{Label, Screening, Span};
use shared::manifest::Manifest;

use super::ensemble;
use crate::compute::{self, Compute};
use crate::files;
use crate::labels::LabelSet;
use crate::networks::model::TorchModel;

pub enum Predictor {
    Bundle(Box<Engine>),
    Run(Box<TorchModel>),
    Ensemble(Vec<Self>),
}

impl Predictor {
    /// Opens a bundle's file, or the folder of a run or an ensemble.
    pub fn open(path: &Path, compute: Compute) -> Result<Self> {
        if !path.is_dir() {
            return Ok(Self::Bundle(Engine::open(path)?.with_threads(compute::threads()).into()));
        }
        if !path.join(ensemble::FILE).exists() {
            return Ok(Self::Run(TorchModel::load(path, compute)?.into()));
        }
        let members: Vec<PathBuf> = files::read_json(&path.join(ensemble::FILE))?;
        ensure!(!members.is_empty(), "the ensemble {} has no members; gather it again", path.display());
        Ok(Self::Ensemble(members.iter().map(|member| Self::open(&path.join(member), compute)).collect::<Result<_>>()?))
    }

    /// A copy of a loaded bundle.
    pub fn of_engine(engine: &Engine) -> Result<Self> {
        Ok(Self::Bundle(Engine::from_bytes(engine.bytes().to_vec())?.with_threads(compute::threads()).into()))
    }

    pub fn labels(&self) -> LabelSet {
        match self {
            Self::Bundle(engine) => LabelSet::of_manifest(engine.manifest()),
            Self::Run(model) => model.labels.clone(),
            Self::Ensemble(members) => members.iter().fold(LabelSet::default(), |mut labels, member| {
                labels.add_labels(&member.labels(), |_| true);
                labels
            }),
        }
    }

    pub fn screen(&self, rows: &[Example]) -> Result<Vec<Screening>> {
        match self {
            Self::Bundle(engine) => Ok(engine.map(&texts(rows), Engine::screen)?),
            Self::Run(model) => screen(model, rows),
            Self::Ensemble(members) => {
                let votes = members.iter().map(|member| Ok((member.labels(), member.screen(rows)?)));
                Ok(ensemble::vote(&votes.collect::<Result<Vec<_>>>()?))
            }
        }
    }

    /// Its answer for each row, in the form of the rows.
    pub fn predict(&self, rows: &[Example]) -> Result<Vec<Example>> {
        let mut predicted = as_examples(&self.labels(), rows, &self.screen(rows)?);
        if !matches!(self, Self::Bundle(_)) {
            predicted.iter_mut().for_each(|row| row.urgent = None);
        }
        Ok(predicted)
    }

    pub fn score(&self, rows: &[Example]) -> Result<Metrics> {
        Ok(Metrics::new(rows.iter().zip(&self.predict(rows)?)))
    }
}

/// A libtorch model's results, decided by the firmware's own code.
pub fn screen(model: &TorchModel, rows: &[Example]) -> Result<Vec<Screening>> {
    decide_all(&model.manifest()?, rows, &model.read(&texts(rows))?)
}

pub fn decide_all(manifest: &Manifest<'_>, rows: &[Example], raw_scores: &[RawScores]) -> Result<Vec<Screening>> {
    rows.iter().zip(raw_scores).map(|(row, raw)| Ok(decide(manifest, &row.text, raw)?)).collect()
}

pub fn texts(rows: &[Example]) -> Vec<&str> {
    rows.iter().map(|row| row.text.as_str()).collect()
}

/// Results as labelled rows.
pub fn as_examples(labels: &LabelSet, rows: &[Example], screenings: &[Screening]) -> Vec<Example> {
    let convert = |(row, screening): (&Example, &Screening)| {
        let flags = screening.flags.iter().map(|(name, flag)| (name.clone(), Label::Flag(flag.flagged)));
        let classes = screening.classes.iter().map(|(name, class)| (name.clone(), Label::Class(class.label.clone())));
        let spans = labels.spans.iter().map(|label| {
            let found = screening.spans.iter().filter(|span| labels.counts_as(span, &label.kind));
            (label.kind.clone(), found.map(Span::place).collect())
        });
        Example {
            labels: flags.chain(classes).collect(),
            spans: spans.collect(),
            urgent: Some(screening.urgent),
            ..row.clone()
        }
    };
    rows.iter().zip(screenings).map(convert).collect()
}
