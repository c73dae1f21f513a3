//! Cuts a stream into lines of bounded length, with lookahead.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Fault, MAX_ROW_BYTES};

/// A line that ends in LF, CRLF or CR.
pub(crate) struct Line {
    /// Its text, without the ending.
    pub text: String,
    /// How the line before it ended.
    pub after: &'static str,
    /// What is wrong with it. `text` then serves only to find where its row ends.
    pub fault: Option<Fault>,
    /// Its bytes, where `text` does not have them.
    raw: Option<Vec<u8>>,
}

impl Line {
    /// `transcoded` says that the bytes come from a decoder, which writes U+FFFD for what it cannot read.
    pub fn new(bytes: Vec<u8>, after: &'static str, transcoded: bool) -> Self {
        if bytes.len() > MAX_ROW_BYTES {
            return Self { text: String::new(), after, fault: Some(Fault::TooLarge), raw: Some(bytes) };
        }
        let is_wide = is_wide(&bytes);
        let (text, raw) = match String::from_utf8(bytes) {
            Ok(text) => (text, None),
            Err(error) => (String::from_utf8_lossy(error.as_bytes()).into_owned(), Some(error.into_bytes())),
        };
        let was_replaced = transcoded && text.contains(char::REPLACEMENT_CHARACTER);
        Self { text, after, fault: (raw.is_some() || is_wide || was_replaced).then_some(Fault::Encoding), raw }
    }

    pub fn failed(error: &io::Error) -> Self {
        Self { text: String::new(), after: "", fault: Some(Fault::Io(error.to_string())), raw: None }
    }

    pub fn bytes(&self) -> &[u8] {
        self.raw.as_deref().unwrap_or(self.text.as_bytes())
    }
}

/// UTF-16 without its mark passes for UTF-8, with a zero beside each letter.
pub(crate) fn is_wide(bytes: &[u8]) -> bool {
    bytes.iter().filter(|&&byte| byte == 0).count() * 3 > bytes.len()
}

pub(crate) struct Lines<'r> {
    input: BufReader<Box<dyn Read + Send + 'r>>,
    pub transcoded: bool,
    ahead: VecDeque<Line>,
    /// The number of the first line that has not been taken.
    pub number: u64,
    ending: u8,
    in_long_line: bool,
    finished: bool,
}

impl<'r> Lines<'r> {
    /// A byte-order mark goes before `encoding`. With neither, the input is UTF-8.
    pub fn new(input: impl Read + Send + 'r, encoding: Option<&'static Encoding>) -> io::Result<Self> {
        let mut input = BufReader::new(input);
        let marked = Encoding::for_bom(input.fill_buf()?).map(|(encoding, _)| encoding);
        let encoding = marked.or(encoding).filter(|&encoding| encoding != UTF_8);
        let text = DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(input);
        Ok(Self {
            input: BufReader::new(Box::new(text)),
            transcoded: encoding.is_some(),
            ahead: VecDeque::new(),
            number: 1,
            ending: b'\n',
            in_long_line: false,
            finished: false,
        })
    }

    /// The line that comes `offset` lines after the next. It reads no further than that line's end.
    pub fn peek(&mut self, offset: usize) -> Option<&Line> {
        while self.ahead.len() <= offset && !self.finished {
            let line = self.read().unwrap_or_else(|error| {
                self.finished = true;
                Some(Line::failed(&error))
            });
            self.ahead.push_back(line?);
        }
        self.ahead.get(offset)
    }

    /// Whether the line at `offset` has begun to arrive, so that peeking at it does not hold up a stream.
    pub fn has_arrived(&self, offset: usize) -> bool {
        offset < self.ahead.len() || (offset == self.ahead.len() && !matches!(self.input.buffer(), b"" | b"\n"))
    }

    /// Drops lines that have been peeked at.
    pub fn skip(&mut self, count: usize) {
        self.ahead.drain(..count);
        self.number += count as u64;
    }

    /// Takes the next line that is not blank, with its number.
    pub fn next_filled(&mut self) -> Option<(u64, Line)> {
        self.skip_blank();
        let line = self.ahead.pop_front()?;
        self.number += 1;
        Some((self.number - 1, line))
    }

    /// The bytes of lines that have been peeked at.
    pub fn bytes(&self, offsets: Range<usize>) -> Vec<u8> {
        self.ahead.range(offsets).map(Line::bytes).collect::<Vec<_>>().join(&b'\n')
    }

    /// All that has not been taken, as a stream again.
    pub fn into_stream(self) -> impl BufRead + Send + 'r {
        let mut peeked = self.bytes(0..self.ahead.len());
        peeked.extend(Some(self.ending).filter(|&ending| ending != 0));
        Cursor::new(peeked).chain(self.input)
    }

    pub fn skip_blank(&mut self) {
        while self.peek(0).is_some_and(|line| line.fault.is_none() && line.text.trim().is_empty()) {
            self.skip(1);
        }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        while self.in_long_line {
            self.in_long_line = self.read_part(&mut Vec::new())? == TextPart::Unfinished;
        }
        let mut after = if self.ending == b'\r' { "\r" } else { "\n" };
        if self.ending == b'\r' && self.input.fill_buf()?.first() == Some(&b'\n') {
            self.input.consume(1);
            (after, self.ending) = ("\r\n", b'\n');
        }
        let mut bytes = Vec::new();
        loop {
            let part = self.read_part(&mut bytes)?;
            if bytes.len() > MAX_ROW_BYTES {
                self.in_long_line = part == TextPart::Unfinished;
                return Ok(Some(Line::new(bytes, after, self.transcoded)));
            }
            match part {
                TextPart::Unfinished => {}
                TextPart::EndOfFile if bytes.is_empty() => {
                    self.finished = true;
                    return Ok(None);
                }
                _ => return Ok(Some(Line::new(bytes, after, self.transcoded))),
            }
        }
    }

    /// Appends what is in the buffer, up to the end of the line.
    fn read_part(&mut self, bytes: &mut Vec<u8>) -> io::Result<TextPart> {
        let buffer = self.input.fill_buf()?;
        let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
        let length = end.unwrap_or(buffer.len());
        bytes.extend(&buffer[..length]);
        self.ending = end.map_or(0, |end| buffer[end]);
        self.input.consume(length + usize::from(end.is_some()));
        Ok(match end {
            Some(_) => TextPart::EndOfLine,
            None if length == 0 => TextPart::EndOfFile,
            None => TextPart::Unfinished,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TextPart {
    Unfinished,
    EndOfLine,
    EndOfFile,
}

/// A whole file of UTF-8 or UTF-16 as text, without its byte-order mark. Line endings stay as they are.
pub fn read_to_string(path: &Path) -> Result<String> {
    read_to_string_as(path, None)
}

/// Like [`read_to_string`], with the encoding of a file that has no byte-order mark.
pub fn read_to_string_as(path: &Path, encoding: Option<&'static Encoding>) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    match encoding.unwrap_or(UTF_8).decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(anyhow!("{}: {}", path.display(), Fault::Encoding)),
    }
}
