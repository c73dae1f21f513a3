//! `tamiz sms`, with the real Gammu SMSD on its dummy phone or on a modem whose SIM is locked.

use std::fs::{self, File};
use std::process::Command;
use std::thread;

use end_to_end::{root, stdout, tamiz};
use serde_json::json;

use super::device::{Client, Device, Process, eventually};
use super::full_disk::SmallDisk;
use super::sms::{QUICK, deliver_from, fit_phone, phone_holds, utf16, with_phone};

const KEEP_LOG: (&str, &str) = ("logfile = /dev/null", "logfile = /run/tamiz-sms/gammu.log\ndebuglevel = 1");

/// Starts `tamiz sms` in a namespace, which takes the shared memory of each killed Gammu away with it.
pub fn start_service(device: &Device) -> Process {
    let mut service = Command::new("unshare");
    service.args(["--map-root-user", "--ipc"]).arg(tamiz().get_program());
    service.args(["sms", "--config", "smsdrc", "--spool", "spool", "--state", "state"]).current_dir(device.path(""));
    for folder in ["spool", "state"] {
        fs::create_dir_all(device.path(folder)).unwrap();
    }
    let log = File::options().create(true).append(true).open(device.path("service.log")).unwrap();
    Process(service.stderr(log).spawn().unwrap())
}

pub fn deliver(device: &Device, sender: &str, place: u8, header: &str, text: &str) {
    deliver_from(device, sender, place, header, &text.encode_utf16().collect::<Vec<_>>());
}

pub fn inject(device: &Device, text: &str) {
    let mut inject = Command::new("gammu-smsd-inject");
    stdout(inject.arg("-c").arg(device.path("smsdrc")).args(["TEXT", "+12025550100", "-len", "400", "-text", text]));
}

#[track_caller]
fn logs(device: &Device, log: &str, words: &str, times: usize) {
    eventually(words, || (device.read(log).matches(words).count() >= times).then_some(()));
}

/// Waits until these are all the notices, and `/healthz` fails if there are any.
#[track_caller]
fn notices_become(staff: &Client, kinds: &[&str]) {
    let health = if kinds.is_empty() { 200 } else { 503 };
    eventually(&format!("{kinds:?}"), || {
        (staff.notices() == kinds && staff.get("/healthz").status == health).then_some(())
    });
}

#[test]
fn no_sender_blocks_later_sms_and_files_from_before_an_upgrade_are_taken() {
    let device = with_phone();
    device.drop_in_inbox("IN20270301_101400_00_+34699_00.txt", utf16("de antes"));
    let senders = ["A/B", "../x", "O'Hara %T", "a;b $(c)", "*123#", "Clínica_2", "+34600111222"];
    for (place, sender) in (1..).zip(senders) {
        deliver(&device, sender, place, "", &format!("niño 😀 '{place}'"));
    }
    let (_server, _service) = (device.serve(), start_service(&device));
    phone_holds(&device, 0);

    let mut expected = vec![json!(["+34699", "de antes"])];
    expected.extend((1..).zip(senders).map(|(place, sender)| json!([sender, format!("niño 😀 '{place}'")])));
    let mut stored: Vec<_> = device.export().iter().map(|record| json!([record["sender"], record["text"]])).collect();
    for list in [&mut stored, &mut expected] {
        list.sort_by_key(ToString::to_string);
    }
    assert_eq!(stored, expected);
    for file in device.files("spool") {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).contains("34600111222"), "{file:?}");
    }
}

#[test]
fn parts_are_joined_and_a_missing_one_is_shown_without_the_settling_time() {
    let device = Device::new();
    device.configure("sms.settle_seconds = 600");
    fit_phone(&device, &[("multiparttimeout = 120", "multiparttimeout = 1")]);
    deliver(&device, "+34600", 1, "0500031F0202", "desde ayer");
    deliver(&device, "+34600", 2, "0500031F0201", "Tengo fiebre ");
    deliver(&device, "+34600", 3, "050003200201", "Tomo warfarina");
    let (_server, _service) = (device.serve(), start_service(&device));
    phone_holds(&device, 0);
    let stored: Vec<_> =
        device.export().iter().map(|record| json!([record["text"], record["damage"].is_object()])).collect();
    assert_eq!(stored, [json!(["Tengo fiebre desde ayer", false]), json!(["Tomo warfarina […] ", true])]);
}

#[test]
fn while_storage_fails_sms_stay_on_the_sim_through_a_power_cut_and_the_alert_goes_out() {
    let disk = SmallDisk::new(QUICK);
    let device = &disk.device;
    fit_phone(device, &[KEEP_LOG]);
    let server = device.serve();
    disk.fill();
    deliver(device, "+34601", 1, "", "No puedo respirar");
    deliver(device, "+34602", 2, "", "Tengo tos");
    let service = start_service(device);
    eventually("the alarm is raised", || (server.client.get("/v1/status").ok()["urgent_waiting"] == 1).then_some(()));
    inject(device, &"Urgent. ".repeat(30));
    logs(device, "gammu.log", "(total: 2) to +12025550100", 1);
    eventually("the alert leaves the outbox", || device.files("outbox").is_empty().then_some(()));

    drop((service, server));
    for in_memory in ["inbox", "spool"] {
        fs::remove_dir_all(device.path(in_memory)).unwrap();
        fs::create_dir(device.path(in_memory)).unwrap();
    }
    assert_eq!(device.files("phone/sms/1").len(), 2);

    fs::remove_file(device.path("gammu.log")).unwrap();
    let (_server, _service) = (device.serve(), start_service(device));
    logs(device, "gammu.log", "Receive=0", 1);
    disk.make_room();
    phone_holds(device, 0);
    assert_eq!(device.texts(), ["No puedo respirar", "Tengo tos"]);
}

