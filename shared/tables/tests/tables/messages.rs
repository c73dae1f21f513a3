use std::io::{Cursor, Write};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use tables::{Complaint, Message, MessageOptions, Messages, Problem};
use tempfile::NamedTempFile;

/// A file's messages, and the file, which must outlast them.
pub struct Opened {
    messages: Messages,
    _file: NamedTempFile,
}

impl Deref for Opened {
    type Target = Messages;

    fn deref(&self) -> &Messages {
        &self.messages
    }
}

impl DerefMut for Opened {
    fn deref_mut(&mut self) -> &mut Messages {
        &mut self.messages
    }
}

pub fn from_file(name: &str, content: impl AsRef<[u8]>, text_columns: &[&str]) -> anyhow::Result<Opened> {
    let mut file = NamedTempFile::with_suffix(name).unwrap();
    file.write_all(content.as_ref()).unwrap();
    let options =
        MessageOptions { text_column: text_columns.iter().map(|&name| name.into()).collect(), ..Default::default() };
    let is_complaint = Arc::new(|words: &str| match &*words.to_lowercase() {
        "mareo" | "dolores" | "mild headache" => Some(Complaint::Reaction),
        "ictericia" | "she had fit" => Some(Complaint::DangerSign),
        _ => None,
    });
    Ok(Opened { messages: Messages::open(file.path(), None, &options, Some(is_complaint))?, _file: file })
}

pub fn all(name: &str, content: impl AsRef<[u8]>, text_columns: &[&str]) -> Vec<Message> {
    from_file(name, content, text_columns).unwrap().by_ref().map(Result::unwrap).collect()
}

pub fn texts(name: &str, content: &str, text_columns: &[&str]) -> Vec<String> {
    let messages = all(name, content, text_columns);
    assert!(messages.iter().all(|message| message.problem.is_none()), "{messages:?}");
    messages.into_iter().map(|message| message.text).collect()
}

pub fn question(name: &str, content: impl AsRef<[u8]>, text_columns: &[&str]) -> String {
    format!("{:#}", from_file(name, content, text_columns).err().expect("a question"))
}

pub fn refusal(message: &Message) -> (&str, &[String]) {
    match &message.problem {
        Some(Problem::Refused { reason, readings }) => (reason, readings),
        other => panic!("{other:?}"),
    }
}

const FORM: &str = "\
clinica;visita/medicina;visita/que_paso;visita/notas;comentario;_id
Centro de salud Sur;rifampicina;tiene la orina negra;;;31
Puesto de salud Alto;insulina;no;convulsiones;gracias;32
";

