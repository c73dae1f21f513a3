use std::io::{Cursor, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};
use tables::{Fault, Kind, Options, Table};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::messages::{self, all};
use crate::{ok, outcomes, refusal, texts};

/// A sheet of notes; a sheet of made-up messages under a title, with an empty row; and a hidden copy of it.
pub const WORKBOOK: &[u8] = include_bytes!("messages.xlsx");

/// Two made-up messages under a title, written with xlwt.
pub const OLD_WORKBOOK: &[u8] = include_bytes!("messages.xls");

/// One message, and a stray cell in the sheet's last corner, written with xlwt.
const OLD_STRAY: &[u8] = include_bytes!("stray.xls");

/// A sheet's name, and the row, column and text of each of its cells.
type Sheet<'a> = (&'a str, &'a [(u32, u16, &'a str)]);

fn xlsx(sheets: &[Sheet<'_>]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, cells) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for &(row, column, text) in *cells {
            sheet.write(row, column, text).unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}

pub fn zipped<T: AsRef<[u8]>>(parts: &[(&str, T)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An ods file whose one sheet has a header, a message, and then these rows.
pub fn ods(more: &str) -> Vec<u8> {
    let date = r#"<table:table-cell office:value-type="date" office:date-value="2026-04-02T09:30:00"/>"#;
    let rows = [ods_cell("fecha") + &ods_cell("mensaje"), format!("{date}{}", ods_cell("náuseas"))];
    let rows = rows.map(|cells| format!("<table:table-row>{cells}</table:table-row>")).concat();
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &format!(r#"<table:table table:name="Abril">{rows}{more}</table:table>"#)),
    ])
}

fn ods_cell(text: &str) -> String {
    format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
}

fn ods_rows(count: u32, cells: &str) -> String {
    format!(r#"<table:table-row table:number-rows-repeated="{count}">{cells}</table:table-row>"#)
}

fn joined(name: &str, bytes: &[u8]) -> Vec<(u64, String)> {
    let rows = Table::read(name, bytes, &Options::default()).unwrap().map(Result::unwrap);
    rows.map(|row| (row.line, row.cells.join("|"))).collect()
}

#[test]
fn the_sheet_with_the_messages_is_read_below_its_title() {
    let rows = joined("a.xlsx", WORKBOOK);
    assert_eq!(rows, [(4, "123456789012345|2026-03-01|náuseas\ny mareo".into()), (6, "2||tos".into())]);
}

#[test]
fn a_sheet_can_be_named() {
    let read =
        |sheet: &str| Table::read("a.xlsx", WORKBOOK, &Options { sheet: Some(sheet.into()), ..Options::default() });
    assert_eq!(read("notas").unwrap().header().unwrap().0.names(), ["Léeme"]);
    assert!(format!("{:#}", read("abril").err().unwrap()).contains("its sheets are [\"Notas\", \"Marzo\""));
}

#[test]
fn a_damaged_workbook_is_refused() {
    assert!(refusal("a.xlsx", &WORKBOOK[..1000]).contains("damaged or incomplete"));
    let cut = refusal("a.xls", &OLD_WORKBOOK[..1000]);
    assert!(cut.contains("damaged or incomplete") && cut.matches("sector count").count() == 1, "{cut}");
    assert!(refusal("a.zip", zipped(&[("_chat.txt", "")])).contains("a WhatsApp chat is the .txt inside"));
}

#[test]
fn an_xls_file_on_which_the_library_panics_is_refused() {
    // The record that ends the sheet becomes a list of merged cells, which must not be empty.
    let mut file = OLD_WORKBOOK.to_vec();
    let end = file.windows(4).rposition(|record| record == b"\x0a\0\0\0").unwrap();
    file[end] = 0xe5;
    assert!(refusal("a.xls", file).contains("a record is malformed"));
}

#[test]
fn xls_and_ods_are_read_whatever_they_are_called() {
    for name in ["a.xls", "a.csv", "stdin"] {
        assert_eq!(joined(name, OLD_WORKBOOK), [(4, "7|2026-04-02|náuseas\ny mareo".into()), (6, "8||tos".into())]);
        assert_eq!(joined(name, &ods("")), [(2, "2026-04-02 09:30:00|náuseas".into())]);
    }
}

#[test]
fn two_sheets_with_tables_are_a_question_even_if_one_has_no_usual_name() {
    let january: Sheet<'_> = ("Enero", &[(0, 0, "texto"), (1, 0, "tos")]);
    for name in ["texto", "queja"] {
        let message = refusal("a.xlsx", xlsx(&[january, ("Mayo", &[(0, 0, "id"), (0, 1, name), (1, 1, "mareo")])]));
        assert!(message.contains(r#"["Enero", "Mayo"]"#) && message.contains("--sheet"), "{message}");
    }
    assert!(refusal("a.xlsx", xlsx(&[january, ("Mayo", &[(0, 0, "no puede respirar")])])).contains("--sheet"));
    let cover: Sheet<'_> = ("Portada", &[(0, 0, "Informe"), (2, 0, "Centro:"), (2, 1, "San Juan")]);
    assert_eq!(texts("a.xlsx", xlsx(&[cover, ("Vacía", &[]), ("Junio", &[(0, 0, "texto")]), january])), ["tos"]);
}

#[test]
fn a_stray_cell_in_the_far_corner_costs_no_memory() {
    let read = |stray| outcomes("a.xlsx", xlsx(&[("A", &[(0, 0, "text"), (1, 0, "tos"), (1_048_575, 16_383, stray)])]));
    assert_eq!(read(" "), [ok(2, "tos")]);
    assert_eq!(read("x"), [ok(2, "tos"), ok(1_048_576, "")]);

    let blanks = r#"<table:table-cell table:number-columns-repeated="80"/>"#;
    let empty_rows = ods_rows(1_000_000, blanks);
    assert_eq!(texts("a.ods", ods(&empty_rows)), ["náuseas"]);
    let stray = ods(&(empty_rows + &ods_rows(1, &format!("{blanks}{}", ods_cell("x")))));
    for file in [&stray, OLD_STRAY] {
        assert!(refusal("a", file).contains("delete any stray cell"));
    }
}

#[test]
fn a_small_file_that_stands_for_endless_text_is_refused() {
    assert!(refusal("a.ods", ods(&ods_rows(100_000, &ods_cell(&"a".repeat(10_000))))).contains("its texts take more"));

    let long = "a".repeat(30_000);
    let mut cells = vec![(0, 0, "text"), (2, 0, "tos")];
    cells.extend((0..100).map(|column| (1, column, long.as_str())));
    assert_eq!(outcomes("a.xlsx", xlsx(&[("A", &cells)])), [(2, Err(Fault::TooLarge)), ok(3, "tos")]);
}

#[test]
fn a_second_header_in_a_sheet_moves_the_columns() {
    let cells = [(0, 0, "text"), (0, 1, "who"), (1, 0, "tos"), (2, 0, "who"), (2, 1, "text"), (3, 1, "mareo")];
    assert_eq!(texts("a.xlsx", xlsx(&[("A", &cells)])), ["tos", "mareo"]);
}

#[test]
fn numbers_dates_and_times_read_the_same_in_any_country() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write(0, 0, 2.5).unwrap().write(0, 1, true).unwrap();
    for (column, moment, pattern) in [(2, "2026-04-02 09:30", "d/m/yy h:mm"), (3, "09:30", "h:mm")] {
        let moment = ExcelDateTime::parse_from_str(moment).unwrap();
        sheet.write_with_format(0, column, moment, &Format::new().set_num_format(pattern)).unwrap();
    }
    let (file, options) = (workbook.save_to_buffer().unwrap(), Options { header: false, ..Options::default() });
    let row = Table::read("a.xlsx", &file[..], &options).unwrap().next().unwrap().unwrap();
    assert_eq!(row.cells, ["2.5", "true", "2026-04-02 09:30:00", "09:30:00"]);
    assert_eq!([0, 1, 2, 3].map(|index| row.kind(index)), [Kind::Number, Kind::Boolean, Kind::Date, Kind::Text]);
}

#[test]
fn a_workbook_that_would_unpack_past_the_limits_is_refused_unread() {
    for (part, size, why) in [
        ("xl/sharedStrings.xml", 200u32 << 20, "128 MiB"),
        ("xl/sheet1.xml", 3 << 30, "2 GiB"),
        ("xl/sheet1.xml", 1 << 30, "200 times"),
    ] {
        let mut file = zipped(&[("xl/workbook.xml", "<a/>"), (part, "<a/>")]);
        // The last part's entry in the directory has its size 24 bytes in.
        let entry = file.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        file[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        assert!(refusal("a.xlsx", file).contains(why), "{part}");
    }
}

#[test]
fn a_time_in_ods_reads_as_in_xlsx() {
    let cells = r#"<table:table-cell office:date-value="2026-04-03T10:00:01.25"/>
                   <table:table-cell office:time-value="PT09H30M00S"/>
                   <table:table-cell office:time-value="PT30H00M05S"/>"#;
    assert_eq!(joined("a.ods", &ods(&ods_rows(1, cells)))[1].1, "2026-04-03 10:00:01|09:30:00|30:00:05");
}

/// The workbook with a piece of its XML replaced.
fn edited(file: &[u8], from: &str, to: &str) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(Cursor::new(file)).unwrap();
    let names: Vec<String> = zip.file_names().map(|name| name.unwrap().into_owned()).collect();
    let read = |name| std::io::read_to_string(zip.by_name(name).unwrap()).unwrap().replace(from, to);
    let contents: Vec<String> = names.iter().map(String::as_str).map(read).collect();
    zipped(&names.iter().map(String::as_str).zip(contents).collect::<Vec<_>>())
}

#[test]
fn a_formula_without_a_saved_text_is_refused_with_its_words() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["text", "n"]).unwrap();
    for (row, saved) in (1..).zip(["99", "0", "#NAME?", "tos"]) {
        sheet.write(row, 0, Formula::new("=- no respira").set_result(saved)).unwrap();
        sheet.write(row, 1, Formula::new("=1-1").set_result(saved)).unwrap();
    }
    let read = all("a.xlsx", edited(&workbook.save_to_buffer().unwrap(), "<v>99</v>", "<v/>"), &[]);
    for message in &read[..3] {
        assert!(message.text == "=- no respira" && messages::refusal(message).0.contains("formula"), "{message:?}");
    }
    assert_eq!((&*read[3].text, &read[3].problem), ("tos", &None));
    assert_eq!([read[0].row.cell(1), read[1].row.cell(1)], ["=1-1", "0"]);
}

#[test]
fn empty_formulas_in_ods_are_refused_in_a_filled_row_and_make_no_rows_below_the_table() {
    let formula = r#"<table:table-cell table:formula="of:=[.A1]"/>"#;
    let rows = ["hoy", ""].map(|day| ods_rows(1, &(ods_cell(day) + formula)));
    let read = all("a.ods", ods(&rows.concat()), &[]);
    assert_eq!((read.len(), &*read[1].text, read[1].problem.is_some()), (2, "=[.A1]", true));
}
