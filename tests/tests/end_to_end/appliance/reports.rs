//! Reports out: E2B, the line listing and the analysts' export. The MedDRA codes here are made up.

pub mod e2b_file;

use std::collections::HashMap;
use std::fs;
use std::thread::sleep;
use std::time::Duration;

use end_to_end::{root, stdout};
use serde_json::{Value, json};
use tables::{Kind, Table};

use self::e2b_file::{DRUGS, E2bFile, REACTIONS};
use super::browser::{Browser, TOUCH_SCREEN};
use super::bundles::Signer;
use super::device::{Client, Device, PASSPHRASE, Server, failure};
use super::pages::sign_in;
use super::signing::on_host;

const SETTINGS: &str = "idle_seconds = 3600\n[e2b]\ncountry = 'PE'\nreceiver = 'CENTRO'\nmeddra_version = '27.1'\n";
const TELEPHONE: &str = "+12025550114";

struct Clinic {
    staff: Client,
    server: Server,
    device: Device,
}

impl Clinic {
    fn new(settings: &str) -> Self {
        let device = Device::new();
        device.configure(settings);
        let server = device.serve();
        Self { staff: server.client.staff(), server, device }
    }

    /// Makes a case of a new message, and gives its number.
    fn case_of(&self, message: Value) -> i64 {
        let text = message["text"].clone();
        self.server.client.post(message).ok();
        let newest = self.device.export().into_iter().rfind(|record| record["text"] == text).unwrap();
        self.staff.make_case(newest["seq"].as_i64().unwrap())["seq"].as_i64().unwrap()
    }

    /// Makes a whole case, with `fields` laid over it. Nothing in it depends on what the model finds.
    fn case(&self, fields: Value) -> i64 {
        self.server.client.post(json!({"id": "only", "text": "Hello", "sender": TELEPHONE})).ok();
        let seq = self.staff.make_case(1)["seq"].as_i64().unwrap();
        let mut whole = json!({
            "patient.initials": "AB", "narrative": "She took it and got a rash.", "drugs.1.name": "isoniazid",
            "reactions.1.words": "rash", "reactions.1.meddra": "10000001",
        });
        whole.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.staff.edit_case(seq, json!({"case": whole}));
        seq
    }
}

/// The file that the command writes with these further options, and what it says.
fn e2b(device: &Device, options: &[&str]) -> (E2bFile, String) {
    let output = device.unlocking("export --format e2b").args(options).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    (E2bFile::new(String::from_utf8(output.stdout).unwrap()), said)
}

/// The path of a reaction's seriousness criterion or outcome, by ICH's code for that.
fn detail(code: u8) -> String {
    format!("{REACTIONS}//observation[code/@code='{code}']/value")
}

