//! Sound files with a few bytes changed. `tests/fuzz` searches much further.

use std::io::{Cursor, Read};

use fastrand::Rng;
use tables::Messages;

use crate::chat::ANDROID;
use crate::workbook::{OLD_WORKBOOK, WORKBOOK, ods, zipped};

fn mutate(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let pieces: [&[u8]; 12] =
        [b"\"", b",", b"\n", b"{", b"]", b"\\", b"\\ud83d", b"\xff", b"\0", b"999999", b"-", "\u{200e}".as_bytes()];
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        match random.u8(..4) {
            0 => drop(bytes.splice(at..at, random.choice(pieces).unwrap().iter().copied())),
            1 if bytes.len() > 1 => drop(bytes.remove(at)),
            _ => bytes[at] = random.u8(..),
        }
    }
    bytes
}

/// A zip file's checksums would stop nearly every change before the reader of its XML saw it.
fn mutate_a_part(file: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(Cursor::new(file)).unwrap();
    let names: Vec<String> = zip.file_names().map(|name| name.unwrap().into_owned()).collect();
    let parts = names.iter().filter(|name| !name.contains("theme")).map(|name| {
        let mut bytes = Vec::new();
        zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
        (name.as_str(), if random.u8(..4) == 0 { mutate(&bytes, random) } else { bytes })
    });
    zipped(&parts.collect::<Vec<_>>())
}

/// The messages' texts, or none if the file is refused whole. Every cell must be fit to write as JSON.
fn read(name: &str, bytes: Vec<u8>) -> Option<Vec<String>> {
    let messages = Messages::read(name, Cursor::new(bytes), None, &Default::default(), None).ok()?;
    let texts = messages.flatten().map(|message| {
        let cells: Vec<_> = message.other_cells().map(|(_, cell)| cell).chain(message.id()).collect();
        serde_json::to_string(&cells).unwrap();
        message.text
    });
    Some(texts.collect())
}

#[test]
fn no_damage_to_a_text_file_loses_the_row_after_it() {
    let mut random = Rng::with_seed(13);
    let files = [
        ("a.csv", "id,text,n\n1,tos,2\n", "2,\"a, b\",3\nid,n,text\n3,4,c\n4,5,d", "\n9,9,this is the LAST ONE\n"),
        (
            "a.jsonl",
            "{\"text\":\"tos\"}\n",
            r#"{"id":1,"text":"a\u00f1o","n":[1.5,null]}"#,
            "\n{\"text\":\"LAST ONE\"}",
        ),
        ("a.json", "[{\"text\":\"tos\"},\n", r#"{"id":1,"text":"a\"b","n":{"m":[1]}},"#, "\n{\"text\":\"LAST ONE\"}]"),
        ("a.txt", "7/2/26, 7:00 - Ana: tos\n", ANDROID, "\n7/2/26, 9:00 - Ana: LAST ONE\n"),
    ];
    for (name, start, middle, end) in files {
        for _ in 0..300 {
            let file = [start.as_bytes(), &mutate(middle.as_bytes(), &mut random), end.as_bytes()].concat();
            let texts = read(name, file.clone()).unwrap_or_default();
            assert!(texts.last().is_some_and(|text| text.contains("LAST ONE")), "{}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn a_damaged_workbook_is_read_or_refused_without_a_panic() {
    let mut random = Rng::with_seed(13);
    type Mutation = fn(&[u8], &mut Rng) -> Vec<u8>;
    let files: [(&[u8], Mutation); 4] =
        [(WORKBOOK, mutate), (WORKBOOK, mutate_a_part), (&ods(""), mutate_a_part), (OLD_WORKBOOK, mutate)];
    for (file, mutation) in files {
        let readable = (0..100).filter_map(|_| read("a", mutation(file, &mut random))).count();
        assert!((1..100).contains(&readable), "the changes must be neither all harmless nor all fatal: {readable}");
    }
}
