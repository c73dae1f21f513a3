//! The site's `gammu-smsdrc`, and the configuration that Gammu gets in its place.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use configparser::ini::Ini;

const SECTION: &str = "smsd";

/// The settings that Gammu enters whenever the modem asks, however often they are refused.
const CODES: [&str; 3] = ["pin", "phonecode", "networkcode"];

/// Five tries a minute apart, unless the site says otherwise.
const DEFAULTS: &str = "[smsd]\nmaxretries = 4\nretrytimeout = 60";
const OVERRIDES: &str = include_str!("overrides.ini");

/// What one run of Gammu may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    SendAndReceive,
    /// New SMS stay on the SIM.
    SendOnly,
    /// The only mode that knows the PIN. Gammu enters it as it connects, and again only if it receives.
    Unlock,
}

pub struct Config {
    pub inbox: PathBuf,
    pub outbox: PathBuf,
    /// Where the site wants a copy of Gammu's log.
    pub log: Option<PathBuf>,
    settings: Ini,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(tables::read_to_string(path)?).with_context(|| format!("correct {}", path.display()))
    }

    fn parse(site: String) -> Result<Self> {
        let mut settings = Ini::new();
        settings.set_inline_comment_symbols(Some(&[]));
        for layer in [DEFAULTS.into(), site, OVERRIDES.into()] {
            settings.read_and_append(layer).map_err(|error| anyhow!(error))?;
        }
        let path = |key| settings.get(SECTION, key).map(PathBuf::from).filter(|path| path.is_absolute());
        let folder =
            |key| path(key).filter(|path| path.is_dir()).with_context(|| format!("{key} must be a folder's full path"));
        Ok(Self { inbox: folder("inboxpath")?, outbox: folder("outboxpath")?, log: path("logfile"), settings })
    }

    /// The PIN, and any other codes.
    pub fn codes(&self) -> Vec<String> {
        CODES.iter().filter_map(|key| self.settings.get(SECTION, key)).filter(|code| !code.is_empty()).collect()
    }

    pub fn for_gammu(&self, mode: Mode) -> String {
        let mut settings = self.settings.clone();
        let mut set = |key, value: &str| settings.setstr(SECTION, key, Some(value));
        // Gammu writes its log to standard output only if this is set.
        set("logfile", "/dev/null");
        if mode != Mode::SendAndReceive {
            set("receive", "no");
        }
        if mode == Mode::Unlock {
            set("send", "no");
        } else {
            for key in CODES {
                settings.remove_key(SECTION, key);
            }
        }
        settings.writes()
    }
}
