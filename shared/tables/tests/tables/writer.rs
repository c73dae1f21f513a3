use std::io::Read;

use tables::{CsvWriter, Highlight, Kind, Options, Table, Value, XlsxWriter};

fn written(cell: &str) -> String {
    let mut writer = CsvWriter::new(Vec::new(), ["id", "text"]).unwrap();
    writer.write_row(["1", cell]).unwrap();
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

#[test]
fn a_file_has_the_mark_and_line_endings_that_excel_expects() {
    assert_eq!(written("año, \"sí\""), "\u{feff}id,text\r\n1,\"año, \"\"sí\"\"\"\r\n");
}

#[test]
fn a_formula_becomes_text() {
    for cell in ["=cmd()", "+1+1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r\n=1", "＝1"] {
        assert!(crate::texts("a.csv", written(cell))[0].starts_with('\''), "{cell:?}");
    }
}

#[test]
fn a_formula_after_a_semicolon_or_a_line_break_becomes_text_too() {
    assert_eq!(crate::texts("a.csv", written("hi;=cmd|x\n@SUM(A1)")), ["hi;'=cmd|x\n'@SUM(A1)"]);
}

#[test]
fn other_text_is_unchanged() {
    for cell in ["dizzy ;-)", "I have:\n- nausea\n- a rash", "1234567890123456789", "a=b (roughly)", "'quoted'"] {
        assert_eq!(crate::texts("a.csv", written(cell)), [cell]);
    }
}

/// A workbook with a row for each value, of which the first is red.
fn workbook(values: &[Value]) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = XlsxWriter::new(file.reopen().unwrap(), "Results", &[("text", 20)]).unwrap();
    for (index, value) in values.iter().enumerate() {
        writer.write_row(std::slice::from_ref(value), (index == 0).then_some(Highlight::Red)).unwrap();
    }
    writer.finish().unwrap();
    std::fs::read(file).unwrap()
}

fn read_back(values: &[Value]) -> Vec<Value> {
    let file = workbook(values);
    Table::read("a.xlsx", &file[..], &Options::default()).unwrap().map(|row| row.unwrap().value(0)).collect()
}

#[test]
fn a_workbook_keeps_each_cells_text_and_kind() {
    let texts = ["=1+1", "007", " año\n😀 <b>&\u{1}_x0041_ "].map(|text| (text, Kind::Text));
    let others = [("-2.5", Kind::Number), ("true", Kind::Boolean), ("2026-04-02 09:30:00", Kind::Date)];
    let values: Vec<Value> =
        texts.iter().chain(&others).map(|&(text, kind)| Value { text: text.into(), kind }).collect();
    assert_eq!(read_back(&values), values);
}

#[test]
fn a_number_that_excel_would_round_is_text_and_a_text_that_it_cannot_hold_says_so() {
    let id = Value { text: "1234567890123456789".into(), kind: Kind::Number };
    let read = read_back(&[id.clone(), "😀".repeat(20_000).into()]);
    assert_eq!(read[0], id.text.into());
    assert!(read[1].text.starts_with("😀😀") && read[1].text.ends_with("a cell holds 32,767 characters]"));
}

#[test]
fn a_workbook_has_a_filter_a_frozen_header_coloured_rows_and_no_formula() {
    let file = workbook(&[String::from("=A1").into(), String::from("b").into()]);
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(file)).unwrap();
    let [sheet, styles] = ["xl/worksheets/sheet1.xml", "xl/styles.xml"].map(|name| {
        let mut xml = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut xml).unwrap();
        xml
    });
    for part in [r#"<autoFilter ref="A1:A3"/>"#, r#"state="frozen""#, r#"<c r="A2" s="#, r#"<c r="A3" t="#] {
        assert!(sheet.contains(part), "{part} in {sheet}");
    }
    assert!(styles.contains("FFFFB3B3") && !sheet.contains("<f>"));
}
