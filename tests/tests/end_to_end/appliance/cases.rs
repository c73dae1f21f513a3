//! Cases, through their routes.

use jiff::civil::Date;
use jiff::{ToSpan, ZonedDateTime};
use serde_json::{Value, json};

use super::device::{Device, PASSPHRASE};
use super::sites::{fields, first_row};

const PHONE: &str = "+12025550114";

fn days_ago(days: i32) -> Date {
    ZonedDateTime::now().date() - days.days()
}

#[test]
fn a_case_is_filled_in_from_its_messages_and_a_later_one_overwrites_nothing() {
    let device = Device::new();
    let server = device.serve();
    let first = "Mi hija de 6 años tiene ronchas desde que toma amoxicilina 250 mg, lote AX-102";
    let second = "La amoxicilina le dio vómitos también y tuvieron que hospitalizarla";
    for text in [first, second] {
        server.client.post(json!({"text": text, "sender": PHONE})).ok();
    }
    let staff = server.client.staff();
    let case = staff.make_case(1);
    let filled = ["patient.age", "patient.sex", "reporter.contact"].map(|path| &case["case"][path]);
    assert_eq!(json!(filled), json!([6, "female", PHONE]));
    assert_eq!(
        json!(["dose", "lot", "role"].map(|name| fields(&case, "drugs", name))),
        json!([["250 mg"], ["AX-102"], ["suspect"]])
    );
    assert_eq!((&case["missing"], &case["serious"], &case["due"]), (&json!([]), &json!(false), &json!(days_ago(-90))));

    staff.edit(2, json!({"serious": true}));
    staff.edit_case(3, json!({"case": {"patient.age": 7}}));
    for _ in 0..2 {
        let case = staff.send("POST", "/v1/cases/3/messages", json!({"message": 2})).ok();
        assert_eq!(fields(&case, "reactions", "words"), ["ronchas", "vómitos"]);
        assert_eq!((fields(&case, "drugs", "name").len(), &case["case"]["patient.age"]), (1, &json!(7)));
        assert_eq!(case["case"]["narrative"], format!("{0}: {first}\n\n{0}: {second}", days_ago(0)));
        assert_eq!((&case["due"], case["history"].as_array().unwrap().len()), (&json!(days_ago(-15)), 3));
    }
    assert_eq!((staff.queue("").len(), staff.counted("drugs", "")), (2, vec![("amoxicillin".into(), 1)]));
    assert!(
        device
            .files("data")
            .iter()
            .all(|file| !String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains("AX-102"))
    );
}

#[test]
fn a_death_is_ticked_on_one_reaction_and_not_on_all_that_came_before_it() {
    let device = Device::new();
    let server = device.serve();
    let text = "My father had a headache, a rash and a fever after the vaccine, and he died two days later";
    assert_eq!(server.client.post(json!({"text": text})).ok()["serious_reasons"], json!(["death"]));
    let case = server.client.staff().make_case(1);
    assert!(fields(&case, "reactions", "words").len() >= 3, "{case}");
    assert_eq!(fields(&case, "reactions", "serious"), [json!(["death"])]);
}

#[test]
fn a_case_says_what_it_lacks_and_is_due_until_it_is_sent_and_again_once_it_changes() {
    let device = Device::new();
    device.configure("cases.other_days = 30");
    let server = device.serve();
    server.client.post(json!({"text": "Good morning"})).ok();
    let staff = server.client.staff();
    assert_eq!(staff.make_case(1)["missing"], json!(["patient", "reporter", "drug", "reaction"]));
    let overdue = || staff.get("/v1/cases?overdue=true").ok()["total"].take();
    let standing = |edit: Value| {
        let case = staff.edit_case(2, edit);
        json!([case["due"], case["follow_up"], overdue()])
    };
    assert_eq!(standing(json!({"case": {"received": days_ago(30)}})), json!([days_ago(0), false, 0]));
    assert_eq!(standing(json!({"case": {"reactions.1.outcome": "fatal"}})), json!([days_ago(15), false, 1]));
    assert_eq!(standing(json!({"sent": true})), json!([null, false, 0]));
    assert_eq!(standing(json!({"case": {"drugs.1.lot": "7"}})), json!([days_ago(-15), true, 0]));
}

