//! axe-core on each screen: in English on a laptop, and in Spanish, whose words are longer, on the touch screen.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::json;

use super::browser::Browser;
use super::screens::visit_each_screen;

const SERIOUS_FINDINGS: &str = "
    return axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations
        .filter(({ impact }) => ['serious', 'critical'].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`)))";

/// It is where the Makefile puts it.
fn axe_source() -> String {
    let chosen = env::var_os("CACHE").or_else(|| env::var_os("TAMIZ_CACHE"));
    let cache = chosen.map_or_else(|| env::home_dir().unwrap().join(".cache/tamiz"), PathBuf::from);
    fs::read_to_string(cache.join("node/node_modules/axe-core/axe.min.js"))
        .expect("`make setup-node` installs axe-core")
}

#[test]
fn axe_finds_nothing_serious_on_any_screen_in_either_language() {
    let (browser, axe, mut findings) = (Browser::new(), axe_source(), Vec::new());
    browser.command("timeouts", json!({"script": 180_000}));
    visit_each_screen(&browser, [&["en"], &["es"]], |screen| {
        if browser.run("return 'axe' in window") == false {
            browser.run(&axe);
        }
        let found = browser.run(SERIOUS_FINDINGS);
        findings.extend(found.as_array().unwrap().iter().map(|finding| format!("{screen}: {finding}")));
    });
    assert!(findings.is_empty(), "{findings:#?}");

    browser.run("document.querySelector('main').prepend(document.createElement('button'))");
    assert_ne!(browser.run(SERIOUS_FINDINGS), json!([]), "axe must notice a button that has no name");
}
