use std::fs;
use std::path::Path;

use schema::{State, Verdict};
use store::{Keyring, Refusal, Store, damaged};

use crate::{Device, add, message, passphrase};

fn filled(count: usize) -> Device {
    let device = Device::new();
    let store = device.start();
    for number in 0..count {
        add(&store, message(&format!("message {number}")), 0.5);
    }
    device
}

fn cut(device: &Device, length: impl Fn(usize) -> usize) -> Vec<u8> {
    let path = device.data().join("messages.db");
    let mut bytes = fs::read(&path).unwrap();
    bytes.truncate(length(bytes.len()));
    fs::write(path, &bytes).unwrap();
    bytes
}

#[test]
fn a_truncated_database_is_kept_and_reported_and_intake_resumes() {
    type Length = fn(usize) -> usize;
    let cases: [(Length, usize); 5] =
        [(|_| 0, 0), (|_| 50, 0), (|_| 4096, 0), (|all| all / 4096 * 3 / 4 * 4096, 25), (|all| all - 100, 80)];
    for (length, fewest_rescued) in cases {
        let device = filled(100);
        let left = cut(&device, length);
        assert_eq!(Refusal::of(&Store::open(device.data()).err().unwrap()), Some(Refusal::Damaged));

        let store = device.start();
        add(&store, message("after"), 0.5);
        let texts = device.texts(&store);
        assert!(texts.len() > fewest_rescued && texts.ends_with(&["after".into()]), "{} rescued", texts.len() - 1);
        let incidents = damaged::unseen(device.data()).unwrap();
        assert_eq!(incidents.len(), 1);
        assert!(fs::read(device.data().join(incidents[0].path()).join("messages.db")).unwrap() == left);
        incidents[0].acknowledge(device.data()).unwrap();
        assert!(damaged::unseen(device.data()).unwrap().is_empty());
    }
}

#[test]
fn a_database_that_is_cut_under_the_server_takes_no_later_message_with_it() {
    let device = filled(50);
    let store = device.start();
    cut(&device, |_| 8192);
    assert_eq!(add(&store, message("after"), 0.5), 51);
    drop(store);
    assert_eq!(device.texts(&device.start()), ["after"]);
    assert_eq!(damaged::unseen(device.data()).unwrap().len(), 1);
}

#[test]
fn a_corrupted_entry_hides_no_other_record() {
    let device = filled(2);
    let database = rusqlite::Connection::open(device.data().join("messages.db")).unwrap();
    database.execute("UPDATE entries SET body = substr(body, 2) WHERE seq = 1", []).unwrap();
    let records = device.records(&device.start());
    assert!(records[0].message.damage.is_some());
    assert_eq!(records[1].message.text, "message 1");
}

/// `tests/version-1` was written when version 1 was the newest, and must never be made again.
#[test]
fn a_store_of_schema_version_1_opens_with_all_that_it_held() {
    let (folder, fixture) =
        (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1"));
    fs::create_dir(folder.path().join("keys")).unwrap();
    for name in ["messages.db", "keys/keyring"] {
        fs::copy(fixture.join(name), folder.path().join(name)).unwrap();
    }
    let store = Store::claim(folder.path()).unwrap();
    let key = Keyring::load(folder.path()).unwrap().unlock("Ana", &passphrase()).unwrap();
    let [urgent, reviewed] = store.records(&key, &store.queue(None).unwrap()).unwrap().try_into().unwrap();

    assert_eq!((urgent.message.text.as_str(), urgent.score, urgent.urgent), ("No puedo respirar", None, true));
    assert_eq!(urgent.answers.medicine, "amoxicilina");
    assert_eq!((reviewed.verdict, reviewed.state, reviewed.score), (Some(Verdict::Yes), State::FollowUp, Some(0.9)));
    assert_eq!(reviewed.asserted_mentions(&"reaction".into()).unwrap()[0].text, "nausea");
    assert_eq!(reviewed.message.sender.as_deref(), Some("+34600111222"));
    assert_eq!(store.erasures(&key, 9).unwrap()[0].author, "Ana");
    assert_eq!(add(&store, message("next"), 0.5), 4);
    assert!(damaged::unseen(folder.path()).unwrap().is_empty());
}