#[test]
fn a_death_a_pregnancy_a_lot_several_drugs_and_odd_characters_make_a_valid_file_that_holds_them_all() {
    let clinic = Clinic::new(SETTINGS);
    clinic.case(json!({
        "patient.initials": null, "patient.age": 7, "patient.age_unit": "months", "patient.sex": "male",
        "reporter.name": "Dr Quispe", "reporter.qualification": "physician", "received": "2026-02-03",
        "drugs.1.name": "pentavalente", "drugs.1.lot": "AB-123/4", "drugs.1.action": "not-applicable",
        "reactions.1.serious": ["death", "hospitalisation"],
        "reactions.2.meddra": " 10000002 ", "reactions.2.outcome": "fatal",
        "reactions.3.meddra": "10000003", "reactions.3.outcome": "recovered",
    }));
    clinic.case(json!({
        "patient.pregnant": true, "reporter.name": "Rosa Mamani", "narrative": "Tomé las pastillas y me dio ictericia.",
        "drugs.0.name": "ácido fólico", "drugs.0.role": "concomitant", "drugs.3.role": "suspect",
        "drugs.1.dose": "300 mg al día", "drugs.1.started": "2025", "drugs.1.stopped": "2026-02",
        "drugs.1.indication": "tuberculosis", "drugs.1.action": "withdrawn",
        "drugs.2.concept": {"id": "DB00339+DB01045", "name": "pyrazinamide + rifampin"},
        "reactions.1.words": "ictericia", "reactions.1.onset": "2026-01-31",
    }));
    let odd = "<b>&amp; ]]> \"🤢\" 'ñ'";
    clinic.case(json!({
        "narrative": format!("{odd}\r\n\u{0}\u{1b}\u{ffff} 202-555-0114"), "patient.initials": odd, "drugs.1.name": odd,
        "drugs.1.lot": odd, "reactions.1.words": "🤢".repeat(250),
    }));

    let (file, said) = e2b(&clinic.device, &[]);
    assert!(said.contains("3 written (#2, #3, #4), 0 held back"), "{said}");
    let optional =
        "C.2.r.1.4 D.2.2a D.2.2b D.5 E.i.1.1a E.i.1.1b E.i.4 G.k.2.3.r.1 G.k.4.r.7 G.k.4.r.8 G.k.7.r.1 G.k.8";
    file.check_against_standard(&Vec::from_iter(optional.split(' ')));

    let expedited = "//observationEvent[code/@code='23']/value/@value";
    let names = format!("{DRUGS}/consumable//kindOfProduct/name");
    let expected: &[(usize, &str, &[&str])] = &[
        (1, "/sender//id/@extension", &["Clínica Sur"]),
        (1, "/receiver//id/@extension", &["CENTRO"]),
        (1, "//investigationEvent/effectiveTime/low/@value", &["20260203"]),
        (1, expedited, &["true"]),
        (1, "//player1/name/@nullFlavor", &["UNK"]),
        (1, "//administrativeGenderCode/@code", &["1"]),
        (1, "//value[@unit='mo']/@value", &["7"]),
        (1, "//assignedPerson//family", &["Dr Quispe"]),
        (1, "//asQualifiedEntity/code/@code", &["1"]),
        (1, "//lotNumberText", &["AB-123/4"]),
        (1, &format!("{REACTIONS}/value[@codeSystemVersion='27.1']/@code"), &["10000001", "10000002", "10000003"]),
        (1, &format!("{}/@*[name()!='type']", detail(34)), &["true", "true", "NI"]),
        (1, &format!("{}/@*[name()!='type']", detail(33)), &["true", "NI", "NI"]),
        (1, &format!("{}/@code", detail(27)), &["5", "5", "1"]),
        (1, "//originalText/@language", &["eng"]),
        (2, expedited, &["false"]),
        (2, "//observation[code/@code='18']/value", &["The patient was pregnant."]),
        (2, "//asQualifiedEntity/code/@nullFlavor", &["UNK"]),
        (2, "//family/@nullFlavor", &["MSK"]),
        (2, &names, &["isoniazid", "pyrazinamide + rifampin", "ácido fólico"]),
        (2, "//ingredientSubstance/name", &["pyrazinamide", "rifampin"]),
        (2, "//causalityAssessment/value/@code", &["1", "1", "2"]),
        (2, "//substanceAdministration/text", &["300 mg al día"]),
        (2, "//substanceAdministration/effectiveTime/*/@value", &["2025", "202602"]),
        (2, "//observation[code/@code='19']//originalText", &["tuberculosis"]),
        (2, "//act/code/@code", &["1", "0", "0"]),
        (2, &format!("{REACTIONS}/effectiveTime/low/@value"), &["20260131"]),
        (2, "//originalText[@language='spa']", &["ictericia"]),
        (3, "//investigationEvent/text", &[&format!("{odd}\r\n\u{fffd}\u{fffd}\u{fffd} [contact withheld]")]),
        (3, &names, &[odd]),
        (3, "//player1/name", &[odd]),
        (3, "//originalText[@language='und']", &[&"🤢".repeat(250)]),
    ];
    for (place, path, values) in expected {
        assert_eq!(file.in_case(*place, path), *values, "{path} in case {place}");
    }
    assert!(!file.xml.contains("5550114") && !file.xml.contains("Mamani"));
}

