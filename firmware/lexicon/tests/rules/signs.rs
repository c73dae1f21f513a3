use lexicon::DangerSigns;

#[track_caller]
fn assert_found(sign: &str, messages: &[&str]) {
    let signs = DangerSigns::builtin();
    let missed: Vec<_> = messages.iter().filter(|text| !signs.find(text).iter().any(|name| name == sign)).collect();
    assert!(missed.is_empty(), "{sign} is missed in {missed:#?}");
}

#[track_caller]
fn assert_silent(messages: &[&str]) {
    let signs = DangerSigns::builtin();
    let raised: Vec<_> =
        messages.iter().map(|text| (text, signs.find(text))).filter(|(_, all)| !all.is_empty()).collect();
    assert!(raised.is_empty(), "{raised:#?}");
}

#[test]
fn each_sign_is_found_in_both_languages() {
    for (sign, english, spanish) in [
        ("trouble breathing", "I can't really catch my breath", "siento que me falta el aire"),
        ("swelling of the face or throat", "her lips and eyes have swollen up", "se le está cerrando la garganta"),
        ("anaphylaxis", "we had to use the EpiPen", "le dio un shock anafiláctico"),
        ("seizure", "he had a fit this morning", "la niña convulsionó"),
        ("fainting", "I passed out in the shower", "perdió el conocimiento"),
        ("unresponsive", "mum won't wake up", "mi papá no reacciona"),
        ("blue lips or skin", "his lips are going blue", "tiene los labios morados"),
        ("chest pain", "there's a crushing feeling in my chest", "me duele mucho el pecho"),
        ("heavy bleeding", "the nosebleed won't stop", "vomitó con sangre"),
        ("blistering or peeling skin", "my skin is coming off", "le salieron ampollas"),
        ("overdose", "she took the whole bottle", "me tomé demasiadas pastillas"),
        ("suicide or self-harm", "I don't want to be alive", "ya no quiero vivir"),
        ("stroke", "one side of his face is drooping", "tiene la boca torcida"),
        ("danger in pregnancy", "30 weeks pregnant and bleeding", "estoy embarazada y sangrando"),
        ("signs of meningitis", "fever and a stiff neck", "tiene fiebre y el cuello tieso"),
        ("very high fever", "her temperature is 104", "tiene 40 de fiebre"),
        ("serious injury", "he was bitten by a snake", "le picó un alacrán"),
        ("call for emergency help", "please send an ambulance", "creo que me muero"),
        ("yellow eyes or skin", "my eyes have turned yellow", "tiene los ojos amarillos"),
        ("black urine", "his pee is black", "orina como coca cola"),
        ("no urine", "she hasn't passed urine since Monday", "no ha orinado desde ayer"),
        ("failing sight or hearing", "I am losing my hearing", "me estoy quedando ciego"),
        ("spreading weakness or a limp limb", "her leg has gone limp", "no puede mover las piernas"),
        ("hot swollen leg", "my calf is hot and swollen", "tengo la pierna hinchada y caliente"),
        ("unexplained bruising", "bruises for no reason", "me salen moretones sin golpearme"),
        ("psychosis", "he is hearing voices", "ve cosas que no existen"),
        ("rash with fever", "a rash and a fever since the new pills", "tiene fiebre y ronchas"),
    ] {
        assert_found(sign, &[english, spanish]);
    }
}

/// Most of this file's signs are worded indirectly and are left to the model, so the floor of recall is low.
#[test]
fn the_patterns_keep_their_recall_and_precision_on_the_written_messages() {
    let signs = DangerSigns::builtin();
    let (mut urgent, mut raised, mut right) = (0.0, 0.0, 0.0);
    for row in include_str!("../../../../models/written/danger.tsv").lines().skip(1) {
        let (label, text) = row.split_once('\t').unwrap();
        let (is_urgent, is_raised) = (label == "1", !signs.find(text).is_empty());
        urgent += f64::from(is_urgent);
        raised += f64::from(is_raised);
        right += f64::from(is_urgent && is_raised);
    }
    let (recall, precision) = (right / urgent, right / raised);
    assert!(recall >= 0.34 && precision >= 0.96, "recall {recall:.3}, precision {precision:.3}");
}

#[test]
fn taking_a_medicine_is_not_a_sign() {
    assert_silent(&[
        "I took my B12",
        "took B12 tablets",
        "my seizure medicine makes me sleepy",
        "I take metformin every day",
        "took 2 paracetamol at 10",
        "I took my 12 pills with breakfast",
        "took all my tablets as prescribed",
        "gave the baby her syrup",
        "Tomo aspirina todos los días",
        "me tomé la pastilla a las 10",
        "le di 15 gotas al niño",
        "Me duele el brazo después de la vacuna",
        "vacunado ayer, sin fiebre ni reacción",
    ]);
}

