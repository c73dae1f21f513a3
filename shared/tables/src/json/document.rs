//! Cuts a JSON array into its items, without holding it in memory.
//!
//! A JSON parser stops at the first mistake. This only finds where each item ends, so a mistake costs one item.

use std::io::{self, BufRead};

use crate::MAX_ROW_BYTES;
use crate::lines::{Line, Lines};

pub(crate) struct Document<'r> {
    /// None after it has failed.
    input: Option<Box<dyn BufRead + Send + 'r>>,
    transcoded: bool,
    line: u64,
    /// How many arrays are open around the last item.
    open_arrays: usize,
}

impl<'r> Document<'r> {
    pub fn new(lines: Lines<'r>) -> Self {
        Self {
            line: lines.number,
            transcoded: lines.transcoded,
            open_arrays: 0,
            input: Some(Box::new(lines.into_stream())),
        }
    }

    /// The next item, and the line on which it begins.
    pub fn next(&mut self) -> Option<(u64, Line)> {
        let mut item = Item::default();
        if let Err(error) = self.read(&mut item) {
            self.input = None;
            return Some((self.line, Line::failed(&error)));
        }
        (!item.bytes.is_empty()).then(|| (item.line, Line::new(item.bytes, "", self.transcoded)))
    }

    /// Whether the last item stood in one array, and not in an array of arrays or outside any.
    pub fn is_in_list(&self) -> bool {
        self.open_arrays == 1
    }

    /// An item past the limit comes in pieces, so a stray quote cannot hide all that follows it.
    fn read(&mut self, item: &mut Item) -> io::Result<()> {
        let Some(input) = &mut self.input else { return Ok(()) };
        while !item.is_closed && item.bytes.len() <= MAX_ROW_BYTES {
            let Some(&byte) = input.fill_buf()?.first().filter(|&&byte| !item.ends_before(byte)) else { break };
            if item.bytes.is_empty() {
                item.line = self.line;
                self.open_arrays =
                    (self.open_arrays + usize::from(byte == b'[')).saturating_sub(usize::from(byte == b']'));
            }
            item.push(byte);
            self.line += u64::from(byte == b'\n');
            input.consume(1);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Item {
    bytes: Vec<u8>,
    line: u64,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// The last byte outside a string that is not a space.
    last_sign: u8,
    is_closed: bool,
}

impl Item {
    fn ends_before(&self, byte: u8) -> bool {
        match self.depth {
            _ if self.in_string || self.bytes.is_empty() => false,
            0 => b",]{\n".contains(&byte),
            // Only a value can begin here, so the item before this object was never closed.
            1 => byte == b'{' && self.last_sign != b':',
            _ => false,
        }
    }

    fn push(&mut self, byte: u8) {
        if self.bytes.is_empty() && (byte.is_ascii_whitespace() || b"[],".contains(&byte)) {
            return;
        }
        self.bytes.push(byte);
        if self.in_string {
            // A string cannot hold a line break, so its closing quote is missing.
            self.in_string = byte != b'\n' && (byte != b'"' || self.is_escaped);
            self.is_escaped = self.in_string && byte == b'\\' && !self.is_escaped;
            return;
        }
        match byte {
            b'"' => self.in_string = true,
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => {
                self.depth = self.depth.saturating_sub(1);
                self.is_closed = self.depth == 0;
            }
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            self.last_sign = byte;
        }
    }
}
