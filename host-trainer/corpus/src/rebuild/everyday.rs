//! Everyday text that reports no harm: real SMS, requests to an assistant, and Tatoeba's sentence pairs.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result};
use schema::{ADE, DISEASE, DRUG, Label, NEGATED, REACTION, SpanKind};

use super::downloads::Downloads;
use super::health::HealthWords;
use super::sets::{Sets, example};
use crate::example::Example;
use crate::fingerprint::fingerprint;
use crate::mentions::annotate;

const SMS: &str = "sms_spam/SMSSpamCollection";
/// Short negatives that by chance equal a written message on which models are scored.
const SCORED_ELSEWHERE: [&str; 3] = ["clinc-10335", "tatoeba-es-2572", "tatoeba-es-50116"];

/// The dev and test sets, whose rows are listed by their lines in the downloads.
pub fn held_out_sets(downloads: &Downloads) -> Result<Sets> {
    let (sms, tatoeba) = (downloads.text(SMS)?.text, tatoeba(downloads)?);
    let (sms, tatoeba) = (pairs(&sms), pairs(&tatoeba));
    let listed = |list: &str, lang: &str, lines: &[(&str, &str)]| -> Result<Vec<Example>> {
        let row = |entry: &str| {
            let (id, line) = entry.split_once(':').context("a listed row has no line")?;
            Ok(harmless(id, lang, lines[line.parse::<usize>()? - 1].1))
        };
        list.split_whitespace().map(row).collect()
    };
    Ok(vec![
        ("everyday-en.dev", listed(include_str!("../../lists/everyday-en.dev.txt"), "en", &sms)?),
        ("everyday-en.test", listed(include_str!("../../lists/everyday-en.test.txt"), "en", &sms)?),
        ("everyday-es.dev", listed(include_str!("../../lists/everyday-es.dev.txt"), "es", &tatoeba)?),
        ("everyday-es.test", listed(include_str!("../../lists/everyday-es.test.txt"), "es", &tatoeba)?),
    ])
}

/// The negatives, and Tatoeba's pairs about health. No translation of a `held_out` fingerprint is among them.
pub fn training_sets(downloads: &Downloads, held_out: &HashSet<String>) -> Result<Sets> {
    let english = HealthWords::english();
    let is_health = |print: &str| english.occur_in(print);

    let sms = downloads.text(SMS)?.text;
    let sms = pairs(&sms).into_iter().filter(|&(kind, _)| kind == "ham").map(|(_, text)| text);
    let requests: BTreeMap<String, Vec<(String, String)>> =
        serde_json::from_str(&downloads.text("clinc150/data_full.json")?.text)?;
    let requests = requests.values().flatten().filter(|(_, intent)| intent != "vaccines").map(|(text, _)| &**text);

    let mut sets =
        vec![("sms", negatives("sms", "en", sms, is_health)), ("clinc", negatives("clinc", "en", requests, is_health))];
    sets.extend(translations(&pairs(&tatoeba(downloads)?), &english, held_out));
    for (_, rows) in &mut sets {
        rows.retain(|row| !SCORED_ELSEWHERE.contains(&&*row.id));
    }
    Ok(sets)
}

fn translations(pairs: &[(&str, &str)], english: &HealthWords, held_out: &HashSet<String>) -> Sets {
    let prints: Vec<[String; 2]> = pairs.iter().map(|&(en, es)| [fingerprint(en), fingerprint(es)]).collect();
    let spanish = HealthWords::spanish();
    let banned = with_translations(&prints, |[en, es]| held_out.contains(en) || held_out.contains(es));
    let health = with_translations(&prints, |[en, es]| english.occur_in(en) || spanish.occur_in(es));
    let is_unfit = |print: &str| banned.contains(print) || health.contains(print);

    let about_health = pairs.iter().zip(&prints).zip(1..).filter_map(|((&(en, es), [print, _]), line)| {
        let pair = || Example { translation: Some(es.to_owned()), ..example(format!("tatoeba-{line}"), "en", en) };
        (health.contains(&**print) && !banned.contains(&**print)).then(pair)
    });
    vec![
        ("tatoeba-en", negatives("tatoeba-en", "en", pairs.iter().map(|pair| pair.0), is_unfit)),
        ("tatoeba-es", negatives("tatoeba-es", "es", pairs.iter().map(|pair| pair.1), is_unfit)),
        ("tatoeba-health", about_health.collect()),
    ]
}

/// Both sides of the chosen pairs, with their other translations, the translations of those, and so on.
fn with_translations(pairs: &[[String; 2]], is_chosen: impl Fn(&[String; 2]) -> bool) -> HashSet<&str> {
    let mut found: HashSet<&str> = pairs.iter().filter(|pair| is_chosen(pair)).flatten().map(|side| &**side).collect();
    loop {
        let half_found = pairs.iter().filter(|[one, other]| found.contains(&**one) != found.contains(&**other));
        let more: Vec<&str> = half_found.flatten().map(|side| &**side).collect();
        if more.is_empty() {
            return found;
        }
        found.extend(more);
    }
}

/// One negative for each distinct text whose fingerprint is not unfit.
fn negatives<'a>(
    name: &str,
    lang: &str,
    texts: impl Iterator<Item = &'a str>,
    is_unfit: impl Fn(&str) -> bool,
) -> Vec<Example> {
    let mut seen = HashSet::new();
    let negative = |(text, number): (&str, usize)| {
        let print = fingerprint(text);
        (!is_unfit(&print) && seen.insert(print)).then(|| {
            let mut negative = harmless(&format!("{name}-{number}"), lang, text.trim());
            annotate(&mut negative, [DRUG, DISEASE, REACTION]);
            annotate(&mut negative, [SpanKind::with(REACTION, NEGATED)]);
            negative
        })
    };
    texts.zip(1..).filter_map(negative).collect()
}

fn harmless(id: &str, lang: &str, text: &str) -> Example {
    Example { labels: [(ADE.to_owned(), Label::Flag(false))].into(), urgent: Some(false), ..example(id, lang, text) }
}

fn tatoeba(downloads: &Downloads) -> Result<String> {
    downloads.zipped("tatoeba/spa-eng.zip", "spa-eng/spa.txt")
}

/// What stands before and after the tab on each line.
fn pairs(text: &str) -> Vec<(&str, &str)> {
    text.lines().map(|line| line.split_once('\t').unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_held_out_text_nor_health_reaches_the_negatives_through_a_translation() {
        let pairs = [
            ("Let's go.", "Vamos."),
            ("Let's go.", "Vámonos."),
            ("Off we go.", "Vámonos."),
            ("I am under the weather.", "Estoy enfermo."),
            ("I am under the weather.", "Ando pachucho."),
            ("Good morning.", "Buenos días."),
        ];
        let sets = translations(&pairs, &HealthWords::english(), &[fingerprint("¡VAMOS!")].into());
        let texts =
            |set: usize| Vec::from_iter(sets[set].1.iter().map(|row| row.translation.as_ref().unwrap_or(&row.text)));
        assert_eq!(texts(0), ["Good morning."]);
        assert_eq!(texts(1), ["Buenos días."]);
        assert_eq!(texts(2), ["Estoy enfermo.", "Ando pachucho."]);
    }
}
