//! A real full disk: a small tmpfs, in a namespace of its own so that no privilege is needed.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use end_to_end::root;
use schema::Message;
use serde_json::json;
use store::Store;

use super::device::{Client, Device, Process, eventually};
use super::sms::{inbox_holds, utf16};

/// A device whose data folder is a disk of 6 MB.
pub struct SmallDisk {
    pub device: Device,
    /// The data folder, as it is seen from outside the namespace.
    data: String,
    _namespace: Process,
}

impl SmallDisk {
    pub fn new(settings: &str) -> Self {
        let mut device = Device::blank();
        let mut unshare = Command::new("unshare");
        unshare.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs -o size=6m tmpfs $0 && echo && exec cat",
        ]);
        let mut namespace =
            Process(unshare.arg(device.path("data")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        assert!(BufReader::new(namespace.0.stdout.take().unwrap()).lines().next().is_some(), "user namespaces are off");
        let id = namespace.0.id().to_string();
        device.wrapper =
            ["nsenter", "--target", &id, "--user", "--mount", "--preserve-credentials"].map(String::from).into();
        device.init(&[]);
        let data = format!("/proc/{id}/root{}", device.path("data").display());
        fs::write(format!("{data}/tamiz.toml"), settings).unwrap();
        Self { device, data, _namespace: namespace }
    }

    pub fn fill(&self) {
        let error =
            io::copy(&mut io::repeat(1), &mut File::create(format!("{}/filler", self.data)).unwrap()).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
    }

    pub fn make_room(&self) {
        fs::remove_file(format!("{}/filler", self.data)).unwrap();
    }
}

#[test]
fn a_full_disk_refuses_clearly_lets_staff_sign_in_and_erase_and_recovers() {
    let disk = SmallDisk::new(super::sms::QUICK);
    let (device, mut server) = (&disk.device, disk.device.serve());
    for text in ["first", "second", "kept"] {
        server.client.post(json!({"text": text})).ok();
    }
    disk.fill();
    device.drop_in_inbox("IN20270301_101500_00_+34600_00.txt", utf16("by SMS"));

    for seq in [1, 2] {
        let refusal = server.client.post(json!({"id": "m", "text": "I can't breathe"}));
        assert_eq!(
            (refusal.status, &refusal.json["code"], &refusal.json["urgent"]),
            (507, &json!("disk-full"), &json!(true))
        );
        assert_eq!(server.client.get("/healthz").status, 507);
        assert_eq!(server.client.get("/v1/status").ok()["urgent_waiting"], 1);
        let staff = server.client.staff();
        eventually("staff are told", || (staff.notices() == ["unsaved-urgent", "disk-full", "inbox"]).then_some(()));
        staff.send("DELETE", &format!("/v1/messages/{seq}?revision=1"), json!({})).ok();
        if seq == 1 {
            drop(server);
            server = device.serve();
        }
    }
    inbox_holds(device, 1);

    disk.make_room();
    inbox_holds(device, 0);
    server.client.post(json!({"id": "m", "text": "I can't breathe"})).ok();
    assert_eq!(device.texts(), ["kept", "by SMS", "I can't breathe"]);
}

#[test]
fn an_sms_that_waits_for_room_is_screened_once() {
    let disk = SmallDisk::new(super::sms::QUICK);
    let (device, server) = (&disk.device, disk.device.serve());
    let (staff, first_model) = (server.client.staff(), server.client.model());
    let [spare, installed] = ["spare", "models/0001-serial-1.tamiz"].map(|name| format!("{}/{name}", disk.data));
    symlink(root().join("models/tiny.tamiz"), &spare).unwrap();
    disk.fill();
    device.drop_in_inbox("IN20270301_101500_00_+34600_00.txt", utf16("Zoloft gives me nausea"));
    eventually("it has been tried", || staff.notices().contains(&"inbox".into()).then_some(()));

    // From now on, another model would screen it.
    fs::rename(spare, installed).unwrap();
    disk.make_room();
    inbox_holds(device, 0);
    let sms = staff.record(2);
    assert_eq!((&sms["model"], &sms["flagged"]), (&json!(first_model), &json!(true)));
    assert_ne!(server.client.model(), first_model);
}

