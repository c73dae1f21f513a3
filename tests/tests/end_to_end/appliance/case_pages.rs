//! Codes, cases and the overview's rows, in headless Chromium.

use serde_json::{Value, json};

use super::browser::Browser;
use super::desk::{Desk, at_each_size};
use super::sites::fields;

const REPORT: &str = "My son, 9 years old, has a <b>rash</b> since he started amoxicillin";

impl Desk<'_> {
    fn case(&self, seq: i64) -> Value {
        self.bo.get(&format!("/v1/cases/{seq}")).ok()
    }

    fn save(&self, outcome: &str) {
        self.browser.click(".save-bar .primary");
        self.browser.until(&format!("document.querySelector('.save-bar .outcome').textContent.includes('{outcome}')"));
    }
}

fn printed_pages(browser: &Browser) -> usize {
    let pdf = browser.command("print", json!({"page": {"width": 21.59, "height": 27.94}}));
    let count = format!("return atob({pdf}).match(/\\/Type \\/Page\\b/g).length");
    browser.run(&count).as_u64().unwrap() as usize
}

#[test]
fn staff_choose_a_code_and_fill_in_a_case_whose_draft_outlasts_a_fault_a_colleague_and_another_view() {
    at_each_size(&[REPORT], |desk| {
        let browser = desk.browser;
        desk.open(1);
        browser.click(".codes li:first-child .recode");
        browser.press("ampicil");
        browser.click("//button[@class='choice'][starts-with(., 'ampicillin DB')]");
        browser.click(".make-case");
        browser.shows("Save your changes first");
        browser.click("dialog .primary");
        desk.save("Saved");

        browser.click(".make-case");
        browser.shows("Missing: the reporter");
        browser.type_into("[name='reporter.name']", "L. M.");
        browser.type_into(".of-drugs [name$='.started']", "3/4/27");
        browser.click(".of-reactions [value=hospitalisation]");
        browser.click("[name=add-drugs]");
        browser.press("paracetamol");
        desk.save("Correct “Started”");
        browser.press(&format!("{}2026-12", "\u{e010}".to_owned() + &"\u{e003}".repeat(6)));

        browser.click("nav [data-value=overview]");
        desk.bo.edit_case(2, json!({"case": {"patient.initials": "J. M.", "reporter.name": "Someone"}}));
        browser.click(".drafts button");
        browser.shows("J. M.");
        desk.save("this came first");
        desk.save("Saved");
        let case = desk.case(2);
        assert_eq!(
            json!([case["case"]["reporter.name"], case["case"]["patient.age"], case["missing"]]),
            json!(["L. M.", 9, []])
        );
        assert_eq!(
            [fields(&case, "drugs", "name"), fields(&case, "drugs", "started")],
            [&["amoxicillin", "paracetamol"][..], &["2026-12"]]
        );
        assert_eq!(
            (&fields(&case, "drugs", "concept")[0]["name"], &case["serious"]),
            (&json!("ampicillin"), &json!(true))
        );
        assert_eq!(
            browser.run(
                "return [document.querySelector('main b'), document.querySelector('main').scrollWidth <= innerWidth]"
            ),
            json!([null, true])
        );

        browser.click(".of-drugs .row:last-of-type .remove");
        browser.click(".mark-sent");
        browser.shows("It was not sent");
        assert_eq!((fields(&desk.case(2), "drugs", "name").len(), desk.case(2)["due"].take()), (1, Value::Null));
    });
}

#[test]
fn an_overdue_case_is_on_the_overview_and_prints_on_one_page_however_long_its_story() {
    let browser = Browser::new();
    let texts = ["Rifater and Zoloft give me nausea, a headache and dizziness"];
    let desk = Desk::new(&browser, &texts);
    desk.bo.make_case(1);
    desk.bo.edit_case(2, json!({"case": {"received": "2026-01-05"}}));
    browser.click("nav [data-value=overview]");
    browser.shows("10 of 12");
    browser.click(".pairs .more");
    browser.until("document.querySelectorAll('.pairs tbody tr').length == 12");
    browser.click("//section[contains(@class, 'drugs')]//button[.='pyrazinamide']");
    browser.wait_for(".item[data-value='1']");

    browser.click("nav [data-value=overview]");
    browser.click(".overdue .item");
    browser.wait_for(".case-form");
    assert_eq!(printed_pages(&browser), 1);
    desk.bo.edit_case(2, json!({"case": {"narrative": "A long story goes on. ".repeat(2_000)}}));
    browser.shows("A long story");
    assert_eq!(printed_pages(&browser), 1);
    browser.until("document.querySelector('.sheet').textContent.includes('more characters')");
}
