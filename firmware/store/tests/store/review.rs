use std::collections::HashSet;

use schema::{Answers, Edit, Message, Record, Spans, State, Verdict};
use serde_json::{Value, json};
use store::{Refusal, Store};

use crate::{Device, add, message};

#[test]
fn each_edit_is_kept_with_its_author_and_a_stale_one_is_refused() {
    let device = Device::new();
    let (store, key) = (device.start(), &device.key);
    let seq = add(&store, message("😀 náuseas"), 0.9);
    let spans = Spans::from([("reaction".into(), vec![(2, 9)])]);
    let first = Edit { verdict: Some(Verdict::Yes), spans: Some(spans), ..Edit::default() };
    assert_eq!(store.edit(key, seq, 1, "Ana", first).unwrap().state, State::New);

    let reject = Edit { verdict: Some(Verdict::No), ..Edit::default() };
    let close = Edit { state: Some(State::Closed), ..Edit::default() };
    assert_eq!(Refusal::of(&store.edit(key, seq, 1, "Bo", reject).unwrap_err()), Some(Refusal::Stale));
    assert_eq!(Refusal::of(&store.erase(&device.key, seq, 1, "Bo").unwrap_err()), Some(Refusal::Stale));
    let record = store.edit(key, seq, 2, "Bo", close).unwrap();
    assert_eq!((record.verdict, record.state), (Some(Verdict::Yes), State::Closed));
    assert_eq!(record.asserted_mentions(&"reaction".into()).unwrap()[0].text, "náuseas");
    assert_eq!(record.history.iter().flat_map(|change| &change.author).collect::<Vec<_>>(), ["Ana", "Bo"]);

    for places in [vec![(2, 10)], vec![(3, 3)], vec![(4, 9), (2, 5)]] {
        let edit = Edit { spans: Some(Spans::from([("drug".into(), places)])), ..Edit::default() };
        assert_eq!(Refusal::of(&store.edit(key, seq, 3, "Bo", edit).unwrap_err()), Some(Refusal::BadSpan));
    }
}

/// Each age file has its own key share, without which nobody can decrypt it.
pub fn key_shares(bytes: &[u8]) -> HashSet<String> {
    let text = String::from_utf8_lossy(bytes);
    text.split("-> X25519 ").skip(1).map(|rest| rest.chars().take(43).collect()).collect()
}

#[test]
fn erasing_leaves_no_key_share_of_the_record_in_the_database_or_its_log() {
    let (device, mut random) = (Device::new(), fastrand::Rng::with_seed(5));
    let store = device.start();
    let mut seqs: Vec<_> = (0..150).map(|_| add(&store, message(&"a".repeat(random.usize(..3_000))), 0.5)).collect();
    random.shuffle(&mut seqs);
    for &seq in &seqs[..100] {
        store.erase(&device.key, seq, 1, "Ana").unwrap();
    }
    let database = rusqlite::Connection::open(device.data().join("messages.db")).unwrap();
    let live = "SELECT head FROM heads JOIN entries USING (id) UNION ALL SELECT sealed FROM erasures";
    let mut select = database.prepare(live).unwrap();
    let live: Vec<Vec<u8>> = select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    assert_eq!(live.len(), 150);
    assert_eq!(key_shares(&device.bytes()), key_shares(&live.concat()));
    assert_eq!((device.texts(&store).len(), store.erasures(&device.key, 1).unwrap()[0].seq), (50, Some(seqs[99])));
}

/// A store with one screened message, on which edits are made as JSON.
struct Reviewed {
    device: Device,
    store: Store,
    message: Message,
}

impl Reviewed {
    fn new() -> Self {
        let device = Device::new();
        let message = Message { client_id: Some("k".into()), ..message("Zoloft gives me nausea") };
        let store = device.start();
        add(&store, message.clone(), 0.1);
        Self { device, store, message }
    }

    fn edit(&self, revision: i64, author: &str, edit: &Value) -> Result<Record, Option<Refusal>> {
        let edit = serde_json::from_value(edit.clone()).unwrap();
        self.store.edit(&self.device.key, 1, revision, author, edit).map_err(|error| Refusal::of(&error))
    }

    fn answer_urgently(&self) {
        let answers = Answers { patient: "he can't breathe".into(), ..Answers::default() };
        let findings = schema::Findings { urgent_reasons: vec!["seizure".into()], ..Default::default() };
        self.store.receive_answers(&self.message, answers, &findings).unwrap();
    }
}

