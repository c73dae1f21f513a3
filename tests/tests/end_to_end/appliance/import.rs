//! Headquarters takes the sites' exports in.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use end_to_end::{root, stdout};
use serde_json::{Value, json};
use uuid::Uuid;

use super::device::{Device, Process, failure};
use super::sites::{fields, first_row};

const RELEASED: &str = "tests/tests/end_to_end/appliance/format-1";

fn lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// An export of `count` records like `line`, each with an id of its own.
pub fn many_like(line: &Value, count: usize, mut change: impl FnMut(usize, &mut Value)) -> String {
    let copy = |index: usize| {
        let mut line = line.clone();
        line.as_object_mut().unwrap().remove("export");
        (line["id"], line["seq"]) = (json!(Uuid::new_v4()), json!(index + 1));
        change(index, &mut line);
        line
    };
    lines(&Vec::from_iter((0..count).map(copy)))
}

#[test]
fn in_any_order_each_record_stands_once_at_its_newest_and_what_was_erased_stays_erased() {
    let (site, files) = (Device::named("Norte"), Device::new());
    let server = site.serve();
    let staff = server.client.staff();
    for text in ["Zoloft gives me nausea", "Xiomara has a rash", "Hola"] {
        server.client.post(json!({"text": text})).ok();
    }
    staff.make_case(2);
    site.export_to(&files, "1");
    staff.edit(1, json!({"verdict": "no", "state": "follow-up"}));
    site.export_to(&files, "2");
    staff.edit(1, json!({"verdict": "yes", "state": "closed", "serious": true, "note": "rang"}));
    staff.erase(2, "&with_cases=true").ok();
    site.export_to(&files, "3");
    files.write("joined", ["3", "1", "2"].map(|name| files.read(name)).concat());

    for order in ["1 2 3 3 1", "3 2 1", "2 3 1", "joined"] {
        let headquarters = Device::new();
        order.split(' ').for_each(|name| headquarters.write(name, files.read(name)));
        let said = headquarters.import(order);
        let exported = headquarters.export();
        let facts = |line: &Value| {
            json!([line["text"], line["site"], line["site_seq"], line["verdict"], line["state"], line["serious"]])
        };
        let expected = json!([
            ["Zoloft gives me nausea", "Norte", 1, "yes", "closed", true],
            ["Hola", "Norte", 3, null, "new", null]
        ]);
        assert_eq!(Value::from_iter(exported.iter().map(facts)), expected, "{order}");
        assert!(
            exported[0]["history"].as_array().unwrap().len() == 2 && !json!(exported).to_string().contains("Xiomara")
        );
        if order.starts_with('1') {
            let expected = [
                "4 new, 0 updated, 0 unchanged",
                "0 new, 1 updated, 3 unchanged",
                "0 new, 1 updated, 1 unchanged, 2 erased",
                "0 new, 0 updated, 2 unchanged",
                "0 new, 0 updated, 2 unchanged, 2 left out as erased",
            ];
            assert_eq!(said, expected);
        }
    }
}

#[test]
fn headquarters_own_edits_and_erasures_outlast_a_later_import_and_the_sites_news_still_arrives() {
    let (site, headquarters) = (Device::named("Norte"), Device::named("Sede"));
    let servers = [site.serve(), headquarters.serve()];
    let [there, here] = [0, 1].map(|index| servers[index].client.staff());
    for text in ["Zoloft gives me nausea", "Hola"] {
        servers[0].client.post(json!({"text": text})).ok();
    }
    let reaction = first_row(&there.make_case(1), "reactions");
    there.edit_case(3, json!({"sent": true}));
    site.export_to(&headquarters, "first");
    headquarters.import("first");
    // A case follows its first message.
    assert!(here.get("/v1/cases/2").ok()["due"].is_string());
    here.edit(1, json!({"verdict": "unsure", "state": "follow-up"}));
    here.edit_case(2, json!({"case": {"patient.age": 40, format!("{reaction}.meddra"): "10000001"}, "sent": true}));
    here.erase(3, "").ok();

    there.edit(1, json!({"verdict": "yes", "state": "closed", "note": "rang", "urgent": true}));
    there.edit_case(3, json!({"case": {"patient.age": 41, format!("{reaction}.outcome"): "fatal"}}));
    site.export_to(&headquarters, "second");
    assert_eq!(headquarters.import("second"), ["0 new, 2 updated, 0 unchanged, 1 left out as erased"]);
    let (record, case) = (here.record(1), here.get("/v1/cases/2").ok());
    assert_eq!(
        json!([record["verdict"], record["state"], record["urgent"], record["history"][1]["note"]]),
        json!(["unsure", "follow-up", true, "rang"])
    );
    assert_eq!(json!([case["case"]["patient.age"], case["follow_up"], case["serious"]]), json!([40, true, true]));
    assert_eq!(fields(&case, "reactions", "meddra"), ["10000001"]);

    there.erase(1, "&with_cases=true").ok();
    there.erase(2, "").ok();
    site.export_to(&headquarters, "none-left");
    assert_eq!(headquarters.import("none-left"), ["0 new, 0 updated, 0 unchanged, 2 erased"]);
    let sites = here.get("/v1/sites").ok();
    assert!(here.queue("").is_empty() && sites[0]["name"] == "Norte" && sites[0]["imported"]["time"].is_string());
}

