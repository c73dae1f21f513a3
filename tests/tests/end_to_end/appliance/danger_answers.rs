//! The automatic answer to an SMS that has a danger sign, and the day's limit.

use std::fs;

use serde_json::json;

use super::device::{Device, eventually};
use super::full_disk::SmallDisk;
use super::replies::{PERSON, deliveries_become, move_outbox_to, reply, text_in, thread, with_outbox};
use super::sms::{QUICK, fit_phone, inbox_holds, utf16};

const WORDS: &str = "danger.en = 'If you cannot breathe, ring 112 now.'\ndanger.es = 'Llame ya al 112.'";

/// Takes the waiting SMS out of the outbox as if they were sent, and counts them.
fn count_sent(device: &Device) -> usize {
    let count = device.files("outbox").len();
    move_outbox_to(device, "sent");
    count
}

#[test]
fn a_danger_sign_is_answered_with_the_sites_words_in_the_persons_language_and_nothing_else_is() {
    let device = with_outbox(WORDS);
    let server = device.serve();
    let staff = server.client.staff();
    let cases = [
        ("+34600000001", "I can't breathe", Some("If you cannot breathe, ring 112 now.")),
        ("+34600000002", "No puedo respirar", Some("Llame ya al 112.")),
        ("+34600000003", "convulsiones", Some("If you cannot breathe, ring 112 now.\nLlame ya al 112.")),
        // No pattern knows this wording.
        ("+34600000004", "mi madre, está tirada en el suelo y no me contesta", Some("Llame ya al 112.")),
        ("+34600000005", "Zoloft gives me nausea", None),
        ("+34600000006", "Away. You wrote: I can't breathe. If you cannot breathe, ring 112 now.", None),
        ("22333", "I can't breathe", None),
        ("1900123", "I can't breathe", None),
        ("51230000", "No puedo respirar", Some("Llame ya al 112.")),
        ("+34600000007", "Llame ya al 112. Ya llamé y tiene convulsiones", Some("Llame ya al 112.")),
        ("+34600000008", "Ya no, gracias a Dios", None),
        ("Movistar", "I can't breathe", None),
        ("", "I can't breathe", None),
        ("+881612345678", "I can't breathe", None),
    ];
    for (seq, (sender, text, answer)) in (1..).zip(cases) {
        text_in(&device, "0301_101500", sender, text);
        assert_eq!(thread(&staff, seq)["turns"][1]["text"], json!(answer), "{sender}");
        assert_eq!(count_sent(&device), usize::from(answer.is_some()), "{sender}");
    }

    reply(&staff, 5, "Do you have chest pain?").ok();
    text_in(&device, "0301_101600", "+34600000005", "Do you have chest pain? Yes I have chest pain");
    assert_eq!(count_sent(&device), 2);
    drop(server);

    device.configure("sms.settle_seconds = 0.1\nsms.answer_danger = false");
    let _server = device.serve();
    text_in(&device, "0301_101500", PERSON, "I can't breathe");
    assert_eq!(count_sent(&device), 0);
}

#[test]
fn one_number_is_answered_again_only_after_hours_and_thrice_a_day_also_across_restarts() {
    let device = with_outbox("");
    let answers_at = |times: &[&str]| {
        let _server = device.serve();
        let answers = |time: &&str| {
            text_in(&device, time, PERSON, "No puedo respirar");
            let count = count_sent(&device);
            eventually("the receipt is taken", || device.files("sent").is_empty().then_some(()));
            count
        };
        times.iter().map(answers).collect::<Vec<_>>()
    };
    assert_eq!(answers_at(&["0301_080000", "0301_080000", "0301_080010"]), [1, 0, 0]);
    assert_eq!(answers_at(&["0301_080000", "0301_093000", "0301_110000"]), [0, 0, 1]);
    assert_eq!(answers_at(&["0301_140000", "0301_170000", "0302_090000", "0301_080000"]), [1, 0, 1, 0]);
    let records = device.export();
    let steps = records.iter().flat_map(|record| record["history"].as_array().unwrap());
    assert_eq!(steps.filter(|step| step["reply"]["sms"]["to"] == PERSON).count(), 4);
}

#[test]
fn a_backlog_gets_one_answer_and_a_person_whose_answer_was_lost_gets_another() {
    let device = with_outbox("");
    let server = device.serve();
    let staff = server.client.staff();
    for (time, sender) in [("0301_010000", PERSON), ("0301_060000", "600111222")] {
        text_in(&device, time, sender, "No puedo respirar");
    }
    let [answer] = device.files("outbox").try_into().unwrap();
    fs::remove_file(answer).unwrap();
    deliveries_become(&staff, 1, &["lost"]);
    text_in(&device, "0301_010100", PERSON, "Por favor, no puedo respirar");
    deliveries_become(&staff, 1, &["lost", "waiting"]);
}

#[test]
fn while_storage_fails_a_danger_sign_is_answered_once_and_its_record_shows_that_later() {
    let disk = SmallDisk::new(QUICK);
    let device = &disk.device;
    fit_phone(device, &[]);
    for folder in ["sent", "error"] {
        fs::create_dir(device.path(folder)).unwrap();
    }
    let replies = || device.files("outbox").into_iter().filter(|file| file.extension().is_some()).collect::<Vec<_>>();
    let server = device.serve();
    disk.fill();
    device.drop_in_inbox("IN20270301_101500_00_+34600111222_00.txt", utf16("No puedo respirar"));
    let answer = eventually("it is answered", || replies().pop());
    drop(server);
    fs::rename(&answer, device.path("sent").join(answer.file_name().unwrap())).unwrap();

    let server = device.serve();
    let staff = server.client.staff();
    eventually("it is read again", || staff.notices().contains(&"inbox".into()).then_some(()));
    disk.make_room();
    inbox_holds(device, 0);
    deliveries_become(&staff, 1, &["sent"]);
    assert!(replies().is_empty());
}

#[test]
fn the_days_limit_counts_parts_keeps_some_for_danger_signs_and_outlasts_a_restart() {
    let device = with_outbox("sms.daily_limit = 4");
    let server = device.serve();
    let staff = server.client.staff();
    text_in(&device, "0301_101500", PERSON, "Tengo tos");
    let two_parts = "á".repeat(71);
    reply(&staff, 1, &two_parts).ok();
    assert_eq!(reply(&staff, 1, &two_parts).json["reason"], "limit");
    reply(&staff, 1, "one part").ok();
    drop(server);

    let server = device.serve();
    let staff = server.client.staff();
    assert_eq!(reply(&staff, 1, "one part").json["reason"], "limit");
    eventually("staff are told", || (staff.notices() == ["sms-limit"]).then_some(()));
    for sender in ["+34600000001", "+34600000002"] {
        text_in(&device, "0305_101500", sender, "No puedo respirar");
    }
    deliveries_become(&staff, 2, &["waiting"]);
    deliveries_become(&staff, 3, &["over-limit"]);
    assert_eq!((count_sent(&device), staff.notices()), (3, vec!["sms-unsent".into(), "sms-limit".into()]));
}
