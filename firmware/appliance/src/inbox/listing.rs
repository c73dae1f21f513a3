//! Finds which of the inbox's files are parts of one message.

use std::io;
use std::path::Path;
use std::time::SystemTime;

use jiff::civil::DateTime;
use store::files;

/// More than the longest SMS takes in any of Gammu's formats.
const MAX_BYTES: u64 = 256 << 10;

/// Fewer bytes than any part but the last has.
const FULL_PART: u64 = 60;

/// A file `IN<date>_<time>_<serial>_<sender>_<part>.<extension>`, as it is at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InboxFile {
    pub name: String,
    pub sender: String,
    pub part: u16,
    /// When the network took this part. The parts of one message may differ in it.
    pub sent: DateTime,
    serial: u8,
    size: u64,
    modified: SystemTime,
}

impl InboxFile {
    pub fn at(folder: &Path, name: &str) -> Option<Self> {
        let file =
            folder.join(name).symlink_metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
        Self::new(name, file.len(), file.modified().ok()?)
    }

    fn new(name: &str, size: u64, modified: SystemTime) -> Option<Self> {
        let (stem, _) = name.rsplit_once('.').filter(|(_, extension)| ["txt", "bin"].contains(extension))?;
        let [date, time, serial, rest] = stem.strip_prefix("IN")?.splitn(4, '_').collect::<Vec<_>>().try_into().ok()?;
        let (sender, part) = rest.rsplit_once('_')?;
        // A modem may report a date that does not exist.
        let sent = DateTime::strptime("%Y%m%d%H%M%S", format!("{date}{time}")).unwrap_or_default();
        let (part, serial) = (part.parse::<u8>().ok()?.into(), serial.parse().ok()?);
        Some(Self { name: name.into(), sender: sender.into(), part, sent, serial, size, modified })
    }

    /// How unlikely it is that this part follows `earlier`, if it can. Gammu writes a message's parts in one go.
    fn distance(&self, earlier: &Self) -> Option<impl Ord + use<>> {
        let follows = (&earlier.sender, earlier.serial, earlier.part + 1) == (&self.sender, self.serial, self.part);
        let written = self.modified.duration_since(earlier.modified).unwrap_or_else(|reversed| reversed.duration());
        let sent = self.sent.duration_since(earlier.sent).abs();
        follows.then_some((!sent.is_zero(), earlier.size < FULL_PART, written.as_secs(), sent))
    }
}

pub struct Listing {
    /// The files of each message, in order.
    pub messages: Vec<Vec<InboxFile>>,
    /// How many files are not Gammu's, or are too large to be an SMS.
    pub strays: usize,
}

impl Listing {
    pub fn of(folder: &Path) -> io::Result<Self> {
        folder.metadata()?;
        let mut names = files::names(folder)?;
        names.retain(|name| !folder.join(name).is_dir());
        let files: Vec<_> = names.iter().filter_map(|name| InboxFile::at(folder, name)).collect();
        Ok(Self { strays: names.len() - files.len(), messages: join(files) })
    }
}

fn join(mut files: Vec<InboxFile>) -> Vec<Vec<InboxFile>> {
    files.sort_by_key(|file| file.part);
    let mut messages: Vec<Vec<InboxFile>> = Vec::new();
    for file in files {
        let earlier = messages.iter_mut().take_while(|_| file.part > 0);
        let candidates = earlier.filter_map(|parts| Some((file.distance(parts.last()?)?, parts)));
        match candidates.min_by(|a, b| a.0.cmp(&b.0)) {
            Some((_, parts)) => parts.push(file),
            None => messages.push(vec![file]),
        }
    }
    messages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_join_their_own_message_although_each_has_its_own_time() {
        let expected = [
            vec![("IN20270301_101500_00_+34600_00.txt", 308), ("IN20270301_101509_00_+34600_01.txt", 40)],
            vec![("IN20270301_101508_00_+34600_00.txt", 20)],
            vec![("IN20270301_101508_01_+34600_00.txt", 308), ("IN20270301_101508_01_+34600_01.txt", 40)],
            vec![("IN20270301_101509_00_My_Bank_00.txt", 308)],
            vec![("IN20270301_101509_00_+34777_01.txt", 40)],
        ];
        let file = |&(name, size): &(&str, u64)| InboxFile::new(name, size, SystemTime::UNIX_EPOCH).unwrap();
        let joined = join(expected.iter().flatten().map(file).collect());
        assert_eq!(joined, expected.map(|parts| parts.iter().map(file).collect::<Vec<_>>()));
        assert_eq!(joined[3][0].sender, "My_Bank");
    }
}
