//! `tamiz screen` on whole files: no row vanishes, and the user's columns come back.

use std::fs::File;

use serde_json::json;
use tables::{Kind, Options, Row, Table, Value, XlsxWriter};

use crate::program::{Folder, Run};
use crate::toy;

const TINY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../models/tiny.tamiz");

fn table(folder: &Folder, name: &str) -> Vec<Row> {
    Table::open(&folder.0.path().join(name), &Options::default()).unwrap().map(Result::unwrap).collect()
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row.get(name).unwrap()).collect()
}

#[test]
fn a_refused_row_has_a_result_that_says_why_and_keeps_its_danger_sign() {
    let long = format!("texto\nno puede respirar {}", "a".repeat(100_000));
    let files: [(&str, &[u8], &str, &str); 8] = [
        ("a.csv", b"id;texto\n1;Tuvo una convulsi\xf3n\n", "seizure", "windows-1252"),
        ("a.csv", b"id;texto\n1;Tuvo una convulsi\x97n\n", "seizure", "macintosh"),
        ("a.csv", b"id,texto\n1,ay, no puede respirar\n", "trouble breathing", "this row has 3"),
        ("a.csv", b"id,texto\n1,ella no\npuede respirar\n", "trouble breathing", "this row has 1"),
        ("a.csv", b"id,texto\n1,\"no puede respirar\n", "trouble breathing", "never closed"),
        ("a.jsonl", br#"{"text":"una convulsi\u00f3n"#, "seizure", "malformed"),
        ("a.txt", b"7/2/26, 9:00 - Ana: el ni\xf1o no\npuede respirar", "trouble breathing", "windows-1252"),
        ("a.csv", long.as_bytes(), "trouble breathing", "100000 characters"),
    ];
    for (name, content, sign, why) in files {
        let run = Folder::new().with(name, content).screen(&[name]);
        let result = run.results().pop().unwrap();
        let marks = (run.status, &result["unreadable"], &result["urgent_reasons"]);
        assert_eq!(marks, (3, &json!(true), &json!([sign])), "{why}");
        assert!(result["unreadable_reason"].as_str().unwrap().contains(why), "{result}");
    }
}

#[test]
fn a_row_on_which_the_network_fails_keeps_its_danger_signs_and_the_sites_own() {
    let folder = Folder::new().with("toy.tamiz", toy::failing_bundle()).with("signs.txt", "[spider bite]\nspider\n");
    let texts = ["-t", "glitch, a seizure, a spider", "-t", "nausea"];
    for (site, signs) in
        [(&[][..], json!(["seizure"])), (&["--danger-signs", "signs.txt"], json!(["seizure", "spider bite"]))]
    {
        let run = folder.screen(&[&texts, site].concat());
        assert_eq!((run.status, run.each("unreadable")), (3, vec![json!(true), json!(null)]), "{}", run.stderr);
        assert_eq!((&run.results()[0]["urgent_reasons"], &run.results()[0]["flags"]), (&signs, &json!({})));
    }
}

#[test]
fn other_keys_keep_their_values_and_never_pass_for_a_result() {
    let row = r#"{"text":"a","n":12345678901234567890.10,"tags":[1],"gone":null,"unreadable":true,"urgent":"yes"}"#;
    let run = Folder::new().screen_stdin(row, &[]);
    let kept = r#""spans":[],"n":12345678901234567890.10,"tags":[1],"gone":null,"input_unreadable":true,"input_urgent":"yes"}"#;
    assert!(run.stdout.trim_end().ends_with(kept), "{}", run.stdout);
}

#[test]
fn the_columns_of_all_the_files_follow_the_results_own() {
    let folder = Folder::new()
        .with("a.csv", "Sala,mensaje,ade\nB,nausea,=1+1\n")
        .with("b.json", r#"[{"text":"a","Sala":"C"},{"text":"b","edad":7}]"#);
    for name in ["out.csv", "out.xlsx"] {
        assert_eq!(folder.screen(&["a.csv", "b.json", "--output", name]).stdout, "");
        let rows = table(&folder, name);
        assert!(
            rows[0].columns.names().ends_with(&["unreadable_reason", "Sala", "input_ade", "edad"].map(String::from))
        );
        assert_eq!((column(&rows, "Sala"), column(&rows, "edad")), (vec!["B", "C", ""], vec!["", "", "7"]));
        assert_eq!(column(&rows, "ade"), ["true", "false", "false"]);
        assert_eq!(column(&rows, "input_ade")[0], if name == "out.csv" { "'=1+1" } else { "=1+1" });
    }
}

#[test]
fn a_column_that_a_stream_brings_too_late_is_named_once() {
    let run = Folder::new()
        .screen_stdin("{\"text\":\"a\"}\n".to_owned() + &"{\"text\":\"b\",\"age\":1}\n".repeat(2), &["-f", "csv"]);
    assert_eq!((run.stdout.lines().count(), run.stderr.matches("\"age\" came after").count()), (4, 1));
}

#[test]
fn a_table_has_the_names_and_codes_of_the_concepts() {
    let folder = Folder::new();
    let screen = |more: &[&str]| {
        folder.run(&[&["screen", "--model", TINY, "-t", "Zoloft, that is sertraline, gives me nausea"], more].concat())
    };
    let concept = screen(&[]).results()[0]["spans"][0]["concept"].clone();
    screen(&["--output", "out.csv"]);
    let row = &table(&folder, "out.csv")[0];
    assert_eq!(json!([row.get("drug_codes"), row.get("drug_concepts")]), json!([concept["id"], concept["name"]]));
    assert_eq!(concept["es"], "sertralina");
}

#[test]
fn a_workbook_comes_back_with_its_numbers_and_dates() {
    let folder = Folder::new();
    let file = File::create(folder.0.path().join("in.xlsx")).unwrap();
    let mut writer = XlsxWriter::new(file, "Mayo", &[("id", 9), ("texto", 9), ("día", 9), ("edad", 9)]).unwrap();
    let cells = [("7", Kind::Number), ("nausea", Kind::Text), ("2026-05-04", Kind::Date), ("31", Kind::Number)];
    let cells = cells.map(|(text, kind)| Value { text: text.into(), kind });
    writer.write_row(&cells, None).and_then(|()| writer.finish()).unwrap();

    let run = folder.screen(&["in.xlsx", "--sheet", "mayo", "--format", "xlsx", "--output", "out.xlsx"]);
    assert_eq!((run.status, &*run.stderr), (0, "note: in.xlsx: the messages are in the column \"texto\"\n"));
    let row = &table(&folder, "out.xlsx")[0];
    let value = |name| row.value(row.columns.named(name).unwrap().unwrap());
    assert_eq!([value("text"), value("día"), value("edad")], cells[1..]);
    assert_eq!((value("id").text, value("ade"), value("ade_score").kind), ("7".into(), true.into(), Kind::Number));
}

#[test]
fn no_file_is_overwritten_by_its_own_results_or_by_a_run_that_stops_with_a_question() {
    let (input, earlier) = ("text,notes\na,she fell down\n", "earlier results");
    let folder = Folder::new().with("a.csv", input).with("out.csv", earlier);
    let own = folder.screen(&["a.csv", "--text-column", "text", "--output", "./a.csv"]);
    let signs = folder.screen(&["--text", "a", "--danger-signs", "out.csv", "--output", "out.csv"]);
    assert!(signs.stderr.contains("is an input too"));
    let unclear = folder.screen(&["a.csv", "--output", "out.csv"]);
    assert!(own.stderr.contains("is an input too") && unclear.stderr.contains("--text-column notes"));
    let content = ["a.csv", "out.csv"].map(|name| std::fs::read_to_string(folder.0.path().join(name)).unwrap());
    assert_eq!((own.status, unclear.status, content), (1, 1, [input, earlier].map(String::from)));
}

#[test]
fn a_chat_gives_a_result_for_each_message_with_its_sender_and_time() {
    let chat = "7/2/26, 9:00 - Zoloft Rep: she can\nnot breathe\n7/2/26, 9:01 - Ana: <Media omitted>\n";
    let folder = Folder::new().with("chat.txt", chat);
    let run = folder.screen(&["chat.txt"]);
    let [first, second] = &run.results()[..] else { panic!("{}", run.stdout) };
    let found = ["sender", "time", "urgent", "spans"].map(|key| first[key].clone());
    assert_eq!(found, [json!("Zoloft Rep"), json!("7/2/26, 9:00"), json!(true), json!([])]);
    assert_eq!((run.status, &second["unreadable"]), (0, &json!(true)));
    assert!(
        folder
            .screen(&["chat.txt", "-f", "pretty"])
            .stdout
            .contains("2  7/2/26, 9:01  Ana  UNREADABLE: it stands for a voice")
    );
}

/// util-linux's `script` gives the program a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_run_over_a_file_ends_with_a_summary_only_on_a_terminal() {
    let folder = Folder::new().with("a.txt", "Zoloft, nausea, nausea\nzoloft: stomach ache, seizure\nNausea\nбольно\n");
    let command = format!("'{}' screen --model toy.tamiz a.txt -o out.csv", env!("CARGO_BIN_EXE_tamiz"));
    let mut script = std::process::Command::new("script");
    let shown =
        Run::of(script.args(["-qec", &command, "/dev/null"]).current_dir(&folder.0).env("NO_COLOR", "1")).stdout;
    let expected = "summary: 4 messages: 1 urgent, 0 serious, 3 flagged, 1 unreadable\r\n  \
                    commonest drugs: zoloft (2)\r\n  commonest reactions: nausea (2), stomach ache (1)\r\n";
    assert!(shown.contains(expected), "{shown}");
    assert_eq!(folder.screen(&["a.txt"]).stderr, "");
}

#[test]
fn a_column_of_single_reactions_or_danger_signs_is_a_question_and_one_of_names_is_not() {
    for (cells, status) in [(["Convulsiones", "Nada"], 1), (["Diarrea", "Mareo"], 1), (["Marta", "Luis"], 0)] {
        let folder = Folder::new().with("a.csv", format!("comentario,P2\ngracias,{}\nbien,{}\n", cells[0], cells[1]));
        let run = folder.run(&["screen", "--model", TINY, "a.csv"]);
        assert!(run.status == status && run.stderr.contains("\"P2\""), "{cells:?}: {}", run.stderr);
    }
}
