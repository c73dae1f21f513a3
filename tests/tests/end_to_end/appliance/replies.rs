//! Staff's replies by SMS: through the real Gammu SMSD, through an outbox that nothing sends from, and on the page.

use std::fs;

use end_to_end::stdout;
use serde_json::{Value, json};
use uuid::Uuid;

use super::browser::{Browser, TOUCH_SCREEN};
use super::device::{Client, Device, PASSPHRASE, Reply, eventually};
use super::gammu::{inject, start_service};
use super::pages::sign_in;
use super::sms::{fit_phone, run_gammu_until, utf16};

pub const PERSON: &str = "+34600111222";

/// At this level, Gammu logs each text that it hands to the phone.
const LOG_TEXTS: (&str, &str) = ("logfile = /dev/null", "logfile = /run/tamiz-sms/gammu.log\ndebuglevel = 255");

const OWN_FOLDERS: [(&str, &str); 2] = [
    ("sentsmspath = /run/tamiz-sms/outbox/", "sentsmspath = /run/tamiz-sms/sent/"),
    ("errorsmspath = /run/tamiz-sms/outbox/", "errorsmspath = /run/tamiz-sms/error/"),
];

/// A device with a dummy phone, and the folders of a site's own Gammu.
pub fn with_outbox(settings: &str) -> Device {
    let device = Device::new();
    device.configure(&format!("sms.settle_seconds = 0.1\n{settings}"));
    fit_phone(&device, &[LOG_TEXTS]);
    for folder in ["sent", "error"] {
        fs::create_dir(device.path(folder)).unwrap();
    }
    device
}

/// Has an SMS arrive that the network took at `time`, such as `0301_101500`, and waits until it is stored.
pub fn text_in(device: &Device, time: &str, sender: &str, text: &str) {
    let name = format!("IN2027{time}_00_{sender}_00.txt");
    device.drop_in_inbox(&name, utf16(text));
    eventually("the SMS is taken", || (!device.path("inbox").join(&name).exists()).then_some(()));
}

pub fn thread(staff: &Client, seq: i64) -> Value {
    staff.get(&format!("/v1/threads/{seq}")).ok()
}

pub fn reply(staff: &Client, seq: i64, text: &str) -> Reply {
    let typed = json!({"id": Uuid::new_v4(), "text": text, "to": thread(staff, seq)["to"].as_str().unwrap_or(PERSON)});
    staff.send("POST", &format!("/v1/threads/{seq}"), typed)
}

fn turns(staff: &Client, seq: i64) -> Vec<Value> {
    thread(staff, seq)["turns"].as_array().unwrap().clone()
}

#[track_caller]
pub fn deliveries_become(staff: &Client, seq: i64, expected: &[&str]) {
    let deliveries = || turns(staff, seq).into_iter().filter_map(|turn| turn["reply"].get("delivery").cloned());
    eventually(&format!("{expected:?}"), || (deliveries().collect::<Vec<_>>() == expected).then_some(()));
}

/// Moves what waits in the outbox, as a site's own Gammu does.
pub fn move_outbox_to(device: &Device, folder: &str) {
    for file in device.files("outbox") {
        fs::rename(&file, device.path(folder).join(file.file_name().unwrap())).unwrap();
    }
}

/// What Gammu handed to the phone. Its log spells out only the texts in GSM's alphabet.
fn gammus_log(device: &Device) -> String {
    String::from_utf8_lossy(&fs::read(device.path("gammu.log")).unwrap()).into()
}

#[test]
fn tamiz_sms_sends_the_alert_first_then_each_reply_once_and_none_of_an_erased_record() {
    let device = with_outbox("");
    fs::rename(device.path("phone"), device.path("unplugged")).unwrap();
    let (server, _service) = (device.serve(), start_service(&device));
    let staff = server.client.staff();
    text_in(&device, "0301_101500", PERSON, "Tengo tos");
    text_in(&device, "0301_101501", "+34600999888", "Tengo mocos");
    let typed = json!({"id": Uuid::new_v4(), "text": format!("-xylo ¿{}€?", "ñ".repeat(160)), "to": PERSON});
    for _ in 0..2 {
        staff.send("POST", "/v1/threads/1", typed.clone()).ok();
    }
    reply(&staff, 2, "¿Desde cuándo?").ok();
    let is_given_to_gammu = || {
        let log = fs::read(device.path("spool/spool.db-wal")).ok()?;
        String::from_utf8_lossy(&log).contains("+34600999888").then_some(())
    };
    eventually("both are queued", is_given_to_gammu);
    staff.send("DELETE", "/v1/messages/2?revision=2", json!({})).ok();
    text_in(&device, "0301_101502", PERSON, "No puedo respirar");
    inject(&device, "Urgent");
    deliveries_become(&staff, 1, &["waiting"; 2]);

    fs::rename(device.path("unplugged"), device.path("phone")).unwrap();
    deliveries_become(&staff, 1, &["sent"; 2]);
    let log = eventually("it is logged", || Some(gammus_log(&device)).filter(|log| log.contains("(total: 2)")));
    let sent: Vec<_> = log.lines().filter_map(|line| line.split_once("(total: ")?.1.split(',').next()).collect();
    assert_eq!(sent, ["1) to +12025550100", "1) to +34600111222", "2) to +34600111222"]);
    assert!(log.contains("-xylo ¿ñ") && log.contains("ñ€?") && log.contains("o pida ayuda de emergencia. No espere."));

    eventually("no receipt is left", || device.files("outbox").is_empty().then_some(()));
    for file in ["data", "tmp", "log", "service.log"].into_iter().flat_map(|name| device.files(name)) {
        let content = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
        assert!(["xylo", "00780079", "600111222"].iter().all(|secret| !content.contains(secret)), "{file:?}");
    }
}

