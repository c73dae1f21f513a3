use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::program::Folder;

#[test]
fn every_format_gives_the_same_results_from_a_file_and_from_a_pipe() {
    let excel: Vec<u8> =
        "\u{feff}ID\tMensaje\r\n1\tnáusea; ay\r\n2\tok\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, &[u8]); 5] = [
        ("a.json", "[{\"text\": \"náusea; ay\"},\n\n{\"text\": \"ok\"}]".as_bytes()),
        ("a.txt", "náusea; ay\nok\n".as_bytes()),
        (
            "a.jsonl",
            br#"{"id":"1","text":"n\u00e1usea; ay"}
            {"Text":"ok"}"#,
        ),
        ("a.csv", "\u{feff}Id;Texto\r\n1;\"náusea; ay\"\r\n;\r\n2;ok".as_bytes()),
        ("excel.txt", &excel),
    ];
    let expected = Folder::new().screen(&["--text", "náusea; ay", "--text", "ok"]).stdout;
    assert_eq!(expected.lines().count(), 2);
    for (name, content) in files {
        let folder = Folder::new().with(name, content);
        assert_eq!(folder.screen(&[name]).stdout, expected, "{name}");
        assert_eq!(folder.screen_stdin(content, &[]).stdout, expected, "{name} in a pipe");
    }
}

