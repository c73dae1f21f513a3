//! Whole runs from a recipe.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Folder, TINY, made_up};

#[test]
fn a_recipe_gives_a_bundle_that_agrees_with_its_network_and_a_report() {
    let folder = Folder::with_recipe(TINY);
    let (_, said) = folder.run("train recipe.toml --out run");
    assert!(said.contains("errors: 0") && said.contains("on the CPU"), "{said}");
    assert!(folder.accuracy("run/model.tamiz") > 0.95);
    assert_eq!(folder.accuracy("run"), folder.accuracy("run/model.tamiz"));
    assert!(folder.run("eval run/model.tamiz dev.jsonl").0.contains("reaction"));
    assert!(folder.path("run/report.html").exists() && !folder.path("run/checkpoint").exists());
}

#[test]
fn a_killed_run_resumes_and_ends_with_the_same_weights() {
    let (folder, train) = (Folder::with_recipe(TINY), "train recipe.toml --set training.epochs=12 --out");
    folder.run(&format!("{train} whole"));

    let mut run = folder.command(&format!("{train} killed")).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("epoch 2 ")));
    run.kill().unwrap();
    run.wait().unwrap();

    assert!(folder.refusal("train recipe.toml --out killed").contains("unfinished run of another recipe"));
    assert!(folder.run(&format!("{train} killed")).1.contains("resuming after"));
    assert!(folder.read("killed/model.tamiz") == folder.read("whole/model.tamiz"));
}

#[test]
fn folds_train_as_jobs_of_their_own_and_the_last_makes_the_ensemble() {
    let folder = Folder::with_recipe(&format!("folds = 3\n{TINY}"));
    for member in [3, 1] {
        folder.run(&format!("train recipe.toml --out run --member {member}"));
    }
    assert!(folder.refusal("eval run dev.jsonl").contains("no finished run"));
    folder.run("train recipe.toml --out run --member 2");
    assert!(folder.accuracy("run") > 0.9);
    assert!(folder.read("run/member-1/model.tamiz") != folder.read("run/member-2/model.tamiz"));

    folder.run("gather run/member-1 run/member-2/model.tamiz run/member-3 --out mixed");
    assert!(folder.accuracy("mixed") > 0.9);
}

#[test]
fn a_run_can_shorten_the_vocabulary_that_it_starts_from() {
    let folder = Folder::with_recipe(TINY);
    folder.run("train recipe.toml --out long");
    folder.run("train recipe.toml --out short --set start=long --set transformer= --set text.pieces=2000");
    assert!(folder.accuracy("short/model.tamiz") > 0.95);
    assert!(folder.read("short/model.tamiz").len() + 4_000 * 32 < folder.read("long/model.tamiz").len());
}

#[test]
fn a_file_that_is_listed_twice_makes_no_word_more_common() {
    let folder = Folder::with_recipe(TINY);
    let train = "train recipe.toml --set training.epochs=1 --set text.compounds=true";
    folder.run(&format!("{train} --out once"));
    folder.run(&format!("{train} --out twice --set train=[{{path='train.jsonl'}},{{path='train.jsonl'}}]"));
    for file in ["compounds.bin", "vocabulary.bin"] {
        assert!(folder.read(&format!("once/model/{file}")) == folder.read(&format!("twice/model/{file}")), "{file}");
    }
}

#[test]
fn start_refuses_each_key_that_it_would_ignore() {
    let folder = Folder::with_recipe(TINY);
    folder.run("train recipe.toml --out first --set training.epochs=1");
    for (options, key) in [
        ("", "transformer"),
        ("--set transformer= --set hta.units=8", "hta"),
        ("--set transformer= --set pretraining=[{}]", "pretraining"),
        ("--set transformer= --set text.compounds=true", "text.compounds"),
        ("--set transformer= --set text.rules.keep_handles=true", "text.rules"),
    ] {
        let said = folder.refusal(&format!("train recipe.toml --out second --set start=first {options}"));
        assert!(said.contains(&format!("--set {key}=")), "{said}");
    }
}

