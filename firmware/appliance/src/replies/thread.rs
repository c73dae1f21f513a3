//! One person's messages and the replies to them, in order.

use schema::{Change, Delivery, Record, Reply, Seq, Sms, Time};
use serde::Serialize;
use uuid::Uuid;

use crate::appliance::Appliance;

/// A message or a reply.
#[derive(Serialize)]
pub struct Turn {
    /// The message, or the one that the reply was written from.
    seq: Seq,
    #[serde(flatten)]
    time: Time,
    text: String,
    reply: Option<Outgoing>,
    /// The message that it is or follows, by its number at its site.
    #[serde(skip)]
    place: Seq,
}

#[derive(Serialize)]
struct Outgoing {
    id: Uuid,
    /// The answer to a danger sign has none.
    author: Option<String>,
    to: String,
    delivery: Delivery,
}

impl Appliance {
    /// The turns of these records, which are one person's.
    pub fn turns(&self, records: &[Record]) -> Vec<Turn> {
        let mut turns = Vec::new();
        for record in records {
            let (seq, text) = (record.seq, record.message.text.clone());
            turns.push(Turn { seq, time: record.time, text, reply: None, place: record.seq_at_site() });
            for (change, reply) in record.replies() {
                let Some(Sms { to, text, after }) = reply.sms.clone() else { continue };
                let delivery = self.delivery(record, change, reply);
                let reply = Some(Outgoing { id: reply.id, author: change.author.clone(), to, delivery });
                turns.push(Turn { seq, time: change.time, text, reply, place: after });
            }
        }
        turns.sort_by_key(|turn| {
            let order_of_reply = turn.reply.as_ref().map(|reply| (reply.author.is_some(), turn.time.time));
            (turn.place, order_of_reply)
        });
        turns
    }

    /// A reply that the ledger lacks, as after a backup was restored, will never have news.
    fn delivery(&self, record: &Record, change: &Change, reply: &Reply) -> Delivery {
        let latest = record.replies().rfind(|(_, news)| news.id == reply.id).map_or(reply, |(_, news)| news);
        let is_followed = || self.replies.ledger.lock().entries.iter().any(|entry| entry.id == reply.id);
        match latest.delivery {
            Delivery::Waiting if !change.imported && !is_followed() => Delivery::Lost,
            delivery => delivery,
        }
    }
}
