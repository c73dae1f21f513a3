//! VAERS: reports after a vaccine, with the outcomes that the reporter ticked.

use std::collections::HashSet;

use anyhow::Result;
use schema::Label;
use serde::Deserialize;

use super::downloads::{Downloads, VAERS};
use super::sets::{Sets, example};
use crate::example::Example;
use crate::fingerprint::fingerprint;

/// A longer report is more of a clinical record than a message, and is slow to train on.
const MAX_TRAINING_CHARACTERS: usize = 500;

/// A hospital stay is seldom known, and half of the reports that answer it are long. These are kept up to this length.
const MAX_LONG_CHARACTERS: usize = 2000;

#[derive(Deserialize)]
struct Report {
    id: String,
    text: String,
    split: Split,
    died: Option<bool>,
    hospitalised: Option<bool>,
    life_threatening: Option<bool>,
    disabled: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Split {
    Train,
    Dev,
    Test,
}

/// Every report, if they were downloaded. None has `ade`: nearly all would be positive, and the style alone would give that away.
pub fn sets(downloads: &Downloads) -> Result<Sets> {
    if downloads.has(VAERS) { parse(&downloads.gzipped(VAERS)?) } else { Ok(Sets::new()) }
}

/// Keeps in `vaers.train` only the short reports that are not in `real-vaers.train`. Longer ones that say whether there
/// was a hospital stay go to `vaers-long.train`.
pub fn trim_training_set(sets: &mut Sets) {
    let labelled = sets.iter().filter(|(name, _)| *name == "real-vaers.train").flat_map(|(_, reports)| reports);
    let labelled: HashSet<String> = labelled.map(|report| fingerprint(&report.text)).collect();
    let Some((_, reports)) = sets.iter_mut().find(|(name, _)| *name == "vaers.train") else { return };
    reports.retain(|report| !labelled.contains(&fingerprint(&report.text)));
    let length = |report: &Example| report.text.chars().count();
    let long = reports.extract_if(.., |report| length(report) > MAX_TRAINING_CHARACTERS);
    let long = long.filter(|report| length(report) <= MAX_LONG_CHARACTERS && report.flag("hospitalisation").is_some());
    let long = long.collect();
    sets.push(("vaers-long.train", long));
}

fn parse(lines: &str) -> Result<Sets> {
    let (mut train, mut dev, mut test) = (Vec::new(), Vec::new(), Vec::new());
    for line in lines.lines() {
        let report: Report = serde_json::from_str(line)?;
        let boxes = [
            ("death", report.died),
            ("hospitalisation", report.hospitalised),
            ("life-threatening", report.life_threatening),
            ("disability", report.disabled),
        ];
        let labels = boxes.into_iter().filter_map(|(flag, ticked)| Some((flag.to_owned(), Label::Flag(ticked?))));
        let labelled = Example { labels: labels.collect(), ..example(report.id, "en", report.text) };
        match report.split {
            Split::Train => train.push(labelled),
            Split::Dev => dev.push(labelled),
            Split::Test => test.push(labelled),
        }
    }
    Ok(vec![("vaers.train", train), ("vaers.dev", dev), ("vaers.test", test)])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_known_tick_boxes_become_flags() {
        let report = json!({"id": "1", "text": "Admitted.", "split": "dev", "died": false, "hospitalised": true});
        let sets = parse(&report.to_string()).unwrap();
        assert_eq!(json!(sets[1].1[0].labels), json!({"death": false, "hospitalisation": true}));
    }

    #[test]
    fn only_the_training_set_loses_its_long_and_its_model_labelled_reports() {
        let reports = || ["é".repeat(500), "é".repeat(501), "Sore arm".into()].map(|text| example("", "en", text));
        let mut sets = vec![
            ("vaers.train", reports().into()),
            ("vaers.test", reports().into()),
            ("real-vaers.train", vec![example("", "en", "Sore arm")]),
        ];
        trim_training_set(&mut sets);
        assert_eq!((&sets[0].1[..], &sets[1].1[..]), (&reports()[..1], &reports()[..]));
    }

    #[test]
    fn a_long_report_is_kept_apart_if_its_hospital_stay_is_known() {
        let report = |length: usize, hospitalised: Option<bool>| json!({"id": length.to_string(), "text": "é".repeat(length), "split": "train", "hospitalised": hospitalised});
        let reports = [report(500, Some(true)), report(501, None), report(2000, Some(false)), report(2001, Some(true))];
        let mut sets = parse(&reports.map(|report| report.to_string()).join("\n")).unwrap();
        trim_training_set(&mut sets);
        let ids = |at: usize| Vec::from_iter(sets[at].1.iter().map(|report| report.id.as_str()));
        assert_eq!((ids(0), sets[3].0, ids(3)), (vec!["500"], "vaers-long.train", vec!["2000"]));
    }
}
