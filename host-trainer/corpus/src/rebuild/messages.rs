//! Patients' questions, turns in consultations and whole reviews, under the ids that `models/labelled` gives them.

use std::collections::HashMap;

use anyhow::Result;
use serde::Deserialize;

use super::downloads::Downloads;
use super::{psytar, unlabelled};

/// The text of each message, by its id.
pub type Texts = HashMap<String, String>;

/// The texts of each source.
pub struct Messages {
    pub kqa: Texts,
    pub medicationqa: Texts,
    pub meqsum: Texts,
    pub mts_dialog: Texts,
    pub primock57: Texts,
    pub psytar_reviews: Texts,
}

impl Messages {
    pub fn read(downloads: &Downloads) -> Result<Self> {
        Ok(Self {
            kqa: kqa(downloads)?,
            medicationqa: medicationqa(downloads)?,
            meqsum: meqsum(downloads)?,
            mts_dialog: mts_dialog(downloads)?,
            primock57: primock57(downloads)?,
            psytar_reviews: psytar_reviews(downloads)?,
        })
    }
}

/// MTS-Dialog's files: a part of each one's name, and what its ids begin with.
const DIALOGUE_FILES: [(&str, &str); 4] =
    [("TrainingSet", "train"), ("ValidationSet", "validation"), ("TestSet-1", "test1"), ("TestSet-2", "test2")];

#[derive(Deserialize)]
struct Question {
    #[serde(rename = "Question")]
    text: String,
}

#[derive(Deserialize)]
struct Dialogue {
    #[serde(rename = "ID")]
    id: String,
    dialogue: String,
}

fn kqa(downloads: &Downloads) -> Result<Texts> {
    let question = |(line, number): (&str, usize)| {
        let question: Question = serde_json::from_str(line)?;
        Ok((number.to_string(), question.text.trim().to_owned()))
    };
    downloads.text("kqa/questions.jsonl")?.text.lines().zip(1..).map(question).collect()
}

fn medicationqa(downloads: &Downloads) -> Result<Texts> {
    let rows = downloads.numbered_sheet("medicationqa/MedInfo2019-QA-Medications.xlsx", "DrugQA")?;
    Ok(rows.iter().map(|(number, row)| (number.to_string(), row[0].trim().to_owned())).collect())
}

fn meqsum(downloads: &Downloads) -> Result<Texts> {
    let rows = downloads.sheet(unlabelled::MEQSUM, "QS")?;
    Ok(rows.iter().map(|row| (row[0].clone(), row[1].trim().to_owned())).collect())
}

fn psytar_reviews(downloads: &Downloads) -> Result<Texts> {
    let mut texts = Texts::new();
    for row in downloads.sheet(psytar::WORKBOOK, "Sample")? {
        for (field, text) in [("side-effect", &row[6]), ("comment", &row[7])] {
            texts.insert(format!("{}#{field}", row[3].to_lowercase()), text.trim().to_owned());
        }
    }
    Ok(texts)
}

fn mts_dialog(downloads: &Downloads) -> Result<Texts> {
    let mut texts = Texts::new();
    for (name, table) in downloads.packed_files("mts_dialog", ".csv")? {
        let Some((_, part)) = DIALOGUE_FILES.iter().find(|(file, _)| name.contains(file)) else { continue };
        for row in csv::Reader::from_reader(table.as_bytes()).deserialize() {
            let Dialogue { id, dialogue } = row?;
            texts.extend(patient_turns(&dialogue).map(|(line, turn)| (format!("{part}-{id}#{line}"), turn.to_owned())));
        }
    }
    Ok(texts)
}

fn primock57(downloads: &Downloads) -> Result<Texts> {
    let mut texts = Texts::new();
    for (name, grid) in downloads.packed_files("primock57", "_patient.TextGrid")? {
        texts.extend(intervals(&grid).map(|(number, text)| (format!("{name}#{number}"), text.to_owned())));
    }
    Ok(texts)
}

/// What the patient says, by the number of its line.
fn patient_turns(dialogue: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(dialogue.lines())
        .filter_map(|(number, line)| Some((number, line.trim().strip_prefix("Patient:")?.trim())))
}

/// The number and the text of each interval in a Praat TextGrid of one tier.
fn intervals(grid: &str) -> impl Iterator<Item = (usize, &str)> {
    let texts = grid.lines().filter_map(|line| line.trim().strip_prefix("text = \""));
    (1..).zip(texts.map(|text| text.trim_end_matches('"').trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_lines_and_silent_intervals_count_in_the_numbering() {
        assert_eq!(
            Vec::from_iter(patient_turns("Doctor: Well?\r\n\r\n Patient:  It itches. \r\n")),
            [(3, "It itches.")]
        );
        let grid = "intervals [1]:\r\n  text = \"\" \r\nintervals [2]:\r\n  xmin = 3\r\n  text = \" It itches.\" \r\n";
        assert_eq!(Vec::from_iter(intervals(grid)), [(1, ""), (2, "It itches.")]);
    }
}
