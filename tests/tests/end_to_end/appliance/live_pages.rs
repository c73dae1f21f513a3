//! The staff's page follows the device: its queue, its notices, its clock and its models.

use serde_json::json;

use super::browser::{Browser, TOUCH_SCREEN};
use super::bundles::{Signer, default_bundle};
use super::desk::{Desk, at_each_size};

#[test]
fn the_queue_the_open_record_and_the_overview_follow_the_device() {
    at_each_size(&[], |desk| {
        let (browser, client) = (desk.browser, &desk.server.client);
        browser.shows("No messages here.");
        for (text, sender) in [("Zoloft gives me nausea", "+34 612 345 678"), ("It began on Monday", "0034612345678")] {
            client.post(json!({"text": text, "sender": sender})).ok();
        }
        browser.shows("It began on Monday");
        desk.open(1);
        browser.click(".of-sender");
        browser.shows("One sender's messages");
        desk.open(1);
        browser.type_into("[name=note]", "mine");
        desk.bo_edits(1, json!({"verdict": "no"}));
        browser.shows("Changed since you opened it — Bo: Side effect: No");
        browser.press(" too");
        assert_eq!(desk.form(), json!(["no", "new", "mine too"]));

        desk.bo_erases(1);
        browser.shows("Message #1 has been erased.");
        browser.click("dialog .primary");
        browser.until("!/Zoloft|mine/.test(document.body.textContent)");
        browser.shows("It began on Monday");

        browser.click("nav [data-value=overview]");
        browser.shows("Reports: ");
        client.post(json!({"text": "Ibuprofen gave me a rash"})).ok();
        browser.shows("New messages\n2");
        browser.shows("ibuprofen");
        browser.alter("/v1/overview", "body.now.time = '2031-05-15T12:00:00Z'");
        browser.shows("2031");
    });
}

#[test]
fn a_page_of_the_queue_opens_at_its_top_and_gives_way_when_it_empties() {
    at_each_size(&["tos"; 31], |desk| {
        let browser = desk.browser;
        browser.click(".pager [data-value=next]");
        browser.shows("26–31 of 31");
        assert!(browser.in_view(".item"));
        (26..=31).for_each(|seq| desk.bo_edits(seq, json!({"state": "closed"})));
        browser.until("document.querySelectorAll('.item').length === 25 && !document.querySelector('.pager')");
    });
}

#[test]
fn each_notice_appears_says_what_to_do_links_to_its_record_and_is_cleared_alone() {
    at_each_size(&["Zoloft gives me nausea"], |desk| {
        let browser = desk.browser;
        for (name, facts, words) in [
            ("0001-database", json!({"lost": 7}), "check the card. Records that were lost: 7."),
            ("0002-sms", json!({"record": 1}), "An SMS arrived damaged."),
        ] {
            desk.device.plant_incident(name, &facts);
            browser.shows(words);
        }
        browser.click("header [lang=es]");
        browser.shows("Un SMS llegó dañado.");
        assert!(!browser.text().contains("damaged"));
        browser.click("[data-kind=damaged-sms] .plain");
        desk.has_open(1);
        browser.click("[data-kind=damaged-sms] .understood");
        browser.until("!document.querySelector('[data-kind=damaged-sms]')");
        assert!(desk.bo.notices().contains(&"damaged-database".into()));
    });
}

#[test]
fn the_clock_form_sends_the_time_with_its_zone_and_a_jump_signs_nobody_out() {
    at_each_size(&[], |desk| {
        let browser = desk.browser;
        let zone = json!({"timezoneId": "America/Lima"});
        browser.command("goog/cdp/execute", json!({"cmd": "Emulation.setTimezoneOverride", "params": zone}));
        // The request stops here, since a test must not set this machine's clock.
        browser.intercept(
            "/v1/clock",
            "if (!window.sent) return (window.sent = options.body), Response.json({ code: 'clock-refused' }, { status: 422 });
            const now = Date.now;
            Date.now = () => now() + 864e5;
            await new Promise((resolve) => setTimeout(resolve, 1200));
            return new Response(null, { status: 204 })",
        );
        browser.click("nav [data-value=overview]");
        browser.click("[data-value=setClock]");
        for (name, words) in [("day", "30"), ("month", "February"), ("year", "2027"), ("hour", "09"), ("minute", "30")]
        {
            browser.click(&format!("//select[@name='{name}']/option[.='{words}']"));
        }
        browser.click(".clock .primary");
        browser.shows("That month has no such day.");
        browser.click("//option[.='March']");
        browser.click(".clock .primary");
        browser.shows("The clock could not be set.");
        assert_eq!(browser.run("return JSON.parse(sent)"), json!({"time": "2027-03-30T14:30:00.000Z"}));
        browser.click(".clock .primary");
        browser.until("!document.querySelector('dialog')");
        assert!(browser.text().contains("Device clock"));
    });
}

#[test]
fn a_clients_own_time_and_fields_are_shown_as_text() {
    let browser = Browser::new();
    let desk = Desk::new(&browser, &["tos"]);
    browser.alter(
        "/v1/messages/1",
        "body.received = '2027-03-01T09:30:00-05:00';
        body.extra = { note: '<b>bed 4</b>', visit: { done: false }, patient_id: JSON.rawJSON('12345678901234567890123') }",
    );
    desk.open(1);
    browser.shows(
        "2027-03-01T09:30:00-05:00\nnote\n<b>bed 4</b>\nvisit\n{\"done\":false}\npatient_id\n12345678901234567890123",
    );
}

#[test]
fn a_rollback_names_both_models_and_is_refused_if_they_change_and_a_bad_bundle_is_explained_in_spanish() {
    let (browser, bundle) = (Browser::new(), default_bundle());
    browser.resize(TOUCH_SCREEN);
    let desk = Desk::new(&browser, &[]);
    let signer = Signer::trusted_by(&desk.device);
    browser.click("nav [data-value=device]");
    signer.install(&desk.device, &bundle, 1);
    browser.shows("serial 1");
    browser.click(".roll-back");
    browser.until("/serial 1” is removed.*built into/.test(document.querySelector('dialog')?.textContent)");
    signer.install(&desk.device, &bundle, 2);
    browser.click("dialog .grave");
    browser.shows("Someone has changed the models meanwhile");
    assert!(desk.server.client.model().ends_with("serial 2"));

    browser.click("dialog .primary");
    browser.click("header [lang=es]");
    desk.device.write("cut.tamiz", &bundle[..1_000]);
    browser.type_into("[name=bundle]", desk.device.path("cut.tamiz").to_str().unwrap());
    browser.click(".model .primary");
    browser.shows("el archivo está incompleto");
    assert!(!browser.text().contains("bundle"));
}
