use tables::{Fault, ID_NAMES, MAX_ROW_BYTES, Options, TEXT_NAMES, Table};

use crate::{ok, outcomes, refusal, texts};

fn cells(name: &str, file: &str, options: &Options) -> Vec<Vec<String>> {
    Table::read(name, file.as_bytes(), options).unwrap().map(|row| row.unwrap().cells).collect()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let files = [
        "id,text\n1,\"náuseas, ay\"\n2,ok\n",
        "\u{feff}id,text\r\n1,\"náuseas, ay\"\r\n2,ok",
        "id,text\r1,\"náuseas, ay\"\r2,ok\r",
        "ID;Mensaje\n1;náuseas, ay\n2;ok\n",
        "sep=;\nid;TEXTO \n1;náuseas, ay\n;\n\n2;ok\n;\n",
        "id\ttext\n1\t\"náuseas, ay\"\n2\tok\n",
        "id|text\n1|náuseas, ay\n2|ok\n",
        "\"id\",\"text\"\n\"1\",\"náuseas, ay\"\n\"2\",\"ok\"\n",
        "id, text\n1, \"náuseas, ay\"\n2, ok\n",
        "id,text\n1,\"náuseas, ay\",\n2,ok,\n",
        "id,text,\n1,\"náuseas, ay\",\n2,ok\n",
        "Informe de marzo, 2026\n\nid;mensaje\n1;náuseas, ay\n2;ok\n",
        "Mensajes;\n;\nid;mensaje\n1;náuseas, ay\n2;ok\n",
        "Exported by:,Ana\nid,text\n1,\"náuseas, ay\"\n2,ok\n",
        "\"Fecha de\nenvío\",Comentario\nayer,\"náuseas, ay\"\nhoy,ok\n",
        "Mensaje\nnáuseas, ay\nok\n",
        "text\n\"náuseas, ay\"\n\"ok\"\n",
    ];
    for file in files {
        for name in ["a.CSV", "a.tsv"] {
            assert_eq!(texts(name, file), ["náuseas, ay", "ok"], "{name}: {file:?}");
        }
    }
}

#[test]
fn a_line_break_in_a_cell_is_kept_and_rows_know_their_lines() {
    let file = "id,text\r\n1,\"one\r\n\r\n\"\"two\"\"\nthree\"\r\n\r\n2,four\r\n";
    assert_eq!(outcomes("a.csv", file), [ok(2, "one\r\n\r\n\"two\"\nthree"), ok(7, "four")]);
}

#[test]
fn an_unclosed_quote_costs_only_its_own_row() {
    for later in ["two", "\"two\""] {
        let file = format!("id,text\n1,\"one\n2,{later}\n3,three\n");
        assert_eq!(outcomes("a.csv", file), [(2, Err(Fault::UnclosedQuote)), ok(3, "two"), ok(4, "three")]);
    }
}

#[test]
fn an_unclosed_quote_in_a_large_file_costs_only_its_own_row() {
    let rows = MAX_ROW_BYTES / 500;
    let read = outcomes("a.csv", format!("id,text\n1,\"one\n{}", format!("2,{}\n", "x".repeat(1000)).repeat(rows)));
    assert_eq!((read.len(), read.iter().filter(|(_, text)| text.is_ok()).count()), (rows + 1, rows));
}

#[test]
fn quotes_that_do_not_enclose_a_cell_are_text() {
    assert_eq!(texts("a.csv", "id,text\n1,\"Fine\" she said\n2,a 5\" rash\n"), ["\"Fine\" she said", "a 5\" rash"]);
}

#[test]
fn a_quote_in_a_tsv_swallows_no_row() {
    let file = "id\ttext\n1\t\"opens\n2\tplain\n3\tcloses\"\n4\t\"two\nlines\"\n5\t\"opens again\n";
    assert_eq!(texts("a.tsv", file), ["\"opens", "plain", "closes\"", "two\nlines", "\"opens again"]);
    let literal = Options { quotes: false, header: false, ..Options::default() };
    assert_eq!(cells("a.tsv", "1\t\"a\t\"\"b\"\n2\n", &literal), [vec!["1", "\"a", "\"\"b\""], vec!["2"]]);
}

#[test]
fn a_bare_separator_or_line_break_is_an_error_and_not_a_shorter_message() {
    let read = outcomes("a.csv", "id,text,date\n1,ok,\n2,fine, until I fainted,\n3,one\ntwo,today\n4,ok,today\n");
    let width = |line, found| (line, Err(Fault::Width { found, expected: 3 }));
    assert_eq!(read, [ok(2, "ok"), width(3, 4), width(4, 2), width(5, 2), ok(6, "ok")]);
}

#[test]
fn a_cell_of_data_is_not_taken_for_the_header() {
    let file = "n;tipo;queja\na;mensaje;me duele\nb;llamada;tos\n";
    let table = Table::read("a.csv", file.as_bytes(), &Options::default()).unwrap();
    assert_eq!(table.header().unwrap().0.to_string(), "n, tipo, queja");
    assert_eq!(table.count(), 2);
}

