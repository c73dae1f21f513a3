//! Messages from programs and from the kiosk, and the alert.

use std::fs;
use std::time::Instant;

use end_to_end::{json_lines, tamiz};
use serde_json::{Value, json};
use shared::bundle::Tag;

use super::bundles::{default_bundle, with_section};
use super::device::{Client, Device, eventually, failure};

#[test]
fn a_posted_message_gets_the_result_that_screen_gives() {
    let (device, text) = (Device::new(), "😀 Zoloft gives me nausea");
    let server = device.serve();
    let answer = server.client.post(json!({"id": "m1", "text": text})).ok();
    let screened = json_lines(tamiz().args(["screen", "--text", text])).remove(0);
    for field in ["text", "flags", "urgent", "spans"] {
        assert_eq!(answer[field], screened[field], "{field}");
    }
    assert_eq!((&answer["id"], &answer["screened"]), (&json!("m1"), &json!(true)));
}

#[test]
fn a_repeat_is_one_record_also_after_a_crash_and_the_same_id_with_another_text_loses_neither() {
    let (device, message) = (Device::new(), json!({"id": 7, "text": "me duele la cabeza", "sender": "+34600"}));
    let first = device.serve().client.post(message.clone()).ok();
    let server = device.serve();
    for _ in 0..2 {
        assert_eq!(server.client.post(message.clone()).ok(), first);
    }
    server.client.post(json!({"id": 7, "text": "y la espalda", "sender": "+34600"})).ok();
    assert_eq!(server.client.staff().queue("").len(), 2);
    assert_eq!(device.texts(), ["me duele la cabeza", "y la espalda"]);
}

