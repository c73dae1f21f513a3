//! The log of a device that was killed is cut, removed or damaged.

use std::fs;

use store::{Refusal, Store, damaged};

use crate::faults::PAGE;
use crate::{Device, add, message};

const LOG: &str = "messages.db-wal";

/// What a kill leaves of a device with ten records in its database, and four in its log.
fn killed() -> Device {
    let device = Device::with_messages(10);
    let store = device.start();
    for number in 11..=14 {
        add(&store, message(&format!("message {number}")), 0.5);
    }
    device.copy()
}

/// Starts a device that must report its log, and gives how many records it has and how many it says were lost.
fn kept_and_lost(device: &Device) -> (usize, usize) {
    let kept = device.texts(&device.start());
    assert!(kept.iter().zip(1..).all(|(text, number)| *text == format!("message {number}")), "{kept:?}");
    assert!(add(&device.start(), message("next"), 0.5) > 14);
    assert_eq!(device.incidents(), ["log"]);
    (kept.len(), damaged::unseen(device.data()).unwrap()[0].facts.lost.unwrap())
}

#[test]
fn a_kill_alone_raises_no_notice() {
    let device = killed();
    assert_eq!(device.texts(&device.start()).len(), 14);
    assert!(device.incidents().is_empty());
}

#[test]
fn half_a_page_that_a_power_cut_left_at_the_end_of_the_database_raises_no_notice() {
    let device = killed();
    device.alter("messages.db", |bytes| bytes.extend([0; PAGE / 2]));
    assert_eq!(device.texts(&device.start()).len(), 14);
    assert!(device.incidents().is_empty());
}

#[test]
fn a_log_that_is_cut_or_removed_raises_one_notice_that_counts_the_lost_records() {
    let whole = killed();
    let length = fs::read(whole.data().join(LOG)).unwrap().len();
    for left in [0, 20, length / 3, length / 2, length - PAGE, length - 1] {
        let device = whole.copy();
        device.alter(LOG, |bytes| bytes.truncate(left));
        let (kept, lost) = kept_and_lost(&device);
        assert!(kept + lost == 14 && kept >= 9 + 4 * left / length, "{kept} and {lost} from {left} bytes");
    }
    fs::remove_file(whole.data().join(LOG)).unwrap();
    assert_eq!(Refusal::of(&Store::open(whole.data()).err().unwrap()), Some(Refusal::Damaged));
    assert_eq!(kept_and_lost(&whole), (10, 4));
}

#[test]
fn the_commits_behind_a_bad_block_of_the_log_are_rescued() {
    let whole = killed();
    for block in [0, 3] {
        let device = whole.copy();
        device.alter(LOG, |bytes| bytes[block * PAGE..][..PAGE].fill(0));
        assert_eq!(kept_and_lost(&device), (14, 0));
    }
}

#[test]
fn a_lost_verdict_is_noticed_though_no_record_is_lost() {
    let running = Device::with_messages(1);
    let store = running.start();
    running.close(&store, 1);
    let device = running.copy();
    fs::remove_file(device.data().join(LOG)).unwrap();
    assert_eq!(device.texts(&device.start()), ["message 1"]);
    assert_eq!(device.incidents(), ["log"]);
}

#[test]
fn a_log_that_is_removed_under_the_server_takes_no_later_message_with_it() {
    let device = Device::new();
    let store = device.start();
    add(&store, message("before"), 0.5);
    fs::remove_file(device.data().join(LOG)).unwrap();
    assert_eq!(add(&store, message("after"), 0.5), 2);
    let killed = device.copy();
    assert_eq!(killed.texts(&killed.start()), ["after"]);
    assert_eq!(device.incidents(), ["log"]);
}

#[test]
fn a_damaged_tally_raises_no_false_notice() {
    let device = killed();
    device.alter("tally", |bytes| bytes[r#"{"changes":"#.len()] = b'9');
    assert_eq!(device.texts(&device.start()).len(), 14);
    assert!(device.incidents().is_empty());
}