#[test]
fn a_header_of_unknown_names_is_found_below_its_title() {
    let file = "Informe\n\nn;queja;gravedad\n1;me duele, mucho;alta\n2;tos;\n3;fiebre;baja\n";
    assert_eq!(cells("a.csv", file, &Options::default())[0], ["1", "me duele, mucho", "alta"]);
}

#[test]
fn a_first_message_that_looks_like_a_header_with_another_separator_is_a_message() {
    for message in ["dolor; fiebre; mensaje", "id|text|more"] {
        assert_eq!(crate::texts("a.csv", format!("id,text\n1,{message}\n2,tos\n")), [message, "tos"]);
    }
}

#[test]
fn a_header_that_is_not_text_is_refused() {
    assert!(
        refusal("a.csv", b"n;tel\xe9fono;texto\n1;2;hola\n2;3;tos\n").starts_with("a.csv:1: the text is not valid")
    );
}

#[test]
fn two_columns_that_could_be_the_text_are_an_error() {
    let find = |header: &str, names| {
        Table::read("a.csv", header.as_bytes(), &Options::default()).unwrap().header().unwrap().0.find(names)
    };
    assert!(find("mensaje,comentario", TEXT_NAMES).is_err());
    assert!(find("text,text", TEXT_NAMES).is_err());
    assert_eq!(find("comment,TEXT", TEXT_NAMES).unwrap(), Some(1));
    assert_eq!(find("user_id,Tweet ID,tweet", ID_NAMES).unwrap(), Some(1));
    assert_eq!(find("texto,Tele\u{301}fono móvil", &["telefono_movil"]).unwrap(), Some(1));
}

#[test]
fn a_row_of_endless_separators_is_refused() {
    let file = format!("id,text\n{}\n2,ok\n", ",".repeat(100_000));
    assert_eq!(outcomes("a.csv", file), [(2, Err(Fault::TooLarge)), ok(3, "ok")]);
}

#[test]
fn whatever_a_csv_library_writes_is_read_back() {
    let mut random = fastrand::Rng::with_seed(1);
    let parts = ["a", "ñ", "😀", " ", ",", ";", "\"", "\"\"", "\n", "\r\n", "|", "7"];
    for _ in 0..500 {
        let (separator, rows) = (random.choice([b',', b';', b'\t']).unwrap(), random.usize(1..5));
        let mut cell = || (0..random.usize(..8)).map(|_| random.choice(parts).unwrap()).collect::<String>();
        let rows: Vec<Vec<String>> = (0..rows).map(|id| vec![id.to_string(), cell(), cell()]).collect();
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["id", "text", "note"]).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let file = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        assert_eq!(cells("a.csv", &file, &Options::default()), rows, "{file:?}");
    }
}

#[test]
fn a_second_header_moves_the_columns_and_says_so() {
    let file =
        "id,text,clinic\n1,tos,Norte\n\u{feff}ID,Text,Clinic\n2,gripe,Sur\nid,clinic,age,mensaje\n3,Este,9,mareo\n";
    assert_eq!(outcomes("a.csv", file), [ok(2, "tos"), ok(4, "gripe"), ok(6, "mareo")]);
    let mut table = Table::read("a.csv", file.as_bytes(), &Options::default()).unwrap();
    table.by_ref().for_each(drop);
    let notes: Vec<String> = table.take_notes().collect();
    assert!(notes[0].starts_with("a.csv:3: the header stands here again") && notes[1].starts_with("a.csv:5: a new"));
}

#[test]
fn a_row_that_holds_a_few_names_is_no_header() {
    let file = "id,kind,state,fever,text\n1,call,TX,,cough\nb,comment,ID,,dizzy\n3,message,ID,fever,rash\n";
    assert_eq!(texts("a.csv", file), ["cough", "dizzy", "rash"]);
    assert_eq!(texts("a.csv", "Mensaje\nhola\nmensaje\n"), ["hola", "mensaje"]);
}

#[test]
fn two_ditto_marks_do_not_join_rows_but_a_quoted_cell_whose_lines_look_like_rows_stays_whole() {
    for rows in ["1,sed,\"\n2,tos,b\n3,mareo,\"", "Ana,sed,\"\nLuis,tos, b\nEva,\",c"] {
        let read = outcomes("a.csv", format!("id,text,ward\n0,fiebre,a\n{rows}\n4,gripe,d\n"));
        assert_eq!((&read[1..3], &read[4]), (&[(3, Err(Fault::StrayQuote)), ok(4, "tos")][..], &ok(6, "gripe")));
    }
    for cell in ["tos\nfiebre, sed", "tos\nfiebre,sed\nmareo,gripe", "day 1\n2, fever\n3, rash"] {
        assert_eq!(texts("a.csv", format!("id,text\n1,\"{cell}\"\n")), [cell]);
    }
}
