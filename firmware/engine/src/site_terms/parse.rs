//! Reads a site's file of terms. `docs/concepts.md` has its form.

use anyhow::{Context, Result, bail, ensure};
use lexicon::plain_words;
use schema::{Concept, DISEASE, DRUG, REACTION};

use super::{SiteTerms, Term};
use crate::terminology::{Terminology, combine};

/// How the codes of a site's own concepts begin.
const OWN_CODE: &str = "SITE:";

const SPANISH_LABELS: [(&str, &str); 3] = [("medicamento", DRUG), ("reaccion", REACTION), ("enfermedad", DISEASE)];

/// What the lines below a heading stand for.
enum Heading {
    NoneYet,
    /// Its mistake has been told, and its wordings are left out.
    Wrong,
    Concept {
        label: String,
        concept: Concept,
    },
}

/// The terminology's site terms with all that is right of `text`, and a line about each mistake, which names `file`.
pub fn parse(terminology: Terminology<'_>, labels: &[&str], file: &str, text: &str) -> (SiteTerms, Vec<String>) {
    let (mut terms, mut mistakes, mut heading) = (terminology.site.clone(), Vec::new(), Heading::NoneYet);
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\r', '\n'])) {
        let line = line.split('#').next().unwrap_or_default().trim();
        let outcomes = if line.contains(char::REPLACEMENT_CHARACTER) {
            heading = if line.starts_with('[') { Heading::Wrong } else { heading };
            vec![Err(anyhow::anyhow!("this is not UTF-8; save the file as UTF-8"))]
        } else if line.starts_with('[') {
            heading = Heading::Wrong;
            let known = Terminology { site: &terms, ..terminology };
            vec![read_heading(known, labels, line).and_then(|read| terms.begin(read, &mut heading))]
        } else {
            let wordings = line.split(',').filter(|wording| !wording.trim().is_empty());
            wordings.map(|wording| terms.add(&heading, wording)).collect()
        };
        mistakes.extend(outcomes.into_iter().filter_map(Result::err).map(|error| format!("{file}:{number}: {error}")));
    }
    (terms, mistakes)
}

fn read_heading(terminology: Terminology<'_>, labels: &[&str], line: &str) -> Result<(String, Concept)> {
    let inside = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.split_once(':'));
    let (kind, name) = inside.context("write a heading on a line of its own, as [drug: isoniazid]")?;
    let (kind, name) = (in_english(kind, labels), name.trim());
    let own_label = kind.strip_prefix("new ");
    let label = own_label.unwrap_or(&kind).trim();
    ensure!(labels.contains(&label), "the model has no label {label:?}; use one of {}", labels.join(", "));
    if own_label.is_some() {
        let id = format!("{OWN_CODE}{}", plain_words(name).collect::<Vec<_>>().join("-"));
        return Ok((label.into(), Concept { id, name: name.into(), en: None, es: None }));
    }
    let find = |name: &str| {
        let found = terminology.with_code(label, name.trim()).or_else(|| terminology.link(label, name));
        let name = name.trim();
        found.with_context(|| {
            format!("the terminology has no {label} {name:?}; correct it, or write [new {label}: {name}]")
        })
    };
    Ok((label.into(), combine(name.split('+').map(find).collect::<Result<_>>()?)))
}

/// A heading's kind, such as `new drug`, may be written in Spanish.
fn in_english(kind: &str, labels: &[&str]) -> String {
    let kind = kind.trim();
    let is_new = plain_words(kind).any(|word| ["nuevo", "nueva"].contains(&word.as_str()));
    let translate = |word: String| SPANISH_LABELS.into_iter().find(|(spanish, _)| *spanish == word);
    match plain_words(kind).find_map(translate).filter(|_| !labels.contains(&kind)) {
        Some((_, label)) if is_new => format!("new {label}"),
        Some((_, label)) => label.into(),
        None => kind.to_lowercase(),
    }
}

impl SiteTerms {
    /// The name of a site's own concept is a wording of it too.
    fn begin(&mut self, (label, concept): (String, Concept), heading: &mut Heading) -> Result<()> {
        let own_name = (concept.id.starts_with(OWN_CODE) && !concept.id.contains('+')).then(|| concept.name.clone());
        *heading = Heading::Concept { label, concept };
        own_name.map_or(Ok(()), |name| self.add(heading, &name))
    }

    fn add(&mut self, heading: &Heading, wording: &str) -> Result<()> {
        let (wording, words) = (wording.trim(), plain_words(wording).collect::<Vec<_>>());
        let (label, concept) = match heading {
            Heading::NoneYet => bail!("say what {wording:?} is with a heading above it, such as [drug: isoniazid]"),
            Heading::Wrong => return Ok(()),
            Heading::Concept { label, concept } => (label.clone(), concept.clone()),
        };
        let terms =
            self.0.entry(words.first().with_context(|| format!("{wording:?} has no word"))?.clone()).or_default();
        match terms.iter().find(|term| term.words == words) {
            Some(term) => ensure!(term.concept.id == concept.id, "{wording:?} is {} already", term.concept.name),
            None => terms.push(Term { label, words, concept }),
        }
        terms.sort_by_key(|term| std::cmp::Reverse(term.words.len()));
        Ok(())
    }
}
