//! What staff find, and what is counted, once the records are decrypted.

use appliance::{Catalog, Coder, Counts, Period, Periods, Source};
use schema::{ADE, Answers, Edit, FlagScore, Message, Screening, Seq, Span, State, Verdict};
use store::{Keyring, SecretKey, Store};
use tempfile::TempDir;

struct Device {
    folder: TempDir,
    key: SecretKey,
}

impl Device {
    fn new() -> Self {
        let (folder, passphrase) = (TempDir::new().unwrap(), "five unrelated words".into());
        let keyring = Keyring::new("Ana", &passphrase, SecretKey::generate().unwrap().1, 4).unwrap();
        Store::create(folder.path(), &keyring).unwrap();
        Self { folder, key: keyring.unlock("Ana", &passphrase).unwrap() }
    }

    fn start(&self) -> Store {
        Store::claim(self.folder.path()).unwrap()
    }

    fn catalog(&self, store: &Store) -> Catalog {
        let mut catalog = Catalog::default();
        catalog.read_all(Source { store, key: &self.key, coder: &Coder::load(self.folder.path()) }).unwrap();
        catalog
    }
}

fn message(text: &str) -> Message {
    Message { text: text.into(), ..Message::default() }
}

fn with_id(id: &str, text: &str) -> Message {
    Message { client_id: Some(id.into()), ..message(text) }
}

/// Stores a message as screened with this score.
fn add(store: &Store, mut message: Message, score: f32) -> Seq {
    let seq = store.receive(&message).unwrap().seq;
    message.predicted.get_or_insert_default().flags = [(ADE.into(), FlagScore { score, flagged: score >= 0.5 })].into();
    store.screened(seq, &message, "test").unwrap();
    seq
}

#[test]
fn a_repeat_after_a_restart_leaves_the_copy_that_holds_most() {
    let device = Device::new();
    device.start().receive(&with_id("m1", "cut off before it was screened")).unwrap();
    add(&device.start(), with_id("m2", "answered later"), 0.9);
    let store = device.start();
    add(&store, with_id("m1", "cut off before it was screened"), 0.7);
    let answers = Answers { medicine: "ibuprofeno".into(), ..Answers::default() };
    store.receive_answers(&with_id("m2", "answered later"), answers.clone(), &Default::default()).unwrap();

    let records = store.records(&device.key, &device.catalog(&store).seqs()).unwrap();
    assert_eq!((records.len(), records[1].score, &records[0].answers), (2, Some(0.7), &answers));
    assert_eq!(store.queue(None).unwrap().len(), 2);
}

#[test]
fn answers_that_come_after_a_restart_join_the_record_that_staff_are_working_on() {
    for is_saved in [false, true] {
        let (device, report) = (Device::new(), with_id("k", "me mareo"));
        let first = add(&device.start(), report.clone(), 0.9);
        let store = device.start();
        if is_saved {
            let edit = schema::Edit { note: Some("rang".into()), ..Default::default() };
            store.edit(&device.key, first, 1, "Ana", edit).unwrap();
        }
        let answers = Answers { patient: "no respira".into(), ..Answers::default() };
        let findings = schema::Findings { urgent_reasons: vec!["breathing".into()], ..Default::default() };
        store.receive_answers(&report, answers.clone(), &findings).unwrap();

        assert_eq!(device.catalog(&store).seqs(), [first]);
        let record = store.record(&device.key, first).unwrap();
        assert_eq!((record.answers, record.history.len()), (answers, 1 + usize::from(is_saved)));
        assert_eq!((record.urgent, record.opened, store.queue(None).unwrap()), (true, false, vec![first]));
    }
}