#[test]
fn two_edits_of_one_revision_merge_unless_they_disagree_on_a_field() {
    let (drug, reaction) = (json!({"drug": [[0, 6]]}), json!({"reaction": [[16, 22]]}));
    let cases = [
        (json!({"verdict": "yes"}), json!({"state": "closed", "serious": true}), true),
        (json!({"verdict": "yes", "note": "one"}), json!({"verdict": "yes", "note": "two"}), true),
        (json!({"spans": drug}), json!({"spans": reaction}), true),
        (json!({"verdict": "yes"}), json!({"verdict": "no", "note": "two"}), false),
        (json!({"state": "follow-up"}), json!({"state": "closed"}), false),
        (json!({"urgent": true}), json!({"urgent": false}), false),
        (json!({"urgent": true}), json!({"state": "closed"}), false),
        (json!({"spans": drug}), json!({"spans": {"drug": []}}), false),
        (json!({"spans": reaction}), json!({"spans": {"denied-reaction": [[16, 22]]}}), false),
    ];
    for (first, second, merges) in cases {
        let reviewed = Reviewed::new();
        let before = reviewed.edit(1, "Ana", &first).unwrap();
        match reviewed.edit(1, "Bo", &second) {
            Ok(record) => {
                let kinds = |edit: &Value| edit["spans"].as_object().map_or(0, |spans| spans.len());
                assert!(merges && record.verdict == before.verdict && record.history.len() == 2, "{second}");
                assert_eq!(record.spans.len(), kinds(&first) + kinds(&second));
            }
            Err(refusal) => assert!(!merges && refusal == Some(Refusal::Stale), "{second}"),
        }
    }
}

#[test]
fn an_edit_that_is_sent_again_is_stored_once_whatever_came_between() {
    let reviewed = Reviewed::new();
    let mut edit = json!({"verdict": "yes", "note": "rang", "urgent": true, "spans": {"drug": [[0, 6]]}});
    let stored = reviewed.edit(1, "Ana", &edit);
    assert_eq!(reviewed.edit(1, "Ana", &edit), stored);
    let overruled = reviewed.edit(2, "Bo", &json!({"verdict": "no"}));
    assert_eq!(reviewed.edit(1, "Ana", &edit), overruled);

    edit["state"] = "closed".into();
    let record = reviewed.edit(1, "Ana", &edit).unwrap();
    assert_eq!(record.history[2].edit, Edit { state: Some(State::Closed), ..Edit::default() });
    assert_eq!(reviewed.edit(4, "Ana", &json!({"note": "rang"})).unwrap().history.len(), 4);
    assert_eq!(reviewed.edit(99, "Ana", &edit), Err(Some(Refusal::Stale)));
}

#[test]
fn answers_that_an_author_has_not_seen_are_not_closed_and_keep_their_banner() {
    let reviewed = Reviewed::new();
    reviewed.answer_urgently();
    for state in ["closed", "duplicate"] {
        assert_eq!(reviewed.edit(1, "Ana", &json!({"state": state})), Err(Some(Refusal::Stale)));
    }
    reviewed.edit(1, "Ana", &json!({"verdict": "yes", "state": "follow-up"})).unwrap();
    assert_eq!(reviewed.store.waiting().unwrap(), [1]);
}

#[test]
fn a_raise_moves_a_record_up_and_can_be_taken_back_but_what_the_device_found_stays() {
    let reviewed = Reviewed::new();
    add(&reviewed.store, message("náuseas"), 0.9);
    let steps =
        [("serious", true, [1, 2]), ("serious", false, [2, 1]), ("urgent", true, [1, 2]), ("urgent", false, [2, 1])];
    for (revision, (field, value, queue)) in (1..).zip(steps) {
        reviewed.edit(revision, "Ana", &json!({field: value})).unwrap();
        assert_eq!(reviewed.store.queue(None).unwrap(), queue, "{field} {value}");
    }
    reviewed.edit(5, "Ana", &json!({"urgent": true})).unwrap();
    reviewed.answer_urgently();
    assert_eq!(reviewed.edit(7, "Ana", &json!({"urgent": false})), Err(Some(Refusal::CannotLower)));

    let found = Reviewed::new();
    found.answer_urgently();
    assert!(found.edit(2, "Ana", &json!({"urgent": true})).unwrap().predicted_urgent());
    assert_eq!(found.edit(2, "Ana", &json!({"urgent": false})), Err(Some(Refusal::CannotLower)));
}
