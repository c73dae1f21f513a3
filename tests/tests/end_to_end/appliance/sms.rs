//! SMS, from files and from a site's own Gammu SMSD with its dummy phone.

use std::fs;
use std::process::{Command, Stdio};

use end_to_end::root;
use serde_json::json;

use super::device::{Device, Process, eventually};

pub const QUICK: &str = "[sms]\nsettle_seconds = 0.2";

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()
}

pub fn inbox_holds(device: &Device, count: usize) {
    eventually("the inbox is taken in", || (device.files("inbox").len() == count).then_some(()));
}

/// Puts one part of a message into the dummy phone's memory.
pub fn deliver_from(device: &Device, sender: &str, place: u8, header: &str, units: &[u16]) {
    let hex: Vec<_> = units.iter().map(|unit| format!("{unit:04X}")).collect();
    let text: String =
        hex.chunks(50).zip(0..).map(|(line, number)| format!("Text{number:02} = {}\n", line.concat())).collect();
    let fields = format!("PDU = Deliver\nDateTime = 20270301T1015{place:02}Z\nState = UnRead\nNumber = \"{sender}\"");
    let coding = format!("Coding = Unicode_No_Compression\nFolder = 1\nLength = {}", units.len());
    device.write("arriving", format!("[SMSBackup000]\n{fields}\nUDH = {header}\n{text}{coding}\n"));
    fs::rename(device.path("arriving"), device.path(&format!("phone/sms/1/{place}"))).unwrap();
}

fn deliver(device: &Device, place: u8, header: &str, units: &[u16]) {
    deliver_from(device, "+34600111222", place, header, units);
}

/// Gives the device a dummy phone, and writes `smsdrc`: the shipped configuration, but for the paths and `changes`.
pub fn fit_phone(device: &Device, changes: &[(&str, &str)]) {
    for folder in ["phone/sms/1", "outbox"] {
        fs::create_dir_all(device.path(folder)).unwrap();
    }
    let mut configuration = fs::read_to_string(root().join("firmware/packaging/gammu-smsdrc")).unwrap();
    let (phone, folder) = (format!("model = dummy\ndevice = {}", device.path("phone").display()), device.path(""));
    let ours = [
        ("device = /dev/ttyUSB0", &*phone),
        ("connection = at", "connection = none"),
        ("/run/tamiz-sms/", folder.to_str().unwrap()),
    ];
    for (from, to) in changes {
        assert!(configuration.contains(from), "{from}");
        configuration = configuration.replace(from, to);
    }
    for (from, to) in ours {
        configuration = configuration.replace(from, to);
    }
    device.write("smsdrc", configuration);
}

pub fn phone_holds(device: &Device, count: usize) {
    eventually("the phone is emptied", || (device.files("phone/sms/1").len() == count).then_some(()));
}

fn run_gammu(device: &Device, changes: &[(&str, &str)]) {
    run_gammu_until(device, changes, "phone/sms/1");
}

/// Runs Gammu by itself until the folder `emptied` is empty.
pub fn run_gammu_until(device: &Device, changes: &[(&str, &str)], emptied: &str) {
    fit_phone(device, changes);
    let mut smsd = Command::new("gammu-smsd");
    smsd.arg("--config").arg(device.path("smsdrc")).env("LC_ALL", "C.UTF-8").stdout(Stdio::null());
    let mut smsd = Process(smsd.spawn().expect("Debian's gammu-smsd is installed"));
    eventually(emptied, || device.files(emptied).is_empty().then_some(()));
    // A kill would leave its shared memory behind.
    smsd.signal("TERM");
    smsd.0.wait().unwrap();
}

pub fn with_phone() -> Device {
    let device = Device::new();
    device.configure(QUICK);
    fit_phone(&device, &[]);
    device
}

