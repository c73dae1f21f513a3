//! Ends a run: exports the model, sets its thresholds through the firmware's engine, scores it and reports.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use corpus::Role;
use corpus::metrics::Metrics;
use engine::Engine;

use crate::bundling::export::ExportedGraph;
use crate::bundling::probes;
use crate::data::dataset::Datasets;
use crate::evaluation::calibration::{self, DevScores};
use crate::evaluation::epoch::Epoch;
use crate::evaluation::predictor::{self, as_examples};
use crate::evaluation::report::{Evaluation, Report};
use crate::files;
use crate::labels::LabelSet;
use crate::networks::model::TorchModel;
use crate::recipe::Recipe;

/// The file that a run's bundle is written to.
pub const BUNDLE: &str = "model.tamiz";

/// A run whose model and report are saved.
pub struct FinishedRun {
    /// Its bundle, if the device can run it.
    pub engine: Option<Engine>,
}

impl FinishedRun {
    /// Writes the bundle, if there is one.
    pub fn publish(&self, out: &Path) -> Result<()> {
        if let Some(engine) = &self.engine {
            files::write(&out.join(BUNDLE), engine.bytes())?;
            eprintln!("wrote {} ({:.1} MB)", out.join(BUNDLE).display(), engine.bytes().len() as f64 / 1e6);
        }
        Ok(())
    }
}

pub(super) fn finish(
    mut model: TorchModel,
    recipe: &Recipe,
    data: &Datasets,
    inherited: &LabelSet,
    history: &[Epoch],
    out: &Path,
) -> Result<FinishedRun> {
    model.network.compute = model.network.compute.in_f32();
    let obstacle = ExportedGraph::obstacle(&model);
    if let Some(why) = obstacle {
        eprintln!("there will be no bundle of this model: {why}");
    }
    let export = obstacle.is_none().then(|| ExportedGraph::new(&model)).transpose()?;
    let draft = |model: &TorchModel| export.as_ref().map(|export| export.bundle(model, "", &[])).transpose();

    let dev = match draft(&model)? {
        Some(engine) => DevScores::of_engine(&data.dev, &engine)?,
        None => DevScores::read(&data.dev, |texts| model.read(texts))?,
    };
    let calibrated = calibration::calibrate(&model.manifest()?, &dev, &recipe.training, inherited)?;
    model.labels = calibrated;
    model.save(out)?;

    let engine = draft(&model)?;
    let mut evaluations = Vec::new();
    for (role, set) in data.sets().filter(|(role, _)| *role != Role::Train) {
        let int8 = engine.as_ref().map(|engine| engine.map(&predictor::texts(&set.rows), Engine::screen));
        evaluations.push(Evaluation {
            role,
            set,
            float: predictor::screen(&model, &set.rows)?,
            int8: int8.transpose()?,
        });
    }
    let float_scores = summary(&model.labels, &evaluations, false)?;
    let int8_scores = summary(&model.labels, &evaluations, true)?;
    files::write(&out.join("scores.txt"), [float_scores.as_str(), &int8_scores].concat())?;
    eprint!("{}", if engine.is_some() { &int8_scores } else { &float_scores });
    let pages = Report { name: &model.name, labels: &model.labels, epochs: history, evaluations: &evaluations }.pages();
    files::write_private(&out.join("report.html"), pages.private)?;
    files::write(&out.join("report-public.html"), pages.public)?;

    let engine =
        export.zip(engine).map(|(export, draft)| export.bundle(&model, &int8_scores, &probes::choose(&draft)?));
    Ok(FinishedRun { engine: engine.transpose()? })
}

/// A line for each label of each set.
fn summary(labels: &LabelSet, evaluations: &[Evaluation<'_>], of_bundle: bool) -> Result<String> {
    let mut text = String::new();
    for Evaluation { role, set, float, int8 } in evaluations {
        let Some(results) = (if of_bundle { int8.as_ref() } else { Some(float) }) else { continue };
        let mut scores = Metrics::new(set.rows.iter().zip(&as_examples(labels, &set.rows, results)));
        // Danger signs come from the firmware's rules, and not from the network.
        scores.flags.retain(|name, _| of_bundle || name != "urgent");
        for line in scores.to_string().lines() {
            writeln!(text, "{role} {}, {}: {line}", set.name, if of_bundle { "int8" } else { "f32" })?;
        }
    }
    Ok(text)
}
