//! The table `[e2b]`: what a report to a national centre says that no case does.

use anyhow::{Result, ensure};
use serde::Deserialize;

/// The most characters that E2B allows in a sender's or a receiver's identifier, and in an organisation's name.
const LONGEST_IDENTIFIER: usize = 60;
const LONGEST_ORGANISATION: usize = 100;

/// `settings.toml` explains each field. An empty text is not set.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct E2bSettings {
    pub country: String,
    pub receiver: String,
    pub meddra_version: String,
    sender: String,
    pub sender_type: SenderType,
    pub meddra_terminology: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SenderType {
    Company,
    HealthProfessional,
    RegionalCentre,
    #[default]
    Other,
}

impl E2bSettings {
    pub(super) fn check(&self) -> Result<()> {
        let Self { country, meddra_version, .. } = self;
        let is_country = country.len() == 2 && country.bytes().all(|letter| letter.is_ascii_uppercase());
        ensure!(country.is_empty() || is_country, "country must be two capitals from ISO 3166, such as \"MX\"");
        let is_version = matches!(meddra_version.as_bytes(), [b'1'..=b'9', b'0'..=b'9', b'.', b'0'..=b'9']);
        ensure!(meddra_version.is_empty() || is_version, "meddra_version must be written as \"28.0\" is");
        let fit = fits(&self.sender, LONGEST_IDENTIFIER) && fits(&self.receiver, LONGEST_IDENTIFIER);
        ensure!(fit, "sender and receiver must have at most {LONGEST_IDENTIFIER} characters");
        Ok(())
    }

    /// The lines without which no report can be written, each with an example for its value.
    pub fn lines_to_add(&self, site: &str) -> Vec<&'static str> {
        let lines = [
            (self.country.is_empty(), r#"e2b.country = "MX"  # your country's two letters"#),
            (
                self.receiver.trim().is_empty(),
                r#"e2b.receiver = "CENTRE"  # the identifier that your national centre gives for itself"#,
            ),
            (
                self.meddra_version.is_empty(),
                r#"e2b.meddra_version = "28.0"  # the version that your MedDRA codes are from"#,
            ),
            (!fits(self.sender(site), LONGEST_IDENTIFIER), r#"e2b.sender = "CLINIC"  # a shorter name for this site"#),
        ];
        lines.into_iter().filter_map(|(is_needed, line)| is_needed.then_some(line)).collect()
    }

    /// The sender's identifier.
    pub fn sender<'a>(&'a self, site: &'a str) -> &'a str {
        if self.sender.trim().is_empty() { site } else { &self.sender }
    }

    /// The sender's name.
    pub fn organisation<'a>(&'a self, site: &'a str) -> &'a str {
        if fits(site, LONGEST_ORGANISATION) { site } else { &self.sender }
    }
}

fn fits(text: &str, most_characters: usize) -> bool {
    text.chars().count() <= most_characters
}
