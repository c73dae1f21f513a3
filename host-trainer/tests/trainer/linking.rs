//! A network that names the concepts of wordings which its terminology does not know.

use crate::{DAYS, DRUGS, Folder, TINY};

const TERMS: &str = "label,id,name,term,source
reaction,R1,rash,,
reaction,R2,cough,,
reaction,,vague,peculiar,model-written
";

const LINKS: &str = "wording,name\nred blotches,rash\nhacking,cough\nbother,\npeculiar,cough\n";

/// Each reaction of the made-up rows, and the code that it should get.
const REACTIONS: [(&str, Option<&str>); 5] =
    [("rash", Some("R1")), ("red blotches", Some("R1")), ("hacking", Some("R2")), ("bother", None), ("peculiar", None)];

fn folder() -> Folder {
    let line = |number: usize| {
        let (day, drug, (reaction, _)) = (DAYS[number % 7], DRUGS[number % 6], REACTIONS[number % 5]);
        format!("a|ade|On {day} {drug} gave me [r:{reaction}]\n")
    };
    let folder = Folder::new();
    folder.write("rows.txt", "# flags: ade\n# marks: r=reaction\n".to_owned() + &String::from_iter((0..150).map(line)));
    folder.write("terms.csv", TERMS);
    folder.write("links.csv", LINKS);
    let text = "text = { concepts = 'terms.csv', links = 'links.csv', window = 12 }";
    folder.write("recipe.toml", format!("train = [{{ path = 'rows.txt' }}]\n{text}\n{TINY}"));
    folder
}

/// The codes of the reactions in `text`.
fn codes(folder: &Folder, bundle: &str, text: &str) -> Vec<Option<String>> {
    let spans = folder.engine(bundle).screen(text).unwrap().spans;
    spans.into_iter().map(|span| span.concept.map(|concept| concept.id)).collect()
}

#[track_caller]
fn assert_links(folder: &Folder, bundle: &str) {
    for (reaction, code) in REACTIONS {
        let text = format!("On Friday aspirin gave me {reaction}");
        assert_eq!(codes(folder, bundle, &text), [code.map(String::from)], "{reaction}");
    }
}

#[test]
fn a_model_links_by_meaning_and_still_does_when_it_is_continued_or_given_other_codes() {
    let folder = folder();
    folder.run("train recipe.toml --out run --set training.epochs=8");
    assert_eq!(folder.engine("run/model.tamiz").terminology().link("reaction", "hacking"), None);
    assert_links(&folder, "run/model.tamiz");

    let from_bundle = "--set start=run/model.tamiz --set transformer= --set text= --set training.epochs=1";
    folder.run(&format!("train recipe.toml --out continued {from_bundle} --set training.learning_rate=1e-4"));
    assert_links(&folder, "continued/model.tamiz");

    folder.write("own.csv", "label,id,name\nreaction,10011224,Cough\n");
    folder.run("terminology replace run/model.tamiz own.csv --out site.tamiz");
    assert_eq!(codes(&folder, "site.tamiz", "On Friday aspirin gave me hacking"), [Some("10011224".into())]);
    assert_eq!(codes(&folder, "site.tamiz", "On Friday aspirin gave me red blotches"), [None]);
}

#[test]
fn averaging_does_not_take_the_linker_back_to_its_random_start() {
    let folder = folder();
    let [trained, averaged] = ["", "1.0"].map(|share| {
        folder.run(&format!("train recipe.toml --out run --set training.epochs=1 --set training.average={share}"));
        let mut weights = host_trainer::files::read_tensors(&folder.path("run/model/weights.safetensors")).unwrap();
        weights.remove("heads.concepts.weight").unwrap()
    });
    assert!(trained.equal(&averaged));
}

#[test]
fn links_need_a_terminology_that_has_their_names() {
    let folder = folder();
    assert!(folder.refusal("train recipe.toml --out run --set text.concepts=").contains("add text.concepts"));
    folder.write("links.csv", format!("{LINKS}sniffles,a cold\n"));
    let said = folder.refusal("train recipe.toml --out run");
    assert!(said.contains(r#"links.csv:6: the terminology has no reaction "a cold""#), "{said}");
}
