//! A record's encrypted entries. `migrations/1.sql` says why each is kept in two pieces.

use anyhow::Result;
use rusqlite::Connection;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

use crate::{PublicKey, SecretKey};
use schema::{Message, Seq};

/// The length of age's version line and its X25519 stanza, which holds the file's wrapped key.
pub const HEAD: usize = 120;

/// Entries are padded to a multiple of this, so that a size says little about a text.
const PADDING: usize = 256;

pub fn seal(key: &PublicKey, value: &impl Serialize) -> Result<Vec<u8>> {
    let mut json = Zeroizing::new(serde_json::to_vec(value)?);
    let length = json.len().next_multiple_of(PADDING);
    json.resize(length, b' ');
    key.seal(&json)
}

/// Gives no reason for a failure: the parser's would quote the entry.
pub fn open<T: DeserializeOwned>(key: &SecretKey, sealed: &[u8]) -> Option<T> {
    serde_json::from_slice(&key.open(sealed).ok()?).ok()
}

/// Opens a record's first entry. If that was lost, a change stands first, and it would pass for an empty message.
pub fn open_message(key: &SecretKey, sealed: &[u8]) -> Option<Message> {
    open(key, sealed).filter(|message: &Message| !message.id.is_nil() || !message.text.is_empty())
}

pub fn append(connection: &Connection, seq: Seq, sealed: &[u8]) -> Result<()> {
    let (head, body) = sealed.split_at(HEAD.min(sealed.len()));
    let id = connection.prepare_cached("INSERT INTO heads (head) VALUES (?)")?.insert([head])?;
    connection.prepare_cached("INSERT INTO entries (id, seq, body) VALUES (?, ?, ?)")?.execute((id, seq, body))?;
    Ok(())
}

/// Replaces a record's first entry, if the record is still there.
pub fn replace_first(connection: &Connection, seq: Seq, sealed: &[u8]) -> Result<()> {
    const FIRST: &str = "id = (SELECT min(id) FROM entries WHERE seq = ?2)";
    let (head, body) = sealed.split_at(HEAD);
    connection.prepare_cached(&format!("UPDATE heads SET head = ?1 WHERE {FIRST}"))?.execute((head, seq))?;
    connection.prepare_cached(&format!("UPDATE entries SET body = ?1 WHERE {FIRST}"))?.execute((body, seq))?;
    Ok(())
}

/// Replaces each of a record's entries that `key` cannot open with the same one of `copies`, and says whether any was.
pub fn mend(connection: &Connection, seq: Seq, key: &SecretKey, copies: &[Vec<u8>]) -> Result<bool> {
    let mut select = connection.prepare("SELECT id FROM entries WHERE seq = ? ORDER BY id")?;
    let ids: Vec<i64> = select.query_map([seq], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let mut is_mended = false;
    for ((id, own), copy) in ids.into_iter().zip(read(connection, seq)?).zip(copies) {
        if key.open(&own).is_err() && key.open(copy).is_ok() {
            let (head, body) = copy.split_at(HEAD);
            connection.execute("REPLACE INTO heads (id, head) VALUES (?, ?)", (id, head))?;
            connection.execute("UPDATE entries SET body = ? WHERE id = ?", (body, id))?;
            is_mended = true;
        }
    }
    Ok(is_mended)
}

/// A record's entries, oldest first. One whose head is missing is among them, so that it shows as damaged.
pub fn read(connection: &Connection, seq: Seq) -> Result<Vec<Vec<u8>>> {
    const SELECT: &str =
        "SELECT ifnull(head, x''), body FROM entries LEFT JOIN heads USING (id) WHERE seq = ? ORDER BY id";
    let mut select = connection.prepare_cached(SELECT)?;
    let entries = select.query_map([seq], |row| Ok([row.get::<_, Vec<u8>>(0)?, row.get(1)?].concat()))?;
    Ok(entries.collect::<Result<_, _>>()?)
}

pub fn shred(connection: &Connection, seq: Seq) -> Result<()> {
    let zero = "UPDATE heads SET head = zeroblob(length(head)) WHERE id IN (SELECT id FROM entries WHERE seq = ?)";
    connection.execute(zero, [seq])?;
    connection.execute("DELETE FROM entries WHERE seq = ?", [seq])?;
    Ok(())
}
