//! Turns the network's raw scores into flags, classes and spans. The trainer scores its f32 networks with this too.

use schema::{ClassScore, FlagScore, NEGATED, Screening, Span};
use shared::crf::{Scores, Tag};
use shared::manifest::{Manifest, Tagger};
use shared::spans::{assemble, locate};
use shared::words::Word;

use crate::error::Error;
use crate::raw_scores::RawScores;

/// The flags, classes and spans that `scores` give for `text`.
pub fn decide(manifest: &Manifest<'_>, text: &str, scores: &RawScores) -> Result<Screening, Error> {
    let mut screening = Screening { tokens: scores.tokens, ..Screening::default() };
    let has_words = !scores.words.is_empty();
    let (flag_logits, mut class_logits) = scores.logits.split_at(manifest.flags.len());
    for (flag, &logit) in manifest.flags.iter().zip(flag_logits) {
        let score = if has_words { flag.calibration.probability(logit) } else { 0.0 };
        screening.flags.insert(flag.name.into(), FlagScore { score, flagged: has_words && score >= flag.threshold });
    }
    for class in manifest.classes.iter().filter(|_| has_words) {
        let logits;
        (logits, class_logits) = class_logits.split_at(class.values.len());
        if let Some((value, score)) = likeliest(&class.values, logits) {
            screening.classes.insert(class.name.into(), ClassScore { label: (*value).into(), score });
        }
    }
    screening.spans = spans(manifest, text, scores)?;
    Ok(screening)
}

/// The value with the highest logit, and its probability.
pub(crate) fn likeliest<'v, T>(values: &'v [T], logits: &[f32]) -> Option<(&'v T, f32)> {
    let (value, top) = values.iter().zip(logits).max_by(|a, b| a.1.total_cmp(b.1))?;
    Some((value, 1.0 / logits.iter().map(|logit| (logit - top).exp()).sum::<f32>()))
}

fn spans(manifest: &Manifest<'_>, text: &str, scores: &RawScores) -> Result<Vec<Span>, Error> {
    let (mut spans, mut attributes) = (Vec::new(), Vec::new());
    for (tagger, emissions) in manifest.spans.iter().zip(&scores.emissions) {
        let tagged = tag(tagger, text, &scores.words, emissions)?;
        match tagger.attribute {
            None | Some(NEGATED) => spans.extend(tagged),
            Some(attribute) => attributes.push((tagger.name, attribute, tagged)),
        }
    }
    keep_likeliest(&mut spans);
    for (label, attribute, tagged) in attributes {
        for span in spans.iter_mut().filter(|span| span.label == label) {
            let next = tagged.get(tagged.partition_point(|other| other.end <= span.start));
            span.attributes.insert(attribute.into(), next.is_some_and(|other| other.start < span.end));
        }
    }
    Ok(spans)
}

/// The spans that one tagger marks with at least its threshold, in the text's order.
pub fn tag(tagger: &Tagger<'_>, text: &str, words: &[Word], emissions: &[Scores]) -> Result<Vec<Span>, Error> {
    let mut path = vec![Tag::Outside; words.len()];
    tagger.crf.decode(emissions, &mut vec![Default::default(); words.len()], &mut path)?;
    if !path.contains(&Tag::Begin) {
        return Ok(Vec::new());
    }
    let mut scratch = vec![Scores::default(); 2 * words.len()];
    let posterior = tagger.crf.posterior(emissions, &mut scratch)?;
    let spans = assemble(&path).map(|range| {
        let place = locate(words, range);
        Span {
            label: tagger.name.into(),
            start: place.start.code_point.0,
            end: place.end.code_point.0,
            text: text[place.start.byte.0..place.end.byte.0].into(),
            score: posterior.span(range),
            negated: tagger.attribute == Some(NEGATED),
            ..Span::default()
        }
    });
    Ok(spans.filter(|span| span.score >= tagger.threshold).collect())
}

/// Sorts the spans. Where one tagger finds a mention and another its denial, the likelier of the two stays.
fn keep_likeliest(spans: &mut Vec<Span>) {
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
