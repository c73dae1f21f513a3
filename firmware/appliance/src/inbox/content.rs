//! Reads a message's text out of its files, in any of Gammu's three formats.

use encoding_rs::{Encoding, UTF_8};
use schema::KeptFile;

use crate::sms_file;

/// What the files themselves say about whether they are finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// They are. Only the format `detail` can say so.
    Whole,
    /// Nothing is wrong with them, but more may come.
    Plausible,
    /// They are cut short, lack a part, or are not text.
    Damaged,
}

/// As much of the text as can be read.
pub fn read(files: &[KeptFile]) -> (String, Condition) {
    if let [file] = files
        && sms_file::is_detail(&file.bytes)
    {
        let (text, whole) = sms_file::text(&sms_file::read(&file.bytes));
        return (text, if whole { Condition::Whole } else { Condition::Damaged });
    }
    let encoding = Encoding::for_bom(&files[0].bytes).map_or(UTF_8, |(encoding, _)| encoding);
    // The parts are joined as bytes, since an emoji may be split between two.
    let parts: Vec<_> = files.iter().map(|file| payload(&file.bytes)).collect();
    let joined = parts.concat();
    let (text, malformed) = encoding.decode_without_bom_handling(&joined);
    let binary = files.iter().any(|file| file.name.ends_with(".bin"));
    let damaged = malformed || binary || parts.iter().any(|part| part.is_empty());
    (text.into_owned(), if damaged { Condition::Damaged } else { Condition::Plausible })
}

/// In a UTF-8 locale Gammu writes UTF-16 on past the end of the text, which a zero marks.
fn payload(bytes: &[u8]) -> &[u8] {
    match Encoding::for_bom(bytes) {
        Some((_, 2)) => {
            bytes[2..].chunks(2).position(|unit| unit == [0, 0]).map_or(&bytes[2..], |end| &bytes[2..][..2 * end])
        }
        Some((_, mark)) => &bytes[mark..],
        None => bytes,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_joined_and_damage_is_noticed() {
        let cases: [(&[&[u8]], &str, Condition); 7] = [
            (&[b"\xfe\xff\0n\0\xf1\xd8\x3d", b"\xfe\xff\xde\x00\0!"], "nñ😀!", Condition::Plausible),
            (&[b"\xfe\xff\0\xf1\0\0\0x", b"\xfe\xff\0o"], "ño", Condition::Plausible),
            (&[b"\xff\xfe\xf1\0"], "ñ", Condition::Plausible),
            (&["niño ".as_bytes(), b"mal"], "niño mal", Condition::Plausible),
            (&[b"\xfe\xff\0a\0"], "a\u{fffd}", Condition::Damaged),
            (&[b"\xfe\xff\0a", b""], "a", Condition::Damaged),
            (&[b"; This file for"], "", Condition::Damaged),
        ];
        for (parts, text, condition) in cases {
            let files: Vec<_> =
                parts.iter().map(|part| KeptFile { name: "a.txt".into(), bytes: part.to_vec() }).collect();
            assert_eq!(read(&files), (text.into(), condition));
        }
    }
}
