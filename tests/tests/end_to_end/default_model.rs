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