#[test]
fn with_a_sites_own_gammu_a_reply_is_sent_only_if_its_folders_tell_sent_from_failed() {
    let device = with_outbox("");
    let server = device.serve();
    let staff = server.client.staff();
    text_in(&device, "0301_101500", PERSON, "Tengo tos");
    let run_gammu = |changes: &[_]| run_gammu_until(&device, changes, "outbox");

    reply(&staff, 1, &"¿Cuántas tomó? 😀 ".repeat(5)).ok();
    run_gammu(&[LOG_TEXTS, OWN_FOLDERS[0], OWN_FOLDERS[1]]);
    deliveries_become(&staff, 1, &["sent"]);
    let log = gammus_log(&device);
    assert!(log.contains("Unicode SMS, length 67") && log.contains("(total: 2) to +34600111222"), "{log}");
    eventually("its text is removed", || device.files("sent").is_empty().then_some(()));

    fs::remove_dir(device.path("error")).unwrap();
    reply(&staff, 1, "Into sent, like a failure").ok();
    move_outbox_to(&device, "sent");
    reply(&staff, 1, "Deleted, like a failure").ok();
    run_gammu(&[]);
    deliveries_become(&staff, 1, &["sent", "unconfirmed", "unconfirmed"]);
    assert_eq!(staff.notices(), [""; 0]);
}

#[test]
fn a_restart_keeps_track_of_replies_and_one_that_fails_or_that_a_reboot_loses_reopens_its_record() {
    let device = with_outbox("");
    let server = device.serve();
    text_in(&device, "0301_101500", PERSON, "Tengo tos");
    let typed = json!({"id": Uuid::new_v4(), "text": "¿Desde cuándo?", "to": PERSON});
    server.client.staff().send("POST", "/v1/threads/1", typed.clone()).ok();
    drop(server);
    move_outbox_to(&device, "sent");

    let server = device.serve();
    let staff = server.client.staff();
    staff.send("POST", "/v1/threads/1", typed).ok();
    deliveries_become(&staff, 1, &["sent"]);
    assert!(device.files("outbox").is_empty());

    reply(&staff, 1, "second").ok();
    staff.edit(1, json!({"state": "closed"}));
    move_outbox_to(&device, "error");
    deliveries_become(&staff, 1, &["sent", "failed"]);
    assert_eq!((staff.queue("state=new").len(), staff.notices()), (1, vec!["sms-unsent".into()]));

    reply(&staff, 1, "third").ok();
    staff.edit(1, json!({"state": "closed"}));
    drop(server);
    move_outbox_to(&device, "tmp");
    let server = device.serve();
    let staff = server.client.staff();
    deliveries_become(&staff, 1, &["sent", "failed", "lost"]);
    assert_eq!(staff.queue("state=new").len(), 1);
}

#[test]
fn the_answer_to_a_reviewers_reply_joins_a_kiosk_messages_thread_and_leads_the_routine_queue() {
    let device = with_outbox("");
    stdout(&mut device.unlocking("staff add Bo --role reviewer --new-passphrase-file passphrase"));
    let server = device.serve();
    let staff = server.client.signed_in("Bo", PASSPHRASE);
    let visit = json!({"id": "k", "lang": "en", "text": "A rash", "answers": {"contact": "Eva, 600 11 12 22"}});
    server.client.send("POST", "/v1/kiosk", visit).ok();
    assert_eq!(thread(&staff, 1)["to"], "600111222");
    reply(&staff, 1, "Does it itch?").ok();
    staff.edit(1, json!({"state": "closed"}));
    text_in(&device, "0301_101500", "+34600999888", "Zoloft gives me nausea");
    server.client.post(json!({"text": "I can't breathe"})).ok();
    text_in(&device, "0301_101501", PERSON, "yes, since Monday");
    reply(&staff, 1, "Please come in").ok();

    let texts = |turns: Vec<Value>| turns.iter().map(|turn| turn["text"].clone()).collect::<Vec<_>>();
    let conversation = ["A rash", "Does it itch?", "yes, since Monday", "Please come in"];
    assert_eq!([texts(turns(&staff, 1)), texts(turns(&staff, 4))], [conversation; 2]);
    assert_eq!(texts(staff.queue("state=new")), ["I can't breathe", "yes, since Monday", "Zoloft gives me nausea"]);
    assert_eq!(staff.get("/v1/messages").ok()["answers"], json!([4]));

    let headquarters = with_outbox("");
    headquarters.write("site.jsonl", stdout(&mut device.unlocking("export --format jsonl")));
    let server = headquarters.serve();
    server.client.post(json!({"text": "Its own", "sender": PERSON})).ok();
    stdout(&mut headquarters.unlocking("import site.jsonl"));
    let staff = server.client.staff();
    assert_eq!(texts(turns(&staff, 2)), conversation);
    assert_eq!(reply(&staff, 2, "From afar").json["reason"], "imported");
    deliveries_become(&staff, 2, &["waiting"; 2]);
    assert!(headquarters.files("outbox").is_empty());
}

