//! Power cuts at random moments of a server's run: while it starts, salvages, stores, edits, erases and stops.
//!
//! The server runs under `strace`. Its writes are then played onto a simulated disk, which is cut many times along
//! the way. The next run starts from one of those cuts.

mod disk;
mod trace;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::FileExt;
use std::path::Path;

use fastrand::Rng;
use serde_json::json;
use store::{Keyring, SecretKey, Store, damaged};
use tempfile::TempDir;

use self::disk::Disk;
use self::trace::Event;
use super::device::{Client, Device, PASSPHRASE, eventually};

const CHANGES_PER_RUN: usize = 16;

/// What a data folder holds after a start.
#[derive(Clone, Debug, Default, PartialEq)]
struct Content {
    /// Each record's text, and its notes.
    records: BTreeMap<String, Vec<String>>,
    /// The kind of each notice of damage, and how many records it says were lost.
    notices: Vec<(String, Option<usize>)>,
}

impl Content {
    fn of(data: &Path, key: &SecretKey) -> Self {
        let (store, mut content) = (Store::claim(data).unwrap(), Self::default());
        for record in store.records(key, &store.queue(None).unwrap()).unwrap() {
            let notes = record.history.into_iter().filter_map(|change| change.edit.note);
            content.records.insert(record.message.text, notes.collect());
        }
        let incidents = damaged::unseen(data).unwrap();
        content.notices.extend(incidents.into_iter().map(|incident| (incident.kind, incident.facts.lost)));
        content
    }
}

/// One traced run of the server.
struct Run {
    /// The disk before it.
    disk: Disk,
    events: Vec<Event>,
    /// What the store must hold before the first answer, and after each.
    promised: Vec<Content>,
}

impl Run {
    fn record(device: &mut Device, content: Content, random: &mut Rng) -> Self {
        let data = device.path("data");
        let disk = Disk::copy_of(&data);
        device.wrapper = trace::tracer(&device.path("trace"));
        let server = device.serve();
        // Signing in is the first request.
        let (staff, mut promised) = (server.client.staff(), vec![content; 2]);
        for _ in 0..CHANGES_PER_RUN {
            let before = promised.last().unwrap().clone();
            let after = change_at_random(&staff, before.clone(), random);
            promised.extend([before, after]);
        }
        let id = format!("{} ", server.process.0.id());
        server.stop();
        let is_exit = |line: &str| line.starts_with(&id) && line.ends_with("+++");
        let trace = eventually("the trace ends", || Some(device.read("trace")).filter(|all| all.lines().any(is_exit)));
        let events = trace::events(&trace, &data);
        assert_eq!(events.iter().filter(|event| matches!(event, Event::Answer)).count(), promised.len() - 1);
        Self { disk, events, promised }
    }

    /// Cuts the power `count` times. `check` gets each folder that is left, and the contents that it may have.
    fn cut(mut self, count: usize, random: &mut Rng, mut check: impl FnMut(TempDir, &[Content])) {
        // Most events are writes to the log, so half of the cuts are kept for the moments around the others.
        let is_rare = |&moment: &usize| !matches!(self.events[moment], Event::Write { .. });
        let mut moments =
            BTreeSet::from_iter(random.choose_multiple((0..self.events.len()).filter(is_rare), count / 2));
        while moments.len() < count {
            moments.insert(random.usize(..self.events.len()));
        }
        let mut answers = 0;
        for (moment, event) in self.events.iter().enumerate() {
            answers += usize::from(matches!(event, Event::Answer));
            if moments.contains(&moment) {
                let folder = TempDir::new().unwrap();
                self.disk.cut(folder.path(), random);
                // The request that was being served may have taken effect or not.
                check(folder, &self.promised[answers..self.promised.len().min(answers + 2)]);
            }
            self.disk.apply(event);
        }
    }
}

