//! Pictures of the pages in each language and size, with made-up messages. The manual shows two of them.

use std::fs;

use end_to_end::root;
use serde_json::json;

use super::browser::{Browser, LAPTOP, TOUCH_SCREEN};
use super::device::Device;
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

#[test]
#[ignore = "make screenshots"]
fn each_screen_is_pictured() {
    let (folder, browser) = (root().join("target/screenshots"), Browser::new());
    fs::create_dir_all(&folder).unwrap();
    for (screen, size) in [("laptop", LAPTOP), ("touch", TOUCH_SCREEN)] {
        let device = Device::new();
        let keyboard = size == TOUCH_SCREEN;
        device.configure(&format!("trust_clock = true\nidle_seconds = 3600\non_screen_keyboard = {keyboard}"));
        let server = device.serve();
        for (text, sender) in MESSAGES {
            server.client.post(json!({"text": text, "sender": sender})).ok();
        }
        browser.resize(size);
        for (language, report, thanks) in VISITS.into_iter().rev() {
            let take = |name: &str| browser.screenshot(&folder.join(format!("{name}-{screen}-{language}.png")));
            browser.go(&server.client.address, "/");
            browser.click(&format!("header [lang={language}]"));
            take("start");
            browser.click("textarea");
            browser.type_into("textarea", report);
            take("kiosk");
            browser.click(".primary");
            browser.wait_for(".questions");
            take("danger");
            browser.click("[name=medicine]");
            browser.type_into("[name=medicine]", "amoxicilina");
            take("answers");
            browser.press("\n\n\n");
            browser.shows(thanks);
            take("done");

            browser.go(&server.client.address, "/staff");
            browser.click(&format!("header [lang={language}]"));
            browser.click("[name=name]");
            take("sign-in");
            sign_in(&browser);
            browser.wait_for(".item");
            take("queue");
            browser.click("//button[contains(., 'sertraline')]");
            browser.wait_for(".item[aria-current=true]");
            take("review");
            for (view, content) in [("overview", ".chart"), ("device", ".export")] {
                browser.click(&format!("nav [data-value={view}]"));
                browser.wait_for(content);
                take(view);
            }
        }
    }
}
