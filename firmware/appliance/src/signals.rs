//! Ranks the pairs of a suspect drug and a reaction by how much more often they are reported than others, and finds the
//! lots that several people have reported. Each person counts once.

mod measures;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use serde::Serialize;

pub use self::measures::Measures;
use self::measures::Table;
use crate::catalog::Catalog;
use crate::periods::{PERIODS, Periods};
use crate::reports::{Lot, Named, Names, PairSearch, Report};
use crate::settings::Language;

/// The fewest people whose reports mark a pair.
const FEWEST_FOR_SIGNAL: usize = 3;

/// The fewest people whose reports make a cluster of a lot.
const FEWEST_FOR_CLUSTER: usize = 2;

/// The reports of one site, or of all.
pub struct Analysis<'a> {
    /// By person, and then oldest first.
    reports: Vec<Report<'a>>,
    names: &'a Names,
    language: Language,
}

/// A drug and a reaction that someone has reported together.
pub struct Pair<'a> {
    drug: &'a str,
    reaction: &'a str,
    measures: Measures,
    /// Each person's first report of it.
    firsts: Vec<&'a Report<'a>>,
}

/// A pair as it is shown.
#[derive(Debug, Serialize)]
pub struct Signal {
    pub drug: Named,
    pub reaction: Named,
    #[serde(flatten)]
    pub measures: Measures,
    /// Whether it has enough reports, and IC025 is above zero.
    pub marked: bool,
    #[serde(flatten)]
    pub spread: Spread,
}

/// A lot that several people have reported.
#[derive(Debug, Serialize)]
pub struct Cluster {
    pub lot: String,
    pub drug: Named,
    /// The commonest first, each with its number of people.
    pub reactions: Vec<(Named, usize)>,
    #[serde(flatten)]
    pub spread: Spread,
}

/// When and where some people first reported something.
#[derive(Debug, Serialize)]
pub struct Spread {
    /// How many people.
    pub reports: usize,
    /// How many in each period. The rest are dated outside them.
    pub counts: [u32; PERIODS],
    /// How many at each site, the most first.
    pub sites: Vec<(String, usize)>,
}

impl<'a> Analysis<'a> {
    pub fn new(catalog: &'a Catalog, site: Option<&str>, language: Language) -> Self {
        let mut reports = catalog.reports(site);
        reports.sort_by_key(|report| (report.person, report.time.time));
        Self { reports, names: catalog.names(), language }
    }

    /// How many people have reported any pair, and every pair, with the highest IC025 first.
    pub fn pairs(&'a self) -> (usize, Vec<Pair<'a>>) {
        let paired = || {
            self.reports.iter().filter(|report| !report.facts.drugs.is_empty() && !report.facts.reactions.is_empty())
        };
        let people = first_reports(paired(), |_| [()]).get(&()).map_or(0, Vec::len);
        let of_drug = first_reports(paired(), |report| &report.facts.drugs);
        let of_reaction = first_reports(paired(), |report| &report.facts.reactions);
        let of_pair = first_reports(paired(), |report| report.facts.pairs());
        let pair = |((drug, reaction), firsts): ((&'a String, &'a String), Vec<_>)| {
            let table = Table {
                both: firsts.len(),
                drug: of_drug[drug].len(),
                reaction: of_reaction[reaction].len(),
                all: people,
            };
            Pair { drug, reaction, measures: Measures::of(table), firsts }
        };
        let mut pairs: Vec<_> = of_pair.into_iter().map(pair).collect();
        pairs.sort_unstable_by(|one, other| {
            let by_strength = other.measures.ic025.total_cmp(&one.measures.ic025);
            by_strength.then_with(|| (one.drug, one.reaction).cmp(&(other.drug, other.reaction)))
        });
        (people, pairs)
    }

    pub fn signal(&self, pair: &Pair<'_>, periods: &Periods) -> Signal {
        let (drug, reaction, spread) =
            (self.show(pair.drug), self.show(pair.reaction), Spread::of(&pair.firsts, periods));
        Signal { drug, reaction, measures: pair.measures, marked: pair.is_marked(), spread }
    }

    /// The lots that several people have reported, the most reported first.
    pub fn clusters(&self, periods: &Periods) -> Vec<Cluster> {
        let mut of_lot: Vec<_> = first_reports(&self.reports, |report| &report.facts.lots).into_iter().collect();
        of_lot.retain(|(_, firsts)| firsts.len() >= FEWEST_FOR_CLUSTER);
        of_lot.sort_by_key(|&(lot, ref firsts)| (Reverse(firsts.len()), lot));
        let cluster = |(Lot { number, drug }, firsts): (&Lot, Vec<&Report<'_>>)| {
            let reactions = commonest(firsts.iter().flat_map(|report| &report.facts.reactions).map(String::as_str));
            let reactions = reactions.into_iter().map(|(key, people)| (self.show(key), people)).collect();
            Cluster { lot: number.clone(), drug: self.show(drug), reactions, spread: Spread::of(&firsts, periods) }
        };
        of_lot.into_iter().map(cluster).collect()
    }

    /// Keeps the pairs that `typed` finds, and says who has reported any of them. With no words it does neither.
    pub fn search(&self, pairs: &mut Vec<Pair<'_>>, typed: &str, periods: &Periods) -> Option<Spread> {
        let search = PairSearch::new(typed)?;
        pairs.retain(|pair| search.finds(self.names, pair.drug, pair.reaction));
        let mut firsts: Vec<_> = pairs.iter().flat_map(|pair| &pair.firsts).copied().collect();
        firsts.sort_by_key(|report| (report.person, report.time.time));
        firsts.dedup_by_key(|report| report.person);
        Some(Spread::of(&firsts, periods))
    }

    fn show(&self, key: &str) -> Named {
        self.names.show(key, Some(self.language))
    }
}

impl Pair<'_> {
    pub fn is_marked(&self) -> bool {
        self.firsts.len() >= FEWEST_FOR_SIGNAL && self.measures.ic025 > 0.0
    }
}

impl Spread {
    fn of(firsts: &[&Report<'_>], periods: &Periods) -> Self {
        let mut counts = [0; PERIODS];
        firsts.iter().filter_map(|report| periods.column(report.time)).for_each(|column| counts[column] += 1);
        let sites = commonest(firsts.iter().map(|report| report.site));
        Self {
            reports: firsts.len(),
            counts,
            sites: sites.into_iter().map(|(site, people)| (site.into(), people)).collect(),
        }
    }
}

/// For each subject, each person's first report of it. One person's `reports` must stand together.
fn first_reports<'r, 'a: 'r, Subject: Eq + Hash, Subjects: IntoIterator<Item = Subject>>(
    reports: impl IntoIterator<Item = &'r Report<'a>>,
    subjects: impl Fn(&'r Report<'a>) -> Subjects,
) -> HashMap<Subject, Vec<&'r Report<'a>>> {
    let mut firsts: HashMap<Subject, Vec<&Report<'_>>> = HashMap::new();
    for report in reports {
        for subject in subjects(report) {
            let earlier = firsts.entry(subject).or_default();
            if earlier.last().is_none_or(|last| last.person != report.person) {
                earlier.push(report);
            }
        }
    }
    firsts
}

fn commonest<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}