#[test]
fn a_reply_that_cannot_go_is_refused_with_its_reason() {
    let device = with_outbox("sms.prefixes = ['+34']");
    let server = device.serve();
    let staff = server.client.staff();
    for sender in [PERSON, "22333", "MyBank", "+34806111222", "+12025550100", "-c /etc/passwd 600111222"] {
        server.client.post(json!({"text": "Hello", "sender": sender})).ok();
    }
    let reason = |seq, text: &str| reply(&staff, seq, text).json["reason"].take();
    let reasons = [2, 3, 4, 5, 6].map(|seq| reason(seq, "Hello"));
    assert_eq!(reasons, ["no-number", "no-number", "barred", "barred", "no-number"]);
    assert_eq!([reason(1, " \0\n"), reason(1, &"a".repeat(1_000))], ["empty", "too-long"]);
    let elsewhere = json!({"id": Uuid::new_v4(), "text": "Hello", "to": "+34600999888"});
    assert_eq!(staff.send("POST", "/v1/threads/1", elsewhere.clone()).json["reason"], "other-number");
    for (method, path) in [("GET", "/v1/threads/1"), ("POST", "/v1/threads/1"), ("PUT", "/v1/threads/1/draft")] {
        assert_eq!(server.client.send(method, path, elsewhere.clone()).status, 401);
    }

    device.write("packaged", "");
    assert_eq!(reason(1, "Hello"), "no-service");
    assert!(device.files("outbox").is_empty());
    fs::remove_file(device.path("packaged")).unwrap();
    fs::remove_dir(device.path("outbox")).unwrap();
    assert_eq!(reason(1, "Hello"), "no-service");
}

#[test]
fn on_the_touch_screen_a_reply_outlasts_a_reload_and_a_failure_and_the_thread_follows_the_device() {
    let (device, browser) = (with_outbox("idle_seconds = 3600\non_screen_keyboard = true"), Browser::new());
    let server = device.serve();
    text_in(&device, "0301_101500", PERSON, "Tengo un sarpullido");
    browser.resize(TOUCH_SCREEN);
    let open_record = |language| {
        browser.go(&server.client.address, "/staff");
        browser.click(&format!("header [lang={language}]"));
        sign_in(&browser);
        browser.click(".item[data-value='1']");
    };
    let question = "¿Desde cuándo lo tiene? ¿Le pica? Díganos también qué medicamento está tomando.";

    open_record("en");
    browser.shows("Reply by SMS to +34600111222");
    browser.click("[name=reply]");
    browser.type_into("[name=reply]", question);
    browser.shows("Takes 2 SMS");
    let staff = server.client.staff();
    eventually("the device has the draft", || (thread(&staff, 1)["draft"]["text"] == question).then_some(()));

    open_record("es");
    browser.shows(question);
    browser.click("[name=reply]");
    browser.shows("Ocupa 2 SMS");
    browser.wait_for("#keyboard:not([hidden])");
    assert!([".reply .field", ".reply .actions"].iter().all(|part| browser.in_view(part)));
    browser
        .intercept("POST /v1/threads", "if (window.failed) return send(); window.failed = true; throw new TypeError()");
    browser.click(".reply .primary");
    browser.shows("no saldrá dos veces");
    browser.shows(question);
    browser.click(".reply .primary");
    browser.shows("En espera de envío");
    browser.until("document.querySelector('[name=reply]').value === ''");
    assert_eq!(device.files("outbox").len(), 1);

    browser.type_into("[name=reply]", "Gracias");
    move_outbox_to(&device, "sent");
    text_in(&device, "0301_101600", PERSON, "sí, desde el lunes");
    browser.until("/Enviado[^]*desde el lunes/.test(document.querySelector('.thread').innerText)");
    browser.until("document.querySelector('.history').innerText.includes('Enviado')");
    assert_eq!(browser.run("return document.querySelector('[name=reply]').value"), "Gracias");
    assert!(!browser.text().contains("Ha cambiado"));
    browser.click("button.next");
    browser.shows("Este SMS no se ha enviado");
    browser.click(".close");
    browser.shows("Respuesta a nuestro SMS");
}
