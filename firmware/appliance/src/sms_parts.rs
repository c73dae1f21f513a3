//! Cuts a text into the parts that the network carries and charges for (3GPP TS 23.038 and 23.040).
//!
//! `gammu-smsd-inject` does this too, but takes the number as an argument, which every user of the machine can see.

use crate::sms_file::{self, Part};

/// The letters and signs of GSM's alphabet, besides ASCII's letters and digits.
const GSM_SIGNS: &str = " \n\r!\"#$%&'()*+,-./:;<=>?@_£¥¤§¡¿èéùìòàäöñüåæøßÉÇÄÖÑÜÅÆØΔΦΓΛΩΠΨΣΘΞ";

/// Those that take two places.
const GSM_ESCAPED: &str = "^{}\\[~]|€";

struct Coding {
    /// What Gammu calls it.
    name: &'static str,
    /// The places in an SMS that stands alone.
    alone: usize,
    /// The places that are left beside the header which numbers a part.
    joined: usize,
    places: fn(char) -> usize,
}

const GSM: Coding = Coding {
    name: "Default_No_Compression",
    alone: 160,
    joined: 153,
    places: |character| if GSM_ESCAPED.contains(character) { 2 } else { 1 },
};
const UCS_2: Coding = Coding { name: "Unicode_No_Compression", alone: 70, joined: 67, places: char::len_utf16 };

/// How many SMS a text takes.
pub fn count(text: &str) -> usize {
    Coding::of(text).cut(text).len()
}

/// The parts of a text for the number `to`. A telephone joins those that have the same `reference`.
pub fn split(to: &str, text: &str, reference: u8) -> Vec<Part> {
    let coding = Coding::of(text);
    let pieces = coding.cut(text);
    let total = pieces.len();
    let part = |(number, piece): (usize, &String)| Part {
        address: to.into(),
        header: if total > 1 { format!("050003{reference:02X}{total:02X}{number:02X}") } else { String::new() },
        payload: sms_file::hex(piece),
        coding: coding.name.into(),
        cut_short: false,
    };
    (1..).zip(&pieces).map(part).collect()
}

impl Coding {
    fn of(text: &str) -> Self {
        let is_gsm = |it: char| it.is_ascii_alphanumeric() || GSM_SIGNS.contains(it) || GSM_ESCAPED.contains(it);
        if text.chars().all(is_gsm) { GSM } else { UCS_2 }
    }

    /// No character is cut in two.
    fn cut(&self, text: &str) -> Vec<String> {
        let length: usize = text.chars().map(self.places).sum();
        let room = if length <= self.alone { self.alone } else { self.joined };
        let (mut pieces, mut left) = (Vec::<String>::new(), 0);
        for character in text.chars() {
            let places = (self.places)(character);
            match pieces.last_mut().filter(|_| places <= left) {
                Some(piece) => piece.push(character),
                None => {
                    pieces.push(character.into());
                    left = room;
                }
            }
            left -= places;
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_takes_the_parts_that_the_standard_gives_it_and_reads_back_whole() {
        let cases = [
            ("ñ", 160, 1),
            ("ñ", 161, 2),
            ("a", 306, 2),
            ("a", 307, 3),
            ("€", 80, 1),
            ("€", 153, 3),
            ("á", 70, 1),
            ("á", 135, 3),
            ("😀", 35, 1),
            ("😀", 67, 3),
        ];
        for (character, times, parts) in cases {
            let text = character.repeat(times);
            assert_eq!(count(&text), parts, "{times} of {character}");
            let file = sms_file::write_outgoing(&split("+34600111222", &text, 7));
            assert_eq!(sms_file::text(&sms_file::read(file.as_bytes())), (text, true));
        }
    }
}
