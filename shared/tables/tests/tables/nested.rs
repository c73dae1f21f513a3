//! Messages inside a JSON object's arrays and objects.

use crate::messages::{all, from_file, question, refusal, texts};

const VISITS: &str = r#"[
  {"id": 1, "comment": "thanks", "visits": [{"what": "she had a fit"}, {"what": "and a rash"}]},
  {"id": 2, "comment": "", "answers": {"page": {"q2": "Mareo"}}, "extra": ["he fell down", "twice"]}
]"#;

#[test]
fn nested_free_text_is_a_question_that_names_every_path() {
    let options = "--text-column comment --text-column visits/what --text-column extra --text-column answers/page/q2";
    let asked = question("a.json", VISITS, &[]);
    assert!(asked.ends_with(options), "{asked}");
}

#[test]
fn a_path_or_an_array_of_strings_can_be_named_and_the_rows_keys_stay_as_they_were() {
    let paths = ["visits/what", "answers.page.q2", "extra"];
    assert_eq!(texts("a.json", VISITS, &paths), ["she had a fit.\nand a rash", "Mareo.\nhe fell down.\ntwice"]);
    assert_eq!(from_file("a.json", VISITS, &paths).unwrap().other_columns(), ["comment", "visits", "answers", "extra"]);
    assert!(refusal(&all("a.json", VISITS, &["visits"])[0]).0.contains("--text-column \"visits/KEY\""));
}

#[test]
fn nested_names_and_tags_are_not_free_text() {
    let row = r#"{"message":{"id":"7","text":"tos"},"user":{"name":"ana de la luz ruiz"},"tags":["web","new"]}"#;
    let message = &all("a.json", format!("[{row}]"), &[])[0];
    assert_eq!((&*message.text, &*message.id().unwrap().text, &message.problem), ("tos", "7", &None));
}

#[test]
fn a_data_frame_that_was_not_written_by_records_gets_advice() {
    assert!(question("a.json", r#"{"id":{"0":1,"1":2},"text":{"0":"tos","1":"sed"}}"#, &[]).contains("orient="));
    assert!(question("a.json", r#"{"columns":["text"],"data":[["tos"],["sed"]]}"#, &[]).contains("orient="));
}

#[test]
fn text_is_noticed_at_any_depth() {
    let deep = format!("{}\"she had a fit today\"{}", "[".repeat(500), "]".repeat(500));
    assert!(question("a.json", format!(r#"[{{"text":"tos","more":{deep}}}]"#), &[]).contains("--text-column more"));
}

#[test]
fn a_list_of_one_record_is_not_taken_for_an_object_around_the_messages() {
    assert_eq!(texts("a.json", r#"[{"comentario":"tos","files":[{"name":"a.jpg"}]}]"#, &[]), ["tos"]);
}
