//! From an SMS at a site to a report at headquarters, through the real Gammu and the pages alone.

use std::fs;

use super::browser::Browser;
use super::device::Device;
use super::gammu::{deliver, start_service};
use super::pages::sign_in;
use super::replies::PERSON;
use super::reports::e2b_file::{DRUGS, E2bFile, REACTIONS};
use super::sms::fit_phone;

fn at_the_site(browser: &Browser, site: &Device) {
    fit_phone(site, &[]);
    deliver(site, PERSON, 1, "", "Mi hijo de 9 años tiene los ojos amarillos desde que toma isoniazida 150 mg");
    let (server, _gammu) = (site.serve(), start_service(site));
    browser.go(&server.client.address, "/staff");
    sign_in(browser);
    browser.click(".item.waiting");
    browser.shows("Avise al personal ahora mismo");
    browser.type_into("[name=reply]", "¿Qué lote pone en la caja?");
    browser.click(".reply .primary");
    browser.until("[...document.querySelectorAll('.thread .outcome')].filter(fate => fate.innerText.startsWith('Sent')).length == 2");
    deliver(site, PERSON, 2, "", "La isoniazida es del lote 4410");
    browser.until("document.querySelector('.thread').innerText.includes('lote 4410')");

    browser.click(".make-case");
    browser.click(".of-reactions [value=important]");
    browser.click(".save-bar .primary");
    browser.shows("Saved.");
    browser.click("nav [data-value=queue]");
    browser.click(".item[data-value='2']");
    browser.click(".add-to-case");
    browser.click(".choice");
    browser.until("document.querySelector('[name$=\".lot\"]')?.value == '4410'");

    browser.click("nav [data-value=device]");
    browser.click("[name=format][value=jsonl]");
    browser.click(".export .primary");
    browser.download("age");
}

#[test]
fn an_sms_is_answered_and_becomes_a_case_a_pair_at_headquarters_and_a_valid_report() {
    let (headquarters, browser) = (Device::new(), Browser::new());
    headquarters.configure("idle_seconds = 3600\n[e2b]\ncountry = 'PE'\nreceiver = 'CENTRO'\nmeddra_version = '27.1'");
    at_the_site(&browser, &Device::reporting_to(&headquarters, "Norte"));
    headquarters.write("cut.jsonl", "{\"id\": ");

    let server = headquarters.serve();
    server.client.post(serde_json::json!({"text": "Zoloft gives me nausea"})).ok();
    browser.go(&server.client.address, "/staff");
    sign_in(&browser);
    browser.click("nav [data-value=device]");
    let files = [headquarters.path("cut.jsonl"), browser.download("age")].map(|path| path.display().to_string());
    browser.type_into("[name=exports]", &files.join("\n"));
    browser.click(".import .primary");
    browser.shows("the file is encrypted");
    browser.type_into("[name=identity]", headquarters.path("recovery.key").to_str().unwrap());
    browser.click(".import .primary");
    browser.shows("New: 3.");
    browser.shows("the file is damaged");

    browser.click("nav [data-value=overview]");
    browser.wait_for(".sites time");
    browser.click("nav [data-value=signals]");
    browser.shows("sertraline → nausea");
    browser.click("[name=site] [value=Norte]");
    browser.until("!document.querySelector('.pairs').innerText.includes('sertraline')");
    browser.click("//button[.='isoniazid → jaundice']");
    browser.click(".details .messages");
    browser.until("document.querySelectorAll('.item').length == 2");
    browser.click(".item");
    browser.click(".open-case");
    // This code is made up.
    browser.type_into("[name$='.meddra']", "10000001");
    browser.click(".save-bar .primary");
    browser.shows("Saved.");

    browser.click("nav [data-value=device]");
    for control in ["[name=format][value=e2b]", "[name=encrypt]", ".export .primary"] {
        browser.click(control);
    }
    let file = E2bFile::new(fs::read_to_string(browser.download("xml")).unwrap());
    file.check_against_standard(&[]);
    let found =
        [format!("{DRUGS}//lotNumberText"), format!("{REACTIONS}/value/originalText")].map(|path| file.text(&path));
    assert_eq!(found, ["4410", "ojos amarillos"]);
    assert!(file.ids()[0].starts_with("PE-NORTE-"));
}
