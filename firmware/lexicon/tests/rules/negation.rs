use lexicon::{Denial, Passage};
use shared::units::CodePoint;

/// The denial of the words in brackets.
fn denial(marked: &str) -> Option<Denial> {
    let before = |bracket| marked.chars().take_while(|&character| character != bracket).count();
    Passage::new(&marked.replace(['[', ']'], "")).denial(CodePoint(before('['))..CodePoint(before(']') - 1))
}

#[track_caller]
fn assert_negated(cases: &[&str], expected: bool) {
    let wrong: Vec<_> = cases.iter().filter(|case| denial(case).is_some() != expected).collect();
    assert!(wrong.is_empty(), "negated should be {expected} in {wrong:#?}");
}

#[test]
fn a_denial_reaches_over_verbs_and_along_a_list() {
    assert_negated(
        &[
            "no nausea or [rash]",
            "No fever, [chills], or sweats",
            "I haven't had any signs of [jaundice]",
            "she doesn’t feel [dizzy]",
            "six months without cramps, aches or [weakness]",
            "no shortness of breath or [cough]",
            "denies: headache, nausea and [vomiting]",
            "w/o [fever]",
            "I'm not on [warfarin]",
            "I haven't started the [metformin] yet",
            "they ruled out [pneumonia]",
            "di negativo en [covid]",
            "ni náuseas ni [mareos]",
            "no he tenido fiebre, [tos] ni diarrea",
            "nunca me ha dado [jaqueca]",
            "no tiene la [cara hinchada]",
            "no soy [diabética]",
            "no he tenido [fiebre] hasta ahora",
        ],
        true,
    );
}

#[test]
fn a_finding_that_was_not_seen_is_denied_and_one_that_is_unexplained_or_not_ruled_out_is_not() {
    assert_negated(&["no se aprecia [ictericia]", "la placa descarta [neumonía]"], true);
    assert_negated(
        &[
            "no encuentran la causa de las [convulsiones]",
            "they haven't seen the cause of the [bleeding]",
            "el médico no descartó [meningitis]",
            "no se ha descartado [trombosis]",
        ],
        false,
    );
}

#[test]
fn a_denial_can_follow_its_subject() {
    assert_negated(
        &[
            "[Fever]: none",
            "my [covid] test was negative",
            "[pneumonia] was ruled out",
            "[fiebre] no tengo, pero tos sí",
            "[rash]? no.",
        ],
        true,
    );
    assert_negated(
        &["[rash] no fever", "el [dolor] no se va", "[throat swab] negative for strep", "[rash], no?"],
        false,
    );
}

#[test]
fn a_no_in_a_checklist_denies_its_own_item_and_not_the_next() {
    for (first, no, second, yes) in [
        ("Fiebre", ": no", "Convulsiones", ": sí"),
        ("fiebre", " no", "dolor de pecho", " si"),
        ("Tos", ": no tiene", "Ronchas", ": sí, muchas"),
        ("fever", " no", "fits", " yes"),
        ("Fever", "? no", "Fits", "? yes"),
        ("Fever", ": none", "Fits", ": yes twice"),
        ("Rash", " - N", "Fits", " - Y"),
        ("rash", " N", "fits", " Y"),
        ("erupción", " N", "desmayo", " S"),
    ] {
        for between in [" ", "\n", ", ", " / ", " - "] {
            let (denied, affirmed) = (format!("[{first}]{no}"), format!("[{second}]{yes}"));
            assert_negated(&[&format!("{denied}{between}{second}{yes}")], true);
            assert_negated(&[&format!("{second}{yes}{between}{denied}")], true);
            assert_negated(&[&format!("{first}{no}{between}{affirmed}")], false);
            assert_negated(&[&format!("{affirmed}{between}{first}{no}")], false);
        }
    }
    assert_negated(
        &[
            "[fever] no rash no fits yes",
            "fever no [rash] no fits yes",
            "[Fits] or fainting: no",
            "[Fiebre] N / Disnea N / tercera dosis",
            "3. ¿[Ronchas]? No 4. ¿Tos? Sí",
        ],
        true,
    );
}

