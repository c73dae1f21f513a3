//! Tells which messages come from one person.

use std::collections::HashMap;

use schema::Seq;

use super::card::Card;
use crate::phone::Phone;

/// The people who have been met so far, each known by the number of a record.
#[derive(Default)]
pub struct People<'a> {
    by_sender: HashMap<&'a str, Seq>,
    /// By the digits that a number ends in, with or without its country's code.
    by_ending: HashMap<&'a str, Vec<(&'a Phone, Seq)>>,
}

impl<'a> People<'a> {
    /// The person who sent a message. If they have not been met, they are known as `new` from now on.
    pub fn meet(&mut self, card: &'a Card, new: Seq) -> Seq {
        match (&card.phone, &card.sender) {
            (Some(phone), _) => {
                let known = self.by_ending.entry(phone.ending()).or_default();
                let same = known.iter().find(|(other, _)| phone.is_same(other)).map(|&(_, person)| person);
                known.extend(same.is_none().then_some((phone, new)));
                same.unwrap_or(new)
            }
            (None, Some(sender)) => *self.by_sender.entry(sender).or_insert(new),
            (None, None) => new,
        }
    }
}