#[test]
fn free_text_in_several_columns_is_a_question_that_names_them_all() {
    let asked = question("a.csv", FORM, &[]);
    let options = "--text-column visita/que_paso --text-column visita/notas --text-column comentario";
    assert!(asked.contains("more than one column") && asked.ends_with(options), "{asked}");
    assert!(question("a.json", r#"[{"text":"tos","Q2":"He had a fit"}]"#, &[]).contains("more than one column"));
}

#[test]
fn free_text_is_noticed_in_the_last_row_in_capitals_and_under_no_name() {
    for last in ["9,tos,NO PUEDE RESPIRAR,", "9,tos,,Dolor de pecho"] {
        let file = format!("id,text,extra,\n{}{last}\n", "1,tos,,\n".repeat(500));
        assert!(question("a.csv", file, &[]).contains("more than one column"), "{last}");
    }
}

#[test]
fn short_answers_and_capitals_are_free_text_under_a_neutral_name() {
    for cells in [&["Sore arm", ""][..], &["PIES HINCHADOS"], &["Nada", "Mareo"], &["Mild headache"; 9]] {
        let rows: String = cells.iter().map(|cell| format!("gracias,{cell}\n")).collect();
        assert!(question("a.csv", format!("comentario,Q2\n{rows}"), &[]).ends_with("--text-column Q2"), "{cells:?}");
    }
}

#[test]
fn a_danger_sign_is_free_text_under_any_name_and_a_reaction_under_that_of_a_harm() {
    let names: String = ('a'..='z').flat_map(|a| ('a'..='z').map(move |b| format!("tos,A{a}{b}\n"))).collect();
    for (name, rows) in [
        ("Diagnóstico", "tos,Ictericia\n".into()),
        ("name", format!("{names},she had a fit\n")),
        ("ae_name", "tos,Mareo\n".into()),
        ("Nombre del evento adverso", "tos,Mareo\n".into()),
    ] {
        assert!(question("a.csv", format!("text,{name}\n{rows}"), &[]).contains("more than one column"), "{name}");
    }
    assert_eq!(texts("a.csv", "text,nombre\ntos,Dolores\n", &[]), ["tos"]);
}

#[test]
fn a_repeated_name_stands_for_all_its_columns_and_a_number_for_one() {
    let file = "id,Notas,fecha,Notas\n7,tos,ayer,sed\n";
    assert_eq!(texts("a.csv", file, &["Notas"]), ["tos.\nsed"]);
    assert_eq!(texts("a.csv", file, &["2"]), ["tos"]);
    assert!(question("a.csv", file, &["5"]).contains("no column named \"5\""));
}

#[test]
fn a_first_row_that_may_be_a_message_is_mentioned_before_the_advice_that_would_lose_it() {
    let asked = question("a.csv", "se cayó de la cama\ntiene mucha sed\n", &[]);
    assert!(asked.find("--no-header").unwrap() < asked.find("--text-column '").unwrap(), "{asked}");
}

#[test]
fn other_words_under_a_neutral_name_are_named_in_the_note() {
    let names = ["Ana", "Dolores", "Eva", "Inés", "Juan", "Luis", "Marta", "Nora", "Olga", "Pía", "Rosa Paz"];
    let rows = names.map(|name| format!("tos,{name},ANA RUIZ,llamada perdida\n")).concat();
    let mut file = from_file("a.csv", format!("text,Q2,paciente,canal\n{rows}"), &[]).unwrap();
    assert_eq!(file.by_ref().count(), names.len());
    assert!(file.take_notes().concat().contains(r#"to screen "Q2" too"#));
}

#[test]
fn a_form_tools_id_is_taken_unless_there_is_a_usual_one() {
    for header in ["record_id,n", "ResponseId,_uuid", "Record ID,Case ID", "message_id,record_id"] {
        assert_eq!(all("a.csv", format!("{header},text\nR7,8,tos\n"), &[])[0].id().unwrap().text, "R7", "{header}");
    }
}

#[test]
fn names_places_dates_and_ticked_answers_are_not_free_text() {
    let header = "text,by,Nombre del sitio,when,outcome,notes,drug\n";
    let row = "tos,María de la Luz PÉREZ,Puesto de salud rural,3 Nov 2026 at 9 am,not yet recovered,no,TLD one daily\n";
    assert_eq!(texts("a.csv", &format!("{header}{}", row.repeat(3)), &[]), ["tos"; 3]);
}

#[test]
fn an_empty_column_with_a_usual_name_is_never_screened_in_place_of_a_full_one() {
    let mut file = from_file("a.csv", "id,text,mensaje\n1,,convulsiones\n", &[]).unwrap();
    assert_eq!(file.next().unwrap().unwrap().text, "convulsiones");
    assert!(file.take_notes()[0].ends_with("the messages are in the column \"mensaje\""));
    for answer in ["she fell down", "fainted"] {
        assert!(question("a.csv", format!("comment,Q4\n,{answer}\n"), &[]).ends_with("--text-column Q4"));
    }
}

#[test]
fn several_named_columns_are_joined_as_sentences_and_kept() {
    let messages = all("a.csv", FORM, &["visita/que_paso", "visita/notas"]);
    assert_eq!([&messages[0].text, &messages[1].text], ["tiene la orina negra", "no.\nconvulsiones"]);
    assert_eq!((messages[1].id().unwrap().text, messages[1].other_cells().count()), ("32".into(), 5));
    assert!(question("a.csv", FORM, &["comentario", "nota"]).contains("no column named \"nota\""));
}

#[test]
fn a_json_object_may_lack_some_of_the_named_keys() {
    assert_eq!(texts("a.json", r#"[{"a":"tos"},{"b":"mareo","a":"sed"}]"#, &["a", "b"]), ["tos", "sed.\nmareo"]);
}

#[test]
fn tamizs_own_records_raise_no_question() {
    let export = r#"{"text":"tos","labels":{},"notes":"she will call back"}"#;
    assert_eq!(texts("a.jsonl", export, &[]), ["tos"]);
}

#[test]
fn in_json_lines_text_is_the_message_unless_another_key_claims_to_be() {
    let mut file = from_file("a.jsonl", r#"{"text":"tos","notes":"she will call back"}"#, &[]).unwrap();
    assert_eq!(file.next().unwrap().unwrap().text, "tos");
    assert!(file.take_notes().concat().contains(r#"to screen "notes" too"#));
    assert!(question("a.jsonl", r#"{"text":"tos","message":"He had a fit"}"#, &[]).contains("more than one column"));
    assert!(question("a.jsonl", r#"{"text":"","notes":"He had a fit"}"#, &[]).contains("--text-column notes"));
}

#[test]
fn a_list_inside_an_object_gets_advice() {
    assert!(question("a.json", r#"{"count":1,"results":[{"text":"tos"}]}"#, &[]).contains(r#"jq '.["results"]'"#));
}

#[test]
fn a_survey_tools_further_headers_are_no_messages_and_name_their_columns() {
    let survey = |question: &str| {
        let ids = r#""{""ImportId"":""startDate""}","{""ImportId"":""QID7_TEXT""}""#;
        format!("StartDate,Q7\nStart Date,{question}\n{ids}\n2026-01-05 10:00,fainted\n")
    };
    assert_eq!(texts("a.csv", &survey("Comments"), &[]), ["fainted"]);
    assert!(question("a.csv", survey("What happened?"), &[]).ends_with("--text-column Q7"));
    for name in ["Q7", "What happened?"] {
        assert_eq!(texts("a.csv", &survey("What happened?"), &[name]), ["fainted"]);
    }
}

#[test]
fn in_a_stream_a_later_row_with_free_text_elsewhere_is_refused_with_all_its_text() {
    let stream = Cursor::new("id,text,extra\n1,tos,\n2,sed,she had a fit\n3,gripe,\n");
    let messages: Vec<Message> =
        Messages::read("stdin", stream, None, &Default::default(), None).unwrap().flatten().collect();
    assert_eq!(
        messages.iter().map(|message| &message.text).collect::<Vec<_>>(),
        ["tos", "sed.\nshe had a fit", "gripe"]
    );
    assert!(refusal(&messages[1]).0.contains("--text-column extra") && messages[2].problem.is_none());
}

#[test]
fn a_row_in_another_encoding_keeps_its_cells_and_is_shown_in_both_usual_ones() {
    let message = &all("a.csv", b"id;texto;sala\n4;se desmay\x97;B\n", &[])[0];
    let (reason, readings) = refusal(message);
    assert!(reason.contains("--encoding windows-1252 reads it as: 4;se desmay—;B\n"), "{reason}");
    assert!(reason.ends_with("--encoding macintosh reads it as: 4;se desmayó;B"), "{reason}");
    assert_eq!((&*message.text, &*readings[1]), ("se desmay\u{fffd}", "4;se desmayó;B"));
    assert_eq!((message.id().unwrap().text, message.other_cells().next().unwrap().1.text), ("4".into(), "B".into()));
    assert!(question("a.csv", b"tel\xe9fono;texto\n1;tos\n", &[]).contains("windows-1252 reads it as: teléfono"));
}

#[test]
fn a_row_of_another_width_keeps_all_its_text_and_no_cell_that_may_have_moved() {
    let messages = all("a.csv", "id,text,ward\n4,fine, then a fit,B\n5,she can\nnot breathe,C\n", &[]);
    let read: Vec<_> = messages.iter().map(|message| (message.id().unwrap().text, &*message.text)).collect();
    assert_eq!(
        read,
        [("4".into(), "4,fine, then a fit,B"), ("5".into(), "5,she can"), (String::new(), "not breathe,C")]
    );
    assert!(messages.iter().all(|message| message.other_cells().all(|(_, cell)| cell.text.is_empty())));
    assert_eq!(refusal(&messages[2]).1, ["5,she can\nnot breathe,C"]);
}

#[test]
fn broken_json_keeps_its_id_and_is_read_without_its_escapes() {
    let message = &all("a.jsonl", r#"{"id":4,"text":"una\nconvulsi\u00f3n \u00"#, &[])[0];
    assert_eq!(message.id().unwrap().text, "4");
    assert!(refusal(message).1[0].contains("una\nconvulsión"));
}

#[test]
fn blank_and_repeated_names_are_told_apart() {
    let file = from_file("a.csv", ",text,age,age,\n0,tos,3,4,\n", &[]).unwrap();
    assert_eq!(file.other_columns(), ["column 1", "age", "age (column 4)"]);
}

#[test]
fn a_row_of_data_with_a_columns_name_in_it_is_not_the_header() {
    let calls = "fecha,canal,queja,estado\n1/3/26,llamada,tos,\n2/3/26,mensaje,sed,visto\n";
    assert!(question("a.csv", calls, &[]).contains("--text-column queja"));
    assert_eq!(texts("a.csv", "id,canal,mensaje,nota\n1,mensaje,tos,\n", &["mensaje"]), ["tos"]);
}

#[test]
fn a_status_beside_a_list_is_not_the_message() {
    for json in [r#"{"message":"OK","rows":[{"text":"tos"}]}"#, r#"{"message":"OK","data":{"rows":[{"text":"tos"}]}}"#]
    {
        assert!(question("a.json", json, &[]).contains("take that list out"), "{json}");
    }
}

#[test]
fn a_message_that_a_spreadsheet_took_for_a_formula_is_refused() {
    assert!(refusal(&all("a.csv", "id,text\n1,#NAME?\n", &[])[0]).0.contains("formula"));
}

#[test]
fn a_table_of_results_is_read_by_its_text() {
    assert_eq!(texts("a.csv", "text,urgent_reasons,reaction,spans\ntos,,he had a fit,[]\n", &[]), ["tos"]);
}