#[test]
fn a_sites_codes_arrive_beside_headquarters_own_and_two_cases_of_one_message_count_once() {
    let (site, headquarters) = (Device::named("Norte"), Device::named("Sede"));
    let (server, own) = (site.serve(), headquarters.serve());
    server.client.post(json!({"text": "Zentravix gives me nausea and a headache"})).ok();
    server.stop();
    site.export_to(&headquarters, "first");
    headquarters.import("first");
    site.write("data/terms.txt", "[drug: isoniazid]\nZentravix");
    let server = site.serve();
    let [there, here] = [&server, &own].map(|server| server.client.staff());
    for (staff, index, words) in [(&here, 1, "cough"), (&there, 2, "fever")] {
        let mut coding = staff.record(1)["codings"][index].take();
        coding["concept"] = staff.get(&format!("/v1/concepts?label=reaction&q={words}")).ok()[0].take();
        staff.edit(1, json!({"codes": [coding]}));
        staff.make_case(1);
    }
    site.export_to(&headquarters, "second");
    headquarters.import("second first");
    let codings = here.record(1)["codings"].take();
    assert_eq!([0, 1, 2].map(|index| &codings[index]["concept"]["en"]), ["isoniazid", "cough", "fever"]);
    assert_eq!(
        (here.get("/v1/counts").ok()["reports"].take(), here.get("/v1/cases/2").ok()["shares_with"].take()),
        (json!(1), json!([3]))
    );

    let id = here.edit_case(2, json!({"sent": true}))["id"].as_str().unwrap().replace('-', "").to_uppercase();
    there.erase(1, "&with_cases=true").ok();
    site.export_to(&headquarters, "third");
    let said = String::from_utf8(headquarters.unlocking("import third").output().unwrap().stderr).unwrap();
    assert!(said.lines().count() == 1 && said.contains(&id), "{said}");
}

#[test]
fn a_released_export_is_imported_whole_and_an_erasure_that_kept_only_its_number_follows() {
    let (site, headquarters) = (Device::blank(), Device::new());
    std::fs::create_dir(site.path("data/keys")).unwrap();
    for name in ["messages.db", "keys/keyring"] {
        std::fs::copy(root().join(RELEASED).join(name), site.path("data").join(name)).unwrap();
    }
    let released = std::fs::read_to_string(root().join(RELEASED).join("export.jsonl")).unwrap();
    let old: Vec<Value> = released.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    site.write("data/tamiz.toml", format!("site = {}", old[0]["site"]));
    // As if the site had since erased a record 9, before its upgrade.
    let mut today = site.export();
    today[0]["erased"] = json!([{"seq": 9}]);
    headquarters.write("today", lines(&today));
    headquarters.write("released", released + &many_like(&old[0], 1, |_, line| line["seq"] = 9.into()));
    let said = headquarters.import("released today");
    assert!(
        said[0].starts_with("6 new") && said[1].starts_with("0 new") && said[1].ends_with(", 1 erased"),
        "{said:?}"
    );
    for (old, new) in old.iter().zip(headquarters.export()) {
        for key in ["id", "text", "site", "time", "sender", "answers", "state", "verdict", "labels", "spans", "damage"]
        {
            assert_eq!(old[key], new[key], "{key}");
        }
    }
}

