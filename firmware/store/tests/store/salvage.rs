//! A page of the database is lost, and the next start rescues the rest.

use std::fs;

use rusqlite::Connection;
use schema::{Message, Record, State};
use store::{Store, damaged};

use crate::faults::PAGE;
use crate::review::key_shares;
use crate::{Device, add, message};

const RECORDS: usize = 400;

/// A stopped device whose records are of every kind: urgent, reviewed, longer than a page, and erased.
fn clinic() -> Device {
    let device = Device::new();
    let store = device.start();
    for number in 1..=RECORDS + 2 {
        let mut message = message(&format!("message {number} ").repeat(if number % 150 == 0 { 900 } else { 1 }));
        message.urgent_reasons.extend((number % 9 == 0).then(|| "fit".into()));
        let seq = add(&store, message, (number % 11) as f32 / 10.0);
        if number > 100 && number % 20 == 0 {
            device.close(&store, seq - 90);
        }
    }
    for seq in [7, RECORDS as i64 + 2] {
        device.erase(&store, seq);
    }
    device
}

/// Rewrites a stopped device's database as the first release would have left it.
fn in_format_1(device: Device) -> Device {
    let (old, new) = (device.data().join("old.db"), device.data().join("messages.db"));
    let database = Connection::open(&old).unwrap();
    database.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA secure_delete = ON").unwrap();
    database.execute_batch(include_str!("../../src/migrations/1.sql")).unwrap();
    database.execute("ATTACH ? AS new", [new.to_str()]).unwrap();
    let copy = "
        INSERT INTO messages
            SELECT seq, time, time_doubtful, state, opened, revision, urgent, model, score FROM new.messages;
        INSERT INTO entries SELECT * FROM new.entries;
        INSERT INTO heads SELECT * FROM new.heads;
        INSERT INTO erasures SELECT * FROM new.erasures;
        UPDATE sqlite_sequence SET seq = (SELECT seq FROM new.sqlite_sequence);
        DETACH new;
        PRAGMA user_version = 1;
        PRAGMA journal_mode = WAL;";
    database.execute_batch(copy).unwrap();
    drop(database);
    fs::rename(old, new).unwrap();
    fs::remove_file(device.data().join("tally")).unwrap();
    device
}

/// Checks what a start makes of a device that has lost one page, and gives how many records are whole.
fn survivors(device: &Device, before: &[Record], page: usize) -> usize {
    let store = device.start();
    let after = device.records(&store);
    let (whole, broken): (Vec<_>, Vec<_>) = after.iter().partition(|record| record.message.damage.is_none());
    for record in &whole {
        let was = before.iter().find(|was| was.seq == record.seq).expect("no erased record returns");
        let fields = |record: &Record| (record.state, record.urgent, record.opened, record.score, record.verdict);
        assert_eq!((&record.message, fields(record)), (&was.message, fields(was)), "page {page}");
        assert!(record.time == was.time || record.time.time_doubtful, "page {page}");
    }
    let incidents = damaged::unseen(device.data()).unwrap();
    let lost: usize = incidents.iter().filter_map(|incident| incident.facts.lost).sum();
    let reported: Vec<_> = incidents.iter().filter_map(|incident| incident.facts.record).collect();
    assert_eq!(after.len() + lost, RECORDS, "page {page}");
    assert_eq!(reported, broken.iter().map(|record| record.seq).collect::<Vec<_>>(), "page {page}");
    assert!(add(&store, message("next"), 0.5) > RECORDS as i64 + 1, "page {page}");
    whole.len()
}

fn lose_pages(is_chosen: impl Fn(usize) -> bool) {
    let newest = clinic();
    let before = newest.records(&newest.start());
    for (format, device, fewest) in [(1, in_format_1(newest.copy()), RECORDS * 9 / 10), (3, newest, RECORDS * 19 / 20)]
    {
        let pages = (1..=device.bytes().len() / PAGE).filter(|&page| is_chosen(page));
        let survived = |page| {
            let damaged = device.copy();
            damaged.zero_page(page);
            (survivors(&damaged, &before, page), page)
        };
        let results: Vec<_> = pages.map(survived).collect();
        let (worst, page) = results.iter().min().unwrap();
        println!("format {format}: {} pages zeroed in turn; at worst {worst} of {RECORDS} whole", results.len());
        assert!(*worst >= fewest, "format {format}, page {page}");
    }
}

