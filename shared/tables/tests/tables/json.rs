use tables::{Fault, Kind, MAX_ROW_BYTES, Options, Table, replace_lone_surrogates};

use crate::{ok, outcomes, texts};

#[test]
fn objects_read_the_same_however_they_are_laid_out() {
    let files = [
        r#"[{"text":"a \"}\\","tags":[{"x":"]"}]},{"text":"año"}]"#,
        "\u{feff}[\r\n  {\r\n    \"text\": \"a \\\"}\\\\\"\r\n  },\r\n  {\"text\": \"a\\u00f1o\", \"n\": NaN}\r\n]\r\n",
        "{\n  \"text\": \"a \\\"}\\\\\"\n}\n{\n  \"text\": \"año\"\n}\n",
        "[ {\"text\": \"a \\\"}\\\\\"},\n{\"text\": \"año\"}, ]\n[]",
    ];
    for file in files {
        for name in ["a.json", "stdin"] {
            assert_eq!(texts(name, file), ["a \"}\\", "año"], "{name}: {file}");
        }
    }
    assert!(texts("stdin", "[]").is_empty());
}

#[test]
fn an_array_on_one_line_can_be_larger_than_a_row() {
    let item = format!(r#"{{"text":"{}"}}"#, "a".repeat(1000));
    let count = 2 * MAX_ROW_BYTES / item.len();
    let read = texts("a.json", format!("[{}]", vec![item; count].join(",")));
    assert!(read.len() == count && read.iter().all(|text| text.len() == 1000));
}

#[test]
fn a_broken_item_costs_only_itself() {
    for broken in [r#"{"text": "cut"#, r#"{"text": "a""#, r#"{"text": 'a'}"#, "7", r#"["a"]"#] {
        let read = outcomes("a.json", format!("[\n{{\"text\": \"one\"}},\n{broken},\n{{\"text\": \"two\"}}\n]"));
        assert!(matches!(&read[..], [_, (3, Err(Fault::Json(_))), _]), "{broken}: {read:?}");
        assert_eq!([&read[0], &read[2]], [&ok(2, "one"), &ok(4, "two")]);
    }
}

#[test]
fn a_nested_value_is_kept_on_one_line() {
    let file = "[{\"text\": \"a\", \"tags\": [\n\t1\r\n]}]";
    let row = Table::read("a.json", file.as_bytes(), &Options::default()).unwrap().next().unwrap().unwrap();
    assert_eq!((row.cell(1), row.kind(1)), ("[  1  ]", Kind::Nested));
}

#[test]
fn half_an_emoji_becomes_the_replacement_character() {
    for (json, mended) in [
        (r"a \ud83d", r"a \ufffd"),
        (r"\uDE00\uD83D\n", r"\ufffd\ufffd\n"),
        (r"\ud83d\ud83d\ude00", r"\ufffd\ud83d\ude00"),
        (r"\\ud83d \\\ud83d", r"\\ud83d \\\ufffd"),
        (r"\u00f1 \ud83 \", r"\u00f1 \ud83 \"),
    ] {
        assert_eq!(replace_lone_surrogates(json.as_bytes()), mended.as_bytes());
    }
    assert_eq!(texts("a.jsonl", r#"{"\udc00":1,"text":"a fit \ud83d"}"#), ["a fit \u{fffd}"]);
}

#[test]
fn each_string_of_an_array_is_a_message() {
    for name in ["a.json", "stdin"] {
        for file in [r#"["a, b]", "a\u00f1o"]"#, "[\n  \"a, b]\",\n  {\"text\": \"año\"}\n]"] {
            assert_eq!(texts(name, file), ["a, b]", "año"], "{name}: {file}");
        }
    }
}
