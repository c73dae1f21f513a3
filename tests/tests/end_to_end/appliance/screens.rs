//! A tour of every screen of both pages, with made-up messages.

use std::fs;

use serde_json::json;

use super::browser::{Browser, LAPTOP, TOUCH_SCREEN};
use super::bundles::{Signer, default_bundle};
use super::device::{Client, Device, PASSPHRASE, eventually};
use super::pages::sign_in;

const MESSAGES: [(&str, &str); 6] = [
    (
        "I take sertraline for depression. Since the dose went up I have had nausea and headaches, but no rash.",
        "+44 7700 900123",
    ),
    ("Desde que tomo metformina para la diabetes tengo diarrea", "+1 202 555 0114"),
    ("It began on Monday", "+44 7700 900123"),
    ("¿A qué hora abren mañana?", "+1 202 555 0187"),
    ("Ibuprofen gave my mother stomach pain", "+44 7700 900456"),
    ("Con la metformina me dan náuseas por la mañana", "+1 202 555 0142"),
];

/// A language, a report in it, and words of the kiosk's last screen.
const VISITS: [(&str, &str, &str); 2] = [
    ("en", "My lips have swollen since I took the new tablets", "Thank you"),
    ("es", "Mi hija empezó ayer con un jarabe. Hoy tiene ronchas en los brazos y le cuesta respirar.", "Gracias"),
];

const IDLE_SECONDS: u32 = 3_600;

/// Calls `look` at each screen, with a name such as `review-laptop-en`. Each size has its own list of `languages`.
pub fn visit_each_screen(browser: &Browser, languages: [&[&str]; 2], mut look: impl FnMut(&str)) {
    for ((screen, size), languages) in [("laptop", LAPTOP), ("touch", TOUCH_SCREEN)].into_iter().zip(languages) {
        let device = Device::new();
        let keyboard = size == TOUCH_SCREEN;
        device
            .configure(&format!("trust_clock = true\nidle_seconds = {IDLE_SECONDS}\non_screen_keyboard = {keyboard}"));
        device.add_colleague();
        Signer::trusted_by(&device).install(&device, &default_bundle(), 1);
        let server = device.serve();
        for (text, sender) in MESSAGES {
            server.client.post(json!({"text": text, "sender": sender})).ok();
        }
        browser.resize(size);
        for (language, report, thanks) in VISITS.into_iter().rev().filter(|(language, ..)| languages.contains(language))
        {
            let mut look = |name: &str| look(&format!("{name}-{screen}-{language}"));
            let go = |path| {
                browser.go(&server.client.address, path);
                browser.click(&format!("header [lang={language}]"));
            };
            go("/");
            visit_kiosk(browser, report, thanks, &mut look);
            go("/");
            visit_kiosk_failure(browser, report, &mut look);
            go("/staff");
            visit_staff_views(browser, &mut look);
            let colleague = server.client.signed_in("Bo", PASSPHRASE);
            colleague.erase(colleague.get("/v1/cases").ok()["cases"][0]["seq"].as_i64().unwrap(), "").ok();
            visit_staff_troubles(browser, &device, &colleague, &mut look);
        }
    }
}

fn visit_idle_warning(browser: &Browser, name: &str, look: &mut impl FnMut(&str)) {
    // The clock then stands still, so that the warning stays for as long as looking takes.
    browser.run(&format!("const later = Date.now() + {} * 1000; Date.now = () => later", IDLE_SECONDS - 19));
    browser.wait_for("dialog");
    look(name);
    browser.click("dialog .primary");
}

fn visit_kiosk(browser: &Browser, report: &str, thanks: &str, look: &mut impl FnMut(&str)) {
    look("start");
    browser.click("textarea");
    browser.type_into("textarea", report);
    look("kiosk");
    browser.click(".primary");
    browser.wait_for(".questions");
    look("danger");
    browser.click("[name=medicine]");
    browser.type_into("[name=medicine]", "amoxicilina");
    look("answers");
    browser.click(".questions .primary");
    browser.shows(thanks);
    look("done");
}

fn visit_kiosk_failure(browser: &Browser, report: &str, look: &mut impl FnMut(&str)) {
    browser.type_into("textarea", report);
    visit_idle_warning(browser, "kiosk-idle", look);
    browser.intercept("/v1/kiosk", "throw new TypeError()");
    browser.click(".primary");
    browser.wait_for(".failed");
    look("failed");
}

fn visit_staff_views(browser: &Browser, look: &mut impl FnMut(&str)) {
    browser.click("[name=name]");
    look("sign-in");
    sign_in(browser);
    // Each step is a control, what it brings up, and that screen's name.
    for (control, content, name) in [
        ("nav [data-value=overview]", ".chart", "overview"),
        ("[data-value=setClock]", "dialog", "clock"),
        ("dialog button", "body:not(:has(dialog))", ""),
        ("nav [data-value=device]", ".export", "device"),
        (".roll-back", "dialog", "roll-back"),
        ("dialog button", "body:not(:has(dialog))", ""),
        ("nav [data-value=queue]", ".item", "queue"),
        (".item[data-value='1']", ".item[aria-current=true]", "review"),
        (".recode", ".choice", "codes"),
        (".make-case", ".case-form", "case"),
        ("nav [data-value=cases]", ".cases .item", "cases"),
        ("nav [data-value=signals]", ".pairs", ""),
        (".pairs th button", ".details", "signals"),
        ("nav [data-value=queue]", ".item", ""),
        (".item[data-value='1']", ".open-case", ""),
        (".erase", "dialog", "erase"),
        ("dialog button", "body:not(:has(dialog))", ""),
    ] {
        browser.click(control);
        browser.wait_for(content);
        if !name.is_empty() {
            look(name);
        }
    }
}

fn visit_staff_troubles(browser: &Browser, device: &Device, colleague: &Client, look: &mut impl FnMut(&str)) {
    browser.click("//p[@class='text']/span[.='sertraline']");
    browser.click("[name=state][value=closed]");
    browser.click("[name=note]");
    browser.type_into("[name=note]", "Rang at noon.");
    look("note");

    let revision = colleague.get("/v1/messages/1").ok()["revision"].take();
    colleague.send("PATCH", "/v1/messages/1", json!({"revision": revision, "state": "new"})).ok();
    browser.click(".review .primary");
    browser.wait_for(".outcome[data-tone=refused]");
    look("conflict");

    browser.click(".close");
    device.plant_incident("0001-database", &json!({"lost": 7}));
    device.plant_incident("0002-sms", &json!({"record": 3}));
    browser.wait_for("[data-kind=damaged-sms] .plain");
    look("notices");
    fs::remove_dir_all(device.path("data/damaged")).unwrap();
    visit_idle_warning(browser, "staff-idle", look);
    browser.click(".sign-out");
    look("sign-out");

    browser.click("dialog button");
    browser.click(".drafts button");
    browser.click(".discard");
    browser.click("dialog .grave");
    let ana = colleague.staff();
    eventually("the draft is discarded", || (ana.get("/v1/drafts").ok() == json!({})).then_some(()));
}
