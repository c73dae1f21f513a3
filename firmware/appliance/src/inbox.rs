//! Takes SMS from the inbox folder, which `tamiz sms` or a site's own Gammu SMSD fills.
//!
//! A file's name holds its sender's number, so no name goes into a notice or a log.

mod content;
mod listing;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use schema::{Channel, Damage, KeptFile, Message};
use store::damaged::{self, Facts};
use store::files;

use self::content::Condition;
use self::listing::{InboxFile, Listing};
use crate::appliance::Appliance;
use crate::intake::Reading;
use crate::notices::Trouble;
use crate::replies::automatic::UrgentSms;
use crate::sms_file;

/// A damaged file waits this many times longer than others, in case it is only slow.
const PATIENCE: u32 = 5;

/// A file that says it is whole may be urgent, and does not wait for the settling time.
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

/// What replaces the first file of a stored message while its other files are removed. Without it, a crash between
/// two removals would leave what looks like another, shorter message.
const STORED: &[u8] = b"\0This message is stored in Tamiz.\0";

pub fn watch(appliance: &Appliance, folder: &Path) {
    let settle = Duration::from_secs_f32(appliance.settings.sms.settle_seconds);
    let mut inbox = Inbox { appliance, folder, settle, first_seen: HashMap::new(), readings: HashMap::new() };
    let pause = settle.min(LONGEST_PAUSE);
    loop {
        let swept = appliance.notices.watch(Trouble::Inbox, inbox.sweep());
        thread::sleep(if swept.is_some() { pause / 6 } else { pause });
    }
}

struct Inbox<'a> {
    appliance: &'a Appliance,
    folder: &'a Path,
    settle: Duration,
    /// When each file was first seen as it is now. Its own times mean nothing on a board that loses its clock.
    first_seen: HashMap<InboxFile, Instant>,
    /// What the model made of the messages that are still here, as on a full disk, so that it reads each once.
    readings: HashMap<Vec<InboxFile>, Reading>,
}

impl Inbox<'_> {
    /// Takes each message that is ready. One that fails holds up no other.
    fn sweep(&mut self) -> Result<()> {
        let folder = self.folder.display();
        let Listing { messages, strays } = Listing::of(self.folder).with_context(|| format!("cannot read {folder}"))?;
        let now = Instant::now();
        let since = |file: &InboxFile| (file.clone(), self.first_seen.get(file).copied().unwrap_or(now));
        self.first_seen = messages.iter().flatten().map(since).collect();
        self.readings.retain(|parts, _| parts.iter().all(|part| self.first_seen.contains_key(part)));

        let errors: Vec<_> = messages.iter().filter_map(|parts| self.take(parts, now).err()).collect();
        if let Some(error) = errors.first() {
            bail!("{} SMS wait in {folder}: {error:#}", errors.len());
        }
        ensure!(strays == 0, "{strays} files in {folder} are not Gammu's messages; look at them and move them away");
        Ok(())
    }

    fn take(&mut self, parts: &[InboxFile], now: Instant) -> Result<()> {
        let read =
            |part: &InboxFile| Ok(KeptFile { name: part.name.clone(), bytes: fs::read(self.folder.join(&part.name))? });
        let files = parts.iter().map(read).collect::<Result<Vec<_>>>().context("cannot read one")?;
        if files[0].bytes == STORED {
            return self.remove(parts);
        }
        let (text, condition) = content::read(&files);
        let condition = if parts[0].part == 0 { condition } else { Condition::Damaged };
        let wait = match condition {
            Condition::Whole => Duration::ZERO,
            Condition::Plausible => self.settle,
            Condition::Damaged if sms_file::is_final(&files[0].bytes) => Duration::ZERO,
            Condition::Damaged => self.settle * PATIENCE,
        };
        if parts.iter().any(|part| now - self.first_seen[part] < wait) || !self.unchanged(parts) {
            return Ok(());
        }

        let sender = sender(&parts[0], &files[0]);
        let message = Message {
            channel: Channel::Sms,
            client_id: Some(parts[0].name.clone()),
            sender: sender.clone(),
            damage: (condition == Condition::Damaged).then_some(Damage { files }),
            text: text.clone(),
            ..Message::default()
        };
        let outcome = self.appliance.take_again(message, self.readings.remove(parts));
        self.readings.extend(outcome.reading.map(|reading| (parts.to_vec(), reading)));
        if let Some(sender) = sender.as_ref().filter(|_| outcome.screening.urgent) {
            let receipt = outcome.stored.as_ref().ok().copied();
            self.appliance.answer_danger(&UrgentSms { sender, text: &text, sent: parts[0].sent, receipt });
        }
        let receipt = outcome.stored?;
        if condition == Condition::Damaged && !receipt.repeat {
            let incident = damaged::set_aside(&self.appliance.data, "sms", &[])?;
            Facts { record: Some(receipt.seq), lost: None }.save(&incident)?;
        }
        // A file that grew meanwhile stays, and is stored again in full.
        if !self.unchanged(parts) {
            return Ok(());
        }
        if parts.len() > 1 {
            files::write(&self.folder.join(&parts[0].name), STORED).context("cannot remove one that is stored")?;
        }
        self.remove(parts)
    }

    fn unchanged(&self, parts: &[InboxFile]) -> bool {
        parts.iter().all(|part| InboxFile::at(self.folder, &part.name).as_ref() == Some(part))
    }

    /// The first file goes last: Gammu takes its absence to mean that the names are free.
    fn remove(&mut self, parts: &[InboxFile]) -> Result<()> {
        let mut paths = parts.iter().rev().map(|part| self.folder.join(&part.name));
        paths.try_for_each(|path| files::remove(&path)).context("cannot remove one that is stored")?;
        self.readings.remove(parts);
        Ok(())
    }
}

/// Gammu puts the sender in the file's name. `tamiz sms` puts it only inside, where any character is allowed.
fn sender(listed: &InboxFile, file: &KeptFile) -> Option<String> {
    let inside = sms_file::read(&file.bytes).into_iter().map(|part| part.address).take(1);
    [listed.sender.clone()].into_iter().chain(inside).find(|sender| !sender.is_empty())
}
