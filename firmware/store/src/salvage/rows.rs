//! Tells by its values which table or index a cell is from, in every version of the schema.

use rusqlite::types::Value::{self, Blob, Integer, Null, Real, Text};

use super::cells::Cell;
use crate::columns::state_named;
use crate::entries::HEAD;
use schema::{Seq, State, Time};

/// A number beyond this comes from a damaged page.
const MAX_SEQ: Seq = 1_000_000_000;

/// What the index `queue` has in place of a missing score.
const NO_SCORE: f64 = 2.0;

pub type EntryId = i64;

/// A record's fields in the table `messages`. The default is a new record that could not be screened.
#[derive(Clone, Default)]
pub struct ClearFields {
    pub time: Option<Time>,
    pub state: State,
    pub opened: bool,
    pub revision: i64,
    pub urgent: bool,
    pub serious: bool,
    pub model: Option<String>,
    pub score: Option<f64>,
}

pub enum Row {
    /// From `messages`.
    Message(Seq, ClearFields),
    /// From the index `queue`, which repeats most of a message's fields.
    Queued(Seq, ClearFields),
    /// From `entries`.
    Body { id: EntryId, seq: Seq, body: Vec<u8> },
    /// From `entries_of_record`. If its numbers are equal, it may be from `waiting` or `serious_waiting` instead.
    Indexed { id: EntryId, seq: Seq },
    /// From `heads` or `spare_heads`.
    Head { id: EntryId, head: Vec<u8> },
    /// From `erasures`.
    Erasure { id: i64, sealed: Vec<u8> },
    /// From `sqlite_sequence`.
    LastSeq(Seq),
}

impl Row {
    pub fn of(cell: Cell) -> Option<Self> {
        // SQLite stores a null for the column that is the row's id.
        match (cell.rowid, &cell.values[..]) {
            (Some(id), [Null, Blob(head)]) if head.len() == HEAD => Some(Self::Head { id, head: head.clone() }),
            (Some(id), [Null, Blob(sealed)]) if sealed.len() > HEAD => {
                Some(Self::Erasure { id, sealed: sealed.clone() })
            }
            (Some(id), [Null, Integer(seq), Blob(body)]) => {
                Some(Self::Body { id, seq: plausible(*seq)?, body: body.clone() })
            }
            (Some(_), [Text(table), Integer(seq)]) if table == "messages" => Some(Self::LastSeq(plausible(*seq)?)),
            (Some(seq), [Null, fields @ ..]) => Some(Self::Message(plausible(seq)?, message(fields)?)),
            (None, [Integer(seq), Integer(id)]) => Some(Self::Indexed { id: *id, seq: plausible(*seq)? }),
            (None, [fields @ .., Integer(seq), Integer(rowid)]) if seq == rowid => {
                Some(Self::Queued(plausible(*seq)?, queued(fields)?))
            }
            _ => None,
        }
    }
}

fn message(fields: &[Value]) -> Option<ClearFields> {
    let [Integer(time), doubtful, Text(state), opened, Integer(revision), urgent, model, score, serious @ ..] = fields
    else {
        return None;
    };
    Some(ClearFields {
        time: Some(Time::from_parts(*time, is_set(doubtful))),
        state: state_named(state)?,
        opened: is_set(opened),
        revision: *revision,
        urgent: is_set(urgent),
        serious: serious.first().is_some_and(is_set),
        model: if let Text(model) = model { Some(model.clone()) } else { None },
        score: number(score),
    })
}

fn queued(fields: &[Value]) -> Option<ClearFields> {
    let [Text(state), waiting, urgent, serious @ .., score] = fields else { return None };
    let (state, urgent) = (state_named(state)?, is_set(urgent));
    Some(ClearFields {
        state,
        opened: if urgent { !is_set(waiting) } else { state != State::New },
        urgent,
        serious: serious.first().is_some_and(is_set),
        score: number(score).filter(|&score| score != NO_SCORE),
        ..ClearFields::default()
    })
}

fn plausible(seq: Seq) -> Option<Seq> {
    (1..=MAX_SEQ).contains(&seq).then_some(seq)
}

fn is_set(flag: &Value) -> bool {
    *flag != Integer(0)
}

/// SQLite stores a real number as an integer if it is whole.
fn number(value: &Value) -> Option<f64> {
    match *value {
        Real(number) => Some(number),
        Integer(number) => Some(number as f64),
        _ => None,
    }
}
