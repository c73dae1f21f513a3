//! What the catalog keeps of one record.

use std::hash::{DefaultHasher, Hasher};

use schema::{Record, Seq, Time};
use serde::{Deserialize, Serialize};
use store::{Fingerprint, Version};
use uuid::Uuid;
use zeroize::Zeroizing;

use crate::cases::CaseCard;
use crate::coder::Coder;
use crate::folding::{bare_numbers, fold};
use crate::phone::Phone;
use crate::reports::{Facts, Names};

#[derive(Serialize, Deserialize)]
pub struct Card {
    pub version: Version,
    pub time_doubtful: bool,
    pub id: Uuid,
    pub site: String,
    pub site_seq: Option<Seq>,
    pub sender: Option<Zeroizing<String>>,
    pub phone: Option<Phone>,
    /// For each reply that has not failed, the message that it came after, and its second.
    pub replies: Vec<(Seq, i64)>,
    /// What search looks through, folded.
    words: Zeroizing<String>,
    /// Its client's id, folded. Ids are too like noise to be searched in part.
    client_id: Option<Zeroizing<String>>,
    pub fingerprint: Option<Fingerprint>,
    /// What is counted of it, if it is a report.
    pub facts: Option<Facts>,
    pub case: Option<Box<CaseCard>>,
    /// Whether a member has changed it, or it has a reply.
    pub reviewed: bool,
    pub screened: bool,
    /// The [`imported_digest`] of its history.
    pub imported: u64,
    /// Set on a repeat that has just been removed from the store.
    #[serde(skip)]
    pub repeat: bool,
}

impl Card {
    pub fn new(record: &Record, coder: &Coder, names: &mut Names) -> Self {
        let (message, codings) = (&record.message, coder.codings(record));
        let form = record.is_case().then(|| record.case_fields());
        let case = form.as_ref().map(|fields| fields.to_case());
        let facts = match &case {
            Some(case) => Some(Facts::of_case(case, coder, names)),
            None => Facts::of_message(record, &codings, coder, names),
        };

        let extra: Vec<_> = message
            .extra
            .values()
            .map(|value| value.as_str().map_or_else(|| value.to_string(), String::from))
            .collect();
        let mut texts: Vec<&String> = [&message.text].into_iter().chain(&extra).collect();
        texts.extend(record.answers.all().into_iter().chain(&message.sender));
        texts.extend(record.history.iter().filter_map(|change| change.edit.note.as_ref()));
        texts.extend(record.replies().filter_map(|(_, reply)| Some(&reply.sms.as_ref()?.text)));
        if let Some(case) = &case {
            texts.extend([&case.narrative, &case.patient.initials, &case.reporter.name, &case.reporter.contact]);
            texts.extend(case.drugs.values().flat_map(|drug| [&drug.name, &drug.lot]));
        }
        for concept in facts.iter().flat_map(Facts::keys).filter_map(|key| names.0.get(key)) {
            texts.extend([&concept.name].into_iter().chain(&concept.en).chain(&concept.es));
        }
        let has_failed = |id| record.replies().any(|(_, news)| news.id == id && news.delivery.is_failure());
        let replies = record
            .replies()
            .filter(|(_, reply)| !has_failed(reply.id))
            .filter_map(|(change, reply)| Some((reply.sms.as_ref()?.after, change.time.time.as_second())));

        Self {
            version: Version::of(record),
            time_doubtful: record.time.time_doubtful,
            id: message.id,
            site: message.site.clone(),
            site_seq: message.site_seq,
            sender: sender_key(record).map(Zeroizing::new),
            phone: Phone::of(record),
            replies: replies.collect(),
            words: searchable(texts).into(),
            client_id: message.client_id.as_deref().map(|id| fold(id).into()),
            fingerprint: Fingerprint::of(message),
            case: case.map(|case| CaseCard::new(record, &case).into()),
            facts,
            reviewed: record.history.iter().any(|change| change.author.is_some() || change.reply.is_some()),
            screened: record.model.is_some(),
            imported: imported_digest(record),
            repeat: false,
        }
    }

    pub fn time(&self) -> Time {
        Time::from_parts(self.version.second, self.time_doubtful)
    }
}

/// What someone is searching for.
pub struct Query {
    folded: String,
    bare: String,
    id: Option<Uuid>,
    number: Option<Seq>,
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let folded = fold(typed.trim());
        let number = folded.strip_prefix('#').and_then(|number| number.parse().ok());
        Self { bare: bare_numbers(&folded), id: folded.parse().ok(), number, folded }
    }

    /// Whether a record holds every word, whatever the case, the accents and the punctuation of numbers. `#12` finds
    /// record 12, and a whole id finds its record.
    pub fn finds(&self, seq: Seq, card: &Card) -> bool {
        if let Some(number) = self.number {
            return seq == number;
        }
        let holds = |query: &str| query.split_whitespace().all(|word| card.words.contains(word));
        let has_id = self.id == Some(card.id) || card.client_id.as_deref() == Some(&self.folded);
        holds(&self.folded) || holds(&self.bare) || has_id
    }
}

/// Each text on a line, folded, and again with bare numbers if that differs.
fn searchable(mut texts: Vec<&String>) -> String {
    texts.retain(|text| !text.is_empty());
    texts.dedup();
    let mut lines = Vec::new();
    for folded in texts.into_iter().map(|text| fold(text)) {
        lines.extend(Some(bare_numbers(&folded)).filter(|bare| *bare != folded));
        lines.push(folded);
    }
    lines.join("\n")
}

/// Who sent a record, in a form that is the same however their number was written.
pub fn sender_key(record: &Record) -> Option<String> {
    // People also answer "no" to the question of how to reach them.
    let reachable = |contact: &&String| contact.contains('@') || contact.matches(char::is_numeric).count() >= 6;
    let sender = record.message.sender.as_ref().or(Some(&record.answers.contact).filter(reachable))?;
    Some(bare_numbers(&fold(sender)).replace([' ', '+', '-', '(', ')'], "")).filter(|key| !key.is_empty())
}

/// A hash of the changes and the codes that were made elsewhere. An import need not open a record whose line has the same.
pub fn imported_digest(record: &Record) -> u64 {
    let mut hasher = DefaultHasher::new();
    for change in record.history.iter().filter(|change| change.imported) {
        hasher.write(&serde_json::to_vec(change).unwrap_or_default());
    }
    hasher.write(&serde_json::to_vec(&record.message.site_codes).unwrap_or_default());
    hasher.finish()
}
