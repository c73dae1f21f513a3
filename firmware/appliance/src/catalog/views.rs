//! What is asked of the catalog.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use schema::{Seq, Time};
use serde::Serialize;
use store::SiteReports;
use uuid::Uuid;

use super::Catalog;
use super::card::{Card, Query};
use super::people::People;
use crate::cases::CaseCard;
use crate::reports::{Names, Report};

/// A site that has records here, or whose export was imported.
#[derive(Debug, Default, Serialize)]
pub struct Site {
    pub name: String,
    pub messages: usize,
    /// When its newest message arrived.
    pub newest: Option<Time>,
    /// When an import last brought news of it.
    pub imported: Option<Time>,
}

impl Catalog {
    /// The messages that have been read, oldest first.
    pub fn seqs(&self) -> Vec<Seq> {
        self.messages().map(|(seq, _)| seq).collect()
    }

    /// Leaves out the records that have been found to repeat another.
    pub fn drop_repeats(&self, seqs: &mut Vec<Seq>) {
        let repeats = self.matching(|_, card| card.repeat);
        seqs.retain(|seq| !repeats.contains(seq));
    }

    /// Keeps the records that `query` [finds](Query::finds).
    pub fn search(&self, seqs: &mut Vec<Seq>, query: &str) {
        let query = Query::new(query);
        let found = self.matching(|seq, card| query.finds(seq, card));
        seqs.retain(|seq| found.contains(seq));
    }

    /// Going through the cards in their own order is quicker than looking each up in the queue's.
    fn matching(&self, is_match: impl Fn(Seq, &Card) -> bool) -> BTreeSet<Seq> {
        self.cards.iter().filter(|&(&seq, card)| is_match(seq, card)).map(|(&seq, _)| seq).collect()
    }

    /// Who sent a record, as [`sender_key`](super::sender_key) gives it.
    pub fn sender(&self, seq: Seq) -> Option<&str> {
        self.cards.get(&seq)?.sender.as_deref().map(String::as_str)
    }

    /// Puts each record with the first of its sender's, and otherwise keeps the order.
    pub fn group(&self, seqs: &[Seq]) -> Vec<Vec<Seq>> {
        let (mut groups, mut places) = (Vec::<Vec<Seq>>::new(), HashMap::new());
        for &seq in seqs {
            let place = self.sender(seq).map_or(groups.len(), |sender| *places.entry(sender).or_insert(groups.len()));
            match groups.get_mut(place) {
                Some(group) => group.push(seq),
                None => groups.push(vec![seq]),
            }
        }
        groups
    }

    pub(crate) fn has(&self, seq: Seq) -> bool {
        self.cards.contains_key(&seq)
    }

    pub(crate) fn site(&self, seq: Seq) -> Option<&String> {
        Some(&self.cards.get(&seq)?.site)
    }

    pub(crate) fn names(&self) -> &Names {
        &self.names
    }

    /// The record that has this id.
    pub(crate) fn find(&self, id: Uuid) -> Option<(Seq, &Card)> {
        let &seq = self.by_id.get(&id)?;
        Some((seq, self.cards.get(&seq).filter(|card| card.id == id)?))
    }

    pub(crate) fn messages(&self) -> impl Iterator<Item = (Seq, &Card)> {
        self.cards.iter().filter(|(_, card)| !card.repeat && card.case.is_none()).map(|(&seq, card)| (seq, card))
    }

    pub(crate) fn cases(&self) -> impl DoubleEndedIterator<Item = (Seq, &Card, &CaseCard)> {
        self.cards.iter().filter_map(|(&seq, card)| Some((seq, card, card.case.as_deref()?)))
    }

    /// Those of a case's messages that are stored, oldest first.
    pub(crate) fn messages_of(&self, case: &CaseCard) -> Vec<Seq> {
        case.messages.iter().filter_map(|&id| Some(self.find(id)?.0)).collect()
    }

    /// Each case, with the site of its first message. Headquarters can make a case of a site's messages.
    pub(crate) fn case_sites(&self) -> BTreeMap<Seq, String> {
        let site = |case| self.site(*self.messages_of(case).first()?);
        self.cases().map(|(seq, card, case)| (seq, site(case).unwrap_or(&card.site).clone())).collect()
    }

    /// The other cases that hold one of the messages of case `seq`.
    pub(crate) fn cases_sharing(&self, seq: Seq, case: &CaseCard) -> Vec<Seq> {
        let shares = |other: &CaseCard| other.messages.iter().any(|id| case.messages.contains(id));
        self.cases().filter(|&(other, _, card)| other != seq && shares(card)).map(|(other, ..)| other).collect()
    }

    /// The cases that hold a message, or did in an earlier version.
    pub(crate) fn cases_that_held(&self, message: Uuid) -> Vec<Seq> {
        self.cases().filter(|(_, _, case)| case.ever_held.contains(&message)).map(|(seq, ..)| seq).collect()
    }

    /// The reports of one site, or of all.
    ///
    /// Each case is a person of its own, since a health worker sends many patients' reports. A message that is in no case
    /// belongs with its sender's newest case, or else with its sender's other messages.
    pub(crate) fn reports(&self, site: Option<&str>) -> Vec<Report<'_>> {
        let (mut reports, mut in_cases, mut people) = (Vec::new(), HashMap::new(), People::default());
        for (seq, card, case) in self.cases().rev() {
            let messages = self.messages_of(case);
            // A site and its headquarters can each make a case of one message.
            if !messages.is_empty() && messages.iter().all(|message| in_cases.contains_key(message)) {
                continue;
            }
            let person = messages.iter().find_map(|message| in_cases.get(message).copied()).unwrap_or(seq);
            in_cases.extend(messages.iter().map(|&message| (message, person)));
            messages.iter().for_each(|message| _ = people.meet(&self.cards[message], person));
            // A case that headquarters made is a report of the site, and the day, of its first message.
            let first = messages.first().map_or(card, |first| &self.cards[first]);
            let report = |facts| Report { facts, time: first.time(), site: &first.site, person, messages };
            reports.extend(card.facts.as_ref().map(report));
        }
        for (seq, card) in self.messages().filter(|(seq, _)| !in_cases.contains_key(seq)) {
            let Some(facts) = &card.facts else { continue };
            let person = people.meet(card, seq);
            reports.push(Report { facts, time: card.time(), site: &card.site, person, messages: vec![seq] });
        }
        reports.retain(|report| site.is_none_or(|site| report.site == site));
        reports
    }

    /// Every site, by name.
    pub fn sites(&self, imported: &SiteReports) -> Vec<Site> {
        let mut sites = BTreeMap::<&str, Site>::new();
        for (_, card) in self.messages().filter(|(_, card)| !card.id.is_nil()) {
            let site = sites.entry(&card.site).or_default();
            site.messages += 1;
            site.newest = site.newest.into_iter().chain([card.time()]).max_by_key(|time| time.time);
        }
        imported.iter().for_each(|(name, &time)| sites.entry(name).or_default().imported = Some(time));
        sites.into_iter().map(|(name, site)| Site { name: name.into(), ..site }).collect()
    }
}
