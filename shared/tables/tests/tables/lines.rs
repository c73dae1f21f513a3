use std::io::{self, Read};

use tables::{Encoding, Fault, Format, Kind, MAX_CELLS, MAX_ROW_BYTES, Options, Table};

use crate::{ok, outcomes, outcomes_with, refusal, texts};

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

/// A device that fails, or a stream that must not be read yet.
struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("unplugged"))
    }
}

#[test]
fn every_line_ending_and_byte_order_mark_gives_the_same_text() {
    let file = "\u{feff}náuseas 😀\r\n\r\n  \nmareo\rtos";
    for bytes in [file.into(), utf16(file, u16::to_le_bytes), utf16(file, u16::to_be_bytes)] {
        assert_eq!(outcomes("a.txt", bytes), [ok(1, "náuseas 😀"), ok(4, "mareo"), ok(5, "tos")]);
    }
}

#[test]
fn bytes_that_are_not_text_are_never_replaced_silently() {
    assert_eq!(outcomes("a.txt", b"n\xe1useas\ntos\n"), [(1, Err(Fault::Encoding)), ok(2, "tos")]);
    assert_eq!(outcomes("a.txt", utf16("nausea", u16::to_le_bytes)), [(1, Err(Fault::Encoding))]);
    assert_eq!(outcomes("a.txt", b"\xff\xfea\0\x3d\xd8\n\0b\0"), [(1, Err(Fault::Encoding)), ok(2, "b")]);
    let in_a_long_cell = b"id,text\n1,\"one\nn\xe1useas\ntwo\"\n2,tos\n";
    assert_eq!(outcomes("a.csv", in_a_long_cell), [(2, Err(Fault::Encoding)), ok(5, "tos")]);
}

#[test]
fn a_named_encoding_is_used_unless_the_file_has_a_mark() {
    let options = Options { encoding: Encoding::for_label(b"windows-1252"), ..Options::default() };
    for file in [&b"n\xe1useas"[..], "\u{feff}náuseas".as_bytes()] {
        assert_eq!(outcomes_with("a.txt", file, &options), [ok(1, "náuseas")]);
    }
}

#[test]
fn a_whole_file_is_read_without_its_mark_or_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, utf16("\u{feff}año\r\n", u16::to_le_bytes)).unwrap();
    assert_eq!(tables::read_to_string(file.path()).unwrap(), "año\r\n");
    std::fs::write(&file, b"a\xf1o").unwrap();
    assert!(tables::read_to_string(file.path()).unwrap_err().to_string().contains("save the file as UTF-8"));
}

#[test]
fn an_endless_line_is_refused_without_waiting_for_its_end() {
    let mut table = Table::read("a.txt", io::repeat(b'a'), &Options::default()).unwrap();
    assert_eq!(table.next().unwrap().unwrap_err().fault, Fault::TooLarge);
}

#[test]
fn reading_goes_on_after_an_oversized_line() {
    for length in [MAX_ROW_BYTES + 1, 2 * MAX_ROW_BYTES] {
        let file = format!("{}\r\nok\r\n", "a".repeat(length));
        assert_eq!(outcomes("a.txt", file), [(1, Err(Fault::TooLarge)), ok(2, "ok")]);
    }
}

#[test]
fn a_row_comes_before_the_next_is_read_and_a_failing_device_ends_the_table() {
    for (name, file) in [("a.txt", "one\r"), ("a.jsonl", "{\"text\":\"one\"}\n"), ("a.csv", "text\none\n")] {
        let rows: Vec<_> = Table::read(name, file.as_bytes().chain(Broken), &Options::default()).unwrap().collect();
        assert_eq!(rows[0].as_ref().unwrap().get("text"), Some("one"));
        assert_eq!(rows[1].as_ref().unwrap_err().fault, Fault::Io("unplugged".into()));
        assert_eq!(rows.len(), 2);
    }
}

#[test]
fn json_numbers_keep_every_digit() {
    let file = r#"{"ID": 123456789012345678901234567890, "text": "a\u00f1o", "none": null}"#;
    let row = Table::read("a.jsonl", file.as_bytes(), &Options::default()).unwrap().next().unwrap().unwrap();
    assert_eq!(row.cells, ["123456789012345678901234567890", "año", ""]);
    assert_eq!((row.kind(0), row.kind(1), row.json.as_deref()), (Kind::Number, Kind::Text, Some(file)));
}

#[test]
fn a_number_that_python_could_not_write_is_empty() {
    let file = r#"{"age": NaN, "text": "\"NaN\\", "dose": -Infinity}"#;
    let row = Table::read("a.jsonl", file.as_bytes(), &Options::default()).unwrap().next().unwrap().unwrap();
    assert_eq!(row.cells, ["", "\"NaN\\", ""]);
}

#[test]
fn an_object_of_endless_keys_is_refused() {
    let file = format!("{{{}\"text\":\"one\"}}\n{{\"text\":\"two\"}}", "\"a\":1,".repeat(MAX_CELLS));
    assert_eq!(outcomes("a.jsonl", file), [(1, Err(Fault::TooLarge)), ok(2, "two")]);
}

#[test]
fn a_malformed_json_line_costs_only_itself_and_is_not_quoted() {
    let read =
        outcomes("a.jsonl", "{\"text\": \"cut\n\"secret\"\n{\"text\":\"\\secret\"}\n\u{feff}{\"text\":\"ok\"}\n");
    assert!(read[..3].iter().all(|(_, text)| matches!(text, Err(Fault::Json(why)) if !why.contains("secret"))));
    assert_eq!(read[3], ok(4, "ok"));
}

#[test]
fn a_file_of_another_kind_is_refused_whole() {
    assert!(refusal("a.csv", b"%PDF-1.7").contains("not a plain text file"));
    assert!(refusal("a.xlsx", "id,text").contains("not a workbook inside"));
}

#[test]
fn without_a_telling_extension_the_first_line_decides() {
    let format = |file: &str| Table::read("stdin", file.as_bytes(), &Options::default()).unwrap().format();
    assert_eq!(format("\n{\"text\": \"a\"}"), Format::Jsonl);
    assert_eq!(format("Fecha\tMensaje\nhoy\ttos"), Format::Csv);
    assert_eq!(format("\"id\",\"text\"\n1,tos"), Format::Csv);
    for message in ["mensaje", "hola, mensaje", "{sigh} dizzy again", "[photo] this rash", ""] {
        assert_eq!(format(message), Format::Text, "{message}");
    }
}

#[test]
fn an_empty_file_has_no_rows() {
    for name in ["a.txt", "a.jsonl", "a.csv", "a.tsv"] {
        for file in [&b""[..], b"\r\n\n", b"\xef\xbb\xbf", b"\xff\xfe"] {
            assert!(texts(name, file).is_empty());
        }
    }
}
