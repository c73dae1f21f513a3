//! What is counted: a case, or a message in no case that staff confirmed, or that the model flagged and staff have not
//! rejected.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::civil::Date;
use schema::{Case, Coding, Concept, DRUG, REACTION, Record, Seq, State, Time, Verdict};
use serde::{Deserialize, Serialize};

use crate::coder::Coder;
use crate::details;
use crate::folding::{fold, words};
use crate::periods::local_day;
use crate::settings::Language;

/// How the key of words that have no concept begins.
const UNCODED: char = '~';

/// The suspect drugs and the reactions of one record. Each is the key of a concept in [`Names`], and stands once.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Facts {
    pub confirmed: bool,
    /// By ingredient.
    pub drugs: Vec<String>,
    pub reactions: Vec<String>,
    pub lots: Vec<Lot>,
}

/// A lot of one product.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Lot {
    /// In capitals, without spaces and punctuation.
    pub number: String,
    pub drug: String,
}

/// A record's facts, with where they come from.
pub struct Report<'a> {
    pub facts: &'a Facts,
    pub time: Time,
    pub site: &'a str,
    /// It is the same for all reports of one person.
    pub person: Seq,
    pub messages: Vec<Seq>,
}

/// The concepts behind the keys of [`Facts`].
#[derive(Default)]
pub struct Names(pub HashMap<String, Concept>);

/// A concept as a page or a table shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Named {
    /// Its code, or for words that have none, `~` and those words.
    pub id: String,
    /// Its everyday name in the reader's language.
    pub name: String,
}

impl Named {
    /// Its code, which is empty for words that have none.
    pub fn code(&self) -> &str {
        if self.id.starts_with(UNCODED) { "" } else { &self.id }
    }
}

impl Facts {
    /// A message has none if it is not counted.
    pub fn of_message(record: &Record, codings: &[Coding], coder: &Coder, names: &mut Names) -> Option<Self> {
        let confirmed = record.verdict == Some(Verdict::Yes);
        let suspected = record.verdict != Some(Verdict::No) && record.flagged();
        if record.state == State::Duplicate || !(confirmed || suspected) {
            return None;
        }
        let mut facts = Self { confirmed, ..Self::default() };
        for (drug, lot) in details::lots(record, codings).into_iter().filter(|(drug, _)| drug.suspect) {
            facts.add_drug(&drug.text, drug.concept.clone(), &lot, coder, names);
        }
        let reactions = codings.iter().filter(|coding| coding.label == REACTION);
        facts.reactions.extend(reactions.filter_map(|coding| names.add(&coding.text, coding.concept.clone())));
        Some(facts.sorted())
    }

    pub fn of_case(case: &Case, coder: &Coder, names: &mut Names) -> Self {
        let mut facts = Self { confirmed: true, ..Self::default() };
        for drug in case.suspect_drugs() {
            let concept = drug.concept.clone().or_else(|| coder.link(DRUG, &drug.name));
            facts.add_drug(&drug.name, concept, &drug.lot, coder, names);
        }
        for reaction in case.reactions.values() {
            let concept = reaction.concept.clone().or_else(|| coder.link(REACTION, &reaction.words));
            facts.reactions.extend(names.add(&reaction.words, concept));
        }
        facts.sorted()
    }

    fn add_drug(&mut self, words: &str, concept: Option<Concept>, lot: &str, coder: &Coder, names: &mut Names) {
        match &concept {
            Some(concept) => {
                let ingredients = coder.ingredients(concept).into_iter();
                self.drugs.extend(ingredients.filter_map(|ingredient| names.add(words, Some(ingredient))));
            }
            None if coder.is_generic(words) => {}
            None => self.drugs.extend(names.add(words, None)),
        }
        // People also write "unknown" for a lot.
        if lot.contains(|character: char| character.is_ascii_digit()) {
            let number = lot.to_uppercase().replace(|character: char| !character.is_alphanumeric(), "");
            self.lots.extend(names.add(words, concept).map(|drug| Lot { number, drug }));
        }
    }

    fn sorted(mut self) -> Self {
        for keys in [&mut self.drugs, &mut self.reactions] {
            keys.sort();
            keys.dedup();
        }
        self.lots = BTreeSet::from_iter(self.lots).into_iter().collect();
        self
    }

