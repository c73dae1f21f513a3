//! The kiosk as patients use it, in headless Chromium. Each test runs on the touch screen and on a laptop.

use serde_json::{Value, json};

use super::browser::{Browser, LAPTOP, TOUCH_SCREEN};
use super::device::{Device, Server, eventually};

const SETTINGS: &str = "idle_seconds = 3600\non_screen_keyboard = true\n\
    danger.en = 'Ring the red bell by the door now, or call 112 and say that you are at the South Clinic. Do not wait.'";

struct Kiosk {
    browser: Browser,
    server: Server,
    device: Device,
}

fn on_each_screen(visit: impl Fn(&Kiosk)) {
    let device = Device::new();
    device.configure(SETTINGS);
    let kiosk = Kiosk { browser: Browser::new(), server: device.serve(), device };
    // The staff's banner takes room, and invites a tap.
    kiosk.server.client.post(json!({"text": "no puedo respirar"})).ok();
    for size in [TOUCH_SCREEN, LAPTOP] {
        kiosk.browser.resize(size);
        kiosk.browser.go(&kiosk.server.client.address, "/");
        kiosk.browser.shows("an urgent message is waiting");
        visit(&kiosk);
    }
}

impl Kiosk {
    fn tap(&self, words: &str) {
        self.browser.click(&format!("//*[self::button or @class='key'][.='{words}']"));
    }

    fn write(&self, name: &str, text: &str) {
        self.browser.click(&format!("[name={name}]"));
        self.browser.press(text);
    }

    fn report(&self, text: &str) {
        self.write("text", text);
        self.tap("Send");
        self.browser.shows("Your message is saved");
    }

    fn newest_record(&self) -> Value {
        self.device.export().pop().unwrap()
    }

    /// Every message that the page sends fails, until [`Self::reconnect`].
    fn disconnect(&self) {
        self.browser.run(
            "window.connected = fetch;
            window.fetch = (path, options) => (path === '/v1/kiosk' ? Promise.reject() : connected(path, options))",
        );
    }

    fn reconnect(&self) {
        self.browser.run("window.fetch = connected");
    }

    #[track_caller]
    fn assert_in_view(&self, selectors: &[&str]) {
        for selector in selectors {
            assert!(self.browser.in_view(selector), "{selector} is out of view");
        }
    }
}

#[test]
fn typing_goes_on_after_a_dialog_and_the_next_person_gets_an_empty_screen_and_letters() {
    on_each_screen(|kiosk| {
        let browser = &kiosk.browser;
        // The warning must not run out, however slow this machine is.
        browser.run("const now = Date.now(); Date.now = () => now");
        kiosk.write("text", "me duele");
        browser.let_pass(3_581);
        kiosk.tap("I need more time");
        eventually("the dialog is gone", || browser.run("return document.querySelector('dialog')").as_null());
        kiosk.tap("ñ");
        browser.press("o");
        browser.shows("me dueleño");

        browser.click("#banner a");
        kiosk.tap("Back to my message");
        kiosk.write("text", "");
        browser.shows("me dueleño");
        kiosk.tap("123 / abc");
        kiosk.tap("Clear");
        kiosk.write("text", "");
        kiosk.tap("ñ");

        kiosk.tap("⌫");
        kiosk.tap("123 / abc");
        browser.let_pass(3_601);
        browser.wait_for("#keyboard[hidden]");
        kiosk.write("text", "");
        kiosk.tap("ñ");
        browser.click("#banner a");
        kiosk.tap("I am staff");
        browser.shows("Staff sign-in");
    });
}

#[test]
fn a_slow_send_locks_the_form_and_gives_the_danger_words_and_a_failed_one_is_sent_again() {
    on_each_screen(|kiosk| {
        let browser = &kiosk.browser;
        kiosk.write("text", "I can't breathe");
        kiosk.server.process.signal("STOP");
        kiosk.tap("Send");
        browser.shows("Sending…");
        browser.shows("If it may be serious: Ring the red bell");
        assert_eq!(browser.run("return document.querySelectorAll('main :enabled').length"), 0);
        kiosk.server.process.signal("CONT");
        browser.shows("Get help now");
        kiosk.tap("Skip");
        kiosk.tap("Finish");

        kiosk.disconnect();
        kiosk.write("text", "I have a rash");
        for button in ["Send", "Try again"] {
            kiosk.tap(button);
            browser.shows("Your message was not saved");
            kiosk.assert_in_view(&[".warning", "textarea", ".actions"]);
        }
        kiosk.write("text", " since Monday");
        kiosk.assert_in_view(&[".warning", "textarea", ".actions"]);
        kiosk.reconnect();
        kiosk.tap("Try again");
        browser.shows("Your message is saved");
        assert_eq!(kiosk.newest_record()["text"], "I have a rash since Monday");
    });
}

#[test]
fn neither_enter_nor_skip_nor_walking_away_drops_an_answer() {
    on_each_screen(|kiosk| {
        let browser = &kiosk.browser;
        kiosk.report("He has a rash");
        kiosk.write("medicine", "Calpol\nmy son can't breathe\n");
        kiosk.tap("Skip");
        browser.shows("Get help now");
        let answers = json!({"medicine": "Calpol", "patient": "my son can't breathe", "contact": ""});
        assert_eq!(kiosk.newest_record()["answers"], answers);
        kiosk.tap("Finish");

        kiosk.report("She has a rash");
        kiosk.write("patient", "my daughter");
        browser.let_pass(3_601);
        browser.shows("Tell us what happened");
        eventually("it arrives", || (kiosk.newest_record()["answers"]["patient"] == "my daughter").then_some(()));
    });
}

#[test]
fn the_danger_words_the_field_and_the_buttons_stay_in_view_with_the_banner_and_the_keyboard() {
    on_each_screen(|kiosk| {
        let check_each_question = || {
            kiosk.assert_in_view(&[".danger", ".actions"]);
            for name in ["medicine", "patient", "contact"] {
                kiosk.write(name, "x");
                kiosk.browser.wait_for("#keyboard:not([hidden])");
                kiosk.assert_in_view(&[".danger", ":focus", ".actions"]);
            }
        };
        kiosk.report("I can't breathe");
        check_each_question();
        kiosk.disconnect();
        kiosk.tap("Send");
        kiosk.browser.shows("Your answers were not saved");
        check_each_question();
    });
}
