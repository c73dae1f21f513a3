//! Calibrates flags and chooses thresholds on dev. Nothing here changes a model or depends on an earlier call.

use anyhow::Result;
use corpus::Example;
use corpus::metrics::Tally;
use engine::{Engine, RawScores, decide, tag};
use schema::{Place, Screening, SpanKind};
use shared::manifest::{Calibration, Manifest, OperatingPoint};

use super::predictor::texts;
use crate::data::dataset::Dataset;
use crate::labels::LabelSet;
use crate::recipe::training::Training;

/// The recalls whose thresholds a bundle holds.
const RECALLS: [f32; 9] = [0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 1.0];

/// A span that is likelier than not is never left out.
const SPAN_THRESHOLDS: [f32; 6] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5];

/// The dev sets, with a network's raw scores for each row.
pub struct DevScores<'a>(Vec<(&'a Dataset, Vec<RawScores>)>);

impl<'a> DevScores<'a> {
    pub fn read(sets: &'a [Dataset], read: impl Fn(&[&str]) -> Result<Vec<RawScores>>) -> Result<Self> {
        sets.iter().map(|set| Ok((set, read(&texts(&set.rows))?))).collect::<Result<_>>().map(Self)
    }

    pub fn of_engine(sets: &'a [Dataset], engine: &Engine) -> Result<Self> {
        Self::read(sets, |texts| Ok(engine.map(texts, Engine::raw_scores)?))
    }

    pub fn by_set(&self) -> &[(&'a Dataset, Vec<RawScores>)] {
        &self.0
    }

    fn rows(&self) -> impl Iterator<Item = (&Example, &RawScores)> {
        self.0
            .iter()
            .flat_map(|(set, raw_scores)| set.rows.iter().zip(raw_scores))
            .filter(|(_, raw)| !raw.words.is_empty())
    }
}

/// The labels of `manifest`, calibrated on `dev`.
///
/// The labels in `inherited` keep their calibration and threshold if `training.keep_thresholds` is set, and so does a
/// label that dev cannot judge. A flag's curve is always that of these scores, and is empty if dev cannot judge it.
pub fn calibrate(
    manifest: &Manifest<'_>,
    dev: &DevScores<'_>,
    training: &Training,
    inherited: &LabelSet,
) -> Result<LabelSet> {
    let mut labels = LabelSet::of_manifest(manifest);
    for (index, flag) in labels.flags.iter_mut().enumerate() {
        let rows: Vec<_> =
            dev.rows().filter_map(|(row, raw)| Some((raw.logits[index], row.flag(&flag.name)?))).collect();
        let is_kept = training.keep_thresholds && inherited.flags.iter().any(|old| old.name == flag.name);
        let has_both_answers = rows.iter().any(|row| row.1) && rows.iter().any(|row| !row.1);
        if has_both_answers && !is_kept {
            flag.calibration = platt(&rows);
            flag.threshold = flag_threshold(&operating_points(&rows, flag.calibration), training.recall);
        }
        flag.curve = if has_both_answers { curve(&operating_points(&rows, flag.calibration)) } else { Vec::new() };
        flag.threshold = training.thresholds.get(&flag.name).copied().unwrap_or(flag.threshold);
    }

    let is_open = |kind: &SpanKind| !(training.keep_thresholds && inherited.has_span(kind));
    // An attribute is judged on the spans that its label's final threshold leaves, so the labels go first.
    let mut manifest = manifest.clone();
    for are_attributes in [false, true] {
        let is_due = |kind: &SpanKind| is_open(kind) && kind.other_attribute().is_some() == are_attributes;
        let due: Vec<usize> = (0..labels.spans.len()).filter(|&index| is_due(&labels.spans[index].kind)).collect();
        if due.is_empty() {
            continue;
        }
        due.iter().for_each(|&index| manifest.spans[index].threshold = 0.0);
        let results = dev.rows().map(|(row, raw)| decide(&manifest, &row.text, raw)).collect::<Result<Vec<_>, _>>()?;
        for index in due {
            let chosen = span_threshold(&candidates(&manifest, index, dev, &results)?);
            let label = &mut labels.spans[index];
            label.threshold = chosen.unwrap_or(label.threshold);
            manifest.spans[index].threshold = label.threshold;
        }
    }
    Ok(labels)
}

/// One row's gold spans of a kind, and the spans that the model gives, each with the highest threshold that keeps it.
struct Candidates<'a> {
    wanted: &'a [Place],
    given: Vec<(Place, f32)>,
}

