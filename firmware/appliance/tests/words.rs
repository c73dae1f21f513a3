//! The staff's page has words, in both languages, for all that the device can tell it.

use appliance::update::Reason;
use appliance::{Code, Trouble};
use serde::Serialize;
use serde_json::json;
use store::damaged;
use strum::VariantArray;

const WORDS: &str = include_str!("../pages/trouble-words.js");

fn name(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap().into()
}

/// The English and the Spanish for a key.
fn words(key: &str) -> Option<[String; 2]> {
    let (pair, _) = WORDS.split_once(&format!("\"{key}\": ["))?.1.split_once(']')?;
    serde_json::from_str(&format!("[{}]", pair.trim().trim_end_matches(','))).ok()
}

#[test]
fn no_refusal_or_notice_lacks_its_english_and_spanish_words() {
    let codes = Code::VARIANTS.iter().map(|code| format!("error:{}", name(code)));
    let reasons = Reason::VARIANTS.iter().map(|reason| format!("error:model-refused:{}", name(reason)));
    let imports = ["needs-key", "wrong-key", "not-an-export"].map(|reason| format!("error:import-refused:{reason}"));
    let reasons = reasons.chain(imports);
    let troubles = Trouble::VARIANTS.iter().map(|trouble| format!("notice:{}", trouble.kind()));
    let incidents = damaged::KINDS.map(|kind| format!("notice:damaged-{kind}"));
    let has_words = |key: &str| words(key).is_some_and(|[english, spanish]| english != spanish && !spanish.is_empty());
    let lacking: Vec<_> = codes.chain(reasons).chain(troubles).chain(incidents).filter(|key| !has_words(key)).collect();
    assert!(lacking.is_empty(), "add these to pages/trouble-words.js: {lacking:?}");
}
