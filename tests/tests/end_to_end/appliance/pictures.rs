//! Pictures of the pages in each language and size. The manual shows some of them.

use std::fs;

use end_to_end::{root, stdout, tamiz};

use super::browser::{Browser, LAPTOP};
use super::device::Device;
use super::pages::sign_in;
use super::screens::visit_each_screen;

#[test]
#[ignore = "make screenshots"]
fn each_screen_is_pictured() {
    let (folder, browser) = (root().join("target/screenshots"), Browser::new());
    fs::create_dir_all(&folder).unwrap();
    visit_each_screen(&browser, [&["en", "es"]; 2], |screen| browser.screenshot(&folder.join(format!("{screen}.png"))));

    let headquarters = Device::named("Headquarters");
    headquarters.import(&stdout(tamiz().arg("demo").arg(headquarters.path("made-up"))).trim().replace('\n', " "));
    let server = headquarters.serve();
    browser.resize(LAPTOP);
    browser.go(&server.client.address, "/staff");
    sign_in(&browser);
    browser.click("nav [data-value=signals]");
    browser.click(".pairs th button");
    browser.screenshot(&folder.join("made-up-signals.png"));
}
