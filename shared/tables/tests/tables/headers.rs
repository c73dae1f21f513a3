//! Headers as people lay them out, each in a workbook and in the CSV that a spreadsheet saves from it.

use rust_xlsxwriter::Workbook;
use tables::{Options, Table};

/// The header's names and the number of rows. In `sheet`, a slash ends a row and a comma ends a cell.
fn read(sheet: &str, expected: Option<&str>) -> (String, usize) {
    let rows: Vec<Vec<&str>> = sheet.split('/').map(|row| row.split(',').collect()).collect();
    let width = rows.iter().map(Vec::len).max().unwrap();
    let csv: String = rows.iter().map(|row| row.join(",") + &",".repeat(width - row.len()) + "\n").collect();
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
    let usual = Options::default();
    let options = Options { expected: expected.map_or(usual.expected, |name| vec![name.into()]), ..usual };
    let [from_csv, from_workbook] = [csv.into_bytes(), workbook.save_to_buffer().unwrap()].map(|file| {
        let mut table = Table::read("a.csv", &file[..], &options).unwrap();
        let count = table.by_ref().map(Result::unwrap).count();
        let names = table.header().unwrap().0.names().iter().filter(|name| !name.starts_with("column "));
        (names.cloned().collect::<Vec<_>>().join(","), count)
    });
    assert_eq!(from_csv, from_workbook, "{sheet}");
    from_csv
}

#[test]
fn a_cover_is_passed_over_even_if_it_has_a_columns_name() {
    for cover in [
        "Comentario:,revisado por la jefa/",
        "Comentario:,visto/Centro:,San Juan,Mes:,marzo",
        "Mensajes/Marzo de 2026/",
        "Informe/Centro:,San Juan//Fecha:,1-3-26/",
    ] {
        for (name, expected) in [("mensaje", None), ("queja", None), ("queja", Some("queja"))] {
            let sheet = format!("{cover}/fecha,{name}/1-3-26,me duele la cabeza/2-3-26,tos");
            assert_eq!(read(&sheet, expected), (format!("fecha,{name}"), 2), "{sheet}");
        }
    }
}

#[test]
fn a_header_may_have_colons() {
    for header in ["Nombre:,mensaje", "Nombre:,Mensaje:", "Mensaje:,Nombre:"] {
        assert_eq!(read(&format!("{header}/Ana,tos/Eva,sed"), None), (header.into(), 2));
    }
}

#[test]
fn a_header_of_two_rows_is_read_as_one() {
    for (header, names) in [
        ("Folio,Paciente,,Queja/,Nombre,Edad,", "Folio,Nombre,Edad,Queja"),
        ("Folio,Paciente,Caso,/,,Día,Queja", "Folio,Paciente,Día,Queja"),
        ("Paciente,,Caso,/Folio,Nombre,Día,Queja", "Folio,Nombre,Día,Queja"),
    ] {
        for expected in [None, Some("queja")] {
            let sheet = format!("Informe//{header}/1,Ana,3,tos/2,Luis,4,sed");
            assert_eq!(read(&sheet, expected), (names.into(), 2), "{sheet}");
        }
    }
    assert_eq!(read("Respondent ID,Comments/,Open-Ended Response/7,tos", None), ("Respondent ID,Comments".into(), 1));
}

#[test]
fn a_header_may_name_fewer_columns_than_its_rows_fill() {
    let rows = "Luis,me duele la cabeza,llamar/Eva,sed,visto/Eva,tos,visto";
    for (name, expected, first) in [
        ("mensaje", None, "Ana,tos"),
        ("queja", None, "Ana,tos"),
        ("mensaje", None, ",Convulsiones,llamar"),
        ("queja", Some("queja"), ",Convulsiones,llamar"),
    ] {
        assert_eq!(read(&format!("Paciente,{name}/{first}/{rows}"), expected), (format!("Paciente,{name}"), 4));
    }
}

#[test]
fn a_row_whose_cells_are_also_names_of_columns_is_not_a_header() {
    for (header, rows) in [
        ("id,tipo,queja", "1,llamada,tos/2,llamada,sed//3,comentario,mareo"),
        ("mensaje,fiebre,tos", "hola,,/se desmayó,fiebre,tos/sed,,tos"),
        ("tipo,queja", "llamada,tos/llamada,sed//comentario,mareo"),
        ("tipo,canal,mensaje", "queja,llamada,tos/comentario,mensaje,No puede respirar/queja,llamada,sed"),
    ] {
        assert_eq!(read(&format!("{header}/{rows}"), None), (header.into(), 3));
    }
}

#[test]
fn a_second_header_is_noticed_even_without_the_messages_column() {
    assert_eq!(read("id,text,who/1,tos,Ana/id,who,queja/2,Luis,sed", None), ("id,who,queja".into(), 2));
}

#[test]
fn a_second_header_may_have_only_new_names_if_one_is_an_ids() {
    let sheet = "id,text,who/1,tos,Ana/folio,sede,queja/2,Sur,sed";
    assert_eq!(read(sheet, None), ("folio,sede,queja".into(), 2));
}

#[test]
fn a_header_that_was_sorted_in_among_its_rows_is_refused() {
    let rows = [["A1", "tos"], ["id", "texto"], ["Z3", "sed"]];
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
    for file in [rows.map(|row| row.join(",")).join("\n").into_bytes(), workbook.save_to_buffer().unwrap()] {
        assert!(crate::refusal("a.csv", file).ends_with("move it to the first row"));
    }
}
