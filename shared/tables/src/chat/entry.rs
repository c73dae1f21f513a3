//! The first line of a message or a notice.

use super::phrases;
use super::stamp::Stamp;

/// iOS puts this left-to-right mark before the words that are WhatsApp's own and not the sender's.
pub(super) const OWN_WORDS: char = '\u{200e}';

/// No sender's name has more bytes.
const LONGEST_NAME: usize = 120;

pub(super) struct Entry<'a> {
    pub stamp: Stamp<'a>,
    pub sender: Option<&'a str>,
    text: &'a str,
}

impl<'a> Entry<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (stamp, rest) = Stamp::split(line.trim_start_matches(is_mark))?;
        let parts = rest.match_indices(':').find_map(|(at, _)| match &rest[at + 1..] {
            "" => Some((&rest[..at], "")),
            text => Some((&rest[..at], text.strip_prefix(char::is_whitespace)?)),
        });
        let parts = parts.filter(|(sender, _)| could_be_name(sender));
        Some(Self { stamp, sender: parts.map(|(sender, _)| sender), text: parts.map_or(rest, |(_, text)| text) })
    }

    pub fn is_notice(&self) -> bool {
        self.is_whatsapps_own() && (self.opens_chat() || phrases::is_notice(self.text))
    }

    /// Whether it is the notice with which an export begins.
    pub fn opens_chat(&self) -> bool {
        self.is_whatsapps_own() && phrases::tells_of_encryption(self.text)
    }

    pub fn is_whatsapps_own(&self) -> bool {
        self.sender.is_none() || self.text.starts_with(OWN_WORDS)
    }

    /// The time, the sender and the text.
    pub fn cells(&self) -> Vec<String> {
        let plain = |text: &str| text.replace(is_mark, "").split_whitespace().collect::<Vec<_>>().join(" ");
        let sender = plain(self.sender.unwrap_or_default());
        // A tilde stands before a name that is not among the phone's contacts.
        vec![plain(self.stamp.text), sender.trim_start_matches(['~', ' ']).into(), self.text.into()]
    }
}

/// A notice can quote a group's name that has a colon in it.
fn could_be_name(words: &str) -> bool {
    words.len() <= LONGEST_NAME && words.matches(['"', '“', '”', '«', '»']).count().is_multiple_of(2)
}

fn is_mark(character: char) -> bool {
    matches!(character, OWN_WORDS | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}
