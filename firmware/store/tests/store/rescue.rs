//! Databases that an earlier release left in `damaged` are taken in.

use std::fs;

use schema::Message;
use store::Store;

use crate::{Device, add, message};

fn leave_in_damaged(device: &Device, database: &[u8]) {
    let folder = device.data().join("damaged/0000-database");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("messages.db"), database).unwrap();
}

/// How many records were taken in, known, erased and unreadable.
fn rescue(device: &Device, store: &Store) -> [usize; 4] {
    let [rescue] = store.rescue(&device.key).unwrap().try_into().unwrap();
    [rescue.taken, rescue.known, rescue.erased, rescue.unreadable]
}

/// A device with three records in `damaged`, whose numbers then started again.
fn restarted() -> Device {
    let device = Device::with_messages(3);
    device.zero_page(1);
    leave_in_damaged(&device, &device.bytes());
    for name in ["messages.db", "tally"] {
        fs::remove_file(device.data().join(name)).unwrap();
    }
    device
}

#[test]
fn records_keep_their_numbers_if_they_are_free_and_a_second_run_doubles_none() {
    let device = restarted();
    let store = device.start();
    assert_eq!([rescue(&device, &store), rescue(&device, &store)], [[3, 0, 0, 0], [0, 3, 0, 0]]);
    assert_eq!(store.record(&device.key, 2).unwrap().message.text, "message 2");
}

#[test]
fn a_number_that_was_given_out_twice_confuses_neither_the_rescue_nor_an_erasure() {
    let device = restarted();
    let store = device.start();
    for text in ["new 1", "new 2"] {
        add(&store, message(text), 0.5);
    }
    // A device is not set up anew within the second of its last message, as this one is.
    device.execute("UPDATE messages SET time = time + 60");
    device.erase(&store, 2);
    assert_eq!(rescue(&device, &store), [3, 0, 0, 0]);
    assert_eq!(device.texts(&store), ["new 1", "message 1", "message 2", "message 3"]);

    device.erase(&store, 3);
    assert_eq!(rescue(&device, &store), [0, 2, 1, 0]);
}

#[test]
fn a_record_that_was_erased_while_its_copy_stayed_readable_does_not_return_nor_does_its_repeat() {
    let device = Device::with_messages(1);
    for _ in 0..2 {
        add(&device.start(), Message { client_id: Some("m".into()), ..message("twice") }, 0.5);
    }
    let copy = device.bytes();
    let store = device.start();
    store.remove_repeat(3, 1, 2).unwrap();
    device.erase(&store, 2);
    leave_in_damaged(&device, &copy);
    assert_eq!(rescue(&device, &store), [0, 1, 2, 0]);
}

#[test]
fn another_devices_database_adds_nothing() {
    let device = Device::new();
    leave_in_damaged(&device, &Device::with_messages(2).bytes());
    assert_eq!(rescue(&device, &device.start()), [0, 0, 0, 2]);
}

#[test]
fn a_damaged_message_or_verdict_is_mended_from_a_good_copy() {
    let device = Device::with_messages(3);
    device.close(&device.start(), 3);
    leave_in_damaged(&device, &device.bytes());
    device.execute("UPDATE entries SET body = x'01' WHERE id = 2; DELETE FROM heads WHERE id = 4");
    let store = device.start();
    assert_eq!([rescue(&device, &store), rescue(&device, &store)], [[2, 1, 0, 0], [0, 3, 0, 0]]);
    let records = store.records(&device.key, &[2, 3]).unwrap();
    assert_eq!((records[0].message.text.as_str(), records[1].verdict), ("message 2", Some(schema::Verdict::Yes)));
    assert!(records.iter().all(|record| record.message.damage.is_none()));
}
