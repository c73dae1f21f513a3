//! The staff's queue and their edits.

use schema::{ExportLine, Record};
use serde_json::{Value, json};

use super::device::{Device, PASSPHRASE};
use super::export::csv_rows;

#[test]
fn the_queue_is_ordered_grouped_and_searched_and_offers_unflagged_messages() {
    let device = Device::new();
    let server = device.serve();
    let sent = [
        ("What time do you open tomorrow?", "+34 600 1"),
        ("Zoloft gives me nausea", "+346002"),
        ("У меня болит голова", "+346003"),
        ("No puedo respirar", "+346001"),
        ("Thanks, see you on Tuesday", "+346004"),
    ];
    for (text, sender) in sent {
        server.client.post(json!({"text": text, "sender": sender})).ok();
    }
    let staff = server.client.staff();
    let seqs = |records: &[Value]| records.iter().map(|record| record["seq"].as_i64().unwrap()).collect::<Vec<_>>();
    assert_eq!(seqs(&staff.queue("limit=3")), [4, 3, 2]);
    assert_eq!(seqs(&staff.queue("q=N%C3%81USEA")), [2]);
    assert_eq!(seqs(&staff.queue("sender_of=1")), [4, 1]);

    let page = staff.get("/v1/messages?state=new&group=true&limit=2").ok();
    assert_eq!(seqs(page["messages"][0]["same_sender"].as_array().unwrap()), [1]);
    assert_eq!((&page["total"], seqs(page["spot_checks"].as_array().unwrap())), (&json!(4), vec![5]));
    let overview = staff.get("/v1/overview").ok();
    assert!(overview["oldest_new"]["seq"] == 1 && overview["free_bytes"].as_u64() > Some(0));
}

#[test]
fn a_stale_edit_is_refused_and_an_erased_record_is_gone() {
    let device = Device::new();
    let server = device.serve();
    server.client.post(json!({"text": "Zoloft gives me nausea"})).ok();
    let staff = server.client.staff();
    let edit = |edit| staff.send("PATCH", "/v1/messages/1", edit);
    let record = edit(json!({"revision": 1, "verdict": "yes"})).ok();
    assert_eq!((&record["state"], &record["history"][0]["author"]), (&json!("new"), &json!("Ana")));
    assert_eq!(edit(json!({"revision": 1, "verdict": "no"})).status, 409);
    assert_eq!(edit(json!({"revision": 2, "spans": {"drug": [[0, 99]]}})).status, 400);
    assert_eq!(staff.get("/v1/counts?period=month").ok()["confirmed"], 1);

    staff.send("DELETE", "/v1/messages/1?revision=2", json!({})).ok();
    assert_eq!(staff.get("/v1/messages/1").status, 404);
    assert!(staff.queue("q=zoloft").is_empty() && device.export().iter().all(|line| line["text"].is_null()));
}

#[test]
fn an_edit_with_an_unknown_field_is_refused_whole() {
    let device = Device::new();
    let server = device.serve();
    server.client.post(json!({"text": "Zoloft gives me nausea"})).ok();
    let staff = server.client.staff();
    for name in ["notes", "answers", "author", "Verdict"] {
        let reply = staff.send("PATCH", "/v1/messages/1", json!({"revision": 1, "state": "closed", name: null}));
        assert!(reply.status == 400 && reply.json["error"].as_str().unwrap().contains(name), "{name}");
    }
    assert_eq!(staff.get("/v1/messages/1").ok()["history"], json!([]));
}

#[test]
fn a_raised_message_leads_the_queue_and_is_exported_as_a_persons_word_and_reads_back() {
    let device = Device::new();
    let server = device.serve();
    for text in ["Zoloft gives me nausea", "Thanks, see you on Tuesday", "What time do you open tomorrow?"] {
        server.client.post(json!({"text": text})).ok();
    }
    let staff = server.client.staff();
    staff.send("PATCH", "/v1/messages/2", json!({"revision": 1, "serious": true})).ok();
    staff.send("PATCH", "/v1/messages/3", json!({"revision": 1, "urgent": true})).ok();
    let queue: Vec<_> =
        staff.queue("").iter().map(|record| json!([record["seq"], record["urgent"], record["serious"]])).collect();
    assert_eq!(json!(queue), json!([[3, true, false], [2, false, true], [1, false, false]]));

    let lines = device.export();
    let said = |line: &Value| {
        json!([line["urgent"], line["serious"], line["predicted"]["urgent"], line["predicted"]["serious"]])
    };
    let expected = json!([[null, null, false, false], [null, true, false, false], [true, null, false, false]]);
    assert_eq!(lines.iter().map(said).collect::<Value>(), expected);
    let read_back = lines.into_iter().map(|line| Record::from(serde_json::from_value::<ExportLine>(line).unwrap()));
    let key = store::Keyring::load(&device.path("data")).unwrap().unlock("Ana", &PASSPHRASE.into()).unwrap();
    let stored = store::Store::open(&device.path("data")).unwrap().records(&key, &[1, 2, 3]).unwrap();
    assert_eq!(read_back.collect::<Vec<_>>(), stored);

    let rows = csv_rows(&device).into_iter();
    let cells = rows.map(|row| ["raised_urgent", "raised_serious", "predicted_urgent"].map(|name| row[name] == "true"));
    assert_eq!(cells.collect::<Vec<_>>(), [[false; 3], [false, true, false], [true, false, false]]);
}