/// Makes two requests: one reads the queue, and one adds, edits or erases a record.
fn change_at_random(staff: &Client, mut content: Content, random: &mut Rng) -> Content {
    let (words, chosen) = (random.u64(..).to_string(), random.choice(staff.queue("")));
    let Some(record) = chosen.filter(|_| random.u8(..5) < 2) else {
        let text = words.repeat(if random.u8(..5) == 0 { 200 } else { 1 });
        staff.post(json!({"text": text})).ok();
        content.records.insert(text, Vec::new());
        return content;
    };
    let (path, text) = (format!("/v1/messages/{}", record["seq"]), record["text"].as_str().unwrap());
    if random.bool() {
        staff.send("DELETE", &format!("{path}?revision={}", record["revision"]), json!({})).ok();
        content.records.remove(text);
    } else {
        staff.send("PATCH", &path, json!({"revision": record["revision"], "note": words})).ok();
        content.records.get_mut(text).unwrap().push(words);
    }
    content
}

fn device_and_key() -> (Device, SecretKey) {
    let device = Device::new();
    let key = Keyring::load(&device.path("data")).unwrap().unlock("Ana", &PASSPHRASE.into()).unwrap();
    (device, key)
}

/// Zeroes the first page of a database, so that the next start must salvage it, and gives what that must find.
fn damage(data: &Path, key: &SecretKey) -> Content {
    let mut content = Content::of(data, key);
    fs::File::options().write(true).open(data.join("messages.db")).unwrap().write_all_at(&[0; 4096], 0).unwrap();
    content.notices.push(("database".into(), Some(0)));
    content
}

fn survive_cuts(runs: usize, cuts_per_run: usize) {
    let ((mut device, key), mut random) = (device_and_key(), Rng::with_seed(11));
    let (data, mut content) = (device.path("data"), Content::default());
    for run in 0..runs {
        if run % 3 == 2 {
            content = damage(&data, &key);
        }
        let mut left = Vec::new();
        Run::record(&mut device, content, &mut random).cut(cuts_per_run, &mut random, |folder, allowed| {
            let untouched = Disk::copy_of(folder.path());
            let found = Content::of(folder.path(), &key);
            assert!(allowed.contains(&found), "run {run} left {found:#?}\nand not one of {allowed:#?}");
            left.push((untouched, found));
        });
        let (disk, found) = random.choice(left).unwrap();
        fs::remove_dir_all(&data).unwrap();
        fs::create_dir(&data).unwrap();
        disk.cut(&data, &mut random);
        content = found;
    }
    println!("{} power cuts in {runs} runs, of which {} began with a salvage", runs * cuts_per_run, runs / 3);
}

#[test]
fn power_cuts_lose_nothing_acknowledged_and_raise_no_false_notice() {
    survive_cuts(3, 12);
}

#[test]
#[ignore = "make check-power-cuts"]
fn a_thousand_power_cuts_lose_nothing_acknowledged() {
    survive_cuts(25, 40);
}

#[test]
fn a_salvage_that_is_cut_off_at_any_step_resumes() {
    let ((mut device, key), mut random) = (device_and_key(), Rng::with_seed(12));
    device.serve().client.post(json!({"text": "kept"})).ok();
    let content = damage(&device.path("data"), &key);
    let mut run = Run::record(&mut device, content.clone(), &mut random);
    let start = run.events.iter().take_while(|event| !matches!(event, Event::Answer));
    for event in start {
        run.disk.apply(event);
        if matches!(event, Event::Rename(..) | Event::Remove(_) | Event::CreateFolder(_)) {
            let folder = TempDir::new().unwrap();
            run.disk.cut(folder.path(), &mut random);
            assert_eq!(Content::of(folder.path(), &key), content);
        }
    }
}

#[test]
fn the_simulated_disk_loses_messages_if_nothing_is_flushed() {
    let ((mut device, key), mut random) = (device_and_key(), Rng::with_seed(13));
    let mut run = Run::record(&mut device, Content::default(), &mut random);
    run.events.retain(|event| !matches!(event, Event::Flush(_)));
    let mut losses = 0;
    run.cut(6, &mut random, |folder, allowed| {
        let found = Content::of(folder.path(), &key).records;
        losses += usize::from(allowed.iter().all(|content| content.records != found));
    });
    assert!(losses > 0);
}
