//! The cards of one part of the store, as they lie encrypted in its summary.

use std::collections::BTreeSet;

use anyhow::Result;
use schema::{Concept, Seq};
use zeroize::Zeroizing;

use super::card::Card;
use crate::reports::{Facts, Names};

/// Raise it when [`Card`] changes.
const FORMAT: u32 = 1;

/// A [`Concept`]'s fields. Postcard cannot read those that are left out when empty.
type Fields = (String, String, Option<String>, Option<String>);

pub fn write(stamp: u64, cards: &[(&Seq, &Card)], names: &Names) -> Result<Zeroizing<Vec<u8>>> {
    let keys: BTreeSet<_> = cards.iter().flat_map(|(_, card)| card.facts.iter().flat_map(Facts::keys)).collect();
    let concepts = keys.into_iter().filter_map(|key| names.0.get(key));
    let concepts: Vec<_> = concepts.map(|Concept { id, name, en, es }| (id, name, en, es)).collect();
    Ok(postcard::to_allocvec(&((FORMAT, stamp), concepts, cards))?.into())
}

/// Adds the summary's concepts to `names`. It gives no cards if another terminology or program made them.
pub fn read(stamp: u64, bytes: &[u8], names: &mut Names) -> Option<Vec<(Seq, Card)>> {
    let (_, rest) =
        postcard::take_from_bytes::<(u32, u64)>(bytes).ok().filter(|(made_by, _)| *made_by == (FORMAT, stamp))?;
    let (concepts, cards): (Vec<Fields>, _) = postcard::from_bytes(rest).ok()?;
    concepts.into_iter().for_each(|(id, name, en, es)| names.insert(Concept { id, name, en, es }));
    Some(cards)
}
