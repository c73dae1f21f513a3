//! Many clients, slow clients and many records.

use std::thread;
use std::time::{Duration, Instant};

use schema::{ADE, FlagScore, Message, Screening};
use serde_json::json;
use store::Store;
use uuid::Uuid;

use super::device::{Client, Device, status_on};

/// 32 clients send as fast as they are answered, each until `goes_on` says no.
fn withstand_clients(goes_on: impl Fn(usize) -> bool + Sync) {
    let device = Device::new();
    let server = device.serve();
    server.client.model();
    let before = server.process.peak_megabytes();
    let send = |name: usize| {
        let client = Client::new(&server.client.address);
        let texts = (0..).take_while(|&sent| goes_on(sent)).map(|sent| format!("Zoloft gives me nausea {name} {sent}"));
        texts.inspect(|text| _ = client.post(json!({"id": text, "text": text})).ok()).collect::<Vec<_>>()
    };
    let mut sent: Vec<_> = thread::scope(|scope| {
        let clients: Vec<_> = (0..32).map(|name| scope.spawn(move || send(name))).collect();
        clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
    });
    let peak = server.process.peak_megabytes();
    println!("{} messages; memory {before} MB before, {peak} MB at most", sent.len());
    assert!(peak < before + 100);

    let mut stored = device.texts().split_off(1);
    sent.sort();
    stored.sort();
    assert!(sent == stored);
}

#[test]
fn thirty_two_clients_lose_nothing() {
    withstand_clients(|sent| sent < 5);
}

#[test]
#[ignore = "make check-load"]
fn thirty_two_clients_lose_nothing_in_a_minute() {
    let start = Instant::now();
    withstand_clients(|_| start.elapsed() < Duration::from_mins(1));
}

#[test]
fn overload_gets_503_and_stores_nothing_while_the_kiosk_is_served() {
    let device = Device::new();
    let server = device.serve();
    let message = json!({"text": "Zoloft gives me nausea. ".repeat(8)}).to_string();
    let report = json!({"id": "k", "lang": "en", "text": "tos"}).to_string();
    // All of them are there when it wakes.
    server.process.signal("STOP");
    let flood: Vec<_> = (0..120).map(|_| server.client.begin_post("/v1/messages", message.len(), &message)).collect();
    let kiosk = server.client.begin_post("/v1/kiosk", report.len(), &report);
    server.process.signal("CONT");

    let statuses: Vec<_> = flood.into_iter().map(status_on).collect();
    let count = |wanted| statuses.iter().filter(|&&status| status == wanted).count();
    assert!(count(503) > 0 && count(200) + count(503) == 120, "{statuses:?}");
    assert_eq!((status_on(kiosk), device.texts().len()), (200, count(200) + 1));
}

#[test]
fn an_oversized_body_is_refused_before_it_is_sent_and_stalled_clients_hold_up_no_other() {
    let device = Device::new();
    let server = device.serve();
    let _stalled: Vec<_> = (0..100).map(|_| server.client.begin_post("/v1/messages", 1_000, "{\"text\": ")).collect();
    assert_eq!(status_on(server.client.begin_post("/v1/messages", 1 << 30, "")), 413);
    server.client.model();
}

#[test]
fn a_store_of_many_batches_is_paged_and_searched() {
    let (device, count) = (Device::new(), 600);
    let text = "Since I started taking Zoloft last week I have had nausea and a headache every morning.";
    let mut result: Screening = serde_json::from_value(device.serve().client.post(json!({"text": text})).ok()).unwrap();
    let (store, mut random) = (Store::claim(&device.path("data")).unwrap(), fastrand::Rng::with_seed(3));
    for number in 1..count {
        result.flags.insert(ADE.into(), FlagScore { score: random.f32(), flagged: true });
        let message = Message {
            id: Uuid::new_v4(),
            client_id: Some(number.to_string()),
            text: format!("{text} case{number}x"),
            sender: Some(format!("+34600{:06}", random.usize(..count / 3))),
            urgent_reasons: Vec::from_iter((number % 100 == 0).then(|| "fainting".into())),
            predicted: Some(result.clone()),
            ..Message::default()
        };
        store.screened(store.receive(&message).unwrap().seq, &message, "test").unwrap();
    }
    drop(store);

    let server = device.serve();
    let (staff, page) = (server.client.staff(), "state=new&group=true");
    assert_eq!([page, "q=case7x", "q=case9x", page].map(|query| staff.queue(query).len()), [25, 1, 1, 25]);
}
