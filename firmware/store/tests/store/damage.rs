use std::fs;
use std::path::Path;

use schema::{State, Verdict};
use store::{Keyring, Refusal, Store, damaged};

use crate::{Device, add, message, passphrase};

fn cut(device: &Device, length: impl Fn(usize) -> usize) -> Vec<u8> {
    device.alter("messages.db", |bytes| bytes.truncate(length(bytes.len())))
}

fn find(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

#[test]
fn a_truncated_database_is_kept_and_reported_and_intake_resumes() {
    type Length = fn(usize) -> usize;
    let cases: [(Length, usize); 5] =
        [(|_| 0, 0), (|_| 50, 0), (|_| 4096, 0), (|all| all / 4096 * 3 / 4 * 4096, 25), (|all| all - 100, 80)];
    let whole = Device::with_messages(100);
    for (length, fewest_rescued) in cases {
        let device = whole.copy();
        let left = cut(&device, length);
        assert_eq!(Refusal::of(&Store::open(device.data()).err().unwrap()), Some(Refusal::Damaged));

        let store = device.start();
        add(&store, message("after"), 0.5);
        let texts = device.texts(&store);
        assert!(texts.len() > fewest_rescued && texts.ends_with(&["after".into()]), "{} rescued", texts.len() - 1);
        let incidents = damaged::unseen(device.data()).unwrap();
        assert_eq!(incidents.len(), 1);
        assert_eq!(incidents[0].facts.lost, Some(100 - (texts.len() - 1)));
        assert!(fs::read(device.data().join(incidents[0].path()).join("messages.db")).unwrap() == left);
        incidents[0].acknowledge(device.data()).unwrap();
        assert!(damaged::unseen(device.data()).unwrap().is_empty());
    }
}

#[test]
fn a_database_that_is_cut_under_the_server_takes_no_later_message_with_it() {
    let device = Device::with_messages(50);
    let store = device.start();
    cut(&device, |_| 8192);
    assert_eq!(add(&store, message("after"), 0.5), 51);
    drop(store);
    assert_eq!(device.texts(&device.start()), ["after"]);
    assert_eq!(damaged::unseen(device.data()).unwrap().len(), 1);
}

/// The entries are those of the first message, the second, and the verdict on the first.
#[test]
fn a_flipped_bit_in_an_entry_marks_its_record_and_tells_staff_once() {
    let whole = Device::with_messages(2);
    whole.close(&whole.start(), 1);
    for (id, text) in [(1, ""), (3, "message 1")] {
        let device = whole.copy();
        let body = device.body(id);
        let middle = find(&device.bytes(), &body) + body.len() / 2;
        device.alter("messages.db", |bytes| bytes[middle] ^= 4);
        for is_first_start in [true, false] {
            let store = device.start();
            assert_eq!(device.texts(&store), [text, "message 2"]);
            let records = device.records(&store);
            assert!(records[0].message.damage.is_some() && records[1].message.damage.is_none());
            let incidents = damaged::unseen(device.data()).unwrap();
            assert_eq!(incidents.len(), usize::from(is_first_start));
            for incident in incidents {
                assert_eq!((incident.kind.as_str(), incident.facts.record), ("record", Some(1)));
                incident.acknowledge(device.data()).unwrap();
            }
        }
    }
}

#[test]
fn a_flipped_bit_in_an_entrys_number_gives_no_verdict_to_another_record() {
    let device = Device::with_messages(3);
    device.close(&device.start(), 2);
    let number = find(&device.bytes(), &device.body(4)) - 1;
    device.alter("messages.db", |bytes| bytes[number] ^= 1);
    let records = device.records(&device.start());
    assert!(records[1].message.damage.is_some() && records.iter().all(|record| record.verdict.is_none()));
    assert_eq!((records[2].message.text.as_str(), &*device.incidents()[0]), ("message 3", "database"));
}

#[test]
fn a_wholly_unreadable_store_raises_twenty_notices_at_a_time() {
    let device = Device::with_messages(25);
    device.execute("UPDATE entries SET body = substr(body, 2)");
    for expected in [20, 5] {
        device.records(&device.start());
        let incidents = damaged::unseen(device.data()).unwrap();
        assert_eq!(incidents.len(), expected);
        incidents.iter().for_each(|incident| incident.acknowledge(device.data()).unwrap());
    }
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
