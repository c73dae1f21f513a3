//! Turns the network's raw scores into flags, classes and spans. The trainer scores its f32 networks with this too.

use anyhow::{Result, ensure};
use shared::crf::{Scores, Tag};
use shared::inputs::Encoded;
use shared::manifest::{DENIED_PREFIX, Manifest, SpanLabel};
use shared::spans::{assemble, locate};
use shared::windows::Window;
use shared::words::Word;

use crate::{ClassScore, FlagScore, Screening, Span};

/// The network's raw scores for a whole message.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The message's words.
    pub words: Vec<Word>,
    /// For each flag its highest logit in any window, and then each class value's logit summed over windows.
    pub logits: Vec<f32>,
    /// For each span label, the scores of each word.
    pub emissions: Vec<Vec<Scores>>,
    /// The network's input length, summed over windows.
    pub tokens: usize,
}

impl Reading {
    /// A reading that has no window yet.
    pub fn new(manifest: &Manifest<'_>, words: Vec<Word>) -> Self {
        let mut logits = vec![f32::NEG_INFINITY; manifest.flags.len()];
        logits.resize(manifest.logits(), 0.0);
        let emissions = manifest.spans.iter().map(|_| vec![Scores::default(); words.len()]).collect();
        Self { words, logits, emissions, tokens: 0 }
    }

    /// Takes in the graph's two outputs for one window.
    pub fn add_window(
        &mut self,
        manifest: &Manifest<'_>,
        encoded: &Encoded<'_>,
        window: Window,
        logits: &[f32],
        emissions: &[f32],
    ) -> Result<()> {
        let steps = encoded.step_of(window.words, window.words.end.0) + encoded.layout.margin();
        let (emissions, labels) = (emissions.as_chunks::<3>().0, manifest.spans.len().max(1));
        ensure!(
            logits.len() >= self.logits.len() && emissions.len() == steps * labels,
            "the bundle's graph does not match its manifest; export it again"
        );
        ensure!(
            logits.iter().chain(emissions.as_flattened()).all(|score| score.is_finite()),
            "the network gave a score that is not a number; export the bundle again"
        );
        for (index, (total, &logit)) in self.logits.iter_mut().zip(logits).enumerate() {
            *total = if index < manifest.flags.len() { total.max(logit) } else { *total + logit };
        }
        for word in window.owned.indices() {
            let step = &emissions[encoded.step_of(window.words, word) * labels..];
            self.emissions.iter_mut().zip(step).for_each(|(label, &scores)| label[word] = scores);
        }
        self.tokens += steps;
        Ok(())
    }
}

/// The flags, classes and spans that `reading` gives for `text`.
pub fn decide(manifest: &Manifest<'_>, text: &str, reading: &Reading) -> Result<Screening> {
    let mut screening = Screening { tokens: reading.tokens, ..Screening::default() };
    let has_words = !reading.words.is_empty();
    let (flag_logits, mut class_logits) = reading.logits.split_at(manifest.flags.len());
    for (flag, &logit) in manifest.flags.iter().zip(flag_logits) {
        let score = if has_words { flag.calibration.probability(logit) } else { 0.0 };
        screening.flags.insert(flag.name.into(), FlagScore { score, flagged: has_words && score >= flag.threshold });
    }
    for class in manifest.classes.iter().filter(|_| has_words) {
        let logits;
        (logits, class_logits) = class_logits.split_at(class.values.len());
        if let Some((value, top)) = class.values.iter().zip(logits).max_by(|a, b| a.1.total_cmp(b.1)) {
            let score = 1.0 / logits.iter().map(|logit| (logit - top).exp()).sum::<f32>();
            screening.classes.insert(class.name.into(), ClassScore { label: (*value).into(), score });
        }
    }
    for (label, emissions) in manifest.spans.iter().zip(&reading.emissions) {
        screening.spans.extend(find_spans(label, text, &reading.words, emissions)?);
    }
    settle_denials(&mut screening.spans);
    Ok(screening)
}

fn find_spans(label: &SpanLabel<'_>, text: &str, words: &[Word], emissions: &[Scores]) -> Result<Vec<Span>> {
    let mut path = vec![Tag::Outside; words.len()];
    label.crf.decode(emissions, &mut vec![Default::default(); words.len()], &mut path)?;
    if !path.contains(&Tag::Begin) {
        return Ok(Vec::new());
    }
    let mut scratch = vec![Scores::default(); 2 * words.len()];
    let posterior = label.crf.posterior(emissions, &mut scratch)?;
    let denied = label.name.strip_prefix(DENIED_PREFIX);
    let spans = assemble(&path).map(|range| {
        let place = locate(words, range);
        Span {
            label: denied.unwrap_or(label.name).into(),
            start: place.start.code_point.0,
            end: place.end.code_point.0,
            text: text[place.start.byte.0..place.end.byte.0].into(),
            score: posterior.span(range),
            negated: denied.is_some(),
            concept: None,
        }
    });
    Ok(spans.filter(|span| span.score >= label.threshold).collect())
}

/// Sorts the spans. Where one head finds a mention and another its denial, the likelier of the two stays.
fn settle_denials(spans: &mut Vec<Span>) {
    spans.sort_by(|a, b| (&a.label, a.start).cmp(&(&b.label, b.start)));
    spans.dedup_by(|later, earlier| {
        let clash = later.label == earlier.label && later.start < earlier.end;
        if clash && later.score > earlier.score {
            std::mem::swap(later, earlier);
        }
        clash
    });
    spans.sort_by_key(|span| (span.start, span.end));
}
