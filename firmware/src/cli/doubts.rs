//! Notices a file that can be read, but probably not as its owner meant.

use tables::{Format, Kind, Message, TEXT_NAMES, fold, is_chat_line, is_rounded_number};

/// The lines in which a header is looked for, and the most bytes in one.
const HEADER_LINES: u64 = 30;
const HEADER_BYTES: usize = 1024;

/// A workbook keeps this many digits of a number.
const WORKBOOK_DIGITS: usize = 15;

const HEADER: &str = "this looks like a table's header or row, but each line is read as a message\n\
                      if the file is a table, add --input-format csv";
const CHAT: &str = "this looks like a WhatsApp chat, but each line is read as a message\n\
                    if the file is a chat, add --input-format whatsapp";
const ROUNDED_ID: &str = "a spreadsheet has rounded this id, so several messages may share it\n\
                          format the column as text, and fetch the ids again";
const GARBLED: &str = "the accents look garbled, as in \"nÃ¡usea\", which can hide a word from the model\n\
                       UTF-8 was opened as another encoding; export the file again, or leave out --encoding";

/// The doubts about one file. Each is raised once.
pub struct Doubts {
    format: Format,
    is_format_named: bool,
    raised: Vec<&'static str>,
}

impl Doubts {
    pub fn new(format: Format, is_format_named: bool) -> Self {
        Self { format, is_format_named, raised: Vec::new() }
    }

    /// The new doubts that a message raises.
    pub fn about(&mut self, message: &Message) -> &[&'static str] {
        let known = self.raised.len();
        let may_show_format = self.format == Format::Text && !self.is_format_named && message.row.line <= HEADER_LINES;
        let is_rounded = message.id().is_some_and(|id| {
            let is_stored_number = self.format == Format::Workbook && id.kind == Kind::Number;
            is_rounded_number(&id.text) || (is_stored_number && id.text.len() > WORKBOOK_DIGITS)
        });
        for (doubt, applies) in [
            (HEADER, may_show_format && (is_header(&message.text) || has_cells(&message.text))),
            (CHAT, may_show_format && is_chat_line(&message.text)),
            (ROUNDED_ID, is_rounded),
            (GARBLED, is_garbled(&message.text)),
        ] {
            if applies && !self.raised.contains(&doubt) {
                self.raised.push(doubt);
            }
        }
        &self.raised[known..]
    }
}

fn is_header(line: &str) -> bool {
    let is_name = |cell: String| TEXT_NAMES.iter().any(|name| fold(name) == cell);
    line.len() <= HEADER_BYTES && line.split([',', ';', '\t', '|']).map(fold).any(is_name)
}

/// Whether separators part it into three cells or more with no space after any, as people seldom write.
fn has_cells(line: &str) -> bool {
    [',', ';', '\t'].into_iter().any(|separator| {
        let cells: Vec<&str> = line.split(separator).collect();
        cells.len() > 2 && cells.iter().all(|cell| !cell.starts_with(' '))
    })
}

/// Whether it has a Spanish letter or a curly quote whose UTF-8 was read as Windows-1252.
fn is_garbled(text: &str) -> bool {
    ["Ã¡", "Ã©", "Ã\u{ad}", "Ã³", "Ãº", "Ã±", "â€"].iter().any(|pair| text.contains(pair))
}
