//! Signals at headquarters, and the summaries that make them quick in a large store.

use std::fs;

use end_to_end::{stdout, tamiz};
use serde_json::json;
use store::{Keyring, Part, Store};

use super::device::{Device, PASSPHRASE};
use super::import::many_like;

const PLANTED: [&str; 6] = [
    "Since starting INH my eyes are yellow",
    "La isoniacida me puso la piel amarilla",
    "Jaundice after 5 weeks of isoniazid",
    "Tengo ictericia por el RHZE",
    "Rifinah has given my husband yellow skin",
    "Desde que toma Cemidon tiene los ojos amarillos",
];

#[rustfmt::skip]
const DRUGS: [&str; 12] = [
    "metformin", "ibuprofen", "amoxicillin", "lisinopril", "Zoloft", "omeprazole",
    "efavirenz", "atorvastatin", "naproxen", "tramadol", "ciprofloxacin", "prednisone",
];
const REACTIONS: [&str; 8] =
    ["nausea", "headaches", "diarrhea", "dizziness", "itching", "insomnia", "heartburn", "constipation"];

#[test]
fn six_reports_under_different_names_at_three_sites_rank_first_and_one_persons_many_do_not() {
    let (headquarters, mut random) = (Device::new(), fastrand::Rng::with_seed(5));
    for (index, name) in ["a", "b", "c"].into_iter().enumerate() {
        let site = Device::reporting_to(&headquarters, name);
        let server = site.serve();
        let post = |text: &str, sender: String| _ = server.client.post(json!({"text": text, "sender": sender})).ok();
        for number in 0..60 {
            let [drug, reaction] = [&DRUGS[..], &REACTIONS].map(|names| random.choice(names).unwrap());
            post(&format!("{drug} gives me {reaction}"), format!("+1202555{index}{number:03}"));
        }
        PLANTED.iter().skip(index).step_by(3).for_each(|text| post(text, text.len().to_string() + name));
        for spelling in ["+44 7700 900123", "00447700900123", "07700 900123"] {
            post("Warfarin gives me hair loss, lot W-100", spelling.into());
        }
        post(&format!("Fever after the flu vaccine, lot {}", ["fv 9", "FV-201", "fv201"][index]), name.into());
        site.export_encrypted_to(&headquarters, name);
    }
    headquarters.import("a b c");
    let rows = headquarters.signals();
    assert_eq!(rows[0][..4], ["isoniazid", "jaundice", "6", "3"]);
    assert_eq!(rows.iter().find(|row| row[0] == "warfarin").unwrap()[2], "1");
    let bounds: Vec<f64> = rows.iter().map(|row| row[7].parse().unwrap()).collect();
    assert!(bounds.is_sorted_by(|one, other| one >= other) && bounds[0] > 0.0 && bounds[rows.len() - 1] < 0.0);
    assert!(rows.iter().filter(|row| row[11] == "true").all(|row| row[2].parse::<u32>().unwrap() >= 3));

    let server = headquarters.serve();
    let staff = server.client.staff();
    let page = staff.get("/v1/signals?lang=es&q=ICTERICIA+isonia").ok();
    let (signal, cluster) = (&page["signals"][0], &page["clusters"][0]);
    assert_eq!(
        json!([page["pairs"], signal["marked"], signal["counts"][11], signal["sites"]]),
        json!([1, true, 6, [["a", 2], ["b", 2], ["c", 2]]])
    );
    assert_eq!(
        json!([page["lots"], cluster["lot"], cluster["reports"], cluster["reactions"][0][0]["name"]]),
        json!([1, "FV201", 2, "fiebre"])
    );
    assert_eq!(staff.get("/v1/signals?q=jaundice,+hair+loss").ok()["together"]["reports"], 7);
    assert_eq!(staff.queue("pair=jaundice,+hair+loss").len(), 15);
    let found = ["drug=DB00951&reaction=SYMP:0000539", "drug=DB00951&site=b", "lot=FV201", "site=c&q=warfarin"];
    assert_eq!(found.map(|query| staff.queue(query).len()), [6, 2, 2, 3]);
    assert_eq!(staff.get("/v1/signals?site=a&q=jaundice+isoniazid").ok()["signals"][0]["reports"], 2);
}

#[test]
fn the_made_up_exports_show_a_signal_and_a_lot() {
    let headquarters = Device::new();
    let files = stdout(tamiz().arg("demo").arg(headquarters.path("made-up")));
    headquarters.import(&files.trim().replace('\n', " "));
    let shown = stdout(&mut headquarters.unlocking("signals"));
    let first = Vec::from_iter(shown.lines().nth(1).unwrap().split_whitespace().take(3));
    assert!(
        first == ["*", "isoniazid", "jaundice"] && shown.contains("MV2207") && shown.contains("not a finding"),
        "{shown}"
    );
}

#[test]
fn a_summary_spares_the_records_from_being_read_and_goes_with_an_erasure_or_another_terminology() {
    let (site, headquarters) = (Device::new(), Device::new());
    site.serve().client.post(json!({"text": "Zoloft gives me nausea"})).ok();
    let export = many_like(&site.export()[0], 600, |index, line| line["sender"] = format!("person{index}x").into());
    headquarters.write("export", export);
    headquarters.import("export");
    let key = Keyring::load(&headquarters.path("data")).unwrap().unlock("Ana", &PASSPHRASE.into()).unwrap();
    let summary = || Store::open(&headquarters.path("data")).unwrap().summary(&key, Part::of(1));
    let tells_of = |words: &str| summary().is_some_and(|bytes| String::from_utf8_lossy(&bytes).contains(words));
    let file = headquarters.bytes("data/summaries/00000.age");
    assert!(tells_of("person7x") && !String::from_utf8_lossy(&file).contains("person"));

    let server = headquarters.serve();
    let staff = server.client.staff();
    staff.edit(3, json!({"verdict": "no"}));
    // Reading the records again would have written it anew.
    assert!(headquarters.signals()[0][2] == "599" && headquarters.bytes("data/summaries/00000.age") == file);
    // A second name keeps the file's blocks, as the disk's free space would.
    fs::hard_link(headquarters.path("data/summaries/00000.age"), headquarters.path("blocks")).unwrap();
    staff.erase(8, "").ok();
    assert!(key.open(&file).is_ok() && key.open(&headquarters.bytes("blocks")).is_err());
    assert!(summary().is_none() && staff.queue("q=person7x").is_empty());
    assert!(tells_of("person6x") && !tells_of("person7x"));

    headquarters.write("data/terms.txt", "[drug: isoniazid]\nZoloft");
    assert_eq!(headquarters.signals()[0][..3], ["isoniazid", "nausea", "598"]);
    headquarters.write("data/summaries/00000.age", &file[..file.len() / 2]);
    assert_eq!(headquarters.signals()[0][2], "598");
}
