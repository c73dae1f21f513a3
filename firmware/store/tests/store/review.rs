use std::collections::HashSet;

use schema::{Edit, Spans, State, Verdict};
use store::Refusal;

use crate::{Device, add, message};

#[test]
fn each_edit_is_kept_with_its_author_and_a_stale_one_is_refused() {
    let device = Device::new();
    let (store, key) = (device.start(), &device.key);
    let seq = add(&store, message("😀 náuseas"), 0.9);
    let spans = Spans::from([("reaction".into(), vec![(2, 9)])]);
    let first = Edit { verdict: Some(Verdict::Yes), spans: Some(spans), ..Edit::default() };
    assert_eq!(store.edit(key, seq, 1, "Ana", first).unwrap().state, State::New);

    let close = Edit { state: Some(State::Closed), ..Edit::default() };
    assert_eq!(Refusal::of(&store.edit(key, seq, 1, "Bo", close.clone()).unwrap_err()), Some(Refusal::Stale));
    assert_eq!(Refusal::of(&store.erase(seq, 1, "Bo").unwrap_err()), Some(Refusal::Stale));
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
        store.erase(seq, 1, "Ana").unwrap();
    }
    let database = rusqlite::Connection::open(device.data().join("messages.db")).unwrap();
    let live = "SELECT head FROM heads JOIN entries USING (id) UNION ALL SELECT sealed FROM erasures";
    let mut select = database.prepare(live).unwrap();
    let live: Vec<Vec<u8>> = select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    assert_eq!(live.len(), 150);
    assert_eq!(key_shares(&device.bytes()), key_shares(&live.concat()));
    assert_eq!((device.texts(&store).len(), store.erasures(&device.key, 1).unwrap()[0].seq), (50, seqs[99]));
}
