//! What Save does on the page: with a colleague, with late answers, and on a bad connection.

use serde_json::json;

use super::desk::{Desk, at_each_size};
use super::device::eventually;

const TEXTS: [&str; 2] = ["Zoloft gives me nausea", "Ibuprofen gave my mother stomach pain"];

fn save(desk: &Desk<'_>, outcome: &str) {
    desk.browser.click(".review .primary");
    desk.browser.shows(outcome);
    assert!(desk.browser.in_view(".review .outcome"));
}

#[test]
fn a_refused_save_says_so_in_view_and_keeps_the_work_and_other_fields_merge() {
    at_each_size(&TEXTS, |desk| {
        let browser = desk.browser;
        desk.open(1);
        browser.click("[name=verdict][value=yes]");
        desk.bo_edits(1, json!({"state": "follow-up", "note": "I will ring"}));
        save(desk, "Saved.");
        assert_eq!(desk.form(), json!(["yes", "follow-up", ""]));

        desk.touch_word("gives");
        browser.click("[name=state][value=closed]");
        browser.type_into("[name=note]", "Done");
        desk.bo_edits(1, json!({"state": "duplicate", "spans": {"disease": []}}));
        save(desk, "Not saved, because this came first — Bo: Work state: Duplicate");
        browser.run("document.querySelector('.review .primary').dispatchEvent(new MouseEvent('click', { detail: 2, bubbles: true, cancelable: true }))");
        browser.shows("Not saved, because");
        assert_eq!((desk.form(), desk.notes(1).len()), (json!(["yes", "closed", "Done"]), 1));
        save(desk, "Saved.");
        let record = desk.record(1);
        assert_eq!(
            json!([record["state"], record["spans"]["disease"], record["spans"]["reaction"][0]]),
            json!(["closed", [], [7, 12]])
        );

        let mut report = json!({"id": "k", "lang": "en", "text": "I have a rash"});
        desk.server.client.send("POST", "/v1/kiosk", report.clone()).ok();
        desk.open(3);
        browser.click("[name=state][value=closed]");
        report["answers"] = json!({"medicine": "amoxicillin"});
        desk.server.client.send("POST", "/v1/kiosk", report).ok();
        save(desk, "Not saved, because this came first — The person answered: amoxicillin");
        assert_eq!(json!([desk.form()[1], desk.record(3)["state"]]), json!(["closed", "new"]));
    });
}

#[test]
fn a_save_whose_answer_is_cut_or_slow_stores_once_and_leaves_later_work_alone() {
    at_each_size(&TEXTS, |desk| {
        let browser = desk.browser;
        // The page gets no news of the records either, as on a connection that has failed.
        browser.intercept("/v1/overview", "return window.isCut ? Promise.reject() : send()");
        browser.intercept(
            "PATCH",
            "const answer = await send();
            if (window.isCut) throw new TypeError();
            if (window.isSlow) await new Promise((resolve) => (window.release = resolve));
            return answer",
        );
        let has_notes = |count| eventually("the note is stored", || (desk.notes(1).len() == count).then_some(()));
        let release = || browser.until("window.release && (release(), delete window.release)");
        desk.open(1);
        browser.run("window.isCut = true");
        browser.click("[name=verdict][value=yes]");
        browser.type_into("[name=note]", "first");
        save(desk, "Not saved. The device does not answer.");
        browser.run("window.isCut = false; document.querySelector('.review').requestSubmit()");
        browser.until("document.querySelector('.review[aria-busy=false] [name=note]')?.value === ''");
        assert!(desk.notes(1) == ["first"] && !browser.text().contains("Not saved"));

        browser.run("window.isSlow = true");
        browser.type_into("[name=note]", "second");
        browser.click(".review .primary");
        browser.type_into("[name=note]", " third");
        has_notes(2);
        release();
        browser.wait_for(".review[aria-busy=false]");
        assert_eq!(desk.form()[2].as_str().map(str::trim), Some("third"));

        browser.run("window.first = document.querySelector('.review')");
        browser.click(".review .next");
        has_notes(3);
        desk.open(2);
        browser.type_into("[name=note]", "another");
        release();
        browser.until("first.ariaBusy === 'false'");
        desk.has_open(2);
        assert_eq!(json!([desk.form()[2], desk.notes(1)]), json!(["another", ["first", "second", "third"]]));
    });
}

#[test]
fn save_and_next_goes_through_the_list_once_and_a_long_note_and_a_raise_are_kept() {
    at_each_size(&["I can't breathe", "He is having a seizure", "What time do you open?"], |desk| {
        let browser = desk.browser;
        let order: Vec<_> = desk.bo.queue("").iter().map(|record| record["seq"].as_i64().unwrap()).collect();
        desk.open(order[0]);
        browser.click("[name=verdict][value=yes]");
        browser.click(".review .next");
        desk.has_open(order[1]);
        browser.shows(&format!("Message #{} is saved.", order[0]));
        browser.type_into("[name=note]", "\u{e009}\u{e007}");
        desk.has_open(3);

        browser.click("[name=note]");
        browser
            .command("goog/cdp/execute", json!({"cmd": "Input.insertText", "params": {"text": "línea\n".repeat(300)}}));
        browser.click("[name=urgent]");
        browser.click(".review .next");
        browser.shows("Message #3 is saved. This is the end of the list.");
        assert_eq!(json!([desk.notes(3), desk.record(3)["urgent"]]), json!([["línea\n".repeat(300).trim()], true]));
    });
}

#[test]
fn a_second_kind_on_a_word_is_shown_and_an_emoji_is_marked_whole() {
    at_each_size(&["Zoloft 👍🏽 para 👨‍👩‍👧 en 🇪🇸"], |desk| {
        let browser = desk.browser;
        desk.bo_edits(1, json!({"spans": {"drug": [[0, 6]], "reaction": [], "denied-reaction": [], "disease": []}}));
        desk.open(1);
        browser.click(".marks [data-value=disease]");
        for word in ["👍🏽", "👨‍👩‍👧", "🇪🇸"] {
            desk.touch_word(word);
        }
        browser.click(".marks [data-value=reaction]");
        desk.touch_word("Zoloft");
        let names = "return getComputedStyle(document.querySelector('.text > span'), '::after').content";
        assert_eq!(browser.run(names), "\"Reaction + Drug\"");
        save(desk, "Saved.");
        assert_eq!(desk.record(1)["spans"]["disease"], json!([[7, 9], [15, 20], [24, 26]]));
    });
}