/// The first pages are the schema, the pointer map, and the root of each table and index.
#[test]
fn whichever_page_is_lost_nine_records_in_ten_survive_and_staff_learn_how_many_did_not() {
    lose_pages(|page| page <= 14 || page % 40 == 0);
}

#[test]
#[ignore = "make check-lost-pages"]
fn each_page_of_four_hundred_records_is_lost_in_turn() {
    lose_pages(|_| true);
}

#[test]
fn a_record_whose_row_is_lost_keeps_its_state_its_score_and_its_banner() {
    let device = Device::new();
    let store = device.start();
    let closed = add(&store, message("closed"), 0.25);
    let urgent = add(&store, Message { urgent_reasons: vec!["fit".into()], ..message("urgent") }, 1.0);
    device.close(&store, closed);
    drop(store);
    device.zero_page(device.root_page("messages"));

    let store = device.start();
    let fields: Vec<_> = device.records(&store).iter().map(|record| (record.state, record.score)).collect();
    assert_eq!(fields, [(State::Closed, Some(0.25)), (State::New, Some(1.0))]);
    assert_eq!((store.waiting().unwrap(), store.last_known_waiting()), (vec![urgent], 1));
}

#[test]
fn an_old_copy_of_any_one_page_brings_back_no_erased_record() {
    let device = Device::with_messages(3);
    let old = device.bytes();
    device.erase(&device.start(), 2);
    for (index, old_page) in old.chunks(PAGE).enumerate() {
        let stale = device.copy();
        stale.alter("messages.db", |bytes| bytes[index * PAGE..][..PAGE].copy_from_slice(old_page));
        stale.zero_page(1);
        let store = stale.start();
        store.rescue(&stale.key).unwrap();
        assert_eq!(stale.texts(&store), ["message 1", "message 3"], "page {}", index + 1);
    }
}

#[test]
fn erasing_reaches_every_version_of_a_record_in_the_damaged_databases_and_their_logs() {
    let running = Device::with_messages(2);
    let others = key_shares(&running.bytes());
    let store = running.start();
    let seq = add(&store, message("secret"), 0.5);
    running.close(&store, seq);
    let secrets = &key_shares(&running.bytes()) - &others;
    assert_eq!(secrets.len(), 3, "the message before and after its screening, and the verdict");

    let device = running.copy();
    device.zero_page(device.root_page("erasures"));
    drop(device.start());
    // The heads stay in this page, though nothing says where they are.
    let heads = device.root_page("heads");
    device.alter("messages.db", |bytes| bytes[(heads - 1) * PAGE..][..512].fill(0));
    let store = device.start();
    device.erase(&store, seq);

    let kept = ["0001-database/messages.db", "0001-database/messages.db-wal", "0002-database/messages.db"];
    let kept = kept.map(|name| fs::read(device.data().join("damaged").join(name)).unwrap()).concat();
    assert_eq!(key_shares(&kept), others);
    assert!(key_shares(&device.bytes()).is_disjoint(&secrets));
    assert!(store.rescue(&device.key).unwrap().iter().all(|rescue| (rescue.taken, rescue.erased) == (0, 1)));
}

#[test]
fn the_list_of_erasures_and_the_numbers_outlast_a_salvage() {
    let device = Device::with_messages(2);
    device.erase(&device.start(), 2);
    device.zero_page(device.root_page("sqlite_sequence"));
    let store = device.start();
    assert_eq!(store.erasures(&device.key, 9).unwrap()[0].seq, Some(2));
    assert_eq!(add(&store, message("next"), 0.5), 3);
}

#[test]
fn flipped_bits_never_stop_intake_and_never_cost_a_text_unreported() {
    let (whole, mut random) = (Device::with_messages(12), fastrand::Rng::with_seed(3));
    let before = whole.texts(&whole.start());
    for round in 0..40 {
        let device = whole.copy();
        device.alter("messages.db", |bytes| {
            let in_use: Vec<_> = (PAGE..bytes.len()).filter(|&place| bytes[place] != 0).collect();
            for _ in 0..random.choice([1, 3, 30]).unwrap() {
                bytes[in_use[random.usize(..in_use.len())]] ^= 1 << random.u8(..8);
            }
        });
        let store = Store::claim(device.data()).unwrap();
        let is_intact = device.texts(&store) == before;
        assert!(is_intact || !device.incidents().is_empty(), "round {round}");
        add(&store, message("next"), 0.5);
    }
}
