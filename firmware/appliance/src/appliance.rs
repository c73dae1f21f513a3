//! What the server's threads share, and what it says about the device.

use std::path::PathBuf;

use anyhow::Result;
use engine::DangerSigns;
use store::{Refusal, Store, damaged};

use crate::bell::Bell;
use crate::coder::Coder;
use crate::models::CurrentModel;
use crate::notices::{Notice, Notices, Trouble};
use crate::replies::Replies;
use crate::sessions::Sessions;
use crate::settings::Settings;

pub struct Appliance {
    pub data: PathBuf,
    pub settings: Settings,
    pub signs: DangerSigns,
    pub store: Store,
    pub model: CurrentModel,
    pub sessions: Sessions,
    pub notices: Notices,
    pub replies: Replies,
    /// Wakes the thread that runs the site's alert command.
    pub alert: Bell,
    /// Where to ask for the clock to be set.
    pub clock_socket: Option<PathBuf>,
}

impl Appliance {
    pub fn coder(&self) -> Coder {
        Coder::new(self.model.get().ok())
    }

    pub fn list_notices(&self) -> Vec<Notice> {
        self.notices.save();
        let mut troubles = self.notices.all();
        match self.store.check_room() {
            Ok(()) => {}
            Err(error) if Refusal::of(&error) == Some(Refusal::Full) => {
                troubles.insert(Trouble::DiskFull, "new messages are refused until there is room".into());
            }
            Err(error) => _ = troubles.insert(Trouble::Storage, format!("{error:#}")),
        }
        let incidents = damaged::unseen(&self.data).unwrap_or_default().into_iter().map(Notice::from);
        troubles.into_iter().map(|(trouble, detail)| trouble.notice(detail)).chain(incidents).collect()
    }

    /// Ends the dismissible notices whose ids are `chosen`.
    pub fn acknowledge_notices(&self, chosen: impl Fn(&str) -> bool) -> Result<()> {
        for trouble in self.notices.all().into_keys() {
            if trouble.is_dismissible() && chosen(trouble.kind()) {
                self.notices.clear(trouble);
            }
        }
        for incident in damaged::unseen(&self.data)?.iter().filter(|incident| chosen(&incident.name)) {
            incident.acknowledge(&self.data)?;
        }
        Ok(())
    }

    /// How many urgent messages nobody has seen. Those that could not be stored count as one.
    pub fn urgent_waiting(&self) -> usize {
        let stored = self.store.waiting().map_or_else(|_| self.store.last_known_waiting(), |waiting| waiting.len());
        stored + usize::from(self.notices.has(Trouble::UnsavedUrgent))
    }
}
