//! Real messages that a model labelled. `models/labelled` has the labels, by id and offset; the downloads have the texts.

use anyhow::{Context, Result, bail, ensure};
use schema::{ADE, DISEASE, Label, SpanKind};
use serde::Deserialize;

use super::downloads::sha256;
use super::messages::{Messages, Texts};
use super::sets::{Sets, example};
use crate::example::Example;

const FLAGS: [&str; 9] = [
    ADE,
    "ineffective",
    "medication_error",
    "pregnancy",
    "death",
    "life-threatening",
    "hospitalisation",
    "disability",
    "birth-defect",
];

/// The tags that make a message urgent.
const DANGER_SIGNS: &str = "anaphylaxis black-urine bleeding blistering blue-skin breathing bruising chest-pain \
    emergency-call fainting high-fever injury jaundice meningitis no-urine overdose pregnancy-danger psychosis \
    rash-with-fever seizure self-harm sight-or-hearing stroke swelling swollen-leg unresponsive weakness";

/// Each kind of span, with the marks that are of that kind.
const SPAN_KINDS: [(&str, &[&str]); 6] = [
    ("drug", &["d", "x"]),
    ("drug+suspect", &["x"]),
    ("denied-drug", &["dn"]),
    ("reaction", &["r", "rs"]),
    ("denied-reaction", &["n", "ns"]),
    (DISEASE, &["s", "rs", "ns"]),
];

/// How many hex digits of a text's SHA-256 a row keeps.
const HASH_DIGITS: usize = 12;

/// One source's files in `models/labelled`, and the texts that they label.
struct LabelledSource<'a> {
    name: &'static str,
    lang: &'static str,
    /// The JSON Lines of train, dev and test.
    labels: [&'static str; 3],
    texts: &'a Texts,
}

macro_rules! source {
    ($name:literal, $lang:literal, $texts:expr) => {
        LabelledSource {
            name: $name,
            lang: $lang,
            labels: [
                include_str!(concat!("../../../../models/labelled/", $name, ".train.jsonl")),
                include_str!(concat!("../../../../models/labelled/", $name, ".dev.jsonl")),
                include_str!(concat!("../../../../models/labelled/", $name, ".test.jsonl")),
            ],
            texts: $texts,
        }
    };
}

#[derive(Deserialize)]
struct LabelRow {
    id: String,
    sha256: String,
    tags: Vec<String>,
    marks: Vec<(String, usize, usize)>,
}

/// The `real-*` sets. `reports` and `tweets` are all of VAERS and of SocialDisNER, in any split.
pub fn sets(messages: &Messages, reports: &Sets, tweets: &Sets) -> Result<Sets> {
    let questions = [
        source!("kqa", "en", &messages.kqa),
        source!("medicationqa", "en", &messages.medicationqa),
        source!("meqsum", "en", &messages.meqsum),
    ];
    let consultations =
        [source!("mts-dialog", "en", &messages.mts_dialog), source!("primock57", "en", &messages.primock57)];
    let reviews = [source!("psytar-reviews", "en", &messages.psytar_reviews)];
    let (report_texts, tweet_texts) = (texts(reports, |text| text), texts(tweets, str::trim));
    let tweets = [source!("socialdisner", "es", &tweet_texts)];

    let mut tweets = join(["real-tweets.train", "real-tweets.dev", "real-tweets.test"], &tweets)?;
    // SocialDisNER has its own disease spans, which people marked by other rules.
    for tweet in tweets.iter_mut().flat_map(|(_, tweets)| tweets) {
        tweet.spans.remove(&SpanKind::plain(DISEASE));
    }
    let reports = if reports.is_empty() {
        Sets::new()
    } else {
        let reports = source!("vaers", "en", &report_texts);
        join(["real-vaers.train", "real-vaers.dev", "real-vaers.test"], &[reports])?
    };
    let sets = [
        reports,
        join(["real-questions.train", "real-questions.dev", "real-questions.test"], &questions)?,
        join(["real-consultations.train", "real-consultations.dev", "real-consultations.test"], &consultations)?,
        join(["real-reviews.train", "real-reviews.dev", "real-reviews.test"], &reviews)?,
        tweets,
    ];
    Ok(sets.into_iter().flatten().collect())
}

fn texts(sets: &Sets, as_labelled: fn(&str) -> &str) -> Texts {
    let examples = sets.iter().flat_map(|(_, examples)| examples);
    examples.map(|example| (example.id.clone(), as_labelled(&example.text).to_owned())).collect()
}