#[test]
fn an_answer_about_the_medicine_tells_what_was_taken_and_what_it_is_for_is_no_sign() {
    let signs = DangerSigns::builtin();
    for (answer, expected) in [
        ("30 pastillas de paracetamol", "overdose"),
        ("paracetamol, about 23 tablets", "overdose"),
        ("the whole bottle", "overdose"),
        ("toda la caja", "overdose"),
        ("lejía", "overdose"),
        ("too many of his seizure pills", "overdose"),
        ("pastillas para matarme", "suicide or self-harm"),
        ("seizure medicine, and he is having a seizure now", "seizure"),
        ("penicillin and I can't breathe", "trouble breathing"),
        ("my seizure medicine", ""),
        ("Keppra for seizures", ""),
        ("el medicamento de las convulsiones", ""),
        ("pastillas para el dolor de pecho", ""),
        ("my stroke tablets", ""),
        ("chest pain spray", ""),
        ("inhaler for wheezing", ""),
        ("2 pastillas de paracetamol", ""),
        ("omeprazole 20 mg tablets", ""),
        ("vitamin B12 tablets", ""),
        ("", ""),
    ] {
        assert_eq!(signs.find_in_medicine(answer).concat(), expected, "{answer}");
    }
    assert_found("chest pain", &["I took aspirin for chest pain"]);
}

#[test]
fn a_checklist_raises_only_what_it_answers_yes_to() {
    assert_found("seizure", &["Fiebre: no Convulsiones: sí", "fever no fits yes", "Rash - N Fits - Y"]);
    assert_silent(&["Convulsiones: no Fiebre: sí", "Seizure - N Rash - Y", "rash: no fever: yes"]);
}

#[test]
fn spelling_does_not_hide_a_sign() {
    assert_found(
        "trouble breathing",
        &["CANT BREATH", "can’t... breahte", "no pued rrespirar", "me aogo", "#CantBreathe"],
    );
    assert_found("fainting", &["se desmayo", "se desmayo\u{301}", "se dezmayó", "me desmalle", "i fainetd"]);
    assert_found("seizure", &["konvulsiones", "conbulsiono", "had a siezure", "convlusions", "ＳＥＩＺＵＲＥ"]);
    assert_found("chest pain", &["chest\npain", "chest paaaain", "chets pain"]);
}

#[test]
fn a_denied_sign_is_silent() {
    assert_silent(&[
        "no chest pain, fainting or trouble breathing",
        "I'm not short of breath",
        "I don't feel short of breath",
        "not breathless, and no loss of consciousness",
        "no se le cerró la garganta",
        "her lips are not swollen",
        "no swelling of the face or tongue",
        "he hasn't had a seizure",
        "no thoughts of suicide",
        "Chest pain: no",
        "no me duele el pecho ni me falta el aire",
        "no se ha desmayado",
        "sin dificultad para respirar",
        "no tiene la cara hinchada",
    ]);
}

#[test]
fn a_negator_that_does_not_plainly_deny_a_sign_leaves_it_urgent() {
    assert_found(
        "chest pain",
        &[
            "no fever, chest pain since noon",
            "no fever chest hurts",
            "the chest pain won't go away",
            "never had chest pain like this",
            "I can't walk without chest pain",
            "no chest pain on Monday. Chest pain today",
            "oh no chest pain again",
            "no se me quita el dolor de pecho",
        ],
    );
    assert_found(
        "seizure",
        &["he hasn't stopped fitting", "no para de convulsionar", "I don't know if it was a seizure"],
    );
    assert_found(
        "trouble breathing",
        &["no fever and can't breathe", "no tiene fiebre ni puede respirar", "not breathing"],
    );
}

#[test]
fn figures_of_speech_and_lesser_complaints_are_silent() {
    assert_silent(&[
        "these shoes don't fit",
        "had a coughing fit",
        "a stroke of luck",
        "a rash on my chest and a runny nose",
        "traje a los niños al parque",
        "decime si ya está resuelto lo de las patatas",
        "I strongly recommend planting them",
        "felt a bit faint",
        "swollen ankles and a dry mouth",
        "I need a lot of blood tests",
        "cream for haemorrhoids",
        "took 20 mg tablets",
        "took my dose then had a runny nose",
        "her breathing is back to normal",
        "me dio un ataque de risa",
        "",
    ]);
}

#[test]
fn an_exception_silences_nothing_but_its_own_words() {
    assert_found("seizure", &["had a coughing fit and then had a fit", "she is fitting in her cot"]);
    assert_found("heavy bleeding", &["on blood thinners and bleeding a lot"]);
    assert_found("overdose", &["took 30 tablets 2 hours ago", "I gave him too much morphine"]);
    assert_found("overdose", &["took all my pills this morning", "me tomé todas las pastillas a la vez"]);
    assert_found("stroke", &["had a stroke a minute ago"]);
    assert_found(
        "unresponsive",
        &["he won't wake up at all", "I can't wake up my son", "I can't wake Dad", "no responde a preguntas"],
    );
    assert_found("suicide or self-harm", &["no quiero vivir con este dolor", "quiero morirme de una vez"]);
}

#[test]
fn reasons_come_once_each_and_in_the_order_of_the_message() {
    assert_eq!(DangerSigns::builtin().find("fainted, chest pain, fainted again"), ["fainting", "chest pain"]);
}

#[test]
fn a_sign_is_found_at_the_end_of_the_longest_message() {
    assert_found("fainting", &[&("no pain, not swollen, took no ".repeat(3300) + ". She fainted")]);
}
