//! Takes messages in, with the public key alone.

use anyhow::{Result, ensure};
use rusqlite::Connection;

use crate::repeats::Fingerprint;
use crate::store::Store;
use crate::{Refusal, entries, erased_visits, space};
use schema::{Answers, Change, Findings, Message, Seq};

/// Proof that a message is on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// Its record.
    pub seq: Seq,
    /// Whether the record was there already.
    pub repeat: bool,
}

impl Store {
    /// Stores a message as one that could not be screened, unless it repeats a recent one. On return it is on disk.
    pub fn receive(&self, message: &Message) -> Result<Receipt> {
        self.take(message, None)
    }

    /// Adds the kiosk's answers to a message. The message is stored too if it is not known, as after a restart, but one
    /// that staff have erased is refused as [`Refusal::Gone`].
    pub fn receive_answers(&self, message: &Message, answers: Answers, findings: &Findings) -> Result<Receipt> {
        let (time, answers) = (self.now(), Some(answers));
        let change = Change { time, answers, findings: findings.clone(), ..Change::default() };
        self.take(message, Some((entries::seal(&self.key, &change)?, findings)))
    }

    /// Replaces a message that was received with the same one and the result of `model`, which gives it its place.
    pub fn screened(&self, seq: Seq, message: &Message, model: &str) -> Result<()> {
        const UPDATE: &str = "
            UPDATE messages SET model = ?, score = ?, urgent = urgent OR ?, serious = serious OR ?,
                revision = revision + 1
            WHERE seq = ?";
        let sealed = entries::seal(&self.key, message)?;
        let urgent = !message.urgent_reasons.is_empty();
        self.with(|connection| {
            space::admit(&self.data, sealed.len())?;
            let transaction = connection.transaction()?;
            transaction.prepare_cached(UPDATE)?.execute((model, message.score(), urgent, message.is_serious(), seq))?;
            entries::replace_first(&transaction, seq, &sealed)?;
            Ok(transaction.commit()?)
        })
    }

    fn take(&self, message: &Message, answers: Option<(Vec<u8>, &Findings)>) -> Result<Receipt> {
        const INSERT: &str = "INSERT INTO messages (time, time_doubtful, urgent) VALUES (?, ?, ?)";
        let (sealed, fingerprint, now) = (entries::seal(&self.key, message)?, Fingerprint::of(message), self.now());
        let row = (now.time.as_second(), now.time_doubtful, !message.urgent_reasons.is_empty());

        let (mut database, mut recent) = (self.database.lock(), self.recent.lock());
        let earlier = fingerprint.and_then(|fingerprint| recent.get(fingerprint));
        let receipt = database.with(|connection| {
            let transaction = connection.transaction()?;
            let receipt = match earlier {
                Some(seq) if exists(&transaction, seq)? => Receipt { seq, repeat: true },
                _ => {
                    ensure!(answers.is_none() || !erased_visits::has(&self.data, message), Refusal::Gone);
                    space::admit(&self.data, sealed.len())?;
                    let seq = transaction.prepare_cached(INSERT)?.insert(row)?;
                    entries::append(&transaction, seq, &sealed)?;
                    Receipt { seq, repeat: false }
                }
            };
            if let Some((answers, findings)) = &answers {
                space::admit(&self.data, answers.len())?;
                append_answers(&transaction, receipt.seq, answers, (findings.is_urgent(), findings.is_serious()))?;
            }
            transaction.commit()?;
            Ok(receipt)
        })?;
        database.last_seq = database.last_seq.max(receipt.seq);
        if let Some(fingerprint) = fingerprint {
            recent.insert(fingerprint, receipt.seq);
        }
        Ok(receipt)
    }
}

fn exists(connection: &Connection, seq: Seq) -> Result<bool> {
    Ok(connection.prepare_cached("SELECT 1 FROM messages WHERE seq = ?")?.exists([seq])?)
}

/// Staff may have been quicker than the person, so new answers put the record before them again.
pub fn append_answers(connection: &Connection, seq: Seq, sealed: &[u8], (urgent, serious): (bool, bool)) -> Result<()> {
    const UPDATE: &str = "
        UPDATE messages SET state = 'new', urgent = urgent OR ?1, serious = serious OR ?2,
            opened = opened AND NOT (?1 OR ?2), revision = revision + 1
        WHERE seq = ?3";
    connection.execute(UPDATE, (urgent, serious, seq))?;
    entries::append(connection, seq, sealed)
}