/// The candidates of the tagger `index` in each row that is annotated for it. `results` has the result of each row.
fn candidates<'a>(
    manifest: &Manifest<'_>,
    index: usize,
    dev: &'a DevScores<'_>,
    results: &[Screening],
) -> Result<Vec<Candidates<'a>>> {
    let (tagger, mut rows) = (&manifest.spans[index], Vec::new());
    let kind = SpanKind::from(tagger);
    for ((row, raw), result) in dev.rows().zip(results) {
        let Some(wanted) = row.spans.get(&kind) else { continue };
        let mut given: Vec<_> = result.spans_of(&kind).map(|span| (span.place(), span.score)).collect();
        if kind.other_attribute().is_some() {
            // A span's own score is for its label. The attribute's threshold applies to what its tagger marked.
            let marked = tag(tagger, &row.text, &raw.words, &raw.emissions[index])?;
            for ((start, end), score) in &mut given {
                let touching = marked.iter().filter(|mark| mark.start < *end && *start < mark.end);
                *score = touching.map(|mark| mark.score).fold(0.0, f32::max);
            }
        }
        rows.push(Candidates { wanted, given });
    }
    Ok(rows)
}

/// The lowest threshold with the best sum of strict and overlap F1, unless none finds a span.
fn span_threshold(rows: &[Candidates<'_>]) -> Option<f32> {
    let merit = |threshold: f32| {
        let (mut strict, mut overlap) = (Tally::default(), Tally::default());
        for Candidates { wanted, given } in rows {
            let kept: Vec<_> = given.iter().filter(|(_, score)| *score >= threshold).map(|&(place, _)| place).collect();
            strict += Tally::of_exact_spans(wanted, &kept);
            overlap += Tally::of_touching_spans(wanted, &kept);
        }
        strict.f1() + overlap.f1()
    };
    let merits = SPAN_THRESHOLDS.map(|threshold| (threshold, merit(threshold)));
    let best = merits.into_iter().rev().filter(|(_, merit)| *merit > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(threshold, _)| threshold)
}

/// What each distinct score would do as the threshold, highest first. `rows` holds logits and true answers of both kinds.
fn operating_points(rows: &[(f32, bool)], calibration: Calibration) -> Vec<OperatingPoint> {
    let mut scored: Vec<_> = rows.iter().map(|&(logit, truth)| (calibration.probability(logit), truth)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let positives = rows.iter().filter(|row| row.1).count() as f32;
    let (mut flagged, mut hits, mut points) = (0.0, 0.0, Vec::new());
    for tie in scored.chunk_by(|a, b| a.0 == b.0) {
        flagged += tie.len() as f32;
        hits += tie.iter().filter(|row| row.1).count() as f32;
        let load = flagged / rows.len() as f32;
        points.push(OperatingPoint { threshold: tie[0].0, recall: hits / positives, precision: hits / flagged, load });
    }
    points
}

fn first_reaching(points: &[OperatingPoint], recall: f32) -> Option<OperatingPoint> {
    points.iter().find(|point| point.recall >= recall).copied()
}

/// The points that a bundle records.
fn curve(points: &[OperatingPoint]) -> Vec<OperatingPoint> {
    let mut curve: Vec<_> = RECALLS.into_iter().filter_map(|recall| first_reaching(points, recall)).collect();
    curve.dedup();
    curve
}

/// The threshold for `recall`, or else for the best F1.
fn flag_threshold(points: &[OperatingPoint], recall: Option<f32>) -> f32 {
    // For calibrated scores the best threshold is half the best F1 (Lipton et al. 2014). That is far steadier than the
    // threshold at which a small dev set happens to peak.
    let f1 = |point: &OperatingPoint| 2.0 * point.precision * point.recall / (point.precision + point.recall);
    let for_f1 = points.iter().map(f1).fold(0.0, f32::max) / 2.0;
    recall.and_then(|recall| first_reaching(points, recall)).map_or(for_f1, |point| point.threshold)
}

/// Platt scaling by Newton's method, with smoothed targets, which keep it finite when the classes are separable.
fn platt(rows: &[(f32, bool)]) -> Calibration {
    let count = |truth| rows.iter().filter(|row| row.1 == truth).count() as f64;
    let targets = [1.0 / (count(false) + 2.0), (count(true) + 1.0) / (count(true) + 2.0)];
    let (mut scale, mut shift) = (0.0_f64, 0.0_f64);
    for _ in 0..50 {
        let (mut gradient, mut hessian) = ([0.0; 2], [1e-6, 0.0, 1e-6]);
        for &(logit, truth) in rows {
            let x = f64::from(logit);
            let chance = 1.0 / (1.0 + (-(scale * x + shift)).exp());
            let (error, weight) = (chance - targets[usize::from(truth)], chance * (1.0 - chance));
            gradient = [gradient[0] + error * x, gradient[1] + error];
            hessian = [hessian[0] + weight * x * x, hessian[1] + weight * x, hessian[2] + weight];
        }
        let determinant = hessian[0] * hessian[2] - hessian[1] * hessian[1];
        scale -= (hessian[2] * gradient[0] - hessian[1] * gradient[1]) / determinant;
        shift -= (hessian[0] * gradient[1] - hessian[1] * gradient[0]) / determinant;
    }
    // A dev set so small that it ranks backwards must not turn the model upside down.
    if scale > 0.0 && shift.is_finite() {
        Calibration { scale: scale as f32, shift: shift as f32 }
    } else {
        Calibration::NONE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Logits three times too confident, and shifted.
    fn overconfident() -> Vec<(f32, bool)> {
        let mut rng = fastrand::Rng::with_seed(1);
        let row = |_| {
            let logit = 8.0 * rng.f32() - 4.0;
            (3.0 * logit + 3.0, rng.f32() < Calibration::NONE.probability(logit))
        };
        (0..20_000).map(row).collect()
    }

    #[test]
    fn calibration_undoes_overconfidence() {
        let Calibration { scale, shift } = platt(&overconfident());
        assert!((scale - 1.0 / 3.0).abs() < 0.02 && (shift + 1.0).abs() < 0.08, "{scale} {shift}");
    }

    /// Scores for "iron zinc salt" in which each tagger begins a span at each word with these odds.
    fn raw_scores(manifest: &Manifest<'_>, odds: [[f32; 3]; 3]) -> RawScores {
        let mut raw = RawScores::new(manifest, shared::words::words("iron zinc salt", manifest.rules).collect());
        raw.emissions =
            odds.map(|words| words.map(|odds| [0.0, odds.ln(), odds.ln().min(0.0) - 0.1]).to_vec()).to_vec();
        raw
    }

    #[test]
    fn a_new_label_and_a_new_attribute_get_thresholds_and_an_inherited_label_keeps_its_own() {
        let row = r#"{"text":"iron zinc salt","spans":{"drug":[[0,4],[10,14]],"drug+suspect":[[0,4]],"food":[[0,4]]}}"#;
        let set = Dataset::new("dev", vec![serde_json::from_str(row).unwrap()]);
        let mut labels = LabelSet::default();
        labels.add_example(&set.rows[0]);
        labels.spans[0].threshold = 0.25;
        let inherited = LabelSet { spans: labels.spans[..1].to_vec(), ..LabelSet::default() };
        let engine =
            Engine::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/trainer/released/model.tamiz").as_ref()).unwrap();
        let mut manifest =
            Manifest { flags: Default::default(), spans: Default::default(), ..engine.manifest().clone() };
        labels.describe(&[Default::default(); 3], &mut manifest).unwrap();

        // The drugs are plain. The other two taggers are sure of "iron", and also mark "salt" with much doubt.
        let (sure, doubtful) = ([1e3, 1e-3, 1e3], [1e3, 0.4, 1.05]);
        let dev = DevScores(vec![(&set, vec![raw_scores(&manifest, [sure, doubtful, doubtful])])]);
        let training = Training { keep_thresholds: true, ..Training::default() };
        let spans = calibrate(&manifest, &dev, &training, &inherited).unwrap().spans;
        assert!(spans[0].threshold == 0.25 && spans[1].threshold > 0.0 && spans[2].threshold > 0.0, "{spans:?}");
    }

    #[test]
    fn a_wanted_recall_is_reached_and_no_more() {
        let rows = overconfident();
        let points = operating_points(&rows, Calibration::NONE);
        let (threshold, mut tally) = (flag_threshold(&points, Some(0.95)), Tally::default());
        for (logit, truth) in rows {
            tally += Tally::of_answer(truth, Calibration::NONE.probability(logit) >= threshold);
        }
        assert!((0.9499..0.951).contains(&tally.recall()), "{}", tally.recall());
        assert!(curve(&points).is_sorted_by(|a, b| a.recall < b.recall && a.load < b.load));
    }
}