/// The train, dev and test sets of `sources` together, under `names`.
fn join(names: [&'static str; 3], sources: &[LabelledSource<'_>]) -> Result<Sets> {
    let mut sets: Sets = names.map(|name| (name, Vec::new())).into();
    for source in sources {
        for ((_, examples), labels) in sets.iter_mut().zip(source.labels) {
            for line in labels.lines() {
                let row = serde_json::from_str(line)
                    .with_context(|| format!("a row of {} in models/labelled cannot be read", source.name))?;
                examples.push(source.label(&row)?);
            }
        }
    }
    Ok(sets)
}

impl LabelledSource<'_> {
    /// The text that `row` was made for, with its labels.
    fn label(&self, row: &LabelRow) -> Result<Example> {
        let (name, id) = (self.name, &row.id);
        let Some(text) = self.texts.get(id).filter(|text| sha256(text.as_bytes())[..HASH_DIGITS] == row.sha256) else {
            bail!(
                "message {id} of {name} is missing, or is not the text that models/labelled has labels for\n  \
                 download the copy of {name} that docs/corpora.md names, and do not open and save it"
            );
        };
        let mut message = example(format!("{name}-{id}"), self.lang, text);

        message.labels =
            FLAGS.map(|flag| (flag.to_owned(), Label::Flag(row.tags.iter().any(|tag| tag == flag)))).into();
        let signs: Vec<&str> = row.tags.iter().map(String::as_str).filter(|tag| !FLAGS.contains(tag)).collect();
        for tag in &signs {
            let is_known = DANGER_SIGNS.split(' ').any(|sign| sign == *tag);
            ensure!(is_known, "message {id} of {name} has the unknown tag {tag}; correct it in models/labelled");
        }
        message.urgent = Some(!signs.is_empty());

        for (mark, start, end) in &row.marks {
            let is_known = SPAN_KINDS.iter().any(|(_, marks)| marks.contains(&mark.as_str()));
            let fits = start < end && *end <= text.chars().count();
            ensure!(
                is_known && fits,
                "message {id} of {name} has a bad mark at {start}; correct it in models/labelled"
            );
        }
        for (kind, marks) in SPAN_KINDS {
            let of_kind = row.marks.iter().filter(|(mark, ..)| marks.contains(&mark.as_str()));
            let mut places: Vec<_> = of_kind.map(|&(_, start, end)| (start, end)).collect();
            places.sort_unstable();
            message.spans.insert(kind.into(), places);
        }
        Ok(message)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const TEXT: &str = "Tomé Zorex: epilepsia";

    fn label(text: &str, tags: &[&str], marks: &[(&str, usize, usize)]) -> Result<Example> {
        let texts = [("7".to_owned(), text.to_owned())].into();
        let source = LabelledSource { name: "made-up", lang: "es", labels: [""; 3], texts: &texts };
        let row = json!({"id": "7", "sha256": sha256(TEXT.as_bytes())[..HASH_DIGITS], "tags": tags, "marks": marks});
        source.label(&serde_json::from_value(row)?)
    }

    #[test]
    fn every_flag_and_kind_of_span_is_annotated_and_a_sign_only_makes_it_urgent() {
        let message = label(TEXT, &["ade", "seizure"], &[("x", 5, 10), ("rs", 12, 21)]).unwrap();
        assert_eq!((message.flag(ADE), message.flag("death"), message.urgent), (Some(true), Some(false), Some(true)));
        assert_eq!(message.labels.len(), FLAGS.len());
        let spans = json!({
            "drug": [[5, 10]], "drug+suspect": [[5, 10]], "denied-drug": [],
            "reaction": [[12, 21]], "denied-reaction": [], "disease": [[12, 21]],
        });
        assert_eq!(json!(message.spans), spans);
        assert_eq!(label(TEXT, &["death"], &[]).unwrap().urgent, Some(false));
    }

    #[test]
    fn a_changed_text_an_unknown_tag_and_a_bad_mark_are_refused() {
        for (result, advice) in [
            (label("Tomé Zorex", &[], &[]), "docs/corpora.md"),
            (label(TEXT, &["deth"], &[]), "unknown tag deth"),
            (label(TEXT, &[], &[("q", 5, 10)]), "bad mark at 5"),
            (label(TEXT, &[], &[("r", 12, 22)]), "bad mark at 12"),
        ] {
            assert!(result.unwrap_err().to_string().contains(advice), "{advice}");
        }
    }
}
