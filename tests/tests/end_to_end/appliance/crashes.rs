//! `kill -9` at random moments, while messages, SMS and updates are coming in.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use serde_json::json;

use super::bundles::{Signer, default_bundle};
use super::device::{Client, Device, Process, Server};
use super::sms::{inbox_holds, utf16};

/// Sends numbered messages, each until it is acknowledged.
struct Sender {
    name: usize,
    acknowledged: usize,
}

impl Sender {
    fn text(&self, number: usize) -> String {
        format!("Zoloft gives me nausea {} {number}", self.name)
    }

    fn send_next(&mut self, client: &Client) -> bool {
        let message =
            json!({"id": format!("{}-{}", self.name, self.acknowledged), "text": self.text(self.acknowledged)});
        let reply = client.try_send("POST", "/v1/messages", message.to_string().as_bytes());
        reply.map(|reply| assert_eq!(reply.ok()["screened"], true)).inspect(|()| self.acknowledged += 1).is_ok()
    }
}

#[derive(Default)]
struct Totals {
    messages: usize,
    finished_updates: u64,
}

/// Every `update_every`th round has an update, which makes it much longer.
fn survive_kills(rounds: u64, update_every: u64, seed: u64, totals: &mut Totals) {
    let (device, bundle, mut random) = (Device::new(), default_bundle(), fastrand::Rng::with_seed(seed));
    device.configure("[sms]\nsettle_seconds = 0.1");
    let (signer, start) = (Signer::trusted_by(&device), Instant::now());
    signer.install(&device, &bundle, 0);
    let update_time = start.elapsed();
    let mut senders: Vec<_> = (0..4).map(|name| Sender { name, acknowledged: 0 }).collect();
    let (mut expected, mut serial) = (Vec::new(), 0);

    for round in 1..=rounds {
        if round % 4 == 0 {
            let _starting = device.spawn();
            sleep(Duration::from_millis(random.u64(..30)));
        }
        let Server { process, client } = device.serve();
        let model = client.get("/healthz").ok()["model"].as_str().unwrap().to_owned();
        let now: u64 = model.rsplit_once("serial ").unwrap().1.parse().unwrap();
        assert!(now == serial || now == round - 1, "round {round} began with {model}");
        totals.finished_updates += u64::from(now != serial);
        serial = now;

        process.signal("STOP");
        for (part, text) in [(2, "end"), (1, "middle "), (0, &format!("SMS {round} "))] {
            device.drop_in_inbox(&format!("IN20270301_101500_00_+34{round}_{part:02}.txt"), utf16(text));
        }
        process.signal("CONT");
        expected.push(format!("SMS {round} middle end"));
        let update = (round % update_every == 1).then(|| {
            device.write("new.tamiz", signer.sign(&bundle, round));
            Process(device.command("update new.tamiz").stdout(Stdio::null()).spawn().unwrap())
        });
        // Most rounds are short. One in four outlasts the time that an SMS takes to settle.
        let plain_round = Duration::from_millis(200).mul_f64(random.f64().powi(2));
        let length = if update.is_some() { update_time.mul_f64(2.0 * random.f64()) } else { plain_round };
        thread::scope(|scope| {
            for sender in &mut senders {
                scope.spawn(|| while sender.send_next(&client) {});
            }
            sleep(length);
            drop((update, process));
        });
    }

    let server = device.serve();
    for sender in &mut senders {
        assert!(sender.send_next(&server.client));
        expected.extend((0..sender.acknowledged).map(|number| sender.text(number)));
    }
    inbox_holds(&device, 0);
    let mut surplus = BTreeMap::<_, i32>::new();
    device.texts().into_iter().for_each(|text| *surplus.entry(text).or_default() += 1);
    expected.iter().for_each(|text| *surplus.entry(text.clone()).or_default() -= 1);
    surplus.retain(|_, count| *count != 0);
    assert_eq!(surplus, BTreeMap::new(), "these are doubled or lost");
    assert_eq!(server.client.staff().notices(), [""; 0]);
    totals.messages += expected.len();
}

#[test]
fn kills_lose_and_double_no_message_and_leave_a_whole_model() {
    survive_kills(8, 2, 9, &mut Totals::default());
}

/// Each start checks the whole database, so twenty small devices take less time than one that grows.
#[test]
#[ignore = "make check-kills"]
fn two_thousand_kills_lose_and_double_no_message() {
    let mut totals = Totals::default();
    (0..20).for_each(|seed| survive_kills(100, 10, seed, &mut totals));
    let Totals { messages, finished_updates } = totals;
    println!("2000 kills: {messages} messages, each stored once; {finished_updates} of 200 updates finished");
}