#[test]
fn a_case_is_due_until_it_is_sent_and_its_follow_up_keeps_its_id_also_at_headquarters() {
    let clinic = Clinic::new(SETTINGS);
    let [first, second] = [(); 2].map(|()| clinic.case(json!({})));
    let latest_news = |file: &E2bFile| file.text("//availabilityTime/@value");
    let (initial, _) = e2b(&clinic.device, &[]);
    let ids = initial.ids();
    assert!(ids.len() == 2 && ids[0] != ids[1] && ids[0].starts_with("PE-CLINICASUR-"), "{ids:?}");

    // The time of the latest news is to the second.
    sleep(Duration::from_secs(1));
    [first, second].into_iter().for_each(|seq| _ = clinic.staff.edit_case(seq, json!({"sent": true})));
    assert!(failure(&mut clinic.device.unlocking("export --format e2b")).contains("--all"));
    let (again, _) = e2b(&clinic.device, &["--all"]);
    assert_eq!((again.ids(), latest_news(&again)), (ids.clone(), latest_news(&initial)));
    assert_eq!(e2b(&clinic.device, &["--case", &second.to_string()]).0.ids(), ids[1..]);
    assert!(failure(&mut clinic.device.unlocking("export --format e2b --case 1")).contains("no case #1"));
    assert!(failure(&mut clinic.device.unlocking("export --format csv --case 2")).contains("--format e2b"));

    clinic.staff.edit_case(first, json!({"case": {"reactions.1.outcome": "recovered"}}));
    clinic.device.write("data/tamiz.toml", format!("site = 'Renamed'\n{SETTINGS}"));
    let (follow_up, said) = e2b(&clinic.device, &[]);
    follow_up.check_against_standard(&[]);
    assert_eq!(follow_up.in_case(1, "//investigationEvent/id/@extension"), [&*ids[0]; 2]);
    assert!(latest_news(&follow_up) > latest_news(&initial) && said.contains("1 left out as sent"), "{said}");

    let headquarters = Device::new();
    headquarters.write("data/tamiz.toml", format!("site = 'Sede'\n{SETTINGS}"));
    headquarters.write("site.jsonl", stdout(&mut clinic.device.unlocking("export --format jsonl")));
    stdout(&mut headquarters.unlocking("import site.jsonl"));
    let (relayed, _) = e2b(&headquarters, &[]);
    assert_eq!((relayed.ids(), latest_news(&relayed)), (ids, latest_news(&follow_up)));
    assert_eq!(relayed.text("//representedOrganization/name"), "Sede");
}

#[test]
fn a_case_that_a_centre_would_refuse_is_named_with_its_fault_and_the_whole_ones_are_written() {
    let clinic = Clinic::new(SETTINGS);
    let faults = [
        (json!({"patient.initials": " "}), "the patient is missing"),
        (json!({"reporter.contact": null}), "the reporter is missing"),
        (json!({"drugs.1.role": "concomitant"}), "a suspect drug is missing"),
        (json!({"reactions.1.words": null, "reactions.1.meddra": null}), "a reaction is missing"),
        (json!({"narrative": "\n"}), "the narrative is missing"),
        (json!({"drugs.2.lot": "7"}), "the name of drug 2 is missing"),
        (
            json!({"reactions.2.concept": {"id": "18165001", "name": "Jaundice"}}),
            "the MedDRA code of reaction 2 is missing",
        ),
        (json!({"reactions.1.meddra": "1000001"}), "the MedDRA code of reaction 1 is not eight digits"),
        (json!({"drugs.1.lot": "7".repeat(36)}), "the lot of drug 1 has more than 35 characters"),
        (json!({"reactions.1.onset": "2999"}), "the onset of reaction 1 is in the future"),
        (
            json!({"drugs.1.started": "2026-03", "drugs.1.stopped": "2026-02-28"}),
            "the end of drug 1 is before its start",
        ),
        (
            json!({"reactions.1.serious": ["death"], "reactions.1.outcome": "recovered"}),
            "the outcome of reaction 1 is not fatal",
        ),
    ];
    let lines = faults.map(|(fields, fault)| format!("case #{} is held back:\n  {fault}", clinic.case(fields)));

    let refusal = failure(&mut clinic.device.unlocking("export --format e2b --plain --output none.xml"));
    assert!(refusal.contains("no case is whole") && !clinic.device.path("none.xml").exists(), "{refusal}");
    assert_eq!(clinic.staff.get("/v1/export?format=e2b").status, 400);

    clinic.case(json!({"drugs.1.started": "2026-03-15", "drugs.1.stopped": "2026-03"}));
    let (file, said) = e2b(&clinic.device, &[]);
    assert_eq!(file.ids().len(), 1);
    lines.iter().for_each(|line| assert!(said.contains(line) && refusal.contains(line), "{line}\n{said}"));
    let from_page = clinic.staff.get("/v1/export?format=e2b");
    assert_eq!(from_page.headers["tamiz-held-back"], "12");
    assert_eq!(E2bFile::new(String::from_utf8(from_page.bytes).unwrap()).ids(), file.ids());
}

