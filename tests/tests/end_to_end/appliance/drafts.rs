//! Work that staff have begun on the page is never thrown away.

use serde_json::json;

use super::desk::{Desk, at_each_size};
use super::device::{PASSPHRASE, eventually};
use super::pages::sign_in;

const TEXTS: [&str; 2] = ["Zoloft gives me nausea since Monday", "Ibuprofen gave my mother stomach pain"];
const NOTE: &str = "Rang twice.\nNo answer";

fn begin_draft(desk: &Desk<'_>) {
    desk.open(1);
    desk.touch_word("Monday");
    desk.browser.click("[name=verdict][value=unsure]");
    desk.browser.type_into("[name=note]", NOTE);
    desk.browser.shows("Not saved yet.");
    let ana = desk.server.client.staff();
    eventually("the device has the draft", || (ana.get("/v1/drafts").ok()["1"]["note"] == NOTE).then_some(()));
}

#[track_caller]
fn assert_draft_is_shown(desk: &Desk<'_>) {
    desk.has_open(1);
    assert_eq!(desk.form(), json!(["unsure", "new", NOTE]));
    desk.browser.wait_for(".text > :last-child[data-labels=reaction]");
}

#[track_caller]
fn return_to_draft(desk: &Desk<'_>) {
    desk.browser.click(".drafts button");
    assert_draft_is_shown(desk);
}

fn asks_before_leaving(desk: &Desk<'_>) -> bool {
    desk.browser.run("return !dispatchEvent(new Event('beforeunload', { cancelable: true }))") == true
}

#[test]
fn a_draft_outlasts_another_record_close_a_tab_the_banner_and_the_language() {
    at_each_size(&TEXTS, |desk| {
        let browser = desk.browser;
        begin_draft(desk);
        desk.open(2);
        assert_eq!(desk.form(), json!(["", "new", ""]));
        return_to_draft(desk);
        desk.server.client.post(json!({"text": "I can't breathe"})).ok();
        for control in [".close", "nav [data-value=overview]", "#banner .urgent"] {
            browser.click(control);
            return_to_draft(desk);
        }
        browser.click("header [lang=es]");
        browser.shows("Aún sin guardar.");
        assert_draft_is_shown(desk);
        assert!(asks_before_leaving(desk));

        browser.click(".review .primary");
        browser.shows("Guardado.");
        assert!(desk.notes(1) == [NOTE] && !asks_before_leaving(desk));
        browser.click("[name=state][value=closed]");
        assert!(!browser.text().contains("Guardado."));
        browser.click(".discard");
        browser.click("dialog .grave");
        assert!(desk.form() == json!(["unsure", "new", ""]) && !asks_before_leaving(desk));
    });
}

#[test]
fn a_draft_outlasts_a_reload_signing_out_idleness_and_a_restart_and_only_its_author_gets_it() {
    at_each_size(&TEXTS, |desk| {
        let browser = desk.browser;
        begin_draft(desk);
        browser.command("refresh", json!({}));
        sign_in(browser);
        return_to_draft(desk);

        browser.click(".sign-out");
        browser.shows("Your changes to #1 are not saved");
        browser.click("dialog .grave");
        browser.type_into("[name=name]", "Bo");
        browser.type_into("[name=passphrase]", &format!("{PASSPHRASE}\n"));
        desk.open(1);
        assert_eq!(desk.form(), json!(["", "new", ""]));
        browser.click(".sign-out");
        sign_in(browser);
        return_to_draft(desk);

        browser.let_pass(3_601);
        browser.shows("Tell us what happened");
        browser.go(&desk.server.client.address, "/staff");
        sign_in(browser);
        return_to_draft(desk);

        desk.switch_off();
        browser.click(".review .primary");
        browser.shows("Not saved. The device does not answer.");
        browser.shows("This page may be out of date.");
        desk.switch_on();
        browser.shows("Your unsaved changes are kept.");
        assert!(!browser.text().contains("Rang") && asks_before_leaving(desk));
        sign_in(browser);
        assert_draft_is_shown(desk);
        assert_eq!(
            browser.run("return [localStorage.length, sessionStorage.length, history.state]"),
            json!([0, 0, null])
        );
        browser.click(".review .primary");
        browser.shows("Saved.");
        assert_eq!(desk.notes(1), [NOTE]);
    });
}