#[test]
fn erasing_a_record_erases_its_drafts_and_leaves_its_senders_others_to_be_found() {
    let device = Device::new();
    let server = device.serve();
    for sender in ["+34 612 345 678", "+34612345678"] {
        server.client.post(json!({"text": "tos", "sender": sender})).ok();
    }
    let (staff, draft) = (server.client.staff(), json!({"revision": 1, "note": "half a"}));
    for path in ["/v1/drafts/1", "/v1/drafts/2"] {
        staff.send("PUT", path, draft.clone()).ok();
    }
    let sender_key = staff.get("/v1/messages/1").ok()["sender_key"].take();
    staff.send("DELETE", "/v1/messages/1?revision=1", json!({})).ok();
    assert_eq!(staff.send("PUT", "/v1/drafts/1", draft.clone()).status, 404);
    assert_eq!(staff.get("/v1/drafts").ok(), json!({"2": draft}));
    assert_eq!(staff.queue(&format!("sender_key={}", sender_key.as_str().unwrap())).len(), 1);
    assert_eq!(staff.get("/v1/messages?sender_of=1").json["code"], "gone");
}

#[test]
fn a_medicine_is_counted_under_one_name_whether_it_was_marked_or_answered() {
    let device = Device::new();
    let server = device.serve();
    for (id, text, medicine) in [("a", "Zoloft gives me nausea", "Sertralina"), ("b", "Tengo náuseas", "zoloft")] {
        let report = json!({"id": id, "lang": "es", "text": text, "answers": {"medicine": medicine}});
        server.client.send("POST", "/v1/kiosk", report).ok();
    }
    let staff = server.client.staff();
    for record in staff.queue("") {
        let edit = json!({"revision": record["revision"], "verdict": "yes"});
        staff.send("PATCH", &format!("/v1/messages/{}", record["seq"]), edit).ok();
    }
    let [drug] = staff.get("/v1/counts").ok()["drugs"].as_array().unwrap().clone().try_into().unwrap();
    let total: u64 = drug["counts"].as_array().unwrap().iter().filter_map(Value::as_u64).sum();
    assert_eq!((&drug["name"], total), (&json!("sertraline"), 2));
}

#[test]
fn each_built_in_danger_sign_has_a_spanish_name() {
    let device = Device::new();
    let names = String::from_utf8(device.serve().client.get("/assets/sign-names.js").bytes).unwrap();
    let list = std::fs::read_to_string(end_to_end::root().join("firmware/lexicon/data/danger-signs.txt")).unwrap();
    let signs: Vec<_> = list.lines().filter_map(|line| line.strip_prefix('[')?.strip_suffix(']')).collect();
    let unnamed: Vec<_> = signs.iter().filter(|sign| !names.contains(&format!("[\"{sign}\", "))).collect();
    assert!(!signs.is_empty() && unnamed.is_empty(), "add these to sign-names.js: {unnamed:?}");
}

#[test]
fn a_time_is_not_doubtful_once_staff_have_vouched_for_the_clock() {
    let device = Device::new();
    let server = device.serve();
    server.client.staff().send("POST", "/v1/clock", json!({})).ok();
    server.client.post(json!({"text": "tos"})).ok();
    assert_eq!(device.export()[0]["time_doubtful"], false);
}

#[test]
fn a_death_stands_after_the_urgent_messages_and_gets_no_alarm_at_the_kiosk() {
    let device = Device::new();
    let server = device.serve();
    server.client.post(json!({"text": "Zoloft gives me nausea"})).ok();
    let report =
        json!({"id": "k", "lang": "es", "text": "Mi abuelo falleció dos días después de empezar el tratamiento"});
    assert_eq!(server.client.send("POST", "/v1/kiosk", report).ok()["urgent"], false);
    server.client.post(json!({"text": "No puedo respirar"})).ok();

    let (staff, waiting) = (server.client.staff(), || server.client.get("/v1/status").ok()["serious_waiting"].clone());
    let queue = staff.queue("");
    assert_eq!(json!([queue[0]["seq"], queue[1]["seq"], queue[2]["seq"], waiting()]), json!([3, 2, 1, 1]));
    staff.send("POST", "/v1/messages/2/open", json!({})).ok();
    assert_eq!((waiting(), &device.export()[1]["predicted"]["serious_reasons"]), (json!(0), &json!(["death"])));
}