#[test]
fn a_damaged_file_is_named_changes_nothing_and_stops_no_other() {
    let headquarters = Device::new();
    let [good, bad] = ["Norte", "Sur"].map(|name| Device::reporting_to(&headquarters, name));
    for site in [&good, &bad] {
        let server = site.serve();
        // Both sites' programs use the same ids, and those are no repeats.
        (0..3).for_each(|id| _ = server.client.post(json!({"id": id, "text": "Xiomara está mareada"})).ok());
    }
    good.export_encrypted_to(&headquarters, "good.age");
    bad.export_encrypted_to(&headquarters, "bad.age");
    bad.export_to(&headquarters, "bad");
    let (plain, sealed) = (headquarters.read("bad"), headquarters.bytes("bad.age"));
    let mut flipped = sealed.clone();
    flipped[sealed.len() / 2] ^= 1;
    let other_key = store::SecretKey::generate().unwrap().1;
    let for_other = bad.unlocking(&format!("export --format jsonl --encrypt-to {other_key}")).output().unwrap().stdout;
    let damaged: [(&str, Vec<u8>, &str); 9] = [
        ("cut-in-line", plain[..plain.len() - 40].into(), "line 3 is not a whole record"),
        ("cut-at-line", plain.split_inclusive('\n').take(2).collect::<String>().into(), "with 2 of 3 messages"),
        ("wrong-value", plain.replacen("\"new\"", "\"Xiomara\"", 1).into(), "line 1 is not a whole record"),
        ("empty", Vec::new(), "it is empty"),
        ("csv", stdout(&mut bad.unlocking("export --format csv")).into(), "it is not JSON Lines"),
        ("cut.age", sealed[..sealed.len() - 1].into(), "cannot be read to its end"),
        ("header.age", sealed[..60].into(), "cannot be read to its end"),
        ("flipped.age", flipped, "cannot be read to its end"),
        ("other.age", for_other, "encrypted to another key"),
    ];
    damaged.iter().for_each(|(name, bytes, _)| headquarters.write(name, bytes));
    let names = damaged.each_ref().map(|(name, ..)| *name).join(" ");
    let said = failure(&mut headquarters.unlocking(&format!("import --identity recovery.key {names} absent good.age")));
    for ((name, _, cause), line) in damaged.iter().zip(said.lines()) {
        assert!(line.contains(&format!("{name} was not imported")) && line.contains(cause), "{line}");
    }
    assert!(said.contains("10 of 11 files") && !said.contains("Xiomara"), "{said}");
    assert!(failure(&mut headquarters.unlocking("import bad.age")).contains("--identity"));
    assert_eq!(Vec::from_iter(headquarters.export().iter().map(|line| line["site"].clone())), ["Norte"; 3]);

    // As Windows saves what `age --decrypt` prints.
    let wide = format!("\u{feff}{}\r\n", plain.replace('\n', "\r\n"));
    headquarters.write("wide", Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(headquarters.import("wide bad.age"), ["3 new, 0 updated, 0 unchanged", "0 new, 0 updated, 3 unchanged"]);
    assert_eq!(headquarters.texts(), ["Xiomara está mareada"; 6]);
}

/// Kills imports of files of `count` records, at moments that are spread over the whole of an import.
fn kill_imports(rounds: u32, count: usize) {
    let (site, headquarters) = (Device::new(), Device::new());
    site.serve().client.post(json!({"text": "Zoloft gives me nausea"})).ok();
    let (line, mut random) = (site.export().remove(0), fastrand::Rng::with_seed(12));
    let stored = || store::Store::open(&headquarters.path("data")).unwrap().versions().unwrap().len();
    let (mut longest, mut finished) = (Duration::from_millis(200), 0);
    for _ in 0..rounds {
        headquarters.write("export", many_like(&line, count, |_, _| {}));
        let before = stored();
        let import = Process(headquarters.unlocking("import export").stdout(Stdio::null()).spawn().unwrap());
        sleep(longest.mul_f32(0.5 + random.f32() / 2.0));
        drop(import);
        let added = stored() - before;
        assert!(added == 0 || added == count, "{added} of {count}");
        // This keeps the kills near the commit, however fast the machine is.
        longest = longest.mul_f32(if added == 0 { 1.5 } else { 0.8 });
        finished += u32::from(added > 0);
    }
    headquarters.import("export");
    assert_eq!(stored() % count, 0);
    println!("{rounds} kills: {finished} files were whole and {} absent", rounds - finished);
}

#[test]
fn an_import_that_is_killed_leaves_all_of_its_file_or_none() {
    kill_imports(8, 150);
}

#[test]
#[ignore = "make check-import"]
fn an_import_that_is_killed_a_hundred_times_leaves_all_of_its_file_or_none() {
    kill_imports(100, 1_000);
}
