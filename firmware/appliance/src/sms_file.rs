//! Gammu's format `detail`: an INI file with a section for each part, and the text as UTF-16 in hexadecimal.
//!
//! Each part keeps the header that numbers it, so a file that is cut short or lacks a part can be told from a whole one.

const FIRST_LINE: &str = "; This file format was designed for Gammu";

/// Ends a file that Tamiz wrote. Gammu's own files have no end mark.
const LAST_LINE: &str = "\n; Nothing more will be added.\n";

/// What stands in the text for a missing part.
const GAP: &str = " […] ";

/// One SMS, as the network carries it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// The sender, or the recipient of an SMS that goes out.
    pub address: String,
    /// The user data header, in hexadecimal.
    pub header: String,
    /// The text or the data, in hexadecimal.
    pub payload: String,
    /// Gammu's name for the payload's coding.
    pub coding: String,
    /// Whether the file ends within this part.
    pub cut_short: bool,
}

/// Where a part stands in its message, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub number: usize,
    pub total: usize,
}

/// Whether the bytes begin as such a file does, however few of them there are.
pub fn is_detail(bytes: &[u8]) -> bool {
    bytes.len() > 2 && bytes.iter().zip(FIRST_LINE.as_bytes()).all(|(a, b)| a == b)
}

/// Whether the file says that waiting will not add to it.
pub fn is_final(bytes: &[u8]) -> bool {
    bytes.ends_with(LAST_LINE.as_bytes())
}

/// The parts, in order.
pub fn read(bytes: &[u8]) -> Vec<Part> {
    let mut parts: Vec<_> = String::from_utf8_lossy(bytes).split("\n[SMSBackup").skip(1).map(Part::parse).collect();
    parts.sort_by_key(|part| part.position().number);
    parts
}

/// A file for the inbox.
pub fn write(parts: &[Part]) -> String {
    write_with("", parts)
}

/// A file for the outbox. Gammu skips a part that has no `Number`, and then takes the file for sent.
pub fn write_outgoing(parts: &[Part]) -> String {
    let to = parts.first().map_or("", |part| &part.address);
    write_with(&format!("PDU = Submit\nNumber = \"{to}\"\n"), parts)
}

fn write_with(more_fields: &str, parts: &[Part]) -> String {
    let section = |(index, part): (usize, &Part)| {
        let Part { address, header, payload, coding, .. } = part;
        let address = hex(address);
        let fields = format!("NumberUnicode = {address}\nUDH = {header}\nText00 = {payload}\nCoding = {coding}");
        format!("\n[SMSBackup{index:03}]\n{more_fields}{fields}\nMessageReference = 0\n")
    };
    let sections: String = parts.iter().enumerate().map(section).collect();
    format!("{FIRST_LINE}\n{sections}{LAST_LINE}")
}

/// A text as these files hold it.
pub fn hex(text: &str) -> String {
    text.encode_utf16().map(|unit| format!("{unit:04X}")).collect()
}

/// The text of parts that are in order, and whether all of it is there.
pub fn text(parts: &[Part]) -> (String, bool) {
    let (mut units, mut last) = (Vec::new(), 0);
    let mut whole = !parts.is_empty() && parts.iter().all(|part| part.is_text() && !part.cut_short);
    for part in parts {
        let number = part.position().number;
        if number > last + 1 {
            units.extend(GAP.encode_utf16());
            whole = false;
        }
        last = number;
        units.extend(part.units());
    }
    if parts.first().is_some_and(|part| last < part.position().total) {
        units.extend(GAP.encode_utf16());
        whole = false;
    }
    (String::from_utf16_lossy(&units), whole)
}

impl Part {
    fn parse(section: &str) -> Self {
        // Gammu also writes the text in comments, where a sender could have put anything.
        let fields = || section.lines().filter(|line| !line.starts_with(';')).filter_map(|line| line.split_once(" = "));
        let field = |name| fields().find(|(key, _)| *key == name).map(|(_, value)| value.trim());
        Self {
            address: String::from_utf16_lossy(&utf16_units(field("NumberUnicode").unwrap_or_default())),
            header: field("UDH").unwrap_or_default().into(),
            payload: fields().filter(|(key, _)| key.starts_with("Text")).map(|(_, value)| value.trim()).collect(),
            coding: field("Coding").unwrap_or_default().into(),
            cut_short: field("MessageReference").is_none(),
        }
    }

    pub fn position(&self) -> Position {
        numbering(&unhex(&self.header)).unwrap_or(Position { number: 1, total: 1 })
    }

    fn is_text(&self) -> bool {
        !["8bit", "Default_Compression", "Unicode_Compression"].contains(&self.coding.as_str())
    }

    fn units(&self) -> Vec<u16> {
        if self.is_text() {
            utf16_units(&self.payload)
        } else {
            unhex(&self.payload).into_iter().map(u16::from).collect()
        }
    }
}

/// Reads a user data header's element 0 or 8 (3GPP TS 23.040, 9.2.3.24).
fn numbering(header: &[u8]) -> Option<Position> {
    let mut elements = header.get(1..)?;
    loop {
        let (&[kind, length], rest) = elements.split_first_chunk()?;
        let data;
        (data, elements) = rest.split_at_checked(length.into())?;
        if let (0 | 8, &[.., total, number]) = (kind, data) {
            return Some(Position { number: number.into(), total: total.into() });
        }
    }
}

fn utf16_units(hex: &str) -> Vec<u16> {
    unhex(hex).as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect()
}

fn unhex(text: &str) -> Vec<u8> {
    let byte = |pair: &[u8; 2]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
    text.as_bytes().as_chunks().0.iter().map_while(byte).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(header: &str, text: &str) -> String {
        format!("\n[SMSBackup000]\n; x\nUDH = {header}\nText00 = {text}\r\nCoding = Default\nMessageReference = 0\n")
    }

    #[test]
    fn a_file_is_whole_only_with_every_part_to_its_end() {
        let text_of = |file: &str| text(&read(file.as_bytes()));
        let [one, two, three] = [("1", "0061D83D"), ("2", "DE00"), ("3", "00F1")]
            .map(|(number, text)| part(&format!("0608041F1F030{number}"), text));
        let file = [one.as_str(), &two, &three].concat();
        assert_eq!(text_of(&file), ("a😀ñ".into(), true));
        for length in 0..file.len() - "0\n".len() {
            assert!(!text_of(&file[..length]).1, "cut at {length}");
        }
        assert_eq!(text_of(&(one + &three)), ("a\u{fffd} […] ñ".into(), false));
    }

    #[test]
    fn any_sender_reads_back_as_it_was_written() {
        for address in ["", "A/B", "*123#", "Ñ\n[SMSBackup"] {
            let parts = [Part { address: address.into(), payload: "00F1".into(), ..Part::default() }];
            assert_eq!(read(write(&parts).as_bytes()), parts);
        }
    }
}
