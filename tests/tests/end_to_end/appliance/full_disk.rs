//! A real full disk: a small tmpfs, in a namespace of its own so that no privilege is needed.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use super::device::{Device, Process, eventually};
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
fn a_device_boots_on_a_disk_with_no_byte_free() {
    let disk = SmallDisk::new("");
    disk.fill();
    let server = disk.device.serve();
    assert_eq!(server.client.post(json!({"text": "tos"})).status, 507);
    assert!(server.client.staff().queue("").is_empty());
}