#[test]
fn a_killed_gammu_and_a_killed_service_are_reported_and_lose_no_sms() {
    let device = with_phone();
    deliver(&device, "+34600", 1, "", "Tengo tos");
    let service = start_service(&device);
    eventually("Gammu holds the SMS", || device.path("spool/waiting").exists().then_some(()));
    drop(service);
    assert_eq!(device.files("phone/sms/1").len(), 1);

    let server = device.serve();
    let staff = server.client.staff();
    notices_become(&staff, &["sms-daemon"]);
    let service = start_service(&device);
    notices_become(&staff, &[]);
    phone_holds(&device, 0);

    let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", service.0.id())).unwrap();
    stdout(Command::new("sh").args(["-c", "kill -s KILL $0", children.trim()]));
    notices_become(&staff, &["sms-daemon"]);
    notices_become(&staff, &[]);
    assert_eq!(device.texts(), ["Tengo tos"]);
}

#[test]
fn a_missing_modem_is_reported_until_it_is_back() {
    let device = with_phone();
    fs::rename(device.path("phone"), device.path("unplugged")).unwrap();
    let (server, _service) = (device.serve(), start_service(&device));
    let staff = server.client.staff();
    notices_become(&staff, &["modem"]);
    fs::rename(device.path("unplugged"), device.path("phone")).unwrap();
    notices_become(&staff, &[]);
}

/// Puts the modem `locked-modem` in the dummy phone's place. It sends nothing.
fn fit_locked_modem(device: &Device, settings: &str) {
    let script = root().join("tests/tests/end_to_end/appliance/locked-modem");
    let modem = format!("device = '{}' '{}'", script.display(), device.path("").display());
    let changes = [
        ("device = /dev/ttyUSB0", &*modem),
        ("connection = at", "connection = proxyat\nmodel = at"),
        ("#pin = 1234", settings),
    ];
    fit_phone(device, &changes);
}

#[test]
fn a_wrong_pin_is_tried_once_also_across_restarts_however_the_modem_refuses_it() {
    let try_wrong_pin = |setting, refusal| {
        let device = Device::new();
        let server = device.serve();
        fit_locked_modem(&device, setting);
        device.write("refusal", refusal);
        for start in 1..=2 {
            let _service = start_service(&device);
            logs(&device, "service.log", "is not tried again", start);
            notices_become(&server.client.staff(), &["modem"]);
        }
        assert_eq!(device.read("attempts"), "wrong\n");
    };
    thread::scope(|scope| {
        scope.spawn(|| try_wrong_pin("PIN = 1111", "+CME ERROR: 16"));
        scope.spawn(|| try_wrong_pin("pin = 1111", "ERROR"));
    });
}

#[test]
fn a_corrected_pin_unlocks_the_sim_each_time_it_asks() {
    let device = Device::new();
    fit_locked_modem(&device, "pin = 1111");
    device.write("refusal", "+CME ERROR: 16");
    let service = start_service(&device);
    logs(&device, "attempts", "wrong", 1);
    drop(service);

    fit_locked_modem(&device, "pin = 1234");
    let _service = start_service(&device);
    logs(&device, "service.log", "SMS work again", 1);
    fs::remove_file(device.path("unlocked")).unwrap();
    logs(&device, "attempts", "right", 2);
    assert_eq!(device.read("attempts"), "wrong\nright\nright\n");
}

#[test]
fn a_pin_that_never_reached_the_sim_is_not_held_to_be_wrong() {
    let device = Device::new();
    fit_locked_modem(&device, "pin = 1234");
    device.write("fragile", "");
    let _service = start_service(&device);
    logs(&device, "service.log", "Error at init connection", 1);
    fs::remove_file(device.path("broken")).unwrap();
    logs(&device, "attempts", "right", 1);
}

#[test]
fn an_sms_that_was_never_sent_is_reported_across_a_restart_until_staff_acknowledge_it() {
    let device = Device::new();
    fit_locked_modem(&device, "maxretries = 1\nretrytimeout = 1\nsmsc = +34600000000");
    device.write("unlocked", "");
    inject(&device, "Urgent");
    let (server, _service) = (device.serve(), start_service(&device));
    notices_become(&server.client.staff(), &["sms-unsent"]);
    server.stop();

    let server = device.serve();
    let staff = server.client.staff();
    notices_become(&staff, &["sms-unsent"]);
    staff.send("DELETE", "/v1/notices/sms-unsent", json!(null)).ok();
    eventually("its file is removed", || device.files("outbox").is_empty().then_some(()));
    notices_become(&staff, &[]);
}
