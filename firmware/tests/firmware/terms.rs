//! Searching the terminology, and a site's own words.

use tamiz::Engine;

use crate::program::Folder;

const TERMS: &str = "# Our words\r\n[drug: rifampicina + isoniazid]\r\nLa Roja, Dotkombi-2\r\n\r\n\
    [reaction: SYMP:0000539]\r\nojos de canario\r\n[Medicamento nuevo: Té de boldo]\r\nboldito\r\n";

fn with_terms(terms: &str) -> (Engine, Vec<String>) {
    let mut engine = Engine::embedded().unwrap();
    let mistakes = engine.add_terms("terms.txt", terms);
    (engine, mistakes)
}

#[test]
fn a_sites_words_are_marked_and_linked_beside_the_terminologys() {
    let (engine, mistakes) = with_terms(TERMS);
    assert_eq!(mistakes, [""; 0]);
    let result = engine.screen("😟 Con LA ROJA y el te de boldo tengo náuseas, pero no ojos de canario").unwrap();
    let spans = result.spans.iter().map(|span| (&*span.text, &*span.concept.as_ref().unwrap().id, span.negated));
    let expected = [
        ("LA ROJA", "DB00951+DB01045", false),
        ("te de boldo", "SITE:te-de-boldo", false),
        ("náuseas", "SYMP:0000458", false),
        ("ojos de canario", "SYMP:0000539", true),
    ];
    assert_eq!(Vec::from_iter(spans), expected);

    let terminology = engine.terminology();
    let ingredients = terminology.ingredients(&terminology.link("drug", "dotkombi 2 tablets").unwrap());
    assert_eq!(
        Vec::from_iter(ingredients.iter().map(|drug| drug.es.as_deref().unwrap())),
        ["isoniazida", "rifampicina"]
    );
}

#[test]
fn a_wrong_line_of_a_sites_words_is_named_and_loses_only_its_own() {
    let terms = "stray\n[drug: zzyzxol]\nlost\n[pill: aspirin]\n[drug aspirin]\n[drug: aspirin]\nblanca, ??\n[drug: ibuprofen]\nBlanca, azul";
    let (engine, mistakes) = with_terms(terms);
    let lines: Vec<_> = mistakes.iter().map(|mistake| mistake.split(':').nth(1).unwrap()).collect();
    assert_eq!(lines, ["1", "2", "4", "5", "7", "9"], "{mistakes:?}");
    let linked = ["lost", "blanca", "azul"].map(|words| engine.terminology().link("drug", words)?.en);
    assert_eq!(linked, [None, Some("aspirin".into()), Some("ibuprofen".into())]);

    let run = Folder::new().with("terms.txt", terms).run(&["screen", "--terms", "terms.txt", "--text", "hola"]);
    assert!(
        run.status == 1 && run.stdout.is_empty() && run.stderr.contains("write [new drug: zzyzxol]"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_search_finds_a_concept_by_part_of_any_of_its_names_or_by_its_code() {
    let (engine, _) = with_terms(TERMS);
    for (label, query, name) in [
        ("drug", "aspir", "aspirin"),
        ("drug", "ISONIA", "isoniazid"),
        ("drug", "zolof", "sertraline"),
        ("drug", "DB01104", "sertraline"),
        ("drug", "dotko", "isoniazid + rifampicin"),
        ("reaction", "icteri", "jaundice"),
        ("reaction", "dolor de cab", "headache"),
        ("reaction", "yellow ey", "jaundice"),
    ] {
        let found = engine.terminology().search(label, query, 3);
        assert!(found.iter().any(|concept| concept.en.as_deref() == Some(name)), "{query}: {found:?}");
    }
    assert_eq!(engine.terminology().search("drug", " ?", 3), []);
    let found = engine.terminology().search("reaction", "hepat", 20);
    assert_eq!(found.iter().filter(|concept| concept.name == "hepatitis").count(), 1);
    let combination = |text| Some(engine.terminology().combination(text)?.id);
    assert_eq!(["rifampicina/INH", "INH/zzyzxol"].map(combination), [Some("DB00951+DB01045".into()), None]);
}