    /// Each drug with each reaction.
    pub fn pairs(&self) -> impl Iterator<Item = (&String, &String)> {
        self.drugs.iter().flat_map(|drug| self.reactions.iter().map(move |reaction| (drug, reaction)))
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.drugs.iter().chain(&self.reactions).chain(self.lots.iter().map(|lot| &lot.drug))
    }
}

impl Names {
    /// Gives the key of a concept, or else of the words, unless there are none.
    fn add(&mut self, words: &str, concept: Option<Concept>) -> Option<String> {
        let uncoded = || {
            let name = words.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
            (!name.is_empty()).then(|| Concept { id: format!("{UNCODED}{}", fold(&name)), name, en: None, es: None })
        };
        let concept = concept.or_else(uncoded)?;
        let key = concept.id.clone();
        self.insert(concept);
        Some(key)
    }

    /// A concept from an older terminology may lack its everyday names, and does not replace one that has them.
    pub fn insert(&mut self, concept: Concept) {
        if self.0.get(&concept.id).is_none_or(|known| known.es.is_none() && concept.es.is_some()) {
            self.0.insert(concept.id.clone(), concept);
        }
    }

    /// Without a language, the name is the terminology's own.
    pub fn show(&self, key: &str, language: Option<Language>) -> Named {
        let name = self.0.get(key).map_or(key, |concept| name_in(concept, language));
        Named { id: key.into(), name: name.into() }
    }
}

pub fn name_in(concept: &Concept, language: Option<Language>) -> &str {
    let everyday = match language {
        Some(Language::En) => concept.en.as_ref(),
        Some(Language::Es) => concept.es.as_ref(),
        None => None,
    };
    everyday.unwrap_or(&concept.name)
}

/// Words for pairs of a drug and a reaction. Commas part the alternatives: "jaundice, hepatitis, liver".
pub struct PairSearch(Vec<Vec<String>>);

impl PairSearch {
    /// There is none without words.
    pub fn new(typed: &str) -> Option<Self> {
        let alternatives: Vec<_> = typed.split(',').map(words).filter(|words| !words.is_empty()).collect();
        (!alternatives.is_empty()).then_some(Self(alternatives))
    }

    /// Whether each word of some alternative is in a name of the drug or the reaction, in either language.
    pub fn finds(&self, names: &Names, drug: &str, reaction: &str) -> bool {
        let concepts = [drug, reaction].into_iter().filter_map(|key| names.0.get(key));
        let all = concepts.flat_map(|concept| [&concept.name].into_iter().chain(&concept.en).chain(&concept.es));
        let all = all.map(|name| fold(name)).collect::<Vec<_>>().join(" ");
        self.0.iter().any(|words| words.iter().all(|word| all.contains(word)))
    }
}

/// Chooses the reports that have all of what it names.
#[derive(Default, PartialEq)]
pub struct Selection<'a> {
    pub drug: Option<&'a str>,
    pub reaction: Option<&'a str>,
    /// With a lot, `drug` is its product.
    pub lot: Option<&'a str>,
    pub since: Option<Date>,
    /// The words of a [`PairSearch`].
    pub pair: Option<&'a str>,
}

impl Selection<'_> {
    pub fn messages(&self, reports: &[Report<'_>], names: &Names) -> HashSet<Seq> {
        let (search, mut found) = (self.pair.and_then(PairSearch::new), HashMap::new());
        let has_pair = |report: &&Report<'_>| {
            let Some(search) = &search else { return true };
            let mut finds = |(drug, reaction): (&String, &String)| {
                *found.entry((drug.clone(), reaction.clone())).or_insert_with(|| search.finds(names, drug, reaction))
            };
            report.facts.pairs().any(&mut finds)
        };
        reports
            .iter()
            .filter(|report| self.has(report))
            .filter(has_pair)
            .flat_map(|report| &report.messages)
            .copied()
            .collect()
    }

    fn has(&self, Report { facts, time, .. }: &Report<'_>) -> bool {
        let is = |wanted: Option<&str>, key: &str| wanted.is_none_or(|wanted| wanted == key);
        let holds = |keys: &[String], wanted: Option<&str>| wanted.is_none() || keys.iter().any(|key| is(wanted, key));
        let has_drug = match self.lot {
            Some(number) => facts.lots.iter().any(|lot| lot.number == number && is(self.drug, &lot.drug)),
            None => holds(&facts.drugs, self.drug),
        };
        has_drug && holds(&facts.reactions, self.reaction) && self.since.is_none_or(|since| local_day(*time) >= since)
    }
}
