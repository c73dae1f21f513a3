//! Tables and JSON Lines, as users keep them.

use corpus::ReadOptions;
use tables::MessageOptions;

use crate::{Folder, flags, marked, read, refusal};

#[test]
fn every_spelling_of_yes_and_no_is_a_flag() {
    for (yes, no) in [("1", "0"), ("1.0", "0.0"), ("Yes", "NO"), (" Sí ", "no"), ("si", "No"), ("VERDADERO", "FALSO")]
    {
        let rows = read("a.csv", &format!("Mensaje;Efecto adverso\nme mareo;{yes}\nhola;{no}\nadiós;\n"));
        assert_eq!(flags(&rows, "ade"), [Some(true), Some(false), None], "{yes}/{no}");
    }
}

#[test]
fn a_generic_column_is_ade_only_if_its_values_say_so() {
    assert_eq!(flags(&read("a.csv", "text,label\na,ADE\nb,noADE\n"), "ade"), [Some(true), Some(false)]);
    let rows = read("a.csv", "text,label\na,1\nb,0\n");
    assert_eq!((rows[0].flag("label"), rows[0].flag("ade")), (Some(true), None));
}

#[test]
fn spellings_of_one_class_are_joined() {
    let rows = read("a.csv", "text,Topic\na,Depresión\nb,depresion \nc,Work\nd,N/A\n");
    let classes: Vec<_> = rows.iter().map(|row| row.class("topic")).collect();
    assert_eq!(classes, [Some("Depresión"), Some("Depresión"), Some("Work"), None]);
    assert_eq!(read("a.csv", "text,class\na,-1\nb,1\nc,0\n")[0].class("class"), Some("-1"));
}

#[test]
fn a_slip_among_yes_and_no_is_refused_with_its_line() {
    let message = refusal("a.csv", "text,label\na,yes\nb,no\nc,yse\nd,no\ne,no\nf,yes\n");
    assert!(message.contains("a.csv:4: label is \"yse\""), "{message}");
}

#[test]
fn empty_cells_beside_yes_alone_need_the_users_word() {
    let table = "text,ade\na,1\nb,\n";
    assert!(refusal("a.csv", table).contains("--positive \"1\""));
    let options = ReadOptions { positive: Some("1".into()), ..ReadOptions::default() };
    let rows = Folder::with(&[("a.csv", table)]).read("a.csv", &options).unwrap();
    assert_eq!(flags(&rows, "ade"), [Some(true), Some(false)]);
}

#[test]
fn an_unknown_text_column_is_asked_for() {
    let message = refusal("a.csv", "fecha,queja,ade\nayer,me duele la cabeza,1\n");
    assert!(message.contains("fecha, queja, ade") && message.contains("--text-column queja"), "{message}");
}

#[test]
fn rival_label_columns_are_listed_until_one_is_named() {
    let table = "sentence,first_label,top_label\na,x,Work\nb,y,Work\nc,x,Home\nd,y,Home\n";
    let message = refusal("a.csv", table);
    assert!(message.contains("top_label: 2 values") && message.contains("--label-column"), "{message}");

    let folder = Folder::with(&[("a.csv", table)]);
    let named =
        ReadOptions { label_column: vec!["TOP LABEL".into()], label_name: Some("topic".into()), ..Default::default() };
    assert_eq!(folder.read("a.csv", &named).unwrap()[2].class("topic"), Some("Home"));
    assert!(
        folder.read("a.csv", &ReadOptions { unlabelled: true, ..Default::default() }).unwrap()[0].labels.is_empty()
    );
}

#[test]
fn a_row_knows_its_line_below_a_title_and_a_cell_of_two_lines() {
    let rows = read("a.csv", "Marzo,,,\n\nid,texto,ade,urgente\n7,\"uno\ndos\",1,no\n8,tres,0,sí\n");
    let found: Vec<_> = rows.iter().map(|row| (&*row.id, row.origin.as_ref().unwrap().line, row.urgent)).collect();
    assert_eq!(found, [("7", 4, Some(false)), ("8", 6, Some(true))]);
}

#[test]
fn json_lines_keep_long_numeric_ids_and_ignore_unknown_keys() {
    let row = r#"{"id":1093152319645065216123,"text":"a rash","by":{},"labels":{"ade":1,"x":null},"spans":{"reaction":[[2,6]]}}"#;
    let rows = read("a.jsonl", &format!("\u{feff}{row}\r\n\r\n{{\"text\":\"hello\"}}"));
    assert_eq!((&*rows[0].id, rows[0].flag("ade"), rows[0].labels.len()), ("1093152319645065216123", Some(true), 1));
    assert_eq!(marked(&rows[0], "reaction"), ["rash"]);
    assert_eq!((&*rows[1].id, rows[1].spans.len()), ("a:3", 0));
}

