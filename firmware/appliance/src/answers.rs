//! Screens the answers to the kiosk's questions. People write whatever is on their mind, under any question.

use engine::{DangerSigns, Engine, Terminology};
use schema::{Answers, Coding, DANGER, DRUG, Findings, Message, Screening, SpanKind};

/// An answer about the medicine with no more words than this is only a name, which the model would misread by itself:
/// "chest pain spray".
const WORDS_IN_A_NAME: usize = 4;

/// The words that do not count there: "las pastillas de la presión".
const LINKS: [&str; 10] = ["the", "my", "for", "el", "la", "los", "las", "de", "del", "para"];

/// What stands between the items of a list of medicines, besides punctuation.
const CONJUNCTIONS: [&str; 10] = [" but ", " sino ", " and ", " or ", " with ", " plus ", " y ", " e ", " o ", " con "];

/// How an item of that list begins if it says which medicine it was not.
const DENIALS: [&str; 8] =
    ["no es ", "no fue ", "no era ", "not the ", "not my ", "it was not ", "it wasn't ", "it's not "];

/// The signs that patterns find in the answers, or that take both the report and who it is about.
pub fn danger_signs(signs: &DangerSigns, report: &Message, answers: &Answers) -> Vec<String> {
    let Answers { medicine, patient, contact } = answers;
    // As in "me, 30 weeks pregnant" and "I am bleeding".
    let mut together = signs.find(&format!("{patient}, {}", report.text));
    together.retain(|sign| !report.urgent_reasons.contains(sign));

    let mut found = [signs.find_in_medicine(medicine), signs.find(patient), signs.find(contact), together].concat();
    found.sort();
    found.dedup();
    found
}

/// What the model finds in each answer, or in the report with its answers and not without them.
///
/// It takes both, since a calm report can drown an alarming answer, and an answer can mean nothing without its report.
/// `without` is what it found in the report alone.
pub fn screen(engine: &Engine, report: &str, without: &Screening, answers: &Answers) -> Findings {
    let Answers { medicine, patient, contact } = answers;
    let read = |text: &str| engine.screen_after_signs(text, Vec::new()).unwrap_or_default();
    // After the report, an age would read as a temperature: "I have a fever" and "me, 40".
    let about = if patient.trim().is_empty() { report.into() } else { format!("{patient}, {report}") };
    let together = lines([&about, medicine]);
    let with = if together == report { without.clone() } else { read(&together) };
    let of_medicine = read(medicine);

    let is_sentence = medicine.split_whitespace().filter(|word| !LINKS.contains(word)).count() > WORDS_IN_A_NAME;
    let of_people = [patient, contact].into_iter().filter(|answer| !answer.trim().is_empty());
    let alone = of_people.map(|answer| read(answer)).chain(is_sentence.then(|| of_medicine.clone()));
    let mut readings = alone.chain((!without.raises(DANGER)).then(|| with.clone()));
    let alarming = readings.find(|reading| reading.raises(DANGER)).unwrap_or_default();

    let Screening { mut serious_reasons, .. } = with;
    serious_reasons.retain(|reason| !without.serious_reasons.contains(reason));
    let medicines = Some(medicines(engine, medicine, &of_medicine));
    Findings { urgent_reasons: alarming.urgent_reasons, serious_reasons, medicines }
}

/// The drugs that the model marks in the answer about the medicine, and those that it misses in a bare list.
fn medicines(engine: &Engine, answer: &str, reading: &Screening) -> Vec<Coding> {
    let mut found = listed_medicines(engine.terminology(), answer);
    for span in reading.spans_of(&SpanKind::plain(DRUG)) {
        let is_listed = |drug: &Coding| drug.text.contains(&span.text.to_lowercase()) || drug.concept == span.concept;
        if !found.iter().any(is_listed) {
            found.push(medicine(&span.text, span.concept.clone()));
        }
    }
    let ruled_out: Vec<_> =
        items(answer).into_iter().filter(|item| DENIALS.iter().any(|no| item.starts_with(no))).collect();
    for drug in &mut found {
        drug.suspect = !ruled_out.iter().any(|item| item.contains(&drug.text.to_lowercase()));
    }
    found
}

fn items(answer: &str) -> Vec<String> {
    let list = CONJUNCTIONS.iter().fold(answer.to_lowercase(), |list, conjunction| list.replace(conjunction, ","));
    list.split([',', ';', '+', '&', '/', '\n']).map(|item| item.trim().into()).collect()
}

/// The items of an answer such as "ibuprofen and aspirin" that the terminology knows. It needs no network.
pub fn listed_medicines(terminology: Terminology<'_>, answer: &str) -> Vec<Coding> {
    items(answer).iter().filter_map(|item| Some(medicine(item, Some(terminology.link(DRUG, item)?)))).collect()
}

/// The kiosk asks which medicine it was, so each one in the answer is suspect.
fn medicine(words: &str, concept: Option<schema::Concept>) -> Coding {
    Coding { label: DRUG.into(), place: None, text: words.into(), concept, suspect: true }
}

/// Each text that is not blank, on a line of its own.
pub fn lines<const N: usize>(texts: [impl AsRef<str>; N]) -> String {
    let texts = texts.iter().map(|text| text.as_ref().trim());
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}
