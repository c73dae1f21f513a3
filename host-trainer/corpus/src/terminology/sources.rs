//! Gathers the default terminology from the model-written lists and the open lexicons.

mod aemps;
mod conditions;
mod drugs;
mod entries;
mod wikidata;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use self::wikidata::Wikidata;
use super::terms::{Term, plain};

const LISTS: [(&str, &str); 3] = [
    ("drug", include_str!("../../../../models/lexicons/drugs.csv")),
    ("reaction", include_str!("../../../../models/lexicons/reactions.csv")),
    ("disease", include_str!("../../../../models/lexicons/diseases.csv")),
];
const LEFT_OUT: &str = include_str!("../../../../models/lexicons/left-out.txt");

/// A row of a model-written list.
#[derive(Deserialize)]
struct Listed {
    id: String,
    name: String,
    name_en: Option<String>,
    name_es: Option<String>,
    en: String,
    es: String,
}

/// The terms of the model-written lists in `models/lexicons`, which are part of the program.
pub fn written() -> Vec<Term> {
    let mut terms = Vec::new();
    for (label, list) in LISTS {
        for record in csv::Reader::from_reader(list.as_bytes()).deserialize() {
            let Listed { id, name, name_en, name_es, en: english, es: spanish } =
                record.expect("the lists have these columns");
            // Nobody writes a combination as "a + b".
            let own_name = (!name.contains('+')).then_some(name.as_str());
            let english = own_name.into_iter().chain(english.split('|')).map(|text| (text, "en"));
            let wordings = english.chain(spanish.split('|').map(|text| (text, "es")));
            terms.extend(wordings.filter(|(text, _)| !text.is_empty()).map(|(text, language)| Term {
                name_en: name_en.clone(),
                name_es: name_es.clone(),
                written: true,
                ..Term::new(label, &id, &name, text, Some(language))
            }));
        }
    }
    terms
}

/// The model-written terms, and then those of the open lexicons in `folder`, without ordinary words, foods and
/// systematic chemical names. `docs/concepts.md` lists the folder's files.
pub fn gather(folder: &Path) -> Result<Vec<Term>> {
    let mut terms = written();
    let wikidata = Wikidata::read(&folder.join("wikidata.tar.gz"))?;
    let mut open = drugs::read(folder, &wikidata, &terms)?;
    let known: Vec<&Term> = terms.iter().chain(&open).collect();
    open.extend(aemps::brands(&folder.join("aemps_medicamentos.xls"), &known)?);
    open.extend(conditions::symptoms(&folder.join("symp.obo"))?);
    open.extend(conditions::diseases(&folder.join("HumanDO.tsv"), &wikidata)?);

    let left_out: HashSet<String> =
        LEFT_OUT.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(',')).map(plain).collect();
    let mut seen: HashSet<_> = terms.iter().map(identity).collect();
    open.retain(|term| !left_out.contains(&plain(&term.text)) && seen.insert(identity(term)));
    // A disease that is listed only among the reactions has the same names as a disease.
    let listed: HashMap<&str, &Term> = terms.iter().map(|term| (term.id.as_str(), term)).collect();
    for term in &mut open {
        if let Some(listed) = listed.get(term.id.as_str()).filter(|listed| listed.label != term.label) {
            (term.name_en, term.name_es) = (listed.name_en.clone(), listed.name_es.clone());
        }
    }
    terms.extend(open);
    Ok(terms)
}

fn identity(term: &Term) -> (String, String, String) {
    (term.label.clone(), term.id.clone(), plain(&term.text))
}