#[test]
fn a_long_numeric_id_keeps_its_digits_and_its_type() {
    let (folder, id) = (Folder::new(), "123456789012345678901234567890");
    assert!(
        folder
            .screen_stdin(format!(r#"{{"id":{id},"text":"a"}}"#), &[])
            .stdout
            .starts_with(&format!(r#"{{"id":{id},"#))
    );
    assert_eq!(folder.screen_stdin(format!("id,text\n00{id},a"), &[]).each("id"), [format!("00{id}")]);
}

#[test]
fn a_message_without_an_id_is_named_by_its_place() {
    let folder = Folder::new().with("a.txt", "one\n\nthree\n").with("b.csv", "id,text\n3,one\n,two\n");
    assert_eq!(folder.screen(&["a.txt"]).each("id"), ["1", "3"]);
    assert_eq!(folder.screen(&["a.txt", "b.csv"]).each("id"), ["a.txt:1", "a.txt:3", "3", "b.csv:3"]);
}

#[test]
fn a_bad_row_is_reported_with_its_line_and_the_others_are_screened() {
    let long = format!(r#"{{"text":"{}"}}"#, "a".repeat(100_001));
    let rows =
        [r#"{"text":"one"}"#, r#"{"text":"cut"#, r#"{"note":"x"}"#, r#"{"text":["x"]}"#, &long, r#"{"text":null}"#];
    let folder = Folder::new().with("a.jsonl", rows.join("\n"));
    for threads in ["1", "3"] {
        let run = folder.screen(&["a.jsonl", "--threads", threads]);
        let unreadable: Vec<bool> = run.each("unreadable").iter().map(|answer| answer == true).collect();
        assert_eq!((run.status, unreadable), (3, vec![false, true, true, true, true, false]));
        assert!((2..=5).all(|line| run.stderr.contains(&format!("error: a.jsonl:{line}: "))), "{}", run.stderr);
        assert!(run.stderr.contains("4 of 6 messages could not be screened"));
    }
}

#[test]
fn a_file_that_cannot_be_read_does_not_stop_the_next() {
    let run = Folder::new().with("a.xlsx", "PK").with("b.txt", "ok").screen(&["missing.csv", "a.xlsx", ".", "b.txt"]);
    assert_eq!((run.status, run.each("text"), run.stderr.lines().count()), (1, vec!["ok".into()], 3));
}

#[test]
fn an_unknown_column_gets_an_error_that_names_the_fix() {
    let folder = Folder::new().with("a.csv", "fecha;teléfono;queja\nhoy;600;me duele\n");
    let expected = "error: a.csv has no column named \"text\"\n  its columns are: fecha, teléfono, queja\n  \
                    name the one to screen with --text-column queja\n";
    assert_eq!(folder.screen(&["a.csv"]).stderr, expected);
    let run = folder.screen(&["a.csv", "--text-column", "QUEJA", "--id-column", "telefono"]);
    assert_eq!((run.each("id"), run.each("text")), (vec!["600".into()], vec!["me duele".into()]));
}

#[test]
fn a_missing_header_or_a_message_in_place_of_a_file_gets_its_own_advice() {
    let folder = Folder::new().with("a.csv", "1,it gives me nausea\n2,all is well\n");
    assert!(folder.screen(&["a.csv"]).stderr.contains("--no-header"));
    assert!(folder.screen(&["It gives me nausea."]).stderr.contains("--text"));
}

#[test]
fn a_file_that_is_probably_misread_is_screened_with_one_note_that_names_the_cause() {
    for (input, results, cause) in [
        ("Informe de marzo\n\nid;mensaje\n1;me duele\n", 3, "stdin:3: this looks like a table's header"),
        ("\"Hora\",\"Nombre\",\"¿Qué siente?\"\n", 1, "stdin:1: this looks like a table's header"),
        ("id,text\n1.23457E+17,a\n1.23457E+17,b\n", 2, "stdin:2: a spreadsheet has rounded this id"),
        ("Grupo\n7/2/26, 9:00 - Ana: tos\n", 2, "stdin:2: this looks like a WhatsApp chat"),
        ("náusea\nnÃ¡usea\ncanâ€™t\n", 3, "stdin:2: the accents look garbled"),
    ] {
        let run = Folder::new().screen_stdin(input, &[]);
        assert_eq!(
            (
                run.status,
                run.results().len(),
                run.stderr.matches("note: stdin:").count() - run.stderr.matches("stdin: the").count()
            ),
            (0, results, 1)
        );
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
    assert_eq!(Folder::new().screen_stdin("mensaje\nSÃO PAULO\n", &["--input-format", "text"]).stderr, "");
}

#[test]
fn a_packed_or_formatted_document_is_refused_whole() {
    for content in [&b"\x1f\x8b\x08\x00\nabc\n"[..], b"{\\rtf1 nausea}"] {
        let run = Folder::new().screen_stdin(content, &[]);
        assert!(run.status == 1 && run.stderr.contains("not a plain text file"), "{}", run.stderr);
    }
}

#[test]
fn a_table_without_a_header_has_its_columns_numbered() {
    let run = Folder::new()
        .screen_stdin("t1\t\"one\nt2\ttwo\"\n", &["--no-header", "--text-column", "2", "--id-column", "1"]);
    assert_eq!(run.each("id"), ["t1", "t2"]);
    assert_eq!(run.each("text"), ["\"one", "two\""]);
}

#[test]
fn a_windows_encoding_is_refused_until_it_is_named() {
    let folder = Folder::new().with("a.csv", b"id;texto\n1;n\xe1usea\n");
    let run = folder.screen(&["a.csv"]);
    assert!(
        run.status == 3 && run.each("unreadable") == [true] && run.stderr.contains("--encoding windows-1252"),
        "{}",
        run.stderr
    );
    assert_eq!(folder.screen(&["a.csv", "--encoding", "windows-1252"]).each("text"), ["náusea"]);
}

#[test]
fn a_result_appears_while_the_input_is_still_open_and_a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    for threads in ["1", "2"] {
        let mut command = folder.screen_command(&["--threads", threads]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut input, mut first) = (child.stdin.take().unwrap(), String::new());
        input.write_all(b"nausea\n").unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut first).unwrap();
        assert!(first.contains(r#""flagged":true"#));

        // Another test's child can hold the pipe open for a moment as it starts.
        while input.write_all(b"more\n").is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let input: String = (0..400).map(|number| format!("{}nausea\n", "x ".repeat(number % 50))).collect();
    let [one, five] = ["1", "5"].map(|threads| Folder::new().screen_stdin(&input, &["--threads", threads]).stdout);
    assert_eq!((one.lines().count(), &one), (400, &five));
}

#[test]
fn the_items_of_an_array_on_one_line_have_distinct_ids() {
    let run = Folder::new().with("a.json", r#"["tos", 7, 8, "sed"]"#).screen(&["a.json"]);
    assert_eq!(run.each("id"), ["1", "a.json:2", "a.json:3", "4"]);
}
