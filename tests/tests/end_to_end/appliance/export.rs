//! Exports, from the command line and from the page's route.

use std::collections::HashMap;
use std::fs;

use end_to_end::stdout;
use schema::{ExportLine, Record};
use serde_json::json;
use store::SecretKey;

use super::device::{Device, failure};

pub fn csv_rows(device: &Device) -> Vec<HashMap<String, String>> {
    let csv = stdout(&mut device.unlocking("export --format csv"));
    let mut reader = csv::Reader::from_reader(csv.strip_prefix('\u{feff}').unwrap().as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn labels_and_spans_hold_only_what_a_person_asserted() {
    let device = Device::new();
    let server = device.serve();
    let staff = server.client.staff();
    let spans = json!({"reaction": [[16, 22]], "disease": []});
    let edits = [json!({"state": "closed"}), json!({"verdict": "unsure"}), json!({"verdict": "no", "spans": spans})];
    for (seq, mut edit) in (1..).zip(edits) {
        server.client.post(json!({"text": "Zoloft gives me nausea"})).ok();
        edit["revision"] = 1.into();
        staff.send("PATCH", &format!("/v1/messages/{seq}"), edit).ok();
    }
    let lines = device.export();
    let asserted: Vec<_> = lines.iter().map(|line| json!([line["labels"], line["spans"], line["urgent"]])).collect();
    assert_eq!(asserted, [json!([{}, {}, null]), json!([{}, {}, null]), json!([{"ade": false}, spans, null])]);
    assert!(
        lines.iter().all(|line| line["predicted"]["flags"]["ade"]["score"].is_f64() && line["site"] == "Clínica Sur")
    );
    assert_ne!(lines[0]["id"], lines[1]["id"]);
    assert_eq!(
        staff.get("/v1/export?format=jsonl").bytes,
        stdout(&mut device.unlocking("export --format jsonl")).as_bytes()
    );
}

#[test]
fn scripts_sql_and_formulas_stay_text_in_the_database_and_the_csv() {
    let device = Device::new();
    let server = device.serve();
    let long = "niño ".repeat(7_000);
    let texts = ["=cmd()", "<script>alert(1)</script>", "'); DROP TABLE messages; --", "a,\"b\"\nñ", &long];
    for text in texts {
        server.client.post(json!({"text": text, "sender": "0034600111222", "id": "@SUM(1)"})).ok();
    }
    assert_eq!(device.texts(), texts);

    let rows = csv_rows(&device);
    let cells: Vec<_> = rows.iter().map(|row| row["text"].as_str()).collect();
    assert_eq!(cells[..4], ["'=cmd()", texts[1], texts[2], texts[3]]);
    assert_eq!((&*rows[0]["sender"], &*rows[0]["client_id"]), ("'0034600111222", "'@SUM(1)"));
    assert!(cells[4..].concat() == long && cells.iter().all(|cell| cell.chars().count() < 32_767));
    assert_eq!((&rows[5]["id"], &*rows[5]["part"]), (&rows[4]["id"], "2"));
}

#[test]
fn a_clients_own_time_and_fields_reach_staff_and_both_exports_and_read_back() {
    let device = Device::new();
    let server = device.serve();
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let (received, deep) = ("2027-03-01 10:15", nested(200));
    let body = format!(
        r#"{{"text": "tos", "received": "{received}", "patient_id": 12345678901234567890123, "site": "=A1",
            "visit": {{"kg": 61.5, "doses": [1, 1e999, null]}}, "deep": {deep}}}"#
    );
    server.client.try_send("POST", "/v1/messages", body.as_bytes()).unwrap().ok();

    let (view, line) = (server.client.staff().get("/v1/messages/1").ok(), device.export().remove(0));
    let extra = &view["extra"];
    assert_eq!((&extra["patient_id"], &extra["site"]), (&json!("12345678901234567890123"), &json!("=A1")));
    assert_eq!(extra["visit"], json!({"kg": 61.5, "doses": [1, "1e999", null]}));
    assert_eq!(extra["deep"].to_string().replace('"', ""), deep);
    assert!(view["received"] == received && view["site"] == "Clínica Sur");

    let read_back = Record::from(serde_json::from_value::<ExportLine>(line).unwrap()).message;
    assert_eq!((read_back.received.as_deref(), &json!(read_back.extra)), (Some(received), extra));
    let row = &csv_rows(&device)[0];
    assert_eq!((&*row["received"], &row["extra"]), (received, &extra.to_string()));
}

#[test]
fn an_export_to_a_file_must_say_whether_it_is_encrypted() {
    let device = Device::new();
    let error = failure(&mut device.unlocking("export --format csv --output all.csv"));
    assert!(error.contains("--encrypt") && error.contains("--plain") && !device.path("all.csv").exists());
    stdout(&mut device.unlocking("export --format csv --plain --output all.csv"));
    assert_eq!(device.read("all.csv"), stdout(&mut device.unlocking("export --format csv")));
}

#[test]
fn an_encrypted_export_opens_only_with_headquarters_key() {
    let ((headquarters, public), device) = (SecretKey::generate().unwrap(), Device::blank());
    device.init(&["--headquarters-key", &public.to_string()]);
    assert_eq!(device.read("recovery.key"), "");
    let server = device.serve();
    server.client.post(json!({"text": "Zoloft gives me nausea"})).ok();

    let mut export = device.unlocking("export --format csv --encrypt --output stick.age");
    stdout(&mut export);
    assert!(failure(&mut export).contains("exists"));
    let plain = stdout(&mut device.unlocking("export --format csv"));
    let from_page = server.client.staff().get("/v1/export?format=csv&encrypt=true").bytes;
    for sealed in [fs::read(device.path("stick.age")).unwrap(), from_page] {
        assert_eq!(*headquarters.open(&sealed).unwrap(), plain.as_bytes());
        assert!(SecretKey::generate().unwrap().0.open(&sealed).is_err());
    }
}