#[test]
fn gammus_parts_become_one_message_in_each_of_its_formats() {
    let text =
        "Desde que tomó ibuprofeno, el niño 😀 tiene un sarpullido en los brazos y por la noche no duerme. ¿Qué hago?";
    let units: Vec<_> = text.encode_utf16().collect();
    for format in ["detail", "unicode", "standard"] {
        let device = with_phone();
        deliver(&device, 1, "0500031F0201", &units[..67]);
        deliver(&device, 2, "0500031F0202", &units[67..]);
        run_gammu(&device, &[("inboxformat = detail", &format!("inboxformat = {format}"))]);
        let _server = device.serve();
        inbox_holds(&device, 0);
        let [record] = device.export().try_into().unwrap();
        assert_eq!(record["text"], text, "{format}");
        assert_eq!(
            (&record["sender"], &record["channel"], &record["damage"]),
            (&json!("+34600111222"), &json!("sms"), &json!(null))
        );
    }
}

#[test]
fn with_the_shipped_configuration_a_missing_part_is_shown() {
    let device = with_phone();
    deliver(&device, 1, "0500031F0301", &"Tomo warfarina".encode_utf16().collect::<Vec<_>>());
    deliver(&device, 2, "0500031F0303", &"desde ayer".encode_utf16().collect::<Vec<_>>());
    run_gammu(&device, &[("multiparttimeout = 120", "multiparttimeout = 1")]);
    let server = device.serve();
    inbox_holds(&device, 0);
    // Gammu hands over the parts after a gap one by one, each after a wait of its own.
    assert_eq!(device.texts(), ["Tomo warfarina […] ", " […] desde ayer"]);
    let [first] = server.client.staff().queue("group=true").try_into().unwrap();
    assert!(first["damage"].is_object() && first["same_sender"][0]["damage"].is_object());
}

#[test]
fn a_half_written_message_waits_until_it_is_whole() {
    let device = with_phone();
    deliver(&device, 1, "0500031F0101", &"Me salió un sarpullido".encode_utf16().collect::<Vec<_>>());
    run_gammu(&device, &[]);
    let whole = fs::read(&device.files("inbox")[0]).unwrap();
    let slow = "IN20270301_101400_00_+34777_00.txt";
    device.drop_in_inbox(slow, &whole[..whole.len() - 150]);
    device.drop_in_inbox("IN20270301_101401_00_+34778_00.txt", utf16("More may follow in this format"));
    device.configure("[sms]\nsettle_seconds = 600");

    let server = device.serve();
    inbox_holds(&device, 2);
    assert_eq!(server.client.staff().queue("").len(), 1);
    device.drop_in_inbox(slow, &whole);
    inbox_holds(&device, 1);
    assert_eq!(device.texts(), ["Me salió un sarpullido"; 2]);
}

#[test]
fn a_truncated_file_is_kept_and_reported_and_bad_files_block_no_other() {
    let device = Device::new();
    device.configure(QUICK);
    let cut = &utf16("no puedo respirar desde")[..41];
    device.drop_in_inbox("IN20270301_101501_00_+34601_00.txt", cut);
    device.drop_in_inbox("IN-notes.txt", "not Gammu's");
    device.drop_in_inbox("IN20270301_101502_00_+34602_00.txt", utf16("Tengo tos"));
    let server = device.serve();
    inbox_holds(&device, 1);

    let mut records = device.export();
    records.sort_by_key(|record| record["sender"].to_string());
    let [damaged, whole] = records.try_into().unwrap();
    assert_eq!((&damaged["text"], &whole["text"]), (&json!("no puedo respirar d\u{fffd}"), &json!("Tengo tos")));
    assert_eq!((&damaged["damage"]["files"][0]["bytes"], &damaged["predicted"]["urgent"]), (&json!(cut), &json!(true)));
    let staff = server.client.staff();
    eventually("staff are told", || (staff.notices() == ["inbox", "damaged-sms"]).then_some(()));
}

#[test]
fn a_name_that_gammu_uses_again_holds_a_new_message() {
    let device = Device::new();
    device.configure(QUICK);
    let _server = device.serve();
    for text in ["primero", "segundo"] {
        device.drop_in_inbox("IN20270301_101500_00_+34600_00.txt", utf16(text));
        inbox_holds(&device, 0);
    }
    assert_eq!(device.texts(), ["primero", "segundo"]);
}