#[test]
fn a_fresh_folder_is_told_the_lines_to_add_and_they_are_enough() {
    let clinic = Clinic::new("[sms]\nsettle_seconds = 1\n");
    clinic.case(json!({}));
    let refusal = failure(&mut clinic.device.unlocking("export --format e2b"));
    let lines: Vec<_> = refusal.lines().filter(|line| line.trim().starts_with("e2b.")).collect();
    assert_eq!(lines.len(), 3, "{refusal}");
    let settings = clinic.device.read("data/tamiz.toml") + &lines.join("\n");
    clinic.device.write("data/tamiz.toml", settings);
    assert_eq!(e2b(&clinic.device, &[]).0.ids().len(), 1);

    clinic.device.configure(&SETTINGS.replace("'PE'", "'Peru'"));
    let refusal = failure(&mut clinic.device.unlocking("export --format e2b"));
    assert!(refusal.contains("two capitals") && !refusal.contains("e2b.receiver"), "{refusal}");
}

#[test]
fn a_concepts_code_is_meddras_only_if_the_settings_say_so_of_the_terminology_in_use() {
    let clinic = Clinic::new(SETTINGS);
    let coded = |id| json!({"reactions.1.meddra": null, "reactions.1.concept": {"id": id, "name": "Rash"}});
    let [listed, unlisted] = ["10000007", "10509002"].map(|id| clinic.case(coded(id)));
    let Clinic { device, server, .. } = clinic;
    server.stop();
    device.write("terms.csv", "label,id,name\nreaction,10000007,Rash\n");
    let mut replace = on_host(&device, "terminology replace --out site.tamiz");
    stdout(replace.arg(root().join("models/default.tamiz")).arg("terms.csv"));
    Signer::trusted_by(&device).install(&device, &fs::read(device.path("site.tamiz")).unwrap(), 1);
    assert!(failure(&mut device.unlocking("export --format e2b")).contains("e2b.meddra_terminology"));

    device.configure(&format!("{SETTINGS}meddra_terminology = true"));
    let (file, said) = e2b(&device, &[]);
    assert_eq!(file.text(&format!("{REACTIONS}/value/@code")), "10000007");
    assert!(said.contains(&format!("written (#{listed})")) && said.contains(&format!("#{unlisted} is held")), "{said}");
}

#[test]
fn the_line_listing_has_a_row_for_each_case_and_its_text_stays_text() {
    let clinic = Clinic::new(SETTINGS);
    clinic.case(json!({"patient.initials": "=1+1", "patient.age": 7, "drugs.2.name": "a;b", "drugs.2.lot": "007"}));
    clinic.case(json!({"reactions.1.meddra": null, "drugs.1.lot": "007", "narrative": format!("Ring {TELEPHONE}")}));
    stdout(&mut clinic.device.unlocking("export --format listing --plain --output cases.xlsx"));
    clinic.device.write("page.xlsx", clinic.staff.get("/v1/export?format=listing").bytes);

    for name in ["cases.xlsx", "page.xlsx"] {
        let table = Table::open(&clinic.device.path(name), &tables::Options::default()).unwrap();
        let rows: Vec<_> = table.map(Result::unwrap).collect();
        let column = |name| rows.iter().map(|row| row.get(name).unwrap()).collect::<Vec<_>>();
        assert_eq!(column("Patient"), ["=1+1", "AB"]);
        assert_eq!(column("Suspect drugs"), ["isoniazid; a,b", "isoniazid"]);
        assert_eq!(column("Lots"), ["?; 007", "007"]);
        assert_eq!(column("Narrative")[1], "Ring [contact withheld]");
        assert!(column("Lacks for E2B")[0].is_empty() && column("Lacks for E2B")[1].contains("MedDRA"));
        assert_eq!(column("Messages"), ["1", "1"]);
        let kinds = ["Patient", "Age", "Due"].map(|name| rows[0].kind(rows[0].columns.named(name).unwrap().unwrap()));
        assert_eq!(kinds, [Kind::Text, Kind::Number, Kind::Date]);
    }
}

