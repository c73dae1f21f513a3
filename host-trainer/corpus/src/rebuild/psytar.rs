//! PsyTAR: sentences from reviews of antidepressants, split by review.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use schema::{ADE, Label, Place, REACTION};

use super::downloads::Downloads;
use super::sets::{Sets, bucket, example};
use crate::example::Example;
use crate::mentions::occurrences;

pub const WORKBOOK: &str = "psytar/PsyTAR_dataset.xlsx";

/// A review is for training if the bucket of its id is below this.
pub const TRAINING_BUCKETS: u32 = 70;

/// The columns of the sheet of sentences that hold their labels.
const ADVERSE_REACTION: usize = 5;
const WITHDRAWAL: usize = 6;
const EFFECTIVE: usize = 7;
const INEFFECTIVE: usize = 8;
const INDICATION: usize = 10;

pub fn sets(downloads: &Downloads) -> Result<Sets> {
    let mut mentions: HashMap<String, Vec<String>> = HashMap::new();
    for sheet in ["ADR_Identified", "WD_Identified"] {
        for row in downloads.sheet(WORKBOOK, sheet)? {
            let quotes = row[4..].iter().map(|quote| quote.trim().to_owned()).filter(|quote| !quote.is_empty());
            mentions.entry(id(&row[1], &row[2])).or_default().extend(quotes);
        }
    }

    labelled_sentences(downloads, ["psytar.train", "psytar.dev", "psytar.test"], |mut sentence, row| {
        let ade = tells_of_harm(row);
        sentence.labels.insert(ADE.to_owned(), Label::Flag(ade));
        let quotes = mentions.remove(&sentence.id).unwrap_or_default();
        if let Some(spans) = place(&sentence.text, quotes).filter(|spans| !(ade && spans.is_empty())) {
            sentence.spans.insert(REACTION.into(), spans);
        }
        Some(sentence)
    })
}

/// The same sentences, with only the flag `ineffective`, from the column `INF`.
pub fn ineffective_sets(downloads: &Downloads) -> Result<Sets> {
    let names = ["psytar-ineffective.train", "psytar-ineffective.dev", "psytar-ineffective.test"];
    labelled_sentences(downloads, names, |mut sentence, row| {
        sentence.labels.insert("ineffective".to_owned(), Label::Flag(row[INEFFECTIVE] == "1"));
        Some(sentence)
    })
}

/// Of each review, the sentences that tell what the drug was for or that it worked, and of no harm, as one message.
pub fn relief_sets(downloads: &Downloads) -> Result<Sets> {
    let names = ["psytar-relief.train", "psytar-relief.dev", "psytar-relief.test"];
    let sets = labelled_sentences(downloads, names, |sentence, row| {
        ((row[INDICATION] == "1" || row[EFFECTIVE] == "1") && !tells_of_harm(row)).then_some(sentence)
    })?;
    Ok(sets.into_iter().map(|(name, sentences)| (name, harmless_reviews(&sentences))).collect())
}

fn harmless_reviews(sentences: &[Example]) -> Vec<Example> {
    let join = |sentences: &[Example]| Example {
        labels: [(ADE.to_owned(), Label::Flag(false))].into(),
        spans: [(REACTION.into(), Vec::new())].into(),
        ..example(review(&sentences[0]), "en", Vec::from_iter(sentences.iter().map(|one| &*one.text)).join(" "))
    };
    sentences.chunk_by(|one, next| review(one) == review(next)).map(join).collect()
}

fn tells_of_harm(row: &[String]) -> bool {
    row[ADVERSE_REACTION] == "1" || row[WITHDRAWAL] == "1"
}

/// The train, dev and test sentences under `names`, each labelled from its row of the sheet, or left out, by `label`.
fn labelled_sentences(
    downloads: &Downloads,
    names: [&'static str; 3],
    mut label: impl FnMut(Example, &[String]) -> Option<Example>,
) -> Result<Sets> {
    let (mut train, mut dev, mut test, mut seen) = (Vec::new(), Vec::new(), Vec::new(), HashSet::new());
    for row in downloads.sheet(WORKBOOK, "Sentence_Labeling")? {
        let review = row[2].trim().to_lowercase();
        let sentence = example(id(&review, &row[3]), "en", row[4].trim());
        // The last row, of totals, has no text, and one sentence number occurs twice.
        if sentence.text.is_empty() || !seen.insert(sentence.id.clone()) {
            continue;
        }
        let labelled = label(sentence, &row);
        match bucket(&review) {
            ..TRAINING_BUCKETS => train.extend(labelled),
            TRAINING_BUCKETS..80 => dev.extend(labelled),
            _ => test.extend(labelled),
        }
    }
    Ok(names.into_iter().zip([train, dev, test]).collect())
}

fn id(review: &str, sentence: &str) -> String {
    format!("{}#{sentence}", review.trim().to_lowercase())
}

fn review(sentence: &Example) -> &str {
    sentence.id.split_once('#').map_or(&sentence.id, |(review, _)| review)
}

/// Puts each quote, longest first, at its first free occurrence. Gives nothing if one of them has none.
fn place(text: &str, mut quotes: Vec<String>) -> Option<Vec<Place>> {
    quotes.sort_by_key(|quote| Reverse(quote.chars().count()));
    let mut spans: Vec<Place> = Vec::new();
    for quote in quotes {
        let is_free = |found: &Place| spans.iter().all(|taken| found.1 <= taken.0 || taken.1 <= found.0);
        spans.push(occurrences(text, &quote).into_iter().find(is_free)?);
    }
    spans.sort_unstable();
    Some(spans)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_quote_goes_first_and_only_whole_words_count() {
        let place =
            |quotes: &[&str]| place("Back pain, painful eyes, pain", quotes.iter().map(|&q| q.into()).collect());
        assert_eq!(place(&["pain", "back pain"]), Some(vec![(0, 9), (25, 29)]));
        assert_eq!(place(&["pain", "eye"]), None);
    }

    #[test]
    fn the_sentences_of_one_review_become_one_message() {
        let sentences = [("zoloft.1#2", "I sleep."), ("zoloft.1#5", "No panic."), ("zoloft.12#1", "It works.")];
        let reviews = harmless_reviews(&sentences.map(|(id, text)| example(id, "en", text)));
        assert_eq!(
            Vec::from_iter(reviews.iter().map(|review| (&*review.id, &*review.text, review.flag(ADE)))),
            [("zoloft.1", "I sleep. No panic.", Some(false)), ("zoloft.12", "It works.", Some(false))]
        );
    }
}
