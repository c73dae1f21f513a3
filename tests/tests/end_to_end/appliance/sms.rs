//! SMS, from files and from Gammu SMSD itself with its dummy phone.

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
fn deliver(device: &Device, place: u8, header: &str, units: &[u16]) {
    let hex: Vec<_> = units.iter().map(|unit| format!("{unit:04X}")).collect();
    let text: String =
        hex.chunks(50).zip(0..).map(|(line, number)| format!("Text{number:02} = {}\n", line.concat())).collect();
    let fields =
        format!("PDU = Deliver\nDateTime = 20270301T1015{place:02}Z\nState = UnRead\nNumber = \"+34600111222\"");
    let coding = format!("Coding = Unicode_No_Compression\nFolder = 1\nLength = {}", units.len());
    device
        .write(&format!("phone/sms/1/{place}"), format!("[SMSBackup000]\n{fields}\nUDH = {header}\n{text}{coding}\n"));
}

/// Starts Gammu with the shipped configuration, but for the phone, the folders and `changes`.
fn gammu(device: &Device, changes: &[(&str, &str)]) -> Process {
    let mut configuration = fs::read_to_string(root().join("packaging/gammu-smsdrc")).unwrap();
    let (phone, folder) = (format!("model = dummy\ndevice = {}", device.path("phone").display()), device.path(""));
    let ours = [
        ("device = /dev/ttyUSB0", &*phone),
        ("connection = at", "connection = none"),
        ("/run/tamiz-sms/", folder.to_str().unwrap()),
    ];
    for (from, to) in ours.iter().chain(changes) {
        assert!(configuration.contains(from), "{from}");
        configuration = configuration.replace(from, to);
    }
    device.write("smsdrc", configuration);
    let mut smsd = Command::new("gammu-smsd");
    smsd.arg("--config").arg(device.path("smsdrc")).env("LC_ALL", "C.UTF-8").stdout(Stdio::null());
    Process(smsd.spawn().expect("Debian's gammu-smsd is installed"))
}

fn with_phone() -> Device {
    let device = Device::new();
    device.configure(QUICK);
    for folder in ["phone/sms/1", "outbox"] {
        fs::create_dir_all(device.path(folder)).unwrap();
    }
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
        let (server, smsd) =
            (device.serve(), gammu(&device, &[("inboxformat = detail", &format!("inboxformat = {format}"))]));
        let staff = server.client.staff();
        let record = eventually("the SMS arrives", || staff.queue("").pop());
        smsd.signal("TERM");
        inbox_holds(&device, 0);
        assert_eq!(device.texts(), [text], "{format}");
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
    let (server, smsd) = (device.serve(), gammu(&device, &[("multiparttimeout = 120", "multiparttimeout = 1")]));
    let staff = server.client.staff();
    let record = eventually("the SMS arrives", || staff.queue("").pop());
    smsd.signal("TERM");
    assert_eq!(record["text"], "Tomo warfarina […] desde ayer");
    assert!(record["damage"].is_object());
}

#[test]
fn a_half_written_message_waits_and_bad_files_block_no_other() {
    let device = Device::new();
    device.configure("[sms]\nsettle_seconds = 1");
    let (slow, whole) = ("inbox/IN20270301_101500_00_+34600_00.txt", utf16("Me salió un sarpullido"));
    let cut = &utf16("no puedo respirar desde")[..41];
    device.write(slow, &whole[..9]);
    device.write("inbox/IN20270301_101501_00_+34601_00.txt", cut);
    device.write("inbox/notes.txt", "not Gammu's");
    device.write("inbox/IN20270301_101502_00_+34602_00.txt", utf16("Tengo tos"));
    let server = device.serve();
    inbox_holds(&device, 3);
    device.write(slow, &whole);
    inbox_holds(&device, 1);

    let records = device.export();
    assert_eq!(device.texts(), ["Tengo tos", "Me salió un sarpullido", "no puedo respirar d\u{fffd}"]);
    assert_eq!(
        (&records[2]["damage"]["files"][0]["bytes"], &records[2]["predicted"]["urgent"]),
        (&json!(cut), &json!(true))
    );
    assert_eq!(server.client.staff().notices(), ["inbox", "damaged-sms"]);
}

#[test]
fn a_name_that_gammu_uses_again_holds_a_new_message() {
    let device = Device::new();
    device.configure(QUICK);
    let _server = device.serve();
    for text in ["primero", "segundo"] {
        device.write("inbox/IN20270301_101500_00_+34600_00.txt", utf16(text));
        inbox_holds(&device, 0);
    }
    assert_eq!(device.texts(), ["primero", "segundo"]);
}
