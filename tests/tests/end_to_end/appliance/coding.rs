//! The codes of a record, and what is counted by them.

use end_to_end::stdout;
use serde_json::{Value, json};

use super::device::{Client, Device, eventually};

fn named(rows: &[(&str, u64)]) -> Vec<(String, u64)> {
    rows.iter().map(|&(name, total)| (name.into(), total)).collect()
}

fn report_at_kiosk(client: &Client, id: &str, text: &str, medicine: &str) {
    client
        .send("POST", "/v1/kiosk", json!({"id": id, "lang": "es", "text": text, "answers": {"medicine": medicine}}))
        .ok();
}

#[test]
fn counts_take_suspect_drugs_by_ingredient_and_the_kiosks_answer_drug_by_drug() {
    let device = Device::new();
    let server = device.serve();
    let answers = [
        "no sé",
        "la pastilla blanca",
        "ibuprofen and aspirin",
        "no es la metformina, creo que fue la aspirina",
        "Rifinah",
    ];
    answers.iter().for_each(|answer| report_at_kiosk(&server.client, answer, "La pastilla me da náuseas", answer));
    server.client.post(json!({"text": "Isoniazid gave me a headache, so I took paracetamol for it"})).ok();
    let staff = server.client.staff();
    (1..=6).for_each(|seq| _ = staff.edit(seq, json!({"verdict": "yes"})));

    let expected = [("aspirina", 2), ("isoniazida", 2), ("rifampicina", 1), ("ibuprofeno", 1)];
    assert_eq!(staff.counted("drugs", "lang=es"), named(&expected));
    let counts = staff.get("/v1/counts?lang=en&limit=1").ok();
    assert_eq!(
        (&counts["drugs"][0]["name"], &counts["drugs"][1], &counts["rows"]["drugs"]),
        (&json!("aspirin"), &Value::Null, &json!(4))
    );
    let behind = |query: &str| Vec::from_iter(staff.queue(query).iter().map(|record| record["seq"].as_i64().unwrap()));
    assert_eq!(behind(&format!("drug={}", counts["drugs"][0]["drug"].as_str().unwrap())), [3, 4]);
    assert_eq!(behind("drug=DB00951&reaction=SYMP:0000458"), [5]);
}

#[test]
fn staffs_marks_get_codes_and_their_choices_are_counted_and_exported() {
    let device = Device::new();
    let server = device.serve();
    report_at_kiosk(&server.client, "a", "Zoloft gives me nausea. PS tos", "aspirina");
    let staff = server.client.staff();
    let record = staff.edit(1, json!({"spans": {"reaction": [[16, 22], [27, 30]]}}));
    let mut codings = record["codings"].as_array().unwrap().clone();
    let names = Vec::from_iter(codings.iter().map(|coding| coding["concept"]["en"].as_str().unwrap()));
    assert_eq!(names, ["sertraline", "nausea", "cough", "aspirin"]);

    codings[1]["concept"] = staff.get("/v1/concepts?label=reaction&q=v%C3%B3mit").ok()[0].take();
    codings[3]["suspect"] = false.into();
    staff.edit(1, json!({"codes": [codings[1], codings[3]]}));
    assert_eq!(staff.counted("pairs", "lang=en"), named(&[("sertraline + cough", 1), ("sertraline + vomiting", 1)]));
    assert_eq!(device.export()[0]["codes"], json!(codings));
    let csv = stdout(&mut device.unlocking("export --format csv"));
    assert!(
        csv.trim_end()
            .ends_with("; sertraline,DB00945; DB01104,cough; vomiting,SYMP:0000614; SYMP:0019145,,,sertraline,DB01104"),
        "{csv}"
    );
}

#[test]
fn a_sites_own_words_code_new_and_earlier_messages_and_a_wrong_line_is_a_notice() {
    let device = Device::new();
    let server = device.serve();
    server.client.post(json!({"text": "Zentravix gives me nausea"})).ok();
    server.stop();
    device.write("data/terms.txt", "[drug: isoniazid]\nZentravix, la chiquita\n[drug: zzyzxol]\n");
    let server = device.serve();
    server.client.post(json!({"text": "La chiquita me da náuseas desde que la tomo"})).ok();
    let staff = server.client.staff();
    staff.edit(2, json!({"verdict": "yes"}));
    assert_eq!(staff.counted("drugs", ""), named(&[("isoniazid", 2)]));
    eventually("staff are told", || (staff.notices() == ["terms"]).then_some(()));
}
