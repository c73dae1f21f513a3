use serde_json::json;
use tables::{Options, Table};

use crate::program::{Folder, Run};

/// Clears the screen, sets the title, and reverses the text.
const COMMANDS: &str = "\x1b[2J\u{9b}2J\x1b]0;title\x07\u{202e}\x7f\x08";

#[test]
fn a_result_has_the_promised_fields() {
    let run = Folder::new().screen(&["--text", "Zoloft gives me nausea", "--timing"]);
    let mut result = run.results().remove(0);
    for pointer in ["/flags/ade/score", "/spans/0/score", "/spans/1/score", "/micros"] {
        assert!(result.pointer_mut(pointer).unwrap().take().as_f64().unwrap() > 0.9);
    }
    let span = |label, start, end, text| json!({"label": label, "start": start, "end": end, "text": text, "score": null, "negated": false, "concept": null});
    let expected = json!({
        "id": "1", "text": "Zoloft gives me nausea", "flags": {"ade": {"score": null, "flagged": true}}, "urgent": false,
        "serious": false, "spans": [span("drug", 0, 6, "Zoloft"), span("reaction", 16, 22, "nausea")], "tokens": 6, "micros": null,
    });
    assert_eq!((result, &*run.stderr), (expected, ""));
}

#[test]
fn empty_text_gives_an_empty_result() {
    let run = Folder::new().screen(&["--text", ""]);
    assert_eq!((run.status, run.each("spans"), run.each("tokens")), (0, vec![json!([])], vec![json!(null)]));
}

#[test]
fn the_pretty_form_says_everything_without_colour_and_does_not_reassure() {
    let run = Folder::new().screen(&["-f", "pretty", "-t", "Zoloft,\r\nnausea", "-t", "hello", "-t", "больно"]);
    let expected = "\
1  FLAGGED ade 0.98
  Zoloft,
  nausea
    drug      1.00  Zoloft
    reaction  1.00  nausea

2  ade 0.02, below the threshold
  hello

3  UNREADABLE: the model cannot read this language or script, so a person must
  больно

";
    assert_eq!(run.stdout, expected);
    assert!(run.stderr.contains("can still report harm"));
}

#[test]
fn a_span_is_coloured_where_it_stands() {
    let run = Run::of(Folder::new().screen_command(&["-f", "pretty", "-t", "😀 nausea!"]).env("CLICOLOR_FORCE", "1"));
    assert!(run.stdout.contains("  😀 \x1b[1m\x1b[4m\x1b[31mnausea\x1b[0m!\n"), "{:?}", run.stdout);
}

#[test]
fn no_escape_code_from_a_message_an_id_a_key_or_a_file_name_reaches_the_terminal() {
    let (name, text) = (format!("{COMMANDS}.jsonl"), format!("stomach{COMMANDS}\rache"));
    let folder =
        Folder::new().with(&name, format!("{}\n{}", json!({"id": COMMANDS, "text": text}), json!({COMMANDS: 1})));
    for format in ["pretty", "jsonl"] {
        let run = Run::of(folder.screen_command(&[&name, "--format", format]).env("CLICOLOR_FORCE", "1"));
        let shown = run.stdout + &run.stderr;
        let is_colour = |code: &str| code.trim_start_matches(|c: char| c == '[' || c.is_ascii_digit()).starts_with('m');
        assert!(shown.contains("stomach") && shown.split('\x1b').skip(1).all(is_colour), "{shown:?}");
        assert!(!shown.contains(['\u{9b}', '\x07', '\u{202e}', '\x7f', '\x08', '\r']), "{shown:?}");
    }
    assert_eq!(folder.screen(&[&name]).each("text")[0], text);
}

#[test]
fn the_csv_form_has_a_column_for_each_label_and_no_formula() {
    let run = Folder::new().screen(&["--format", "csv", "--text", "=cmd() nausea,\nstomach ache"]);
    let row = Table::read("a.csv", run.stdout.as_bytes(), &Options::default()).unwrap().next().unwrap().unwrap();
    let cells = ["text", "ade", "ade_score", "reaction", "drug"].map(|name| row.get(name).unwrap());
    assert_eq!(cells, ["'=cmd() nausea,\nstomach ache", "true", "0.9820", "nausea; stomach ache", ""]);
}

#[test]
fn a_recall_moves_the_threshold_and_states_the_review_load() {
    let run = Folder::new().screen(&["--recall", "0.95", "--text", "odd"]);
    assert_eq!(run.results()[0]["flags"]["ade"]["flagged"], true);
    assert!(run.stderr.contains("caught 95.0% of true messages and flagged 30.0% of all"), "{}", run.stderr);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for format in ["pretty", "jsonl", "csv", "xlsx"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let run = Run::of(Folder::new().screen_command(&["--format", format, "--text", "nausea"]).stdout(full));
        assert!(run.status == 1 && run.stderr.contains("No space left"), "{}", run.stderr);
    }
}