#[test]
fn analysts_get_codes_days_and_people_but_nobodys_words_or_number() {
    let clinic = Clinic::new("");
    let text = "Zoloft gives me nausea, says SECRET";
    let case = clinic
        .case_of(json!({"text": text, "sender": TELEPHONE, "id": "SECRET", "received": "SECRET", "ward": "SECRET"}));
    clinic.server.client.post(json!({"text": "Hello SECRET", "sender": "1 202 555 0114"})).ok();
    clinic.server.client.post(json!({"text": "Hello", "sender": "SECRET@example.org"})).ok();
    let uncoded = json!([{"label": "drug", "text": "SECRET", "suspect": true}]);
    let edit = json!({"revision": 1, "verdict": "yes", "note": "SECRET", "codes": uncoded});
    clinic.staff.send("PATCH", "/v1/messages/1", edit).ok();
    let texts = "patient.initials reporter.name narrative drugs.x.name drugs.x.dose drugs.x.lot drugs.x.indication \
        reactions.x.words reactions.x.meddra";
    let mut fields: Value = texts.split(' ').map(|path| (path, "SECRET")).collect();
    (fields["patient.age"], fields["reactions.x.outcome"]) = (json!(41), json!("fatal"));
    clinic.staff.edit_case(case, json!({"case": fields, "note": "SECRET"}));

    let csv = stdout(&mut clinic.device.unlocking("export --format analysts"));
    assert_eq!(clinic.staff.get("/v1/export?format=analysts").bytes, csv.as_bytes());
    let id = clinic.device.export()[0]["id"].as_str().unwrap().to_owned();
    for private in ["secret", "0114", "ana", "zoloft", "hello", &id] {
        assert!(!csv.to_lowercase().contains(private), "{private} is in {csv}");
    }
    let mut reader = csv::Reader::from_reader(csv.trim_start_matches('\u{feff}').as_bytes());
    let rows: Vec<HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    let column = |name: &str| rows.iter().map(|row| row[name].as_str()).collect::<Vec<_>>();
    assert_eq!(column("kind"), ["message", "case", "message", "message"]);
    assert_eq!((column("person"), column("cases")), (vec!["2", "2", "2", "4"], vec!["2", "", "", ""]));
    assert_eq!(column("drug_names")[..2], ["sertraline", "sertraline; ?"]);
    assert_eq!([&rows[0]["verdict"], &rows[0]["flags"], &rows[0]["uncoded"]], ["yes", "ade", "1"]);
    assert_eq!(
        [&rows[1]["age"], &rows[1]["reaction_outcomes"], &rows[1]["serious_reasons"]],
        ["41", "?; fatal", "death"]
    );
    assert!(rows.iter().all(|row| row["site"] == "Clínica Sur" && row["day"].len() == "2027-01-02".len()));
}

#[test]
fn only_a_manager_gets_a_report_and_a_file_must_say_whether_it_is_encrypted() {
    let clinic = Clinic::new(SETTINGS);
    clinic.case(json!({}));
    stdout(&mut clinic.device.unlocking("staff add Bo --role reviewer --new-passphrase-file passphrase"));
    let reviewer = clinic.server.client.signed_in("Bo", PASSPHRASE);
    assert_eq!(reviewer.get("/v1/export/e2b").status, 403);
    for format in ["e2b", "listing", "analysts"] {
        assert_eq!(reviewer.get(&format!("/v1/export?format={format}")).status, 403);
        let export = format!("export --format {format} --output {format}");
        assert!(failure(&mut clinic.device.unlocking(&export)).contains("--encrypt"));
        stdout(clinic.device.unlocking(&export).arg("--encrypt"));
        assert!(fs::read(clinic.device.path(format)).unwrap().starts_with(b"age-encryption.org"));
    }
}

#[test]
fn the_page_writes_e2b_marks_what_is_unchanged_as_sent_and_leads_to_what_is_lacking() {
    let (clinic, browser) = (Clinic::new(SETTINGS), Browser::new());
    let [sent, changed] = [(); 2].map(|()| clinic.case(json!({})));
    clinic.case(json!({"reactions.1.meddra": null}));
    browser.resize(TOUCH_SCREEN);
    browser.go(&clinic.server.client.address, "/staff");
    browser.click("header [lang=es]");
    sign_in(&browser);
    for control in ["nav [data-value=device]", "[name=format][value=e2b]", "[name=encrypt]", ".export .primary"] {
        browser.click(control);
    }
    assert_eq!(E2bFile::new(fs::read_to_string(browser.download("xml")).unwrap()).ids().len(), 2);
    browser.shows("Reacción 1 · Código MedDRA: falta");

    clinic.staff.edit_case(changed, json!({"case": {"patient.age": 7}}));
    browser.click(".export .mark-sent");
    browser.shows(&format!(
        "Marcados como enviados: #{sent}. Sin marcar, porque cambiaron tras la exportación: #{changed}."
    ));
    assert_eq!(clinic.staff.get("/v1/export/e2b").ok()["already_sent"], 1);

    browser.click(".held-back .item");
    browser.wait_for(".e2b-faults");
    browser.type_into("[name='reactions.1.meddra']", "10000001");
    browser.click(".case .primary");
    browser.until("!document.querySelector('.e2b-faults')");
}