#[test]
fn long_numeric_ids_keep_every_digit_and_half_an_emoji_is_replaced() {
    let device = Device::new();
    let server = device.serve();
    let post = |path, body: &str| server.client.try_send("POST", path, body.as_bytes()).unwrap();
    let ids = ["12345678901234567890123", "12345678901234567890124"];
    for id in ids {
        let reply = post("/v1/messages", &format!(r#"{{"id": {id}, "sender": {id}, "text": "tos"}}"#));
        assert!(reply.bytes.starts_with(format!(r#"{{"id":{id},"#).as_bytes()));
    }
    post("/v1/messages", r#"{"text": "\ude00 \\ud83d \uD83D\ud83d\ude00 \ud83d"}"#).ok();
    post("/v1/kiosk", r#"{"id": "k", "lang": "es", "text": "tos\ud83d", "answers": {"patient": "yo\ud83d"}}"#).ok();

    let records = device.export();
    assert!(ids.iter().zip(&records).all(|(id, record)| record["client_id"] == *id && record["sender"] == *id));
    assert_eq!(records[2]["text"], "\u{fffd} \\ud83d \u{fffd}😀 \u{fffd}");
    assert_eq!(records[3]["answers"]["patient"], "yo\u{fffd}");
}

#[test]
fn a_bad_request_is_told_what_is_wrong_and_stores_nothing() {
    let device = Device::new();
    let server = device.serve();
    let cases = [
        (json!({"id": "a"}), 400, "missing field `text`"),
        (json!({"text": " \n"}), 400, "empty"),
        (json!({"text": "tos", "sender": ["a"]}), 400, "a string or a number"),
        (json!({"text": "a".repeat(100_001)}), 413, "split it"),
        (json!({"text": "a".repeat(5 << 20)}), 413, "send less"),
    ];
    for (body, status, advice) in cases {
        let reply = server.client.post(body);
        assert!(reply.status == status && reply.json["error"].as_str().unwrap().contains(advice), "{}", reply.json);
    }
    assert!(device.texts().is_empty());
    let staff = server.client.staff();
    for (path, status, advice) in [("/v1/export?format=xls", 400, "csv"), ("/v1/kiosk", 405, "Method")] {
        let reply = staff.get(path);
        assert!(reply.status == status && reply.json["error"].as_str().unwrap().contains(advice), "{}", reply.json);
    }
}

#[test]
fn a_message_that_the_model_fails_on_is_kept_and_its_danger_sign_is_found() {
    let device = Device::new();
    fs::create_dir(device.path("data/models")).unwrap();
    // The id of the token that begins each window becomes one that the network lacks.
    let broken =
        with_section(&default_bundle(), Tag::VOCAB, |vocab| [&vocab[..1], b"\xff\xff\x7f", &vocab[2..]].concat());
    device.write("data/models/0001-serial-1.tamiz", broken);
    let server = device.serve();
    let answer = server.client.post(json!({"text": "no puedo respirar"})).ok();
    assert_eq!((&answer["screened"], &answer["urgent"]), (&json!(false), &json!(true)));
    let record = server.client.staff().queue("").remove(0);
    assert_eq!((&record["text"], &record["score"]), (&json!("no puedo respirar"), &json!(null)));
}

#[test]
fn the_kiosks_answers_reach_their_message_after_a_restart_and_the_kiosk_gets_no_score() {
    let device = Device::new();
    let mut report = json!({"id": "k", "lang": "es", "text": "Tengo mareos desde ayer"});
    let answer = device.serve().client.send("POST", "/v1/kiosk", report.clone()).ok();
    assert_eq!(answer, json!({"urgent": false, "ask_medicine": true}));

    report["answers"] = json!({"medicine": "ibuprofeno", "patient": "mi hijo, que no puede respirar", "contact": ""});
    let server = device.serve();
    assert_eq!(server.client.send("POST", "/v1/kiosk", report.clone()).ok()["urgent"], true);
    let [record] = device.export().try_into().unwrap();
    assert_eq!((&record["answers"], &record["predicted"]["urgent"]), (&report["answers"], &json!(true)));
}

/// Sends a report, or the same one again with an answer to one question.
fn visit(client: &Client, text: &str, answer: Option<(&str, &str)>) -> Value {
    let answers = answer.map(|(question, answer)| json!({question: answer}));
    client.send("POST", "/v1/kiosk", json!({"id": "k", "lang": "en", "text": text, "answers": answers})).ok()
}

#[test]
fn answers_are_screened_by_the_patterns_and_the_model_and_the_record_names_the_sign() {
    let device = Device::new();
    let server = device.serve();
    // No pattern knows the first wording, and the model may name its sign or not.
    let cases = [
        ("I feel a bit dizzy", ("patient", "mi madre, está tirada en el suelo y no me contesta"), Some("")),
        ("Mi hijo tiene sueño", ("medicine", "30 pastillas de paracetamol"), Some("overdose")),
        ("I am bleeding", ("patient", "me, 30 weeks pregnant"), Some("danger in pregnancy")),
        ("I have a mild rash", ("medicine", "my seizure medicine"), None),
        ("Tengo fiebre", ("patient", "yo, 41 años"), None),
        ("Tengo un poco de acidez", ("medicine", "las gotas para los desmayos"), None),
        ("I have heartburn", ("medicine", "naproxen, 30 tablets a month"), None),
        ("Tengo un poco de tos", ("contact", "Lucía 600 111 222"), None),
    ];
    for (seq, (text, answer, sign)) in (1..).zip(cases) {
        visit(&server.client, text, None);
        assert_eq!(visit(&server.client, text, Some(answer))["urgent"], sign.is_some(), "{answer:?}");
        let record = server.client.staff().get(&format!("/v1/messages/{seq}")).ok();
        let reasons = record["urgent_reasons"].as_array().map(|reasons| json!(reasons).to_string());
        assert!(reasons.is_some() == sign.is_some() && reasons.unwrap_or_default().contains(sign.unwrap_or_default()));
    }
    assert_eq!(device.export()[1]["predicted"]["urgent_reasons"], json!(["overdose"]));
}

#[test]
fn the_kiosk_asks_for_the_medicine_unless_each_one_is_named() {
    let device = Device::new();
    let server = device.serve();
    for (taken, asks) in
        [("ibuprofen", false), ("antibiotics", true), ("the vaccine", true), ("aspirin and antibiotics", true)]
    {
        let answer = visit(&server.client, &format!("I got a rash after {taken}"), None);
        assert_eq!(answer["ask_medicine"], asks, "{taken}");
    }
}

#[test]
fn late_answers_do_not_bring_an_erased_record_back_but_their_danger_sign_reaches_staff() {
    let (device, text) = (Device::new(), "I have a mild rash");
    visit(&device.serve().client, text, None);
    device.serve().client.staff().send("DELETE", "/v1/messages/1?revision=1", json!({})).ok();
    let server = device.serve();
    assert_eq!(visit(&server.client, text, Some(("contact", "Lucía 600 111 222")))["urgent"], false);
    assert!(device.texts().is_empty());

    for _ in 0..2 {
        assert_eq!(visit(&server.client, text, Some(("patient", "my son can't breathe")))["urgent"], true);
    }
    assert_eq!(device.texts(), ["my son can't breathe"]);
    assert_eq!(server.client.get("/v1/status").ok()["urgent_waiting"], 1);
}

#[test]
fn a_flood_of_urgent_messages_runs_the_alert_for_the_first_and_the_last_and_at_a_bounded_rate() {
    let device = Device::new();
    device.configure("alert.command = ['sh', '-c', 'echo $TAMIZ_WAITING >> alerts']");
    let (start, server) = (Instant::now(), device.serve());
    let post = || server.client.post(json!({"text": "I can't breathe"})).ok();
    let has_run = |waiting| eventually("the command runs", || device.read("alerts").ends_with(waiting).then_some(()));
    post();
    has_run("1\n");
    (1..30).for_each(|_| drop(post()));
    has_run("30\n");
    assert!(device.read("alerts").lines().count() as u64 <= 1 + start.elapsed().as_secs() / 5);
}

#[test]
fn an_urgent_message_raises_the_banner_and_the_command_until_it_is_opened() {
    let device = Device::new();
    let script = "{ echo \"ran $TAMIZ_WAITING $0 $*\"; env; cat; } >> alerts";
    device.configure(&format!("[alert]\ncommand = ['sh', '-c', '{script}', '$(touch run) ; x']"));
    let runs = |count| {
        eventually("the command runs", || (device.read("alerts").matches("ran 1 ").count() == count).then_some(()))
    };
    let server = device.serve();
    server.client.post(json!({"text": "Gracias por todo"})).ok();
    server.client.post(json!({"text": "I can't breathe $(touch run) zebra", "sender": "`touch run`"})).ok();
    runs(1);
    drop(server);

    let server = device.serve();
    runs(2);
    let (staff, waiting) = (server.client.staff(), || server.client.get("/v1/status").ok()["urgent_waiting"].clone());
    let seq = staff.queue("")[0]["seq"].clone();
    assert_eq!(waiting(), 1);
    staff.send("POST", &format!("/v1/messages/{seq}/open"), json!({})).ok();
    assert_eq!(waiting(), 0);
    assert!(device.read("alerts").contains("ran 1 $(touch run) ; x") && !device.read("alerts").contains("zebra"));
    assert!(!device.path("run").exists());
}

#[test]
fn one_wrong_line_of_the_settings_or_the_signs_loses_nothing_else_and_the_notice_quotes_it() {
    let device = Device::new();
    device.configure("[alert]\nrepeat_minutes = \"5\"\ncommand = ['touch', 'rang']");
    device.write("data/danger-signs.txt", b"[cholera]\nsunken eyes.\nrice water\ndeshidrataci\xf3n");
    let server = device.serve();
    assert_eq!(server.client.post(json!({"text": "like rice water"})).ok()["urgent_reasons"], json!(["cholera"]));
    eventually("the command runs", || device.path("rang").exists().then_some(()));
    let notices = server.client.staff().get("/v1/overview").ok()["notices"].to_string();
    for part in ["tamiz.toml:3", "repeat_minutes", "danger-signs.txt:2", "sunken eyes.", "danger-signs.txt:4"] {
        assert!(notices.contains(part), "{notices}");
    }
}

#[test]
fn broken_settings_and_a_failing_alert_are_reported_and_stop_nothing() {
    let device = Device::new();
    device.configure("idle_secs = 5\nalert.command = ['touch', 'rang']");
    device.write("data/danger-signs.txt", [0xff, 0x00, 0xc3]);
    let server = device.serve();
    assert_eq!(server.client.post(json!({"text": "I can't breathe"})).ok()["urgent"], true);
    assert_eq!(server.client.staff().notices(), ["settings", "danger-signs"]);
    assert_eq!(device.export()[0]["site"], "Clínica Sur");
    eventually("the command runs", || device.path("rang").exists().then_some(()));
    assert!(failure(&mut device.command("serve --listen 127.0.0.1:0")).contains("another server"));
    drop(server);

    device.configure("[alert]\ncommand = ['/no/such/buzzer']");
    let server = device.serve();
    let staff = server.client.staff();
    eventually("staff are told", || staff.notices().contains(&"alert".into()).then_some(()));
}
