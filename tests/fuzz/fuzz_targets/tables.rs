//! The readers: on any bytes they end, and their lines rise. What the writer writes is read back as the same rows.
#![no_main]

use std::io::Cursor;

use tables::Format::{Csv, Json, Jsonl, Text, Tsv, Whatsapp};
use tables::{CsvWriter, Fault, Format, MessageOptions, Messages, Options, Table};

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (choice, bytes) = input;
    let format = [Text, Jsonl, Json, Csv, Tsv, Whatsapp].get(usize::from(choice >> 2) % 7).copied();
    let options = Options { format, header: choice & 1 == 0, quotes: choice & 2 == 0, ..Options::default() };
    // Workbooks have a target of their own.
    let table = Table::read("input", bytes, &options).ok().filter(|table| table.format() != Format::Workbook);
    let (mut last, is_array) = (0, table.as_ref().is_some_and(|table| table.format() == Json));
    for row in table.into_iter().flatten() {
        let line = row.map_or_else(|error| error.line, |row| row.line);
        assert!((last < line || is_array && last == line) && line <= bytes.len() as u64);
        last = line;
    }

    let messages = Messages::read("input", Cursor::new(bytes.to_vec()), format, &MessageOptions::default(), None);
    for message in messages.into_iter().flatten().flatten() {
        serde_json::to_string(&Vec::from_iter(message.other_cells())).unwrap();
    }

    let mended = tables::replace_lone_surrogates(bytes);
    assert!(mended.len() == bytes.len() && tables::replace_lone_surrogates(&mended) == mended);

    // Zeros are left out, since a line that is full of them is refused as UTF-16.
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let mut writer = CsvWriter::new(Vec::new(), ["id", "text"]).unwrap();
    [["1", &text], ["2", "last"]].into_iter().for_each(|row| writer.write_row(row).unwrap());
    let file = writer.into_inner().unwrap();
    let rows = match Table::read("a.csv", &file[..], &Options::default()).unwrap().collect::<Result<Vec<_>, _>>() {
        // A cell whose lines all look like rows cannot be told from rows.
        Err(error) if error.fault == Fault::StrayQuote => return,
        rows => rows.unwrap(),
    };
    assert_eq!((rows.len(), rows[0].cell(1).replace('\'', "")), (2, text.replace('\'', "")));
    assert!(!rows[0].cell(1).trim_start().starts_with(['=', '+', '-', '@']));
});
