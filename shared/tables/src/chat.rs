//! Reads a chat as WhatsApp exports it: a row for each message, however many lines it has.
//!
//! ```text
//! 3/11/26, 9:05 a. m. - Ana: on Android
//! [3/11/26, 09:05:41] Ana: on iOS
//! ```

mod phrases;
mod stamp;

#[cfg(feature = "messages")]
pub(crate) use self::phrases::has_attachment;
use self::stamp::{Stamp, Style};
use crate::error::Note;
use crate::lines::Lines;
use crate::{Columns, Fault, MAX_ROW_BYTES, Row, RowError};

/// The column that says when a chat's message was sent. It is as the phone wrote it, since 3/11 can be either month.
pub const TIME: &str = "time";

/// The column that says who sent a chat's message.
pub const SENDER: &str = "sender";

/// iOS puts this left-to-right mark before the words that are WhatsApp's own and not the sender's.
const OWN_WORDS: char = '\u{200e}';

/// Whether a message or a notice of a WhatsApp chat begins on this line.
pub fn is_chat_line(line: &str) -> bool {
    Entry::parse(line).is_some_and(|entry| entry.sender.is_some() || entry.is_notice(None))
}

/// The first line of a message or a notice.
struct Entry<'a> {
    stamp: Stamp<'a>,
    sender: Option<&'a str>,
    text: &'a str,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (stamp, rest) = Stamp::split(line.trim_start_matches(is_mark))?;
        let parts = rest.match_indices(':').find_map(|(at, _)| match &rest[at + 1..] {
            "" => Some((&rest[..at], "")),
            text => Some((&rest[..at], text.strip_prefix(char::is_whitespace)?)),
        });
        Some(Self { stamp, sender: parts.map(|(sender, _)| sender), text: parts.map_or(rest, |(_, text)| text) })
    }

    /// A person can type a date and a dash at the start of a line too, but seldom just as the phone does.
    fn is_notice(&self, phone: Option<Style>) -> bool {
        let has_no_sender = self.sender.is_none() || self.text.starts_with(OWN_WORDS);
        let is_by_phone = phone.is_none_or(|style| style == self.stamp.style);
        has_no_sender && (phrases::tells_of_encryption(self.text) || is_by_phone && phrases::is_notice(self.text))
    }

    /// The time, the sender and the text.
    fn cells(&self) -> Vec<String> {
        let plain = |text: &str| text.replace(is_mark, "").split_whitespace().collect::<Vec<_>>().join(" ");
        let sender = plain(self.sender.unwrap_or_default());
        // A tilde stands before a name that is not among the phone's contacts.
        vec![plain(self.stamp.text), sender.trim_start_matches(['~', ' ']).into(), self.text.into()]
    }
}

fn is_mark(character: char) -> bool {
    matches!(character, OWN_WORDS | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub(crate) struct Chat<'r> {
    lines: Lines<'r>,
    columns: Columns,
    /// How the last message's time was written.
    phone: Option<Style>,
    notices: u64,
}

impl<'r> Chat<'r> {
    pub fn new(lines: Lines<'r>) -> Self {
        Self { lines, columns: Columns::new([TIME, SENDER, "text"].map(String::from)), phone: None, notices: 0 }
    }

    pub fn next(&mut self, notes: &mut Vec<Note>) -> Option<Result<Row, RowError>> {
        loop {
            self.lines.skip_blank();
            let Some(first) = self.lines.peek(0).map(|line| line.text.clone()) else {
                let notices = std::mem::take(&mut self.notices);
                let text = format!("WhatsApp's own notices, such as who joined, are not messages: {notices} left out");
                notes.extend((notices > 0).then_some(Note { line: None, text }));
                return None;
            };
            let (entry, (rest, count)) = (Entry::parse(&first), self.further_lines());
            if rest.trim().is_empty() && entry.as_ref().is_some_and(|entry| entry.is_notice(self.phone)) {
                self.notices += 1;
                self.lines.skip(count);
                continue;
            }
            self.phone =
                entry.iter().find(|entry| entry.sender.is_some()).map(|entry| entry.stamp.style).or(self.phone);
            let mut cells =
                entry.map_or_else(|| vec![String::new(), String::new(), first.clone()], |entry| entry.cells());
            cells[2] = phrases::without_edit_note(&(cells[2].clone() + &rest).replace(OWN_WORDS, "")).into();
            return Some(self.take(cells, count));
        }
    }

    /// The lines that go on from the next one, each after a line break, and the number of the message's lines.
    fn further_lines(&mut self) -> (String, usize) {
        let (mut rest, mut count) = (String::new(), 1);
        while let Some(line) = self.lines.peek(count) {
            let is_whole = matches!(line.fault, None | Some(Fault::Encoding));
            // Each line in the lookahead takes memory, a blank one too.
            let is_full = rest.len() + 64 * count > MAX_ROW_BYTES;
            if !is_whole || is_full || Entry::parse(&line.text).is_some() {
                break;
            }
            rest.extend(["\n", &line.text]);
            count += 1;
        }
        (rest, count)
    }

    fn take(&mut self, cells: Vec<String>, count: usize) -> Result<Row, RowError> {
        let row = Row::new(self.lines.number, self.columns.clone(), cells);
        let row = match (0..count).find_map(|offset| self.lines.peek(offset)?.fault.clone()) {
            Some(fault) => Err(RowError::new(row, fault, self.lines.bytes(0..count))),
            None => Ok(row),
        };
        self.lines.skip(count);
        row
    }
}