#[test]
fn search_ignores_case_and_accents_and_one_senders_messages_stand_together() {
    let device = Device::new();
    let store = device.start();
    let from = |sender: &str, text| Message { sender: Some(sender.into()), ..message(text) };
    let first = add(&store, from("+34 600-111", "NÁUSEAS y mareo"), 0.9);
    let other = add(&store, from("+34600222", "mareo'; DROP TABLE messages; --"), 0.8);
    let second = add(&store, from("+34600111", "gracias"), 0.1);
    let (catalog, queue) = (device.catalog(&store), store.queue(None).unwrap());
    assert_eq!(catalog.group(&queue), [vec![first, second], vec![other]]);
    let cases = [("mareo nauseas", vec![first]), ("'; drop", vec![other]), ("34600111", vec![first, second])];
    for (query, expected) in cases {
        let mut found = queue.clone();
        catalog.search(&mut found, query);
        assert_eq!(found, expected, "{query}");
    }
}

#[test]
fn search_finds_a_number_however_it_is_written_and_no_part_of_a_hidden_id() {
    let device = Device::new();
    let store = device.start();
    let id = "badbadba-dbad-4bad-8bad-badbad612345";
    let messages = [
        Message { sender: Some("+34 612 345 678".into()), ..message("tos") },
        message("llame al 0034-612.345.678, tengo tos"),
        Message { sender: Some("+44 (0)7700 900123".into()), ..message("a bad rash after 500 mg, then 1000 mg") },
        Message { id: id.parse().unwrap(), ..with_id("4021-612345678-BAD", "gracias") },
    ];
    messages.into_iter().for_each(|message| _ = add(&store, message, 0.5));
    let catalog = device.catalog(&store);
    let cases: [(&str, &[Seq]); 11] = [
        ("+34612345678", &[1, 2]),
        ("0034 612 34 56 78", &[1, 2]),
        ("tos 612-345-678", &[1, 2]),
        ("5678", &[1, 2]),
        ("+447700900123", &[3]),
        ("07700 900123", &[3]),
        ("500 1000", &[3]),
        ("bad", &[3]),
        ("+34612345679", &[]),
        (id, &[4]),
        ("4021-612345678-bad", &[4]),
    ];
    for (query, expected) in cases {
        let mut found = catalog.seqs();
        catalog.search(&mut found, query);
        assert_eq!(found, expected, "{query}");
    }
}

#[test]
fn counts_follow_the_staff_over_the_model_and_leave_out_denials_and_duplicates() {
    let device = Device::new();
    let store = device.start();
    let span = |label: &str, start, end, text: &str, negated| Span {
        label: label.into(),
        start,
        end,
        text: text.into(),
        negated,
        ..Span::default()
    };
    let spans = vec![
        span("drug", 0, 6, "Zoloft", false),
        span("reaction", 8, 12, "rash", false),
        span("reaction", 17, 22, "fever", true),
    ];
    let report =
        Message { predicted: Some(Screening { spans, ..Screening::default() }), ..message("Zoloft: rash, no fever") };
    let edits = [
        (0.9, Edit::default()),
        (0.1, Edit::default()),
        (0.9, Edit { verdict: Some(Verdict::No), ..Edit::default() }),
        (0.9, Edit { state: Some(State::Duplicate), ..Edit::default() }),
        (
            0.1,
            Edit { verdict: Some(Verdict::Yes), spans: Some([("reaction".into(), vec![])].into()), ..Edit::default() },
        ),
    ];
    for (score, edit) in edits {
        store.edit(&device.key, add(&store, report.clone(), score), 1, "Ana", edit).unwrap();
    }
    let counts = Counts::new(&device.catalog(&store), Periods::until_today(Period::Month).unwrap(), None, None, 10);
    let totals = [&counts.drugs, &counts.reactions, &counts.pairs]
        .map(|rows| rows.iter().map(|row| (row.name.as_str(), row.counts.iter().sum())).collect::<Vec<(_, u32)>>());
    assert_eq!(totals, [[("sertraline", 2)], [("rash", 1)], [("sertraline + rash", 1)]]);
    assert_eq!((counts.reports, counts.confirmed, counts.periods.len()), (2, 1, 12));
}