#[test]
fn a_device_boots_on_a_disk_with_no_byte_free() {
    let disk = SmallDisk::new("");
    disk.fill();
    let server = disk.device.serve();
    assert_eq!(server.client.post(json!({"text": "tos"})).status, 507);
    assert!(server.client.staff().queue("").is_empty());
}

fn urgent_waiting(client: &Client) -> u64 {
    client.get("/v1/status").ok()["urgent_waiting"].as_u64().unwrap()
}

#[test]
fn a_restart_with_the_reserve_taken_still_shows_the_urgent_message_and_the_one_that_was_refused() {
    let disk = SmallDisk::new("");
    let server = disk.device.serve();
    server.client.post(json!({"text": "I can't breathe"})).ok();
    server.stop();
    fs::remove_file(format!("{}/reserve", disk.data)).unwrap();
    disk.fill();

    let server = disk.device.serve();
    assert_eq!(urgent_waiting(&server.client), 1);
    assert_eq!(server.client.post(json!({"text": "No puedo respirar"})).status, 507);
    drop(server);
    let server = disk.device.serve();
    let staff = server.client.staff();
    assert_eq!((urgent_waiting(&staff), &staff.queue("")[0]["text"]), (2, &json!("I can't breathe")));
    assert_eq!(staff.notices(), ["unsaved-urgent", "disk-full"]);

    staff.send("DELETE", "/v1/notices/unsaved-urgent", json!({})).ok();
    drop(server);
    let server = disk.device.serve();
    assert_eq!(urgent_waiting(&server.client), 1);
    disk.make_room();
    server.client.post(json!({"text": "tos"})).ok();
    assert_eq!(disk.device.texts(), ["I can't breathe", "tos"]);
}

#[test]
fn an_urgent_message_counts_while_its_damaged_database_waits_for_room() {
    let disk = SmallDisk::new("");
    let server = disk.device.serve();
    server.client.post(json!({"text": "I can't breathe"})).ok();
    server.stop();
    File::options().write(true).open(format!("{}/messages.db", disk.data)).unwrap().set_len(100).unwrap();
    fs::remove_file(format!("{}/reserve", disk.data)).unwrap();
    disk.fill();
    assert_eq!(urgent_waiting(&disk.device.serve().client), 1);
}

#[test]
fn a_salvage_that_fills_the_disk_says_how_many_are_missing_and_goes_on_when_there_is_room() {
    let source = Device::new();
    let store = Store::open(&source.path("data")).unwrap();
    for number in 0..120 {
        store.receive(&Message { text: format!("{number:7000}"), ..Message::default() }).unwrap();
    }
    drop(store);
    let disk = SmallDisk::new("");
    for name in ["messages.db", "keys/keyring", "keys/keyring.copy"] {
        fs::copy(source.path("data").join(name), format!("{}/{name}", disk.data)).unwrap();
    }
    File::options().write(true).open(format!("{}/messages.db", disk.data)).unwrap().write_all(&[0; 4096]).unwrap();
    fs::write(format!("{}/filler", disk.data), vec![1; 1_300_000]).unwrap();

    let server = disk.device.serve();
    let staff = server.client.staff();
    let stored_and_lost = || {
        let overview = staff.get("/v1/overview").ok();
        let notice = overview["notices"].as_array().unwrap().last().unwrap();
        (overview["totals"]["new"].as_u64().unwrap(), notice["lost"].as_u64().unwrap())
    };
    let (stored, lost) = stored_and_lost();
    assert!(stored + lost == 120 && lost > 0, "{stored} and {lost}");
    staff.send("DELETE", "/v1/messages/120?revision=0", json!({})).ok();
    disk.make_room();
    eventually("the salvage ends", || (stored_and_lost() == (119, 0)).then_some(()));
}
