use std::collections::BTreeMap;
use std::sync::LazyLock;

use corpus::terminology::{Term, build, written};
use lexicon::concepts::Concepts;
use lexicon::concepts::section::StoredTerminology;
use lexicon::concepts::wording::{MEANING, UNLISTED};
use shared::dictionary::Dictionary;

static SECTION: LazyLock<Vec<u8>> = LazyLock::new(|| build(&written()).unwrap());

#[track_caller]
fn assert_links(label: &str, cases: &[(&str, Option<&str>)]) {
    let concepts = Concepts::from_bytes(&SECTION).unwrap();
    let linked = cases.iter().map(|&(text, expected)| (text, concepts.link(label, text).map(|it| it.name), expected));
    let wrong: Vec<_> = linked.filter(|(_, name, expected)| name != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_written_wording_links_to_its_own_concept() {
    let concepts = Concepts::from_bytes(&SECTION).unwrap();
    let linked = |label, text| concepts.link(label, text).map_or("", |concept| concept.id);
    let terms = written();
    let wrong: Vec<_> = terms.iter().filter(|term| linked(&term.label, &term.text) != term.id).collect();
    assert!(
        wrong.is_empty(),
        "{:#?}",
        wrong.iter().map(|term| format!("{}: {}", term.name, term.text)).collect::<Vec<_>>()
    );
}

#[test]
fn every_written_concept_has_an_english_and_a_spanish_name_that_lead_back_to_it() {
    let concepts = Concepts::from_bytes(&SECTION).unwrap();
    let mut terms = written();
    terms.retain(|term| !term.id.is_empty());
    terms.dedup_by(|one, other| one.id == other.id);
    let mut names_by_code = BTreeMap::new();
    let mut wrong = Vec::new();
    for Term { label, id, name_en, name_es, .. } in &terms {
        let names = [name_en, name_es].map(|name| name.as_deref().expect(id));
        assert_eq!(*names_by_code.entry(id).or_insert(names), names, "{id} has other names in another list");
        let expected = Some((id.as_str(), names.map(Some)));
        let linked = |name| concepts.link(label, name).map(|concept| (concept.id, [concept.en, concept.es]));
        wrong.extend(names.into_iter().filter(|name| linked(name) != expected));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_drug_links_to_its_ingredient_whatever_its_form() {
    assert_eq!(Concepts::from_bytes(&SECTION).unwrap().link("drug", "Zoloft").unwrap().id, "DB01104");
    assert_links(
        "drug",
        &[
            ("SERTRALINA", Some("sertraline")),
            ("Effexor XR 75mg", Some("venlafaxine")),
            ("losartán potásico", Some("losartan")),
            ("Augmentin", Some("amoxicillin + clavulanic acid")),
            ("amoxisilina", Some("amoxicillin")),
            ("gabapetnin", Some("gabapentin")),
            ("Tylenol Cold", None),
            ("vitamin B2", None),
            ("my pills", None),
        ],
    );
}

#[test]
fn a_reaction_links_in_any_order_and_degree() {
    assert_links(
        "reaction",
        &[
            ("terrible pain in my tummy", Some("abdominal pain")),
            ("me dolía la cabeza", Some("headache")),
            ("ronchas en los brazos", Some("urticaria")),
            ("bomitos", Some("vomiting")),
            ("shingles", Some("herpes zoster")),
            ("sleep", None),
            ("", None),
        ],
    );
}

#[test]
fn a_span_with_more_words_links_to_its_most_specific_term() {
    assert_links(
        "reaction",
        &[
            ("muscle pain in the shoulder", Some("muscle pain")),
            ("terrible pain in my left shoulder", Some("shoulder pain")),
            ("really bad dreams", Some("nightmare")),
            ("gained 20lbs", Some("weight gain")),
            ("pain in my arms and legs", Some("pain")),
            ("headache that lasted a week", Some("headache")),
            ("eructos a huevo podrido", Some("belching")),
            ("mild edemas", Some("edema")),
        ],
    );
}

#[test]
fn a_term_is_not_taken_from_words_that_change_its_meaning() {
    let unsure = [
        "nausea and vomiting",
        "less anxiety",
        "emotional pain",
        "felt like a heart attack",
        "nearly died",
        "dead legs",
        "fit of laughter",
        "headache pills bought near home yesterday",
    ];
    assert_links("reaction", &unsure.map(|text| (text, None)));
    assert_links("disease", &[("diabetes insípida", None)]);
    assert_links("drug", &[("Micardis Plus", None)]);
}

#[test]
fn a_vague_word_is_not_taken_for_a_term_that_shares_its_stem() {
    assert_links("reaction", &["manchas", "stomach", "loss", "no", "ella", "seis", "rabia"].map(|text| (text, None)));
    assert_links(
        "reaction",
        &[
            ("muscle loss", Some("muscle wasting")),
            ("no siento los pies", Some("hypoesthesia")),
            ("manchado", Some("metrorrhagia")),
            ("no para de llorar en la noche", Some("excessive crying of infant")),
        ],
    );
}

#[test]
fn a_wording_that_repeats_a_word_does_not_claim_that_word_alone() {
    assert_links("reaction", &[("orino y orino", Some("urinary frequency")), ("orinando", None)]);
}

#[test]
fn synonyms_and_diminutives_link_wordings_that_are_not_listed() {
    assert_links(
        "reaction",
        &[
            ("loss of ability to achieve orgasm", Some("anorgasmia")),
            ("my sex drive plummeted", Some("decreased libido")),
            ("could not sleep", Some("insomnia")),
            ("tobillos hinchaditos", Some("ankle swelling")),
            ("se le dañaron los riñones", Some("renal alteration")),
        ],
    );
}

#[test]
fn a_well_spelt_word_is_not_taken_for_a_term_that_it_resembles() {
    assert_links("reaction", &["clothes", "sores", "picos", "can't lift"].map(|text| (text, None)));
    assert_links("reaction", &[("hurt to breath", Some("painful breathing"))]);
}

#[test]
fn vaccines_classes_and_regimens_link() {
    assert_links(
        "drug",
        &[
            ("flu jab", Some("influenza vaccine")),
            ("vacuna contra la gripe", Some("influenza vaccine")),
            ("penta 3", Some("pentavalent vaccine")),
            ("quimio", Some("chemotherapy")),
            ("water tablets", Some("diuretic")),
            ("INH", Some("isoniazid")),
            ("RHZE tablets", Some("ethambutol + isoniazid + pyrazinamide + rifampin")),
            ("TDF/3TC/DTG", Some("dolutegravir + lamivudine + tenofovir disoproxil")),
            ("rifampicin/isoniazid", Some("isoniazid + rifampin")),
            ("injection", None),
        ],
    );
}

#[test]
fn our_own_codes_are_never_dropped_or_given_to_another_concept() {
    let mut names = BTreeMap::new();
    for Term { id, name, .. } in written().into_iter().filter(|term| term.id.starts_with("TAMIZ:")) {
        assert_eq!(*names.entry(id).or_insert(name.clone()), name);
    }
    let issued = include_str!("../../../../models/lexicons/own-codes.tsv").lines();
    let listed = names.iter().map(|(id, name)| format!("{id}\t{name}"));
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(issued), "add a new code to own-codes.tsv, and change none");
}

#[test]
fn a_terminology_of_format_1_leaves_out_all_details_or_none_and_no_ordinary_word() {
    let terms = ["pain", "shoulder pain"].map(|name| Term::new("reaction", name, name, name, None));
    let section = build(&terms).unwrap();
    let stored = Concepts::from_bytes(&section).unwrap().stored().next().unwrap();
    let entries = Dictionary::<MEANING>::from_bytes(stored.glossary).unwrap();
    let entries: Vec<_> = entries.entries().filter(|(key, _)| *key != UNLISTED.as_bytes()).collect();
    let mut glossary = Vec::new();
    Dictionary::write(entries.into_iter(), &mut glossary);
    let format_1 = postcard::to_allocvec(&vec![StoredTerminology { glossary: &glossary, ..stored }]).unwrap();

    let links = |section| {
        let concepts = Concepts::from_bytes(section).unwrap();
        ["pain in my shoulder and neck", "wandering pain"].map(|text| Some(concepts.link("reaction", text)?.name))
    };
    assert_eq!(links(&section), [Some("shoulder pain"), Some("pain")]);
    assert_eq!(links(&format_1), [Some("pain"), None]);
}

#[test]
fn words_that_only_look_alike_are_not_confused() {
    assert_links(
        "drug",
        &[
            ("hydralazine", Some("hydralazine")),
            ("hydroxyzine", Some("hydroxyzine")),
            ("prednisolon", Some("prednisolone")),
            ("prednislone", None),
            ("clorazepam", None),
            ("Celebrexa", Some("celecoxib")),
            ("Celerex", None),
        ],
    );
    assert_links(
        "disease",
        &[("hypotension", Some("hypotension")), ("hypetension", None), ("hypernatremia", None), ("hepatitis E", None)],
    );
    assert_links("disease", &[("hepatitis A", Some("hepatitis A")), ("diabetes tipo 3", None)]);
}

#[test]
fn a_label_without_a_terminology_links_to_nothing() {
    assert_links("topic", &[("nausea", None)]);
}

#[test]
fn a_damaged_section_is_refused_or_harmless() {
    assert!(Concepts::from_bytes(&SECTION[..SECTION.len() / 2]).is_err());
    let small = build(&written()[..20]).unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        let mut damaged = small.clone();
        damaged[random.usize(..small.len())] = random.u8(..);
        if let Ok(concepts) = Concepts::from_bytes(&damaged) {
            concepts.link("drug", "Tylenol tablets");
            concepts.link("drug", "paracetmol");
            concepts.link("drug", "Panadol 500 mg oral tablets");
        }
    }
}
