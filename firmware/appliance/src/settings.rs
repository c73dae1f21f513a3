//! What a site sets: `tamiz.toml`, its own danger signs and its own terms. They lie in the data folder, which no update touches.

mod e2b;
mod wrong_lines;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use engine::{DangerSigns, Engine};
use serde::{Deserialize, Serialize};

pub use self::e2b::{E2bSettings, SenderType};

pub const FILE: &str = "tamiz.toml";
const SIGNS_FILE: &str = "danger-signs.txt";
const TERMS_FILE: &str = "terms.txt";

/// The most mistakes that a notice spells out.
const LISTED: usize = 10;

/// `settings.toml` explains each field.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub site: String,
    pub language: Language,
    pub on_screen_keyboard: bool,
    pub idle_seconds: u16,
    pub hosts: Vec<String>,
    pub trust_clock: bool,
    pub danger: DangerWords,
    pub alert: AlertSettings,
    pub sms: SmsSettings,
    pub cases: CaseSettings,
    pub e2b: E2bSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    En,
    Es,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DangerWords {
    pub en: String,
    pub es: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AlertSettings {
    pub command: Vec<String>,
    pub repeat_minutes: u16,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SmsSettings {
    pub inbox: Option<PathBuf>,
    pub settle_seconds: f32,
    pub answer_danger: bool,
    pub daily_limit: u16,
    pub prefixes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseSettings {
    pub serious_days: u16,
    pub other_days: u16,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            site: "Tamiz".into(),
            language: Language::En,
            on_screen_keyboard: false,
            idle_seconds: 120,
            hosts: Vec::new(),
            trust_clock: false,
            danger: DangerWords::default(),
            alert: AlertSettings::default(),
            sms: SmsSettings::default(),
            cases: CaseSettings::default(),
            e2b: E2bSettings::default(),
        }
    }
}

impl Default for DangerWords {
    fn default() -> Self {
        Self {
            en: "Tell a member of staff now, or get emergency help. Do not wait.".into(),
            es: "Avise al personal ahora mismo o pida ayuda de emergencia. No espere.".into(),
        }
    }
}

impl Default for AlertSettings {
    fn default() -> Self {
        Self { command: Vec::new(), repeat_minutes: 10 }
    }
}

impl Default for SmsSettings {
    fn default() -> Self {
        Self { inbox: None, settle_seconds: 3.0, answer_danger: true, daily_limit: 100, prefixes: Vec::new() }
    }
}

impl SmsSettings {
    /// The day's count of SMS at which staff's replies stop. The last quarter is kept for answers to danger signs.
    pub fn staff_limit(&self) -> usize {
        let reserved = if self.answer_danger { self.daily_limit.div_ceil(4) } else { 0 };
        (self.daily_limit - reserved).into()
    }
}

impl Default for CaseSettings {
    fn default() -> Self {
        Self { serious_days: 15, other_days: 90 }
    }
}

impl Settings {
    /// The settings, and the file's mistakes. A mistake must not silence the alert or rename the site, so every line
    /// that is right applies all the same.
    pub fn load(data: &Path) -> (Self, Result<()>) {
        let path = data.join(FILE);
        let text = match read(&path) {
            Ok(text) => text,
            Err(error) => return (Self::default(), Err(error)),
        };
        if let Ok(settings) = Self::parse(&text) {
            return (settings, Ok(()));
        }
        let (usable, mistakes) = wrong_lines::remove(FILE, &text, |text| Self::parse(text).map(drop));
        (Self::parse(&usable).unwrap_or_default(), report(&path, &mistakes))
    }

    /// The file that `init` writes.
    pub fn template(site: &str) -> String {
        include_str!("settings.toml").replacen("\"Tamiz\"", &toml::Value::from(site).to_string(), 1)
    }

    fn parse(text: &str) -> Result<Self> {
        let one_line = |error: toml::de::Error| anyhow!("{}", error.message());
        let table: toml::Table = text.parse().map_err(one_line)?;
        let is_garbled = table.to_string().contains(char::REPLACEMENT_CHARACTER);
        ensure!(!is_garbled, "this is not UTF-8; save the file as UTF-8");
        let settings: Self = table.try_into().map_err(one_line)?;
        let Self { site, idle_seconds, danger, alert, sms, cases, .. } = &settings;
        ensure!(!site.trim().is_empty(), "site must not be empty");
        ensure!((1..=3_600).contains(idle_seconds), "idle_seconds must be from 1 to 3600");
        ensure!(!danger.en.trim().is_empty() && !danger.es.trim().is_empty(), "the danger words must not be empty");
        ensure!(alert.repeat_minutes > 0, "repeat_minutes must be 1 or more");
        ensure!((0.1..=600.0).contains(&sms.settle_seconds), "settle_seconds must be from 0.1 to 600");
        let is_prefix = |prefix: &String| prefix.starts_with('+') && prefix.parse::<u64>().is_ok();
        ensure!(sms.prefixes.iter().all(is_prefix), "each prefix must be a plus and digits, such as \"+34\"");
        ensure!(cases.serious_days <= 3_650 && cases.other_days <= 3_650, "a case must be due within 3650 days");
        settings.e2b.check()?;
        Ok(settings)
    }

    pub fn idle(&self) -> Duration {
        Duration::from_secs(self.idle_seconds.into())
    }
}

/// The built-in danger signs with all that is right of the site's, and the mistakes in those.
pub fn danger_signs(data: &Path) -> (DangerSigns, Result<()>) {
    let (mut signs, path) = (DangerSigns::builtin(), data.join(SIGNS_FILE));
    if !path.exists() {
        return (signs, Ok(()));
    }
    let checked = read(&path).and_then(|text| report(&path, &signs.extend_where_right(SIGNS_FILE, &text)));
    (signs, checked)
}

/// Gives `engine` all that is right of the site's terms. It returns their file's text, and the mistakes in that.
pub fn add_terms(data: &Path, engine: &mut Engine) -> (String, Result<()>) {
    let path = data.join(TERMS_FILE);
    match path.exists().then(|| read(&path)).transpose() {
        Ok(text) => {
            let text = text.unwrap_or_default();
            let checked = report(&path, &engine.add_terms(TERMS_FILE, &text));
            (text, checked)
        }
        Err(error) => (String::new(), Err(error)),
    }
}

/// Reads UTF-8 or UTF-16. A byte of another encoding becomes U+FFFD, and so spoils only its own line.
fn read(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn report(path: &Path, mistakes: &[String]) -> Result<()> {
    let mut listed: Vec<_> = mistakes.iter().take(LISTED).cloned().collect();
    if mistakes.len() > LISTED {
        listed.push(format!("There are {} more", mistakes.len() - LISTED));
    }
    ensure!(listed.is_empty(), "{}. The rest applies; correct {} and restart", listed.join(". "), path.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_template_shows_the_real_defaults_and_holds_any_site_name() -> Result<()> {
        let site = "Clínica \"Sur\" \\ 2";
        let shown =
            Settings::template(site).replace("#sms.inbox", "# sms.inbox").replace("\n# ", "\n## ").replace("\n#", "\n");
        assert_eq!(Settings::parse(&shown)?, Settings { site: site.into(), ..Settings::default() });
        Ok(())
    }

    const RIGHT: &str = "site = 'Sur'\nhosts = [\n  'a', # one\n  'b',\n]\ndanger.es = '''\nLlame al\n[112]'''\n\
        [alert]\ncommand = ['buzz']\nrepeat_minutes = 5\n[sms]\ninbox = 'in'";

    fn load(bytes: &[u8]) -> Result<(Settings, String)> {
        let data = tempfile::tempdir()?;
        fs::write(data.path().join(FILE), bytes)?;
        let (settings, checked) = Settings::load(data.path());
        Ok((settings, checked.err().map(|error| error.to_string()).unwrap_or_default()))
    }

    #[test]
    fn a_wrong_line_anywhere_loses_only_itself_and_is_named() -> Result<()> {
        let wrong: [&[u8]; 10] = [
            b"idle_secs = 5",
            b"idle_seconds = \"5\"",
            b"settle_seconds = 0",
            b"language = es",
            b"language = \"es",
            b"danger.en = \"\"\"Ring",
            b"danger.en = 'Llam\xe9'",
            b"trust_clock = [true,",
            b"remember to buy paper.",
            b"[alarm]",
        ];
        for (line, number) in wrong.into_iter().flat_map(|line| [1, 2, 9, 10, 11, 12, 14].map(|at| (line, at))) {
            let mut lines: Vec<_> = RIGHT.lines().map(str::as_bytes).collect();
            lines.insert(number - 1, line);
            let (settings, notice) = load(&lines.join(&b"\r\n"[..]))?;
            let shown = String::from_utf8_lossy(line);
            assert_eq!(settings, Settings::parse(RIGHT)?, "{shown} at {number}");
            assert!(notice.starts_with(&format!("{FILE}:{number}: ")) && notice.contains(&*shown), "{notice}");
            assert_eq!(notice.matches(&format!("{FILE}:")).count(), 1, "{notice}");
        }
        Ok(())
    }

    #[test]
    fn a_key_that_is_added_under_another_tables_heading_applies() -> Result<()> {
        let (settings, notice) = load(b"[alert]\nrepeat_minutes = 3\nalert.command = ['buzz']\nsite = 'Sur'")?;
        assert_eq!(settings, Settings::parse("site = 'Sur'\nalert = { repeat_minutes = 3, command = ['buzz'] }")?);
        assert_eq!(notice, "");
        Ok(())
    }

    #[test]
    fn the_settings_under_a_wrong_heading_apply_and_so_does_the_first_of_two() -> Result<()> {
        for wrong in ["[alert", "[alerts]", "[Alert]", "[[alert]]", "alert]", "[alert]\nrepeat_minutes = 5"] {
            let (settings, notice) = load(RIGHT.replace("[alert]", wrong).as_bytes())?;
            assert!(settings == Settings::parse(RIGHT)? && !notice.is_empty(), "{wrong}: {notice}");
        }
        Ok(())
    }
}
