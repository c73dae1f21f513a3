//! What a run has found, in a few lines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schema::{DRUG, REACTION, Screening};

use super::screened::Screened;
use super::terminal::printable;

/// How many drugs, and how many reactions, are named.
const COMMONEST: usize = 5;

/// The most distinct names that are counted, so that an endless stream takes bounded memory.
const MOST_NAMES: usize = 100_000;

/// Each figure counts messages.
#[derive(Default)]
pub struct Summary {
    pub messages: u64,
    pub refused: u64,
    pub unflagged: u64,
    urgent: u64,
    serious: u64,
    flagged: u64,
    unreadable: u64,
    drugs: Mentions,
    reactions: Mentions,
}

impl Summary {
    pub fn add(&mut self, result: &Screened) {
        let screening = &result.screening;
        self.messages += 1;
        self.refused += u64::from(result.refusal.is_some());
        self.unflagged += u64::from(screening.leading_flag().is_some_and(|flag| !flag.flagged));
        self.urgent += u64::from(screening.urgent);
        self.serious += u64::from(screening.serious);
        self.unreadable += u64::from(screening.unreadable);
        // The scores and spans of an unreadable message mean little.
        if !screening.unreadable {
            self.flagged += u64::from(screening.shown_flags().any(|(_, flag)| flag.flagged));
            self.drugs.add(screening, DRUG);
            self.reactions.add(screening, REACTION);
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { messages, urgent, serious, flagged, unreadable, .. } = self;
        let noun = if *messages == 1 { "message" } else { "messages" };
        write!(f, "{messages} {noun}: {urgent} urgent, {serious} serious, {flagged} flagged, {unreadable} unreadable")?;
        for (title, mentions) in [("drugs", &self.drugs), ("reactions", &self.reactions)] {
            if !mentions.0.is_empty() {
                write!(f, "\ncommonest {title}: {}", mentions.commonest().join(", "))?;
            }
        }
        Ok(())
    }
}

/// How many messages mention each concept, or each wording that has none, without denying it.
#[derive(Default)]
struct Mentions(BTreeMap<String, u64>);

impl Mentions {
    fn add(&mut self, screening: &Screening, label: &str) {
        let spans = screening.spans.iter().filter(|span| span.label == label && !span.negated);
        let names = spans.map(|span| span.concept.as_ref().map_or(&span.text, |concept| &concept.name).to_lowercase());
        for name in names.collect::<BTreeSet<String>>() {
            if self.0.len() < MOST_NAMES || self.0.contains_key(&name) {
                *self.0.entry(name).or_default() += 1;
            }
        }
    }

    fn commonest(&self) -> Vec<String> {
        let mut counted: Vec<(&String, &u64)> = self.0.iter().collect();
        counted.sort_by_key(|&(_, count)| Reverse(count));
        counted.iter().take(COMMONEST).map(|(name, count)| format!("{:.40} ({count})", printable(name))).collect()
    }
}
