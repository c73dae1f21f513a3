//! Who cannot read the messages: a thief, a stranger, another site, and the next person at the screen.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::thread::sleep;
use std::time::Duration;

use end_to_end::{stdout, tamiz};
use serde_json::json;

use super::device::{Device, PASSPHRASE, failure};
use super::sms::{QUICK, inbox_holds, utf16};

#[test]
fn no_word_answer_sender_or_key_is_in_the_data_folder_the_log_or_a_temporary_file() {
    let device = Device::new();
    device.configure(QUICK);
    device.write("inbox/IN20270301_101500_00_+34655501_00.txt", utf16("xylomessage por SMS"));
    device.write("inbox/IN20270301_101500_00_+34655502_00.txt", &utf16("xylodamaged")[..23]);
    let server = device.serve();
    let (client, staff) = (&server.client, server.client.staff());
    client
        .post(
            json!({"id": "xyloid", "text": "Zoloft gives me nausea, xylotext, I can't breathe", "sender": "+34655503"}),
        )
        .ok();
    client.post(json!({"text": ["xylorefused"]}));
    let answers = json!({"medicine": "xylomedicine", "patient": "xylopatient", "contact": "+34655504"});
    client.send("POST", "/v1/kiosk", json!({"id": "k", "lang": "en", "text": "xylokiosk", "answers": answers})).ok();
    inbox_holds(&device, 0);
    let found = staff.queue("q=xylotext").remove(0);
    let edit = json!({"revision": found["revision"], "verdict": "unsure", "note": "xylonote"});
    staff.send("PATCH", &format!("/v1/messages/{}", found["seq"]), edit).ok();
    staff.send("PUT", "/v1/drafts/1", json!({"revision": 1, "note": "xylodraft"})).ok();
    let export = String::from_utf8(staff.get("/v1/export?format=jsonl").bytes).unwrap();
    drop(server);

    let secrets = ["xylo", "346555", "Zoloft", "nausea", "breath", "unsure"];
    assert!(secrets.iter().all(|secret| export.contains(secret)));
    for path in ["data", "tmp", "log"].into_iter().flat_map(|name| device.files(name)) {
        let bytes =
            [fs::read(&path).unwrap(), path.strip_prefix(device.path("")).unwrap().to_str().unwrap().into()].concat();
        // Without its zeros, UTF-16 reads as ASCII.
        let text = String::from_utf8_lossy(&bytes).replace('\0', "");
        for secret in secrets.iter().chain(&[PASSPHRASE, "AGE-SECRET-KEY"]) {
            assert!(!text.contains(secret), "{secret} is in {}", path.display());
        }
        assert!(
            path.ends_with("log") || path.metadata().unwrap().permissions().mode() & 0o77 == 0,
            "{}",
            path.display()
        );
    }
}

#[test]
fn the_server_listens_on_loopback_unless_told_otherwise() {
    assert!(stdout(tamiz().args(["serve", "--help"])).contains("[default: 127.0.0.1:8080]"));
}

#[test]
fn without_signing_in_no_route_gives_or_changes_anything() {
    let device = Device::new();
    let server = device.serve();
    server.client.post(json!({"text": "xylotext, I can't breathe"})).ok();
    let routes = "GET messages,GET messages/1,PATCH messages/1,DELETE messages/1?revision=1,POST messages/1/open,\
        GET session,POST catalog,GET counts,GET overview,DELETE notices,POST clock,GET export?format=csv,POST model,\
        POST model/rollback,GET model/rollback,GET drafts,PUT drafts/1,DELETE drafts/1,DELETE notices/storage";
    let only_cookie = server.client.staff().with("authorization", "Bearer 0");
    for (method, path) in routes.split(',').filter_map(|route| route.split_once(' ')) {
        for client in [&server.client, &only_cookie] {
            // The server may close a connection whose body it refused unread, so none is used again.
            let client = client.with("connection", "close");
            assert_eq!(client.send(method, &format!("/v1/{path}"), json!({})).status, 401, "{method} {path}");
        }
    }
    for path in ["/", "/staff", "/healthz", "/v1/status"] {
        let reply = server.client.get(path);
        assert!(reply.status == 200 && !String::from_utf8_lossy(&reply.bytes).contains("xylo"), "{path}");
        assert_eq!(reply.headers["cache-control"], "no-store");
    }
}

#[test]
fn a_request_from_another_site_or_under_its_name_is_refused() {
    let device = Device::new();
    device.configure("hosts = ['tamiz.test']");
    let server = device.serve();
    let cases = [
        ("origin", "http://other.test", 403),
        ("origin", "http://127.0.0.1:1", 403),
        ("origin", "null", 403),
        ("sec-fetch-site", "same-site", 403),
        ("host", "other.test:8080", 403),
        ("host", "127.0.0.1.other.test", 403),
        ("content-type", "text/plain", 415),
        ("host", "tamiz.test:8080", 200),
    ];
    for (name, value, status) in cases {
        assert_eq!(server.client.with(name, value).post(json!({"text": value})).status, status, "{name}: {value}");
    }
    assert_eq!(device.texts(), ["tamiz.test:8080"]);
}

#[test]
fn after_five_wrong_guesses_even_the_right_one_must_wait() {
    let device = Device::new();
    let server = device.serve();
    assert_eq!([(); 5].map(|()| server.client.try_sign_in("ana", "a wrong guess").status), [401; 5]);
    let reply = server.client.try_sign_in("Ana", PASSPHRASE);
    assert!(reply.status == 429 && reply.headers.contains_key("retry-after"));
}

#[test]
fn opening_the_kiosk_signs_out_that_browser_and_idleness_signs_out_any() {
    let device = Device::new();
    let server = device.serve();
    let (here, elsewhere) = (server.client.staff(), server.client.staff());
    here.get("/").ok();
    assert_eq!([&here, &elsewhere].map(|staff| staff.get("/v1/messages").status), [401, 200]);
    drop(server);

    device.configure("idle_seconds = 1");
    let server = device.serve();
    let staff = server.client.staff();
    sleep(Duration::from_millis(1_100));
    assert_eq!(staff.get("/v1/messages").status, 401);
}

#[test]
fn staff_are_added_recovered_and_removed_under_a_running_server() {
    let device = Device::new();
    let server = device.serve();
    device.write("his", "another long passphrase");
    assert!(
        failure(&mut device.command("staff add Bo --passphrase-file his --new-passphrase-file his")).contains("wrong")
    );
    stdout(&mut device.unlocking("staff add Bo --new-passphrase-file his"));
    assert_eq!(stdout(&mut device.command("staff list")), "Ana\nBo\n");
    let (ana, bo) = (server.client.staff(), server.client.signed_in("Bo", "another long passphrase"));

    stdout(&mut device.command("staff remove Bo"));
    assert_eq!([&ana, &bo].map(|staff| staff.get("/v1/messages").status), [200, 401]);
    stdout(&mut device.command("staff passphrase Ana --recovery-key-file recovery.key --new-passphrase-file his"));
    assert_eq!(server.client.try_sign_in("Ana", PASSPHRASE).status, 401);
    server.client.signed_in("Ana", "another long passphrase").queue("");
    assert!(failure(&mut device.unlocking("init")).contains("set up already"));
}
