//! `pack`, with the graph of one bundle standing for a user's own.

use shared::bundle::Tag;

use crate::{Folder, made_up};

const PACK: &str = "pack graph.onnx --from released/model.tamiz --out new.tamiz";

fn with_graph() -> Folder {
    let folder = Folder::with_released_run();
    folder.write("graph.onnx", folder.engine("released/model.tamiz").bundle().require(Tag::GRAPH).unwrap());
    folder
}

#[test]
fn a_packed_graph_keeps_the_bundles_heads_and_cannot_be_continued() {
    let folder = with_graph();
    assert!(folder.run(PACK).1.contains("were not calibrated for this graph"));
    let (old, new) = (folder.engine("released/model.tamiz"), folder.engine("new.tamiz"));
    assert_eq!(
        folder.predict("new.tamiz", "released/messages.txt"),
        folder.predict("released/model.tamiz", "released/messages.txt")
    );
    assert!(new.self_test().unwrap() > 0 && new.bundle().get(Tag::TRAINING).is_none());
    assert!(!old.manifest().scores.is_empty() && new.manifest().scores.is_empty());
    assert!(new.manifest().flags[0].curve.is_empty());

    let said = folder.refusal("train --from new.tamiz --data released/messages.txt --out run");
    assert!(said.contains("its graph was made elsewhere") && !folder.path("run").exists(), "{said}");
}

#[test]
fn a_file_names_other_heads_and_dev_calibrates_them() {
    let folder = with_graph();
    // The released graph's taggers are denied-reaction, disease, drug and reaction.
    let heads = "
        flags = [{ name = 'ade', output = 'logits' }, { name = 'fixed', output = 'logits', column = 0, threshold = 0.9 }]
        spans = [{ name = 'medicine', output = 'emissions', column = 6 }, { name = 'medicine+named', output = 'emissions', column = 6 }]
    ";
    folder.write("heads.toml", heads);
    folder.write_rows("dev.jsonl", &made_up(30));
    let (_, said) = folder.run(&format!("{PACK} --heads heads.toml --dev dev.jsonl"));
    assert!(said.contains("may not suit it: fixed\n"), "{said}");
    assert!(said.contains("lacks the span denied-reaction, the span disease,"), "{said}");

    let new = folder.engine("new.tamiz");
    let result = new.screen("On Monday aspirin gave me nausea").unwrap();
    assert!(result.flags["ade"].flagged);
    assert_eq!(
        Vec::from_iter(result.spans.iter().map(|span| (&*span.label, &*span.text, span.attributes["named"]))),
        [("medicine", "aspirin", true)]
    );
    let flags = &new.manifest().flags;
    assert!(!flags[0].curve.is_empty() && flags[1].threshold == 0.9);
    assert!(new.manifest().scores.starts_with("dev dev.jsonl: ade: F1 1.0000"), "{}", new.manifest().scores);
}

#[test]
fn a_head_without_a_column_follows_the_one_before_it() {
    let folder = with_graph();
    folder.write("heads.toml", "spans = [{ name = 'a', output = 'emissions' }, { name = 'b', output = 'emissions' }]");
    folder.run(&format!("{PACK} --heads heads.toml"));
    let new = folder.engine("new.tamiz");
    assert_eq!(Vec::from_iter(new.manifest().spans.iter().map(|tagger| tagger.output.column)), [0, 3]);
}

#[test]
fn encode_gives_the_inputs_and_each_words_step() {
    let folder = with_graph();
    folder.write("messages.txt", "😀 aspirin\n");
    let line: serde_json::Value =
        serde_json::from_str(&folder.run("encode released/model.tamiz messages.txt").0).unwrap();
    let (ids, word) = (&line["windows"][0]["inputs"]["input_ids"], &line["windows"][0]["words"][1]);
    let message = folder.engine("released/model.tamiz").tokenise("aspirin").unwrap();
    assert_eq!([&word["start"], &word["end"]], [2, 9]);
    assert_eq!(ids["values"][word["step"].as_u64().unwrap() as usize], message.encoded().ids[0].0);
}

#[test]
fn each_word_of_a_long_message_is_owned_by_one_window() {
    let folder = with_graph();
    folder.write("messages.txt", "rash ".repeat(100));
    let encoded = folder.run("encode released/model.tamiz messages.txt").0;
    assert_eq!(encoded.matches(r#""owned":true"#).count(), 100);
    assert!(encoded.contains(r#""owned":false"#));
}

#[test]
fn an_encoders_folder_gives_another_vocabulary() {
    let folder = with_graph();
    folder.write("encoder/vocab.txt", "[PAD]\n[CLS]\n[SEP]\n[UNK]\n[MASK]\nras\n##h\n");
    folder.run(&format!("{PACK} --tokenizer encoder"));
    let message = folder.engine("new.tamiz").tokenise("Rash now").unwrap();
    assert_eq!(Vec::from_iter(message.encoded().ids.iter().map(|id| id.0)), [5, 6, 3]);
}

#[test]
fn what_a_device_could_not_run_is_not_written() {
    let folder = with_graph();
    for (heads, options, advice) in [
        ("flags = [{ name = 'ade', output = 'absent' }]", "", "name other outputs with --heads"),
        ("flags = [{ name = 'ade', output = 'logits', column = 9 }]", "", "cannot be packed"),
        ("flags = [{ name = 'ade', output = 'logits' }]", "--window 200", "a shorter input with --window"),
        ("flags = [{ name = 'a', output = 'logits' }, { name = 'a', output = 'logits' }]", "", "listed twice"),
        ("spans = [{ name = 'drug+suspect', output = 'emissions' }]", "", "add drug too"),
        (
            "flags = [{ name = 'other', output = 'logits' }]",
            "--dev released/predicted.jsonl",
            "none of the graph's labels",
        ),
        ("flag = []", "", "unknown field `flag`"),
    ] {
        folder.write("heads.toml", heads);
        let said = folder.refusal(&format!("{PACK} --heads heads.toml {options}"));
        assert!(said.contains(advice), "{heads}: {said}");
    }
    let pieces: String = (0..20_000).map(|number| format!("z{number}\n")).collect();
    folder.write("large/vocab.txt", format!("[PAD]\n[CLS]\n[SEP]\n[UNK]\n[MASK]\n{pieces}"));
    assert!(folder.refusal(&format!("{PACK} --tokenizer large")).contains("give its embeddings 20005 rows"));
    assert!(folder.refusal(&PACK.replace("new.tamiz", "./released/model.tamiz")).contains("name another file"));
    folder.write("graph.onnx", "not a graph");
    assert!(folder.refusal(PACK).contains("not an ONNX model"));
    assert!(!folder.path("new.tamiz").exists());
}
