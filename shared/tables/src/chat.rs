//! Reads a chat as WhatsApp exports it: a row for each message, however many lines it has.
//!
//! ```text
//! 3/11/26, 9:05 a. m. - Ana: on Android
//! [3/11/26, 09:05:41] Ana: on iOS
//! [3/11, 09:05] Ana: copied and pasted
//! ```

mod entry;
mod phrases;
mod stamp;

use std::collections::HashSet;

use self::entry::{Entry, OWN_WORDS};
#[cfg(feature = "messages")]
pub(crate) use self::phrases::has_attachment;
use self::stamp::{Moment, Style};
use crate::error::Note;
use crate::lines::Lines;
use crate::{Columns, Fault, MAX_ROW_BYTES, Row, RowError};

/// The column that says when a chat's message was sent. It is as the phone wrote it, since 3/11 can be either month.
pub const TIME: &str = "time";

/// The column that says who sent a chat's message.
pub const SENDER: &str = "sender";

/// How many lines are looked ahead. It is also the most dated lines that one message can quote, so that chats which
/// were joined end to end do not become one message.
const LOOKAHEAD: usize = 30;

/// The most senders that are remembered.
const MOST_SENDERS: usize = 100_000;

const QUOTED: &str = "this date is out of order or in another style, so the line is read as part of the message above";

/// Whether a message or a notice of a WhatsApp chat begins on this line.
pub fn is_chat_line(line: &str) -> bool {
    Entry::parse(line).is_some_and(|entry| entry.sender.is_some() || entry.is_notice())
}

/// Whether a chat begins on the next line. That can be a notice in unknown words, if a person's message follows it.
pub(crate) fn begins(lines: &mut Lines<'_>) -> bool {
    let Some(first) = lines.peek(0).filter(|line| Entry::parse(&line.text).is_some()) else { return false };
    is_chat_line(&first.text) || first_entry(lines, 1, |sender| !sender.starts_with(char::is_lowercase)).is_some()
}

/// The time of the first message from a `wanted` sender, among the lines that have arrived from `offset` on.
fn first_entry(lines: &mut Lines<'_>, offset: usize, wanted: impl Fn(&str) -> bool) -> Option<Moment> {
    (offset..offset + LOOKAHEAD).find_map(|offset| {
        let entry = Entry::parse(&lines.has_arrived(offset).then(|| lines.peek(offset))??.text)?;
        wanted(entry.sender?).then_some(entry.stamp.moment)
    })
}

pub(crate) struct Chat<'r> {
    lines: Lines<'r>,
    columns: Columns,
    /// The time of the last message, and how it was written.
    last: Option<(Moment, Style)>,
    senders: HashSet<String>,
    notices: u64,
}

impl<'r> Chat<'r> {
    pub fn new(lines: Lines<'r>) -> Self {
        let columns = Columns::new([TIME, SENDER, "text"].map(String::from));
        Self { lines, columns, last: None, senders: HashSet::new(), notices: 0 }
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
            let entry = Entry::parse(&first);
            entry.iter().for_each(|entry| self.remember(entry));
            let (rest, count) = self.further_lines(notes);
            if rest.trim().is_empty() && entry.as_ref().is_some_and(Entry::is_notice) {
                self.notices += 1;
                self.lines.skip(count);
                continue;
            }
            let mut cells =
                entry.map_or_else(|| vec![String::new(), String::new(), first.clone()], |entry| entry.cells());
            cells[2] = phrases::without_edit_note(&(cells[2].clone() + &rest).replace(OWN_WORDS, "")).into();
            return Some(self.take(cells, count));
        }
    }

    fn remember(&mut self, entry: &Entry<'_>) {
        // A notice can be dated long before or after the messages around it.
        if !entry.is_whatsapps_own() {
            self.last = Some((entry.stamp.moment, entry.stamp.style));
        } else if entry.opens_chat() {
            self.last = None;
        }
        if self.senders.len() < MOST_SENDERS {
            self.senders.extend(entry.sender.map(String::from));
        }
    }

    /// Whether a person typed or pasted the dated line at `offset`, as in a diary.
    ///
    /// The phone writes all its dates in one style, and in order but for a message that came late.
    fn is_quoted(&mut self, entry: &Entry<'_>, offset: usize) -> bool {
        let Some((last, style)) = self.last.filter(|_| !entry.opens_chat()) else { return false };
        if entry.sender.is_some_and(|sender| self.senders.contains(sender)) {
            return !entry.stamp.style.is_akin_to(style);
        }
        let next = first_entry(&mut self.lines, offset + 1, |sender| self.senders.contains(sender));
        let moment = entry.stamp.moment;
        // Words such as "cannot breathe" can be a contact's name, but are not allowed to come late.
        let is_wording = entry.sender.is_some_and(|name| name.starts_with(char::is_lowercase) && name.contains(' '));
        entry.stamp.style != style || !moment.can_stand_between(last, next) || (is_wording && !moment.can_follow(last))
    }

    /// The lines that go on from the next one, each after a line break, and the number of the message's lines.
    fn further_lines(&mut self, notes: &mut Vec<Note>) -> (String, usize) {
        let (mut rest, mut count, mut quoted) = (String::new(), 1, 0);
        while let Some(line) = self.lines.peek(count) {
            let is_whole = matches!(line.fault, None | Some(Fault::Encoding));
            // Each line in the lookahead takes memory, a blank one too.
            let is_full = rest.len() + 64 * count > MAX_ROW_BYTES;
            if !is_whole || is_full {
                break;
            }
            let text = line.text.clone();
            if let Some(entry) = Entry::parse(&text) {
                if quoted == LOOKAHEAD || !self.is_quoted(&entry, count) {
                    break;
                }
                if quoted == 0 {
                    notes.push(Note { line: Some(self.lines.number + count as u64), text: QUOTED.into() });
                }
                quoted += 1;
            }
            rest.extend(["\n", &text]);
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
