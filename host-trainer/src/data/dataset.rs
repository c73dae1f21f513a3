//! Loads a recipe's data, and holds rows out of it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use corpus::{Example, OutputFormat, ReadOptions, Role, Shares};
use fastrand::Rng;
use rayon::prelude::*;
use schema::{Label, SpanKind, Spans};
use shared::clean::Rules;

use super::oversampling::thin_positives;
use crate::files;
use crate::recipe::Recipe;
use crate::recipe::entry::DataEntry;

/// The rows of one entry of a recipe.
#[derive(Clone)]
pub struct Dataset {
    pub name: String,
    pub rows: Vec<Example>,
    pub options: DataEntry,
}

impl Dataset {
    pub fn new(name: &str, rows: Vec<Example>) -> Self {
        Self { name: name.into(), rows, options: DataEntry::default() }
    }

    /// The rows of several files as one set, so that a message that two of them hold is never split between parts.
    pub fn of_files(paths: &[PathBuf], read: &ReadOptions) -> Result<Self> {
        let load =
            |path: &PathBuf| Self::load(&DataEntry { path: path.clone(), read: read.clone(), ..DataEntry::default() });
        let sets = paths.iter().map(load).collect::<Result<Vec<_>>>()?;
        let name = match &sets[..] {
            [only] => only.name.clone(),
            several => format!("{} files", several.len()),
        };
        Ok(Self::new(&name, sets.into_iter().flat_map(|set| set.rows).collect()))
    }

    pub fn load(options: &DataEntry) -> Result<Self> {
        ensure!(options.path != Path::new(""), "an entry of data has no path");
        let mut rows = corpus::read(&options.path, &options.read)?;
        for row in &mut rows {
            // `urgent` is not a label, but under another name it is learned like one.
            let urgent = options.rename.get("urgent").cloned().zip(row.urgent.map(Label::Flag));
            row.labels.extend(urgent);
            for (old, new) in &options.rename {
                if let Some(label) = row.labels.remove(old) {
                    row.labels.insert(new.clone(), label);
                }
                rename_spans(&mut row.spans, &old.as_str().into(), &new.as_str().into());
            }
            row.labels.retain(|name, _| options.teaches(name));
            row.spans.retain(|kind, _| options.teaches(&kind.to_string()));
            for flag in &options.absent {
                row.labels.entry(flag.clone()).or_insert(Label::Flag(false));
            }
        }
        if let Some(share) = options.positives {
            // The same rows are dropped under any seed, so that runs can be compared.
            thin_positives(&mut rows, share, &mut Rng::with_seed(0));
        }
        let name = options.path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, rows, options: options.clone() })
    }
}

/// Renames a kind of span. A label takes its attributes with it.
fn rename_spans(spans: &mut Spans, old: &SpanKind, new: &SpanKind) {
    let are_labels = old.attribute.is_none() && new.attribute.is_none();
    let is_moved = |kind: &SpanKind| kind == old || (are_labels && kind.label == old.label && !kind.is_negated());
    for (kind, places) in Vec::from_iter(spans.extract_if(.., |kind, _| is_moved(kind))) {
        let renamed = if kind == *old { new.clone() } else { SpanKind { label: new.label.clone(), ..kind } };
        spans.insert(renamed, places);
    }
}

#[derive(Clone, Default)]
pub struct Datasets {
    pub train: Vec<Dataset>,
    pub dev: Vec<Dataset>,
    pub test: Vec<Dataset>,
}

impl Datasets {
    pub fn load(recipe: &Recipe) -> Result<Self> {
        ensure!(!recipe.train.is_empty(), "the recipe has no [[train]] entry");
        let load = |entries: &[DataEntry]| {
            // Gathering first makes the error that of the first faulty entry, whichever thread meets one first.
            entries.par_iter().map(Dataset::load).collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()
        };
        Ok(Self { train: load(&recipe.train)?, dev: load(&recipe.dev)?, test: load(&recipe.test)? })
    }

    /// Moves these shares of each training set to dev and test.
    pub fn hold_out(&mut self, shares: Shares, seed: u64) {
        for set in &mut self.train {
            let split = corpus::split(&set.rows, shares, seed);
            set.rows = split.train;
            for (sets, rows, role) in [(&mut self.dev, split.dev, Role::Dev), (&mut self.test, split.test, Role::Test)]
            {
                sets.extend((!rows.is_empty()).then(|| Dataset::new(&format!("{} ({role} part)", set.name), rows)));
            }
        }
    }

    /// Makes one of `count` folds of the training rows the only dev data.
    pub fn hold_out_fold(&mut self, fold: usize, count: usize, seed: u64) {
        let all: Vec<Example> = self.train.iter().flat_map(|set| set.rows.clone()).collect();
        let (mut folds, mut held) = (corpus::folds(&all, count, seed).into_iter(), Vec::new());
        for set in &mut self.train {
            held.extend(set.rows.extract_if(.., |_| folds.next() == Some(fold)));
        }
        self.dev = vec![Dataset::new(&format!("fold {} of {count}", fold + 1), held)];
    }

    /// Every set with its role.
    pub fn sets(&self) -> impl Iterator<Item = (Role, &Dataset)> {
        let roles = [(Role::Train, &self.train), (Role::Dev, &self.dev), (Role::Test, &self.test)];
        roles.into_iter().flat_map(|(role, sets)| sets.iter().map(move |set| (role, set)))
    }

    pub fn training_rows(&self) -> impl Iterator<Item = &Example> + Clone {
        self.train.iter().flat_map(|set| &set.rows)
    }

    /// Writes the rows of each role to `folder`, so that other tools can be measured on the same split.
    pub fn save(&self, folder: &Path) -> Result<()> {
        files::make_private_folder(folder)?;
        self.sets().try_for_each(|(role, set)| {
            let mut lines = Vec::new();
            corpus::write(OutputFormat::Jsonl, &set.rows, &mut lines)?;
            files::write_private(&folder.join(format!("{role}.jsonl")), lines)
        })
    }

    /// Prints what `tamiz-trainer check` would, and fails on an error.
    pub fn check(&self, rules: Rules) -> Result<()> {
        let sets: Vec<_> = self.sets().map(|(role, set)| (role, set.rows.as_slice())).collect();
        let findings = corpus::check(&sets, rules);
        eprintln!("{findings}");
        findings.ensure_no_errors()?;
        ensure!(self.dev.iter().any(|set| !set.rows.is_empty()), "there are too few rows to hold any out; label more");
        Ok(())
    }
}
