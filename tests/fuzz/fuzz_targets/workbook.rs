//! The readers of workbooks: on any bytes they end, in bounded memory.
//!
//! The bytes are read as a whole file, and as the rows of a sound xlsx and ods file, where no checksum stops them.
#![no_main]

use std::io::{Cursor, Write};

use tables::{MessageOptions, Messages};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Each file's parts. The rows go in place of `ROWS`.
const XLSX: &[(&str, &str)] = &[
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="a" Target="xl/workbook.xml"
           Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#,
    ),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="b" Target="worksheets/sheet1.xml"
           Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#,
    ),
    ("xl/workbook.xml", r#"<workbook><sheets><sheet name="A" sheetId="1" r:id="b"/></sheets></workbook>"#),
    ("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#),
    (
        "xl/worksheets/sheet1.xml",
        r#"<worksheet><sheetData><row><c t="str"><v>text</v></c></row>ROWS</sheetData></worksheet>"#,
    ),
];
const ODS: &[(&str, &str)] = &[
    ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
    ("META-INF/manifest.xml", "<manifest:manifest/>"),
    (
        "content.xml",
        r#"<table:table table:name="A"><table:table-row><table:table-cell office:string-value="text"/></table:table-row>
           ROWS</table:table>"#,
    ),
];

fn zipped(parts: &[(&str, &str)], rows: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        zip.write_all(content.replace("ROWS", rows).as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

// libFuzzer's own hook would abort on a panic that the reader catches. One that it does not catch still ends the run.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |bytes: &[u8]| {
    let rows = String::from_utf8_lossy(bytes);
    for (file, is_wrapped) in [(bytes.to_vec(), false), (zipped(XLSX, &rows), true), (zipped(ODS, &rows), true)] {
        let messages = Messages::read("input.xlsx", Cursor::new(file), None, &MessageOptions::default(), None);
        assert!(messages.is_ok() || !is_wrapped || !bytes.is_empty(), "a file without rows is sound");
        // A few bytes of ods can stand for a million rows.
        for message in messages.into_iter().flatten().flatten().take(1000) {
            serde_json::to_string(&Vec::from_iter(message.other_cells())).unwrap();
        }
    }
});
