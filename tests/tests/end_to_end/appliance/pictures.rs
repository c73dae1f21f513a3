//! Pictures of the pages in each language and size. The manual shows two of them.

use std::fs;

use end_to_end::root;

use super::browser::Browser;
use super::screens::visit_each_screen;

#[test]
#[ignore = "make screenshots"]
fn each_screen_is_pictured() {
    let (folder, browser) = (root().join("target/screenshots"), Browser::new());
    fs::create_dir_all(&folder).unwrap();
    visit_each_screen(&browser, [&["en", "es"]; 2], |screen| browser.screenshot(&folder.join(format!("{screen}.png"))));
}
