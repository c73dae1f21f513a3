//! What staff do to records. All of it works on a full disk.

mod merge;

use anyhow::{Result, ensure};
use rusqlite::{Connection, OptionalExtension};
use schema::{CaseFields, Change, Channel, Edit, Message, Record, Seq, Spans, State};
use uuid::Uuid;

use crate::store::Store;
use crate::{Refusal, SecretKey, entries, space};

impl Store {
    /// Notes that staff have seen a record as it was at `revision`, which ends its banner.
    pub fn mark_opened(&self, seq: Seq, revision: i64) -> Result<()> {
        self.change(seq, revision, |connection| {
            Ok(connection.execute("UPDATE messages SET opened = 1 WHERE seq = ?", [seq]).map(drop)?)
        })
    }

    /// Adds an edit that was made on `revision` to a record's history.
    ///
    /// It merges with later changes, and is [stale](Refusal::Stale) if one of them set the same field, or if it would
    /// close answers or a raise that its author has not seen. An edit that is sent again is stored once.
    pub fn edit(&self, key: &SecretKey, seq: Seq, revision: i64, author: &str, mut edit: Edit) -> Result<Record> {
        loop {
            let record = self.record(key, seq)?;
            check_kind(&record, &edit)?;
            if let Some(spans) = &mut edit.spans {
                sort_and_check(spans, record.message.text.chars().count())?;
            }
            let merged = check_raises(&record, merge::merge(&record, revision, author, edit.clone())?)?;
            if merged == Edit::default() {
                return Ok(record);
            }
            let change = Change { author: Some(author.into()), time: self.now(), edit: merged, ..Change::default() };
            match self.append_edit(&record, &change, revision == record.revision) {
                // Another change came between the reading and the writing.
                Err(error) if Refusal::of(&error) == Some(Refusal::Stale) => {}
                written => return written.and_then(|()| self.record(key, seq)),
            }
        }
    }

    /// The record's banner ends only if the author `saw_all` of it.
    fn append_edit(&self, record: &Record, change: &Change, saw_all: bool) -> Result<()> {
        const UPDATE: &str = "
            UPDATE messages SET state = ifnull(?, state), urgent = ifnull(?, urgent), serious = ifnull(?, serious),
                opened = opened OR ?, revision = revision + 1
            WHERE seq = ?";
        let (sealed, edit) = (entries::seal(&self.key, change)?, &change.edit);
        self.change(record.seq, record.revision, |connection| {
            connection
                .execute(UPDATE, (edit.state.map(State::name), edit.urgent, edit.serious, saw_all, record.seq))?;
            entries::append(connection, record.seq, &sealed)
        })
    }

    /// Adds a change that merges with any other, such as a reply. It may set the state, and needs no key.
    pub fn append(&self, seq: Seq, change: &Change) -> Result<()> {
        const UPDATE: &str = "UPDATE messages SET state = ifnull(?, state), revision = revision + 1 WHERE seq = ?";
        let sealed = entries::seal(&self.key, change)?;
        self.with(|connection| {
            space::make_room(&self.data)?;
            let transaction = connection.transaction()?;
            let changed = transaction.execute(UPDATE, (change.edit.state.map(State::name), seq))?;
            ensure!(changed > 0, Refusal::Gone);
            entries::append(&transaction, seq, &sealed)?;
            Ok(transaction.commit()?)
        })
    }

    /// Begins a case with these fields, and gives its number.
    pub fn add_case(&self, site: &str, author: &str, fields: CaseFields) -> Result<Seq> {
        const INSERT: &str = "
            INSERT INTO messages (time, time_doubtful, state, opened, revision, urgent) VALUES (?, ?, 'case', 1, 1, 0)";
        let start = Message { id: Uuid::new_v4(), site: site.into(), channel: Channel::Case, ..Message::default() };
        let (time, edit) = (self.now(), Edit { case: Some(fields), ..Edit::default() });
        let change = Change { author: Some(author.into()), time, edit, ..Change::default() };
        let sealed = [entries::seal(&self.key, &start)?, entries::seal(&self.key, &change)?];
        self.with(|connection| {
            space::make_room(&self.data)?;
            let transaction = connection.transaction()?;
            let seq = transaction.prepare(INSERT)?.insert((time.time.as_second(), time.time_doubtful))?;
            sealed.iter().try_for_each(|entry| entries::append(&transaction, seq, entry))?;
            transaction.commit()?;
            Ok(seq)
        })
    }

    /// Commits `change`, unless the record is no longer at `revision`.
    pub(crate) fn change(&self, seq: Seq, revision: i64, change: impl Fn(&Connection) -> Result<()>) -> Result<()> {
        self.with(|connection| {
            space::make_room(&self.data)?;
            let transaction = connection.transaction()?;
            let select = "SELECT revision FROM messages WHERE seq = ?";
            let current: Option<i64> = transaction.query_one(select, [seq], |row| row.get(0)).optional()?;
            ensure!(current.ok_or(Refusal::Gone)? == revision, Refusal::Stale);
            change(&transaction)?;
            Ok(transaction.commit()?)
        })
    }
}

/// A message takes no field of a case, and a case none of a message.
fn check_kind(record: &Record, edit: &Edit) -> Result<()> {
    let of_case = Edit { case: edit.case.clone(), sent: edit.sent, note: edit.note.clone(), ..Edit::default() };
    let fits = match record.is_case() {
        true => *edit == of_case,
        false => edit.case.is_none() && edit.sent.is_none() && edit.state != Some(State::Case),
    };
    ensure!(fits, Refusal::WrongKind);
    Ok(())
}

/// Staff can raise a record and take that back. What the device found cannot be lowered, and needs no raising.
fn check_raises(record: &Record, mut edit: Edit) -> Result<Edit> {
    let (urgent, serious) = (record.predicted_urgent(), record.message.is_serious());
    for (raise, found) in [(&mut edit.urgent, urgent), (&mut edit.serious, serious)] {
        if found {
            ensure!(*raise != Some(false), Refusal::CannotLower);
            *raise = None;
        }
    }
    Ok(edit)
}

fn sort_and_check(spans: &mut Spans, length: usize) -> Result<()> {
    for places in spans.values_mut() {
        places.sort_unstable();
        let inside = places.iter().all(|&(start, end)| start < end && end <= length);
        ensure!(inside && places.windows(2).all(|pair| pair[0].1 <= pair[1].0), Refusal::BadSpan);
    }
    Ok(())
}