#[test]
fn flat_json_lines_are_read_like_a_table() {
    let rows = read("a.jsonl", "{\"tweet\":\"a\",\"ade\":true}\n{\"tweet\":\"b\"}\n{\"ade\":0,\"tweet\":\"c\"}\n");
    assert_eq!(flags(&rows, "ade"), [Some(true), None, Some(false)]);
}

#[test]
fn a_malformed_json_line_is_refused_with_its_line() {
    for bad in [
        r#"{"text":"a""#,
        r#"{"id":1}"#,
        r#"{"text":"a","spans":{"x":[[-1,2]]}}"#,
        r#"{"text":"a","labels":{"ade":"?"}}"#,
    ] {
        let message = refusal("a.jsonl", &format!("{{\"text\":\"fine\"}}\n{bad}\n"));
        assert!(message.contains("a.jsonl:2"), "{message}");
    }
}

#[test]
fn plain_text_is_a_message_a_line() {
    let rows = read("a.txt", "I feel sick, and dizzy\nhola\n");
    assert_eq!((rows.len(), &*rows[0].text, rows[0].labels.len()), (2, "I feel sick, and dizzy", 0));
}

#[test]
fn a_column_of_ticks_and_blanks_is_yes_and_no() {
    for (column, tick, name) in [("Efecto adverso", "x", "ade"), ("ADR", "✓", "ade"), ("marcado", "X", "marcado")] {
        let folder = Folder::with(&[("a.csv", &format!("texto,{column}\ntos,{tick}\nhola,\nsed,{tick}\n"))]);
        for positive in [None, Some(tick.to_lowercase())] {
            let rows = folder.read("a.csv", &ReadOptions { positive, ..Default::default() }).unwrap();
            assert_eq!(flags(&rows, name), [Some(true), Some(false), Some(true)], "{column}");
        }
    }
}

#[test]
fn marks_that_are_unclear_are_an_error_and_not_unlabelled_rows() {
    for table in ["text,ade\na,*\nb,\n", "text,ade\na,✓\nb,x\n"] {
        assert!(refusal("a.csv", table).contains("--positive"), "{table}");
    }
    let folder = Folder::with(&[("a.csv", "text,day,seen\na,Mon,harm\nb,Tue,\n")]);
    let read = |word: &str| folder.read("a.csv", &ReadOptions { positive: Some(word.into()), ..Default::default() });
    assert_eq!(flags(&read("harm").unwrap(), "seen"), [Some(true), Some(false)]);
    assert!(format!("{:#}", read("hurt").unwrap_err()).contains("--label-column"));
}

#[test]
fn another_encoding_is_refused_with_both_readings_until_it_is_named() {
    let folder = Folder::with(&[]);
    let messages = MessageOptions { encoding: Some("macintosh".into()), ..Default::default() };
    let named = ReadOptions { messages, ..Default::default() };
    for (name, file) in [("a.csv", &b"texto\nni\x96o\n"[..]), ("a.txt", b"ni\x96o\n"), ("a.tsv", b"T1\tni\x96o\n")] {
        std::fs::write(folder.path(name), file).unwrap();
        let message = format!("{:#}", folder.read(name, &ReadOptions::default()).unwrap_err());
        assert!(message.contains("--encoding macintosh reads it as") && message.contains("niño"), "{message}");
        assert_eq!(folder.read(name, &named).unwrap()[0].text, "niño");
    }
}

#[test]
fn arrays_chats_second_headers_and_rival_columns_are_read_as_the_firmware_reads_them() {
    assert_eq!(
        flags(&read("a.json", r#"[{"text":"a","ade":1},{"text":"b","ade":0}]"#), "ade"),
        [Some(true), Some(false)]
    );
    assert_eq!(read("a.txt", "7/2/26, 9:00 - Ana: no\ncome\n7/2/26, 9:01 - Ana: sí\n")[0].text, "no\ncome");
    let rows = read("a.csv", "id,text,ade\n1,tos,1\nid,ade,text\n2,0,hola\n");
    assert_eq!((&*rows[1].text, flags(&rows, "ade")), ("hola", vec![Some(true), Some(false)]));
    assert!(refusal("a.csv", "text,notes,ade\ntos,se cayó,1\n").contains("--text-column text --text-column notes"));
}

#[test]
fn a_recipe_names_the_same_options_and_no_others() {
    let parse = serde_json::from_str::<ReadOptions>;
    let options = parse(r#"{"text_column": "Nota", "encoding": "macintosh", "unlabelled": true}"#).unwrap();
    assert_eq!(
        (options.messages.text_column, options.messages.encoding),
        (vec!["Nota".into()], Some("macintosh".into()))
    );
    assert!(parse(r#"{"text_colum": "Nota"}"#).unwrap_err().to_string().contains("unknown field `text_colum`"));
}
