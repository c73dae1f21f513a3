//! A record that is too long for the page to lay out at once.

use serde_json::{Value, json};

use super::browser::Browser;
use super::desk::Desk;

#[test]
fn a_long_record_is_shown_whole_and_a_mark_at_its_end_changes_no_other() {
    // Emoji and loose accents stand wherever the page may cut the text.
    let text = "Zoloft gives me nausea 👩‍👩‍👧 y na\u{301}useas. ".repeat(400) + "Ticket zzz";
    let browser = Browser::new();
    let desk = Desk::new(&browser, &[&text]);
    desk.open(1);
    assert_eq!(browser.run("return document.querySelector('.text').textContent"), text);
    assert!(browser.run("return document.querySelectorAll('.text .block').length").as_u64() > Some(1));
    let words = "[...document.querySelectorAll('.text [role=button]')].map((word) => word.textContent)";
    let expected = ["Zoloft", "gives", "me", "nausea", "👩‍👩‍👧", "y", "na\u{301}useas", "Ticket", "zzz"];
    assert_eq!(browser.run(&format!("return [...new Set({words})]")), json!(expected));

    let codes = |label| format!("document.querySelectorAll('.codes li [data-labels={label}]').length");
    browser.until(&format!("{} === 50 && {} === 50", codes("drug"), codes("reaction")));
    browser.click(".codes .more");
    browser.until(&format!("{} === 200", codes("reaction")));
    assert!(browser.in_view(".codes li:nth-child(51) :focus"));

    let reactions = || Vec::<Value>::clone(desk.record(1)["marks"][0]["places"].as_array().unwrap());
    let (mut expected, end) = (reactions(), text.chars().count());
    expected.push(json!([end - 3, end]));
    desk.touch_word("zzz");
    browser.wait_for(".block:last-child > :last-child[data-labels=reaction][aria-pressed=true]");
    browser.click(".review .primary");
    browser.shows("Saved.");
    assert_eq!(reactions(), expected);
}

#[test]
fn tab_leaves_a_long_text_for_a_button_in_view_and_comes_back_to_the_same_word() {
    let text = String::from_iter((0..3000).map(|line| format!("{line} ok\n")));
    let browser = Browser::new();
    let desk = Desk::new(&browser, &[&text]);
    desk.open(1);
    browser.run("document.querySelectorAll('.text [role=button]')[14].focus()");
    browser.press("\t");
    // What comes into view is laid out over the next frames.
    for _ in 0..10 {
        browser.run("return new Promise(requestAnimationFrame)");
    }
    assert!(browser.in_view(".marks .segments :focus"));
    assert_eq!(browser.run("return document.querySelector('.text [tabindex=\"0\"]').textContent"), "7");
}
