//! Which messages are one person's, by their telephone number, and which of them answer a reply.

use std::collections::{HashMap, HashSet};

use schema::Seq;

use super::Catalog;
use super::card::Card;

/// The first message after a reply answers it, and so does any other within this many seconds.
const ANSWER_TIME: u64 = 7 * 86_400;

impl Catalog {
    /// This record and the others of its number, oldest first.
    pub fn thread(&self, seq: Seq) -> Vec<Seq> {
        let Some(own) = self.cards.get(&seq) else { return vec![seq] };
        let thread = self.messages().filter(|&(other, card)| other == seq || is_same_person(own, card));
        thread.map(|(seq, _)| seq).collect()
    }

    /// The messages that answer a reply.
    pub fn answers(&self) -> HashSet<Seq> {
        let replied_to: Vec<_> = self.messages().filter(|(_, card)| !card.replies.is_empty()).collect();
        if replied_to.is_empty() {
            return HashSet::new();
        }
        let mut by_ending: HashMap<_, Vec<_>> = replied_to.iter().map(|(_, card)| (ending(card), Vec::new())).collect();
        for (seq, card) in self.messages().filter(|(_, card)| card.phone.is_some()) {
            by_ending.entry(ending(card)).and_modify(|messages| messages.push((seq, card)));
        }

        let mut answers = HashSet::new();
        for (_, asked) in replied_to {
            let thread = by_ending[&ending(asked)].iter().filter(|(_, card)| is_same_person(asked, card));
            for &(after, second) in &asked.replies {
                let later = thread.clone().filter(|(seq, card)| card.site_seq.unwrap_or(*seq) > after);
                let is_soon = |card: &Card| card.version.second.abs_diff(second) <= ANSWER_TIME;
                let answering = later.enumerate().filter(|(index, (_, card))| *index == 0 || is_soon(card));
                answers.extend(answering.map(|(_, (seq, _))| *seq));
            }
        }
        answers
    }
}

fn ending(card: &Card) -> Option<&str> {
    Some(card.phone.as_ref()?.ending())
}

/// At headquarters, each site has its own thread with a person.
fn is_same_person(one: &Card, other: &Card) -> bool {
    let is_same_number = one.phone.as_ref().zip(other.phone.as_ref()).is_some_and(|(one, other)| one.is_same(other));
    is_same_number && one.site_seq.map(|_| &one.site) == other.site_seq.map(|_| &other.site)
}
