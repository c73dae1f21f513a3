//! The folder `format-1` has a store that the first release wrote, and its exports. It must never be made again.

use std::fs;
use std::path::PathBuf;

use end_to_end::{root, stdout};
use schema::{ExportLine, Record};
use serde_json::{Value, json};
use store::{Keyring, Store};

use super::device::{Device, PASSPHRASE, failure};

fn released(name: &str) -> PathBuf {
    root().join("tests/tests/end_to_end/appliance/format-1").join(name)
}

fn device() -> Device {
    let device = Device::blank();
    fs::create_dir(device.path("data/keys")).unwrap();
    for name in ["messages.db", "keys/keyring"] {
        fs::copy(released(name), device.path("data").join(name)).unwrap();
    }
    device
}

fn stored(device: &Device) -> Vec<Record> {
    let key = Keyring::load(&device.path("data")).unwrap().unlock("Ana", &PASSPHRASE.into()).unwrap();
    Store::open(&device.path("data")).unwrap().records(&key, &Vec::from_iter(1..10)).unwrap()
}

fn read_back(export: &str) -> Vec<Record> {
    export.lines().map(|line| serde_json::from_str::<ExportLine>(line).unwrap().into()).collect()
}

/// Whether `new` has all that `old` has.
fn covers(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| covers(new, old)))
        }
        _ => new == old,
    }
}

#[test]
fn a_store_of_format_1_exports_what_it_exported() {
    let device = device();
    let csv = stdout(&mut device.unlocking("export --format csv"));
    let old_csv = fs::read_to_string(released("export.csv")).unwrap();
    assert_eq!(csv.lines().count(), old_csv.lines().count());
    assert!(csv.lines().zip(old_csv.lines()).all(|(row, old)| row.starts_with(&format!("{old},"))), "{csv}");

    let (lines, old_lines) = (device.export(), fs::read_to_string(released("export.jsonl")).unwrap());
    assert_eq!((lines.len(), old_lines.lines().count()), (5, 5));
    for (line, old) in lines.iter().zip(old_lines.lines()) {
        assert!(covers(line, &serde_json::from_str(old).unwrap()), "{line}\n{old}");
    }
}

#[test]
fn a_damaged_store_of_format_1_is_rescued_with_its_states_and_scores() {
    let (whole, damaged) = (stored(&device()), device());
    let mut bytes = fs::read(released("messages.db")).unwrap();
    // The header's count of pages.
    bytes[28..32].copy_from_slice(&1000_u32.to_be_bytes());
    damaged.write("data/messages.db", bytes);
    damaged.configure("");
    let server = damaged.serve();
    assert_eq!(server.client.staff().notices(), ["damaged-database"]);
    assert_eq!(stored(&damaged), whole);
}

#[test]
fn a_command_takes_in_a_damaged_store_of_format_1_once_and_also_under_the_server() {
    let (whole, device) = (stored(&device()), device());
    assert!(failure(&mut device.unlocking("rescue")).contains("holds a messages.db"));
    fs::remove_file(device.path("data/messages.db")).unwrap();
    let _server = device.serve();
    let mut bytes = fs::read(released("messages.db")).unwrap();
    bytes[..4096].fill(0);
    device.write("data/damaged/0001-database/messages.db", bytes);

    assert!(stdout(&mut device.unlocking("rescue")).contains("0001-database: 5 taken in, 0 already there"));
    assert!(stdout(&mut device.unlocking("rescue")).contains("0001-database: 0 taken in, 5 already there"));
    assert_eq!(stored(&device), whole);
}

#[test]
fn an_export_of_format_1_reads_back_as_the_records_that_it_was_made_from() {
    assert_eq!(read_back(&fs::read_to_string(released("export.jsonl")).unwrap()), stored(&device()));
}

#[test]
fn todays_export_reads_back_as_the_records_that_it_was_made_from() {
    let device = device();
    let unscreened = schema::Message { text: "the power failed".into(), ..Default::default() };
    Store::open(&device.path("data")).unwrap().receive(&unscreened).unwrap();
    let server = device.serve();
    server.client.post(json!({"text": "My mother died after the vaccine, with no fever"})).ok();
    server.client.staff().send("POST", "/v1/messages/3/open", json!({})).ok();
    let records = read_back(&stdout(&mut device.unlocking("export --format jsonl")));
    assert_eq!((records.len(), &records), (7, &stored(&device)));
}
