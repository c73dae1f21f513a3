use end_to_end::{json_lines, root, stdout, tamiz};

#[test]
fn the_built_in_model_screens_a_message_from_any_folder() {
    let folder = tempfile::tempdir().unwrap();
    let results = json_lines(tamiz().current_dir(&folder).args(["screen", "--text", "Zoloft gives me nausea"]));
    assert_eq!(results[0]["flags"]["ade"]["flagged"], true);
}

#[test]
fn the_committed_bundle_gives_its_recorded_results_here() {
    let said = stdout(tamiz().args(["model", "test"]).arg(root().join("models/default.tamiz")));
    assert!(said.contains("give their recorded results"), "{said}");
}

#[test]
fn both_models_find_a_report_at_the_end_of_twenty_thousand_characters() {
    let filler =
        ["We took the bus to the market and met my cousin there. ", "El sábado fuimos al mercado con mi prima. "];
    let reports = [("Zoloft gives me nausea", "Zoloft"), ("La metformina me da diarrea", "metformina")];
    for model in ["models/default.tamiz", "models/tiny.tamiz"] {
        for (filler, (report, drug)) in filler.into_iter().zip(reports) {
            let text = filler.repeat(20_000 / filler.len() + 1) + report;
            let result = &json_lines(tamiz().args(["screen", "--text", &text, "--model"]).arg(root().join(model)))[0];
            let last_drug = result["spans"].as_array().unwrap().iter().rfind(|span| span["label"] == "drug");
            assert_eq!(result["flags"]["ade"]["flagged"], true, "{model} on {report}");
            assert_eq!(last_drug.map(|span| &span["text"]), Some(&drug.into()), "{model} on {report}");
        }
    }
}