#[test]
fn two_members_changes_to_a_case_merge_by_field_and_a_wrong_one_changes_nothing() {
    let device = Device::new();
    device.add_colleague();
    let server = device.serve();
    server.client.post(json!({"text": "Zoloft gives me nausea"})).ok();
    let (ana, bo) = (server.client.staff(), server.client.signed_in("Bo", PASSPHRASE));
    let drug = first_row(&ana.make_case(1), "drugs");
    ana.edit_case(2, json!({"case": {format!("{drug}.dose"): "50 mg"}}));
    let on_first_revision = |mut edit: Value| {
        edit["revision"] = 1.into();
        bo.send("PATCH", "/v1/cases/2", edit)
    };
    assert_eq!(on_first_revision(json!({"case": {format!("{drug}.dose"): "5 mg"}})).json["code"], "stale");
    assert_eq!(on_first_revision(json!({"sent": true})).json["code"], "stale");
    assert_eq!(ana.send("PATCH", "/v1/cases/2", json!({"revision": 1, "sent": true})).json["code"], "stale");
    let merged = on_first_revision(json!({"case": {format!("{drug}.lot"): "77"}})).ok();
    assert_eq!([fields(&merged, "drugs", "dose"), fields(&merged, "drugs", "lot")], [["50 mg"], ["77"]]);

    let refusal = ana.try_edit("/v1/cases/2", json!({"case": {"narrative": "x", format!("{drug}.started"): "3/4/27"}}));
    assert_eq!((refusal.status, &refusal.json["field"]), (400, &json!(format!("{drug}.started"))));
    for (path, edit) in [
        ("/v1/cases/2", json!({"state": "new"})),
        ("/v1/messages/1", json!({"state": "case"})),
        ("/v1/messages/1", json!({"case": {"narrative": "x"}})),
    ] {
        assert_eq!(ana.try_edit(path, edit).status, 400);
    }
    assert_eq!(ana.get("/v1/cases/2").ok(), merged);
}

#[test]
fn a_case_can_be_erased_alone_but_cannot_outlast_a_message_that_it_has_held() {
    let device = Device::new();
    let server = device.serve();
    for text in ["Zoloft gives me nausea", "It is Xiomara's rash"] {
        server.client.post(json!({"text": text})).ok();
    }
    let staff = server.client.staff();
    staff.make_case(1);
    staff.erase(3, "").ok();
    staff.make_case(1);
    staff.send("POST", "/v1/cases/4/messages", json!({"message": 2})).ok();
    staff.edit_case(4, json!({"case": {format!("messages.{}", staff.record(2)["id"].as_str().unwrap()): null}}));

    let refusal = staff.erase(2, "");
    assert_eq!((refusal.status, &refusal.json["cases"], device.texts().len()), (409, &json!([4]), 2));
    staff.erase(2, "&with_cases=true").ok();
    assert_eq!((staff.get("/v1/cases").ok()["total"].take(), device.texts().len()), (json!(0), 1));
    assert!(!json!(device.export()).to_string().contains("Xiomara"));
}

#[test]
fn a_case_is_salvaged_from_a_damaged_database_as_a_case() {
    let device = Device::new();
    let server = device.serve();
    server.client.post(json!({"text": "Zoloft gives me nausea"})).ok();
    let case = server.client.staff().make_case(1);
    server.stop();
    let mut bytes = device.bytes("data/messages.db");
    bytes[..4096].fill(0);
    device.write("data/messages.db", bytes);
    let server = device.serve();
    let staff = server.client.staff();
    assert_eq!((staff.get("/v1/cases/2").ok(), staff.queue("").len()), (case, 1));
}
