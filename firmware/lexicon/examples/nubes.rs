//! Scores negation on NUBes: `cargo run -p lexicon --example nubes -- FOLDER dev|test`.
//!
//! Samples 1 to 5 are dev and 6 to 10 test. Only for dev does it print the spans that it gets wrong.
//!
//! NUBes marks a disorder only where it is negated or uncertain. So the affirmed spans are the other places where the
//! commonest of those wordings stand.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use lexicon::Passage;
use shared::units::CodePoint;

/// How often a wording must be marked as a disorder to be looked for elsewhere.
const COMMON: usize = 5;

type Place = Range<usize>;

struct Document {
    text: Vec<char>,
    /// The type and the place of each annotation, by its id.
    entities: HashMap<String, (String, Place)>,
    /// What each marker of negation has in its scope.
    negated: Vec<Place>,
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, is_dev) = match &arguments[..] {
        [folder, split] if split == "dev" || split == "test" => (Path::new(folder), split == "dev"),
        _ => bail!("give the folder that holds SAMPLE-001, and then dev or test"),
    };
    let documents = read_samples(folder, if is_dev { 1..6 } else { 6..11 })?;
    let common = common_wordings(&documents);
    let (mut spans, mut right, mut found, mut wanted) = (0, 0, 0, 0);
    for document in &documents {
        let passage = Passage::new(&String::from_iter(&document.text));
        for span in document.disorders().chain(document.unmarked(&common)) {
            let says = passage.denial(CodePoint(span.start)..CodePoint(span.end)).is_some();
            let is = document.negated.iter().any(|scope| scope.start <= span.start && span.end <= scope.end);
            (spans, right) = (spans + 1, right + u32::from(says && is));
            (found, wanted) = (found + u32::from(says), wanted + u32::from(is));
            if is_dev && says != is {
                let before = document.words(&(span.start.saturating_sub(50)..span.start));
                let after = document.words(&(span.end..document.text.len().min(span.end + 30)));
                println!("negated: {is}\t{:?}", format!("{before}[{}]{after}", document.words(&span)));
            }
        }
    }
    let share = |part: u32, whole: u32| f64::from(part) / f64::from(whole);
    let (precision, recall, f1) = (share(right, found), share(right, wanted), share(2 * right, found + wanted));
    println!("{spans} spans, {wanted} negated, {} others taken as denied", found - right);
    println!("precision {precision:.3}, recall {recall:.3}, F1 {f1:.3}");
    Ok(())
}

fn read_samples(folder: &Path, numbers: Range<u8>) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for sample in numbers.map(|number| folder.join(format!("SAMPLE-{number:03}"))) {
        for entry in fs::read_dir(&sample).with_context(|| format!("cannot read {}", sample.display()))? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "ann") {
                let text = fs::read_to_string(path.with_extension("txt"))?;
                documents.push(Document::new(&text, &fs::read_to_string(&path)?));
            }
        }
    }
    Ok(documents)
}

fn common_wordings(documents: &[Document]) -> Vec<Vec<char>> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for document in documents {
        document.disorders().for_each(|span| *counts.entry(document.words(&span)).or_default() += 1);
    }
    counts.into_iter().filter(|&(_, count)| count >= COMMON).map(|(wording, _)| wording.chars().collect()).collect()
}

impl Document {
    /// Reads brat's lines, such as `T2 DISO 12 26 words` and `R1 Scope Arg1:T1 Arg2:T2`.
    fn new(text: &str, annotations: &str) -> Self {
        let lines: Vec<Vec<&str>> = annotations.lines().map(|line| line.split_whitespace().collect()).collect();
        let entity = |fields: &Vec<&str>| {
            let [id, kind, start, end, ..] = fields[..] else { return None };
            Some((id.to_owned(), (kind.to_owned(), start.parse().ok()?..end.parse().ok()?)))
        };
        let entities: HashMap<_, (String, Place)> = lines.iter().filter_map(entity).collect();
        let scope = |fields: &Vec<&str>| {
            let [_, "Scope" | "DiscScope", marker, scope] = fields[..] else { return None };
            let argument = |field: &str| entities.get(field.split_once(':')?.1);
            argument(marker).filter(|(kind, _)| kind.starts_with("Neg"))?;
            Some(argument(scope)?.1.clone())
        };
        let negated = lines.iter().filter_map(scope).collect();
        Self { text: text.chars().collect(), entities, negated }
    }

    fn words(&self, place: &Place) -> String {
        String::from_iter(&self.text[place.clone()]).to_lowercase()
    }

    fn disorders(&self) -> impl Iterator<Item = Place> {
        self.entities.values().filter(|(kind, _)| kind == "DISO").map(|(_, place)| place.clone())
    }

    /// At each word that no annotation touches, the longest of `wordings` that begins there.
    fn unmarked(&self, wordings: &[Vec<char>]) -> impl Iterator<Item = Place> {
        let is_edge = |index: usize| self.text.get(index).is_none_or(|character| character.is_whitespace());
        let starts = (0..self.text.len()).filter(move |&start| start == 0 || is_edge(start - 1));
        let places = starts.filter_map(move |start| {
            let stands = |wording: &&Vec<char>| {
                let here = self.text[start..].iter().flat_map(|character| character.to_lowercase());
                here.take(wording.len()).eq(wording.iter().copied()) && is_edge(start + wording.len())
            };
            wordings.iter().filter(stands).map(Vec::len).max().map(|length| start..start + length)
        });
        places
            .filter(|span| self.entities.values().all(|(_, other)| other.end <= span.start || span.end <= other.start))
    }
}
