use anyhow::Result;
use corpus::terminology::{self, Term, build, replace, written};
use lexicon::concepts::Concepts;

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Term>> {
    let file = tempfile::Builder::new().suffix(".csv").tempfile()?;
    std::fs::write(&file, bytes)?;
    terminology::read(file.path())
}

const OWN: &str =
    "label,id,name,term\nreaction,007,Urticaria,\nreaction,008,Pain in arm,sore arm\nreaction,009,Gout,\n";

#[test]
fn terms_come_back_from_their_file_as_they_were() {
    let mut csv = Vec::new();
    terminology::write(&written(), &mut csv).unwrap();
    assert!(read(csv).unwrap() == written());
}

#[test]
fn a_spanish_spreadsheet_gives_the_same_terms() {
    let file = "\u{feff}Términos;;;\r\n\r\nCódigo;Etiqueta;Nombre;Término\r\n007; Reaction ;Urticaria;\r\n;;;\r\n";
    assert_eq!(read(file).unwrap(), read(OWN).unwrap()[..1]);
}

#[test]
fn a_faulty_table_is_refused_with_its_line() {
    for (file, expected) in [
        ("label,pt,name\nreaction,1,Rash\n", "no column is named \"id\""),
        ("label,id,name\nreaction,1,Rash\nreaction,,Itch\n", ":3: the id is empty"),
        ("label,id,name\nreaction,1.23E+11,Rash\n", ":2: a spreadsheet has rounded the id"),
        ("label,id,name\n", "has no terms"),
    ] {
        let error = format!("{:#}", read(file).unwrap_err());
        assert!(error.contains(expected), "{error}");
    }
    let error = build(&read("label,id,name\nreaction,1,Rash\nreaction,1,Itch\n").unwrap()).unwrap_err();
    assert!(error.to_string().contains("is named both \"Rash\" and \"Itch\""), "{error}");
}

#[test]
fn an_own_terminology_replaces_its_labels_and_is_never_mixed_with_the_old_codes() {
    let old = build(&written()).unwrap();
    let new = replace(&Concepts::from_bytes(&old).unwrap(), &read(OWN).unwrap(), false).unwrap();
    let concepts = Concepts::from_bytes(&new.section).unwrap();
    let id = |label, text| concepts.link(label, text).map(|concept| concept.id);
    assert_eq!([id("reaction", "urticaria"), id("reaction", "my arm hurts")], [Some("007"), Some("008")]);
    assert_eq!([id("reaction", "ronchas"), id("reaction", "asthma"), id("disease", "urticaria")], [None; 3]);
    assert_eq!(id("drug", "Zoloft"), Some("DB01104"));
}

#[test]
fn lay_wordings_can_be_borrowed_for_an_own_terminology() {
    let new = replace(&Concepts::default(), &read(OWN).unwrap(), true).unwrap();
    assert_eq!(Concepts::from_bytes(&new.section).unwrap().link("reaction", "ronchas").unwrap().id, "007");
}

#[test]
fn an_own_concept_has_only_the_english_and_spanish_names_that_any_of_its_rows_gives() {
    let file = "label,id,name,term,name_en,name_es\n\
        reaction,1,Urticaria,,,\nreaction,1,Urticaria,weals,Hives,Urticaria\n\
        reaction,2,Pyrexia,fever,,Fiebre medicamentosa\nreaction,3,Gout,,,\n";
    let new = replace(&Concepts::default(), &read(file).unwrap(), true).unwrap();
    let concepts = Concepts::from_bytes(&new.section).unwrap();
    let names = |text| concepts.link("reaction", text).map(|concept| (concept.name, concept.en, concept.es)).unwrap();
    assert_eq!(names("ronchas"), ("Urticaria", Some("Hives"), Some("Urticaria")));
    assert_eq!(names("fiebre medicamentosa"), ("Pyrexia", None, Some("Fiebre medicamentosa")));
    assert_eq!(names("gota"), ("Gout", None, None));
}

#[test]
fn two_spanish_names_for_one_concept_are_refused() {
    let terms = read("label,id,name,name_es\nreaction,1,Itch,picor\nreaction,1,Itch,comezón\n").unwrap();
    let error = build(&terms).unwrap_err();
    assert!(error.to_string().contains("is named both \"picor\" and \"comezón\""), "{error}");
}

#[test]
fn a_concept_without_other_names_keeps_the_line_of_format_1() {
    let section = build(&read("label,id,name,name_es\ndrug,1,Tramadol,Tramadol\ndrug,2,Aspirin,\n").unwrap()).unwrap();
    let stored = Concepts::from_bytes(&section).unwrap().stored().next().unwrap();
    assert_eq!(stored.concepts, b"1\tTramadol\t\t=\n2\tAspirin\n");
}

#[test]
fn a_wording_of_two_concepts_links_to_neither_and_is_reported() {
    let own = read("label,id,name,term\nreaction,1,Chills,cold\nreaction,2,Coryza,cold\n").unwrap();
    let new = replace(&Concepts::default(), &own, false).unwrap();
    assert_eq!(Vec::from_iter(new.unusable), ["cold"]);
    assert_eq!(Concepts::from_bytes(&new.section).unwrap().link("reaction", "coryza").unwrap().id, "2");
}

#[test]
fn the_default_terms_give_the_same_section_by_either_way() {
    let mut terms = written();
    terms.extend(read("label,id,name\ndrug,X1,Zoloft\n").unwrap());
    assert!(replace(&Concepts::default(), &terms, true).unwrap().section == build(&terms).unwrap());
}