#[test]
fn a_no_that_could_belong_to_either_side_denies_neither() {
    assert_negated(
        &[
            "Fever: no [Fits]: twice",
            "fiebre hoy no [convulsiones] sí",
            "[chest pain] - no fever - cough",
            "[chest pain] no fever yes cough",
        ],
        false,
    );
}

#[test]
fn prose_is_not_taken_for_a_checklist() {
    assert_negated(
        &[
            "[chest pain] no fever no cough",
            "[chest pain]: no relief",
            "[chest pain] n\ndizzy",
            "[chest pain] n/v",
            "[convulsiona] no tiene fiebre no",
            "se [desmayó] no respira no",
        ],
        false,
    );
    assert_negated(&["Update: no [chest pain]", "day 3 - no [rash] - no fever", "cough no [fever] no rash"], true);
}

#[test]
fn a_negator_inside_the_span_denies_nothing() {
    assert_negated(&["[no appetite]", "no fever, [no energy]", "[no puedo dormir]", "no tos y [sin fuerzas]"], false);
}

#[test]
fn a_negator_of_something_else_denies_no_harm() {
    assert_negated(
        &[
            "the [itching] does not stop",
            "hasn't stopped [vomiting]",
            "I didn't expect [nausea]",
            "can't stand the [pain]",
            "not sure if the [rash] is from it",
            "no appetite, [nausea] or worse",
            "not only [headaches]",
            "not a day without [cramps]",
            "I can't sleep without [Ambien]",
            "no cough on [perindopril]",
            "no side effects from [metformin]",
            "no se me quita el [dolor]",
            "no paro de [vomitar]",
            "no sé, [mareos] todo el día",
            "no hay día sin [náuseas]",
            "ni el [ibuprofeno] me lo quita",
            "No he [fainted]",
        ],
        false,
    );
}

#[test]
fn a_denial_ends_with_its_clause_or_line() {
    assert_negated(
        &[
            "no fever but a [rash]",
            "no fever. [Rash] or hives since Monday",
            "no fever\n[rash] or hives",
            "no fever\r[rash]",
            "no fever, [rash] on both arms",
            "no fever and [bad cramps]",
            "No, [headache]",
            "no fever, [vomited] once or twice",
            "no fever 🙂 [rash] though",
            "sin fiebre, solo [tos]",
        ],
        false,
    );
}

#[test]
fn what_never_happened_before_has_happened_now() {
    assert_negated(
        &[
            "never had [migraines] until this drug",
            "I never had cramps or [nausea] in my life, before the statin",
            "never had [a headache] this bad",
            "nunca había tenido [ronchas]",
            "nunca tuve acidez ni [gases] hasta que empecé",
            "I had no [rash] yesterday but now I do",
            "ayer no tenía [fiebre], hoy sí",
        ],
        false,
    );
}

#[test]
fn unknown_words_make_a_denial_less_sure() {
    assert_eq!(denial("no [swelling]"), Some(Denial::Plain));
    assert_eq!(denial("no pitting ankle [oedema]"), Some(Denial::Likely));
}

#[test]
fn any_span_of_any_run_of_cues_can_be_asked_about() {
    const PIECES: [&str; 22] = [
        "no", "not", "ni", "without", "denies", "or", "and", ",", ".", "\n", ":", "until", "now I do", "was", "free",
        "rash", "😀", "sé", "yes", "N", "/", "4",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        let start: Vec<_> = (0..random.usize(..10)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let text = start.join(" ");
        Passage::new(&text).denial(CodePoint(random.usize(..40))..CodePoint(random.usize(..40)));
        assert_eq!(denial(&format!("{text}. I have a [rash]")), None, "{text:?}");
    }
}
