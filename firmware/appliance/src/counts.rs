//! Counts reports by suspect drug and reaction over time.

use std::cmp::Reverse;
use std::collections::HashMap;

use jiff::civil::Date;
use serde::Serialize;

use crate::catalog::Catalog;
use crate::periods::{PERIODS, Periods};
use crate::reports::Names;
use crate::settings::Language;

/// The commonest drugs and reactions of twelve periods. A report counts once for each that it names.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Counts {
    /// The first day of each period.
    pub periods: Vec<Date>,
    /// By drug.
    pub drugs: Vec<Series>,
    /// By reaction.
    pub reactions: Vec<Series>,
    /// By a drug and a reaction in one report.
    pub pairs: Vec<Series>,
    /// How many rows each of those three has in all.
    pub rows: Rows,
    /// The reports in these periods.
    pub reports: u32,
    /// Those of them that staff have confirmed.
    pub confirmed: u32,
    /// Those of them whose time is doubtful.
    pub doubtful: u32,
    /// The reports that are dated outside these periods.
    pub outside: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Rows {
    pub drugs: usize,
    pub reactions: usize,
    pub pairs: usize,
}

/// One row of a chart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Series {
    /// What is counted.
    pub name: String,
    /// The key of its drug, by which the queue finds its messages.
    pub drug: Option<String>,
    /// The key of its reaction.
    pub reaction: Option<String>,
    /// The reports in each period.
    pub counts: [u32; PERIODS],
}

/// A drug, a reaction, or both.
type Subject<'a> = (Option<&'a str>, Option<&'a str>);

impl Counts {
    /// Counts one site's reports, or all, and gives up to `limit` rows for each chart.
    pub fn new(
        catalog: &Catalog,
        periods: Periods,
        site: Option<&str>,
        language: Option<Language>,
        limit: usize,
    ) -> Self {
        let mut counts = Self::default();
        let [mut drugs, mut reactions, mut pairs] = [(); 3].map(|()| Tally::default());
        for report in catalog.reports(site) {
            let Some(column) = periods.column(report.time) else {
                counts.outside += 1;
                continue;
            };
            counts.reports += 1;
            counts.confirmed += u32::from(report.facts.confirmed);
            counts.doubtful += u32::from(report.time.time_doubtful);
            let harms = report.facts.reactions.iter().map(|reaction| Some(reaction.as_str()));
            harms.clone().for_each(|reaction| reactions.add((None, reaction), column));
            for drug in report.facts.drugs.iter().map(|drug| Some(drug.as_str())) {
                drugs.add((drug, None), column);
                harms.clone().for_each(|reaction| pairs.add((drug, reaction), column));
            }
        }
        let rows = Rows { drugs: drugs.0.len(), reactions: reactions.0.len(), pairs: pairs.0.len() };
        let [drugs, reactions, pairs] =
            [drugs, reactions, pairs].map(|tally| tally.top(limit, catalog.names(), language));
        Self { periods: periods.days, drugs, reactions, pairs, rows, ..counts }
    }
}

#[derive(Default)]
struct Tally<'a>(HashMap<Subject<'a>, [u32; PERIODS]>);

impl<'a> Tally<'a> {
    fn add(&mut self, subject: Subject<'a>, column: usize) {
        self.0.entry(subject).or_default()[column] += 1;
    }

    fn top(self, limit: usize, names: &Names, language: Option<Language>) -> Vec<Series> {
        let mut rows: Vec<_> = self.0.into_iter().collect();
        rows.sort_by_cached_key(|&(subject, counts)| (Reverse(counts.iter().sum::<u32>()), subject));
        let series = |((drug, reaction), counts): (Subject<'_>, _)| {
            let shown: Vec<_> = drug.into_iter().chain(reaction).map(|key| names.show(key, language).name).collect();
            Series {
                name: shown.join(" + "),
                drug: drug.map(String::from),
                reaction: reaction.map(String::from),
                counts,
            }
        };
        rows.into_iter().take(limit).map(series).collect()
    }
}
