//! Text for a teacher to label: sentences about stress, health questions, turns in consultations and whole reviews.

use std::collections::HashSet;

use anyhow::Result;
use schema::{ADE, Label};

use super::downloads::Downloads;
use super::health::HealthWords;
use super::messages::{Messages, Texts};
use super::psytar;
use super::sets::{Sets, bucket, example};
use crate::example::Example;
use crate::fingerprint::fingerprint;
use crate::sentences::sentences;

pub const MEQSUM: &str = "meqsum/MeQSum_ACL2019_BenAbacha_Demner-Fushman.xlsx";

/// SAD's columns with the share of its annotators who chose each topic.
const EMOTION_VOTES: usize = 16;
const HEALTH_VOTES: usize = 21;

/// A message is for training if the bucket of its id, up to any `#`, is below this. PsyTAR's reviews have their own split.
const TRAINING_BUCKETS: u32 = 60;

/// A shorter turn is mostly a yes or a no.
const FEWEST_WORDS: usize = 4;

/// No sentence comes from a question whose fingerprint is `held_out`.
pub fn sets(downloads: &Downloads, messages: &Messages, held_out: &HashSet<String>) -> Result<Sets> {
    let stress = downloads.sheet("sad/SAD_v1.xlsx", "SAD_v1")?;
    let stress = stress.iter().filter(|row| row[1].contains(char::is_alphabetic));
    // Worry about work or money is no side effect. Where health or mood may be meant, the teacher decides.
    let health = HealthWords::english();
    let stress = stress.map(|row| {
        let is_harmless =
            row[EMOTION_VOTES] == "0" && row[HEALTH_VOTES] == "0" && !health.occur_in(&fingerprint(&row[1]));
        let labels = is_harmless.then(|| (ADE.to_owned(), Label::Flag(false))).into_iter().collect();
        Example { labels, ..example(format!("sad-{}", row[0]), "en", row[1].trim()) }
    });

    let questions = downloads.sheet(MEQSUM, "QS")?;
    let questions: Vec<&str> = questions.iter().map(|row| row[1].as_str()).collect();
    let pool = |source, texts| training_messages(source, texts, TRAINING_BUCKETS);
    let short_questions = [pool("kqa", &messages.kqa), pool("medicationqa", &messages.medicationqa)];
    let turns = [pool("mts-dialog", &messages.mts_dialog), pool("primock57", &messages.primock57)];
    Ok(vec![
        ("sad", stress.collect()),
        ("meqsum", question_sentences(&questions, held_out)),
        ("questions", short_questions.concat()),
        ("consultations", turns.concat()),
        ("reviews", training_messages("psytar-reviews", &messages.psytar_reviews, psytar::TRAINING_BUCKETS)),
    ])
}

/// The messages of a source that lie in its training split, without any that has a transcriber's tag.
fn training_messages(source: &str, texts: &Texts, buckets: u32) -> Vec<Example> {
    let is_for_training = |id: &str| bucket(id.split('#').next().unwrap_or(id)) < buckets;
    let is_message = |text: &str| text.split_whitespace().count() >= FEWEST_WORDS && !text.contains('<');
    let mut kept = Vec::from_iter(texts.iter().filter(|(id, text)| is_for_training(id) && is_message(text)));
    kept.sort_unstable();
    kept.into_iter().map(|(id, text)| example(format!("{source}-{id}"), "en", text)).collect()
}

/// MeQSum repeats some questions with small changes, so a held-out question's sentences are left out of all others too.
fn question_sentences(questions: &[&str], held_out: &HashSet<String>) -> Vec<Example> {
    let (mut kept, mut banned) = (Vec::new(), HashSet::new());
    for (question, number) in questions.iter().zip(1..) {
        let text = question.replace("SUBJECT:", "").replace("MESSAGE:", "\n");
        let sentences = sentences(&example(format!("meqsum-{number}"), "en", text));
        if held_out.contains(&fingerprint(question)) {
            banned.extend(sentences.iter().map(|sentence| fingerprint(&sentence.text)));
        } else {
            kept.extend(sentences);
        }
    }
    kept.retain(|sentence| !banned.contains(&fingerprint(&sentence.text)));
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_sentence_of_a_held_out_question_is_kept() {
        let questions = ["SUBJECT: Gout MESSAGE: My toe hurts. Why?", "My toe hurts. Is it broken?"];
        let kept = question_sentences(&questions, &[fingerprint(questions[0])].into());
        assert_eq!(kept, [example("meqsum-2#2", "en", "Is it broken?")]);
    }

    #[test]
    fn all_the_turns_of_a_consultation_fall_in_its_split() {
        let turns = (0..40).flat_map(|visit| [1, 2].map(|turn| (format!("{visit}#{turn}"), "It hurts a lot".into())));
        let kept = training_messages("made-up", &turns.collect(), 60);
        let visits = (0..40).filter(|visit| bucket(&visit.to_string()) < 60);
        let expected = visits.flat_map(|visit| [1, 2].map(|turn| format!("made-up-{visit}#{turn}")));
        assert_eq!(HashSet::<String>::from_iter(kept.into_iter().map(|turn| turn.id)), expected.collect());
    }
}
