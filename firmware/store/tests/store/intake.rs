use schema::{Answers, Findings, Message, Screening};
use store::Store;

use crate::{Device, add, message};

fn with_id(id: &str, text: &str) -> Message {
    Message { client_id: Some(id.into()), ..message(text) }
}

#[test]
fn a_repeat_is_one_record_and_the_same_id_with_another_text_or_sender_is_two() {
    let device = Device::new();
    let store = device.start();
    let other_sender = Message { sender: Some("555".into()), ..with_id("m1", "tos") };
    let sent = [with_id("m1", "tos"), with_id("m1", "tos"), with_id("m1", "fiebre"), other_sender];
    assert_eq!(sent.map(|message| store.receive(&message).unwrap().repeat), [false, true, false, false]);
    for _ in 0..2 {
        store.receive(&message("no id")).unwrap();
    }
    assert_eq!(device.texts(&store), ["tos", "fiebre", "tos", "no id", "no id"]);
}

#[test]
fn a_danger_sign_in_the_answers_is_named_and_raises_the_banner_again() {
    let device = Device::new();
    let store = device.start();
    let seq = add(&store, with_id("k1", "me siento mal"), 0.6);
    store.mark_opened(seq, 1).unwrap();
    let findings =
        Findings { urgent_reasons: vec!["seizure".into()], serious_reasons: vec!["death".into()], medicines: None };
    store.receive_answers(&with_id("k1", "me siento mal"), Answers::default(), &findings).unwrap();
    let message = store.record(&device.key, seq).unwrap().message;
    assert!(message.urgent_reasons == ["seizure"] && message.is_serious());
    assert_eq!(store.serious_waiting().unwrap(), [seq]);
    assert_eq!(store.waiting().unwrap(), [seq]);
    store.mark_opened(seq, 2).unwrap();
    assert!(store.waiting().unwrap().is_empty());
}

#[test]
fn the_queue_has_urgent_messages_then_serious_ones_then_unscreened_ones_then_high_scores() {
    let device = Device::new();
    let store = device.start();
    let low = add(&store, message("low"), 0.1);
    let high = add(&store, message("high"), 0.9);
    let unscreened = store.receive(&message("unscreened")).unwrap().seq;
    let urgent = add(&store, Message { urgent_reasons: vec!["fit".into()], ..message("urgent") }, 0.0);
    let predicted = Some(Screening { serious: true, ..Screening::default() });
    let serious = add(&store, Message { predicted, ..message("serious") }, 0.0);
    assert_eq!(store.queue(None).unwrap(), [urgent, serious, unscreened, high, low]);
    assert_eq!((store.serious_waiting().unwrap(), store.waiting().unwrap()), (vec![serious], vec![urgent]));
    assert_eq!(store.unflagged(0.5, 7, 3).unwrap(), [low]);
    assert_eq!(store.oldest_new().unwrap().unwrap().0, low);
}

#[test]
fn a_folder_has_one_server_at_a_time() {
    let device = Device::new();
    let _first = device.start();
    assert!(Store::claim(device.data()).err().unwrap().to_string().contains("another server"));
    Store::open(device.data()).unwrap();
}
