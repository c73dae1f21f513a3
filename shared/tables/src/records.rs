//! Splits lines into cells.
//!
//! The usual CSV readers let an unclosed quote swallow the rows after it. This one looks ahead without taking the
//! lines, so it can refuse the one row and go on with the next.

use crate::lines::Lines;
use crate::{Fault, MAX_CELLS, MAX_ROW_BYTES};

/// What a line of lookahead is counted as beyond its text, so that blank lines too are bounded.
const LINE_COST: usize = 16;

/// How a file separates its cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    /// None in a file of one column, where a comma is part of the message.
    pub separator: Option<char>,
    /// Whether a cell can be quoted.
    pub quotes: bool,
    /// Whether spaces after a separator belong to it.
    pub spaced: bool,
}

/// A row's cells, and the number of lines that it takes.
pub(crate) struct DelimitedRow {
    /// With a fault, those that came before it.
    pub cells: Vec<String>,
    pub fault: Option<Fault>,
    pub lines: usize,
}

impl DelimitedRow {
    /// Whether `cells` has all of the row.
    pub fn is_split(&self) -> bool {
        matches!(self.fault, None | Some(Fault::Encoding)) && !self.cells.is_empty()
    }

    pub fn sound_cells(self) -> Option<Vec<String>> {
        self.fault.is_none().then_some(self.cells)
    }
}

/// A place in the lookahead.
#[derive(Clone, Copy)]
struct LineCursor {
    line: usize,
    byte: usize,
    /// The cost of the row's lines before this one.
    spent: usize,
}

enum Quoted {
    /// The cell's content, and the place after its closing quote.
    Cell(String, LineCursor),
    /// The quote is part of the text.
    Ordinary,
    Broken(Fault),
}

impl Dialect {
    /// The record that begins `offset` lines ahead.
    pub fn record(self, lines: &mut Lines<'_>, offset: usize) -> Option<DelimitedRow> {
        let mut at = LineCursor { line: offset, byte: 0, spent: 0 };
        let mut cells = Vec::new();
        let broken = self.split(lines, &mut at, &mut cells)?.err();
        let fault = (offset..=at.line).find_map(|line| lines.peek(line)?.fault.clone());
        Some(DelimitedRow { cells, fault: fault.or(broken), lines: at.line + 1 - offset })
    }

    fn split(self, lines: &mut Lines<'_>, at: &mut LineCursor, cells: &mut Vec<String>) -> Option<Result<(), Fault>> {
        while cells.len() < MAX_CELLS {
            let rest = &lines.peek(at.line)?.text[at.byte..];
            let padding = if self.spaced { rest.len() - rest.trim_start_matches(' ').len() } else { 0 };
            at.byte += padding;
            let opens = self.quotes && rest[padding..].starts_with('"');
            match if opens { self.quoted(lines, *at) } else { Quoted::Ordinary } {
                Quoted::Cell(cell, end) => {
                    cells.push(cell);
                    *at = end;
                }
                Quoted::Ordinary => {
                    let rest = &lines.peek(at.line)?.text[at.byte..];
                    let length = self.separator.and_then(|separator| rest.find(separator)).unwrap_or(rest.len());
                    cells.push(rest[..length].into());
                    at.byte += length;
                }
                Quoted::Broken(fault) => return Some(Err(fault)),
            }
            if at.byte == lines.peek(at.line)?.text.len() {
                return Some(Ok(()));
            }
            at.byte += 1;
        }
        Some(Err(Fault::TooLarge))
    }

    /// Reads the cell whose opening quote is at `start`.
    fn quoted(self, lines: &mut Lines<'_>, start: LineCursor) -> Quoted {
        // Many tab-separated files have no quoting at all, so there a quote must prove itself.
        let tabs = self.separator == Some('\t');
        let broken = |fault| if tabs { Quoted::Ordinary } else { Quoted::Broken(fault) };
        let (mut cell, mut at) = (String::new(), LineCursor { byte: start.byte + 1, ..start });
        while let Some(line) = lines.peek(at.line) {
            let continued = at.line > start.line;
            if at.spent + line.text.len() > MAX_ROW_BYTES {
                break;
            }
            if continued {
                cell.push_str(line.after);
            }
            while let Some(length) = line.text[at.byte..].find('"') {
                cell.push_str(&line.text[at.byte..at.byte + length]);
                at.byte += length + 1;
                let rest = &line.text[at.byte..];
                if rest.starts_with('"') {
                    cell.push('"');
                    at.byte += 1;
                    continue;
                }
                let rest = rest.trim_start_matches(' ');
                let closes = rest.is_empty() || rest.chars().next() == self.separator;
                return match (closes, continued) {
                    (true, true) if tabs && cell.contains('\t') => Quoted::Ordinary,
                    (true, _) => Quoted::Cell(cell, LineCursor { byte: line.text.len() - rest.len(), ..at }),
                    (false, true) => broken(Fault::UnclosedQuote),
                    (false, false) => Quoted::Ordinary,
                };
            }
            cell.push_str(&line.text[at.byte..]);
            if tabs && line.text[at.byte..].contains('\t') {
                return Quoted::Ordinary;
            }
            at = LineCursor { line: at.line + 1, byte: 0, spent: at.spent + line.text.len() + LINE_COST };
        }
        broken(Fault::UnclosedQuote)
    }
}