#[test]
fn averaging_ends_between_the_first_weights_and_the_trained_ones() {
    let folder = Folder::with_recipe(TINY);
    let [trained, first, between] = ["", "1.0", "0.25"].map(|share| {
        folder.run(&format!("train recipe.toml --out run --set training.epochs=1 --set training.average={share}"));
        let mut weights = host_trainer::files::read_tensors(&folder.path("run/model/weights.safetensors")).unwrap();
        weights.remove("layers.0.up.weight").unwrap()
    });
    assert!(!trained.allclose(&first, 0.0, 1e-3, false));
    assert!(between.allclose(&(trained * 0.75 + first * 0.25), 0.0, 1e-6, false));
}

#[test]
fn mining_puts_a_wrongly_labelled_row_first() {
    let (folder, mut rows) = (Folder::with_recipe(TINY), made_up(20));
    folder.run("train recipe.toml --out run");
    rows[12].labels = rows[13].labels.clone();
    folder.write_rows("rows.jsonl", &rows);
    let (hardest, _) = folder.run("mine run rows.jsonl --rows 2");
    assert!(hardest.lines().count() == 2 && hardest.lines().next().unwrap().contains(&rows[12].text), "{hardest}");
    assert!(!folder.run("mine run rows.jsonl --skip 1").0.contains(&rows[12].text));
}

#[test]
fn asking_for_cuda_where_there_is_none_is_an_error() {
    let folder = Folder::with_recipe(TINY);
    assert!(folder.refusal("train recipe.toml --out run --device cuda").contains("finds no GPU"));
    assert!(!folder.path("run").exists());
}

#[test]
fn a_faulty_recipe_is_refused_with_its_cause() {
    let cases = [
        ("--set training.epoch=3", "unknown field `epoch`"),
        ("--set training.epochs=0", "1 or more"),
        ("--set train.0.path=absent.jsonl", "absent.jsonl"),
        ("--set train.3.share=2", "list of 1"),
        ("--set hta.units=8", "give one of"),
        ("--member 1", "folds or members"),
    ];
    let folder = Folder::with_recipe(TINY);
    for (options, cause) in cases {
        let said = folder.refusal(&format!("train recipe.toml --out run {options}"));
        assert!(said.contains(cause), "{options}: {said}");
    }
}

#[test]
fn every_recipe_in_the_repository_can_be_read() {
    for folder in ["", "experiments", "smm4h"] {
        let entries = crate::repository().join("models/recipes").join(folder).read_dir().unwrap();
        for path in entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
            let recipe = host_trainer::recipe::Recipe::load(&path, &[]).unwrap();
            assert!((0..recipe.members.len()).all(|index| recipe.member(index).is_ok()), "{}", path.display());
        }
    }
}

#[test]
fn included_entries_and_lists_of_paths_are_spelt_out_before_any_change() {
    let folder = tempfile::tempdir().unwrap();
    let (recipe, included) = (folder.path().join("recipe.toml"), folder.path().join("more.toml"));
    let load = |change: &str| host_trainer::recipe::Recipe::load(&recipe, &[change.into()]);
    std::fs::write(&recipe, "include = ['more.toml']\n[hta]\n[[train]]\npaths = ['a', 'b']\nshare = 0.5").unwrap();
    std::fs::write(&included, "[[train]]\npath = 'c'").unwrap();
    let entries = load("train.1.share=2").unwrap().train;
    let entries = Vec::from_iter(entries.iter().map(|entry| (entry.path.to_str().unwrap(), entry.share)));
    assert_eq!(entries, [("a", 0.5), ("b", 2.0), ("c", 1.0)]);

    assert!(format!("{:#}", load("train.0.paths=['d']").unwrap_err()).contains("write them in the recipe"));
    std::fs::write(&included, "seed = 2").unwrap();
    assert!(format!("{:#}", load("name=x").unwrap_err()).contains("more.toml: it has seed"));
}
