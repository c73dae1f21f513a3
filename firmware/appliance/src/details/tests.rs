use schema::{Action, AgeUnit, Answers, Coding, DISEASE, DRUG, Message, Record, Sex};

use super::{drugs, patient};

fn record(text: &str, about: &str) -> Record {
    let message = Message { text: text.into(), ..Message::default() };
    Record { message, answers: Answers { patient: about.into(), ..Answers::default() }, ..Record::default() }
}

fn coding(text: &str, label: &str, words: &str) -> Coding {
    let start = text[..text.find(words).unwrap()].chars().count();
    let place = Some((start, start + words.chars().count()));
    Coding { label: label.into(), place, text: words.into(), concept: None, suspect: label == DRUG }
}

#[test]
fn an_age_and_a_sex_are_taken_only_where_they_are_plainly_the_patients() {
    use {AgeUnit::*, Sex::*};
    for (text, about, age, sex) in [
        ("My daughter, 6 years old, has a rash", "", Some((6, Years)), Some(Female)),
        ("A 3-month-old boy vomited", "", Some((3, Months)), Some(Male)),
        ("Paciente masculino de 45 años con ictericia", "", Some((45, Years)), Some(Male)),
        ("Tengo 34 años y me mareo", "", Some((34, Years)), None),
        ("34yo woman, rash", "", Some((34, Years)), Some(Female)),
        ("He has a fever of 39", "my son, 6", Some((6, Years)), Some(Male)),
        ("Tiene ronchas", "mi bebé de 8 meses", Some((8, Months)), None),
        ("I am bleeding", "me, 30 weeks pregnant", None, Some(Female)),
        ("Tengo 2 años tomando metformina", "", None, None),
        ("Un tratamiento de 6 meses, hace 2 años", "", None, None),
        ("I have taken it for 10 years", "", None, None),
        ("My wife gave me ibuprofen", "", None, None),
        ("Mi hija me dio una pastilla", "yo", None, None),
        ("Son las 3 y no duermo", "", None, None),
        ("Rash", "2 children", None, None),
        ("Tengo 30 años y mi bebé de 4 meses tuvo fiebre", "", None, None),
        ("Tengo 30 años y le dio fiebre", "mi hijo", None, Some(Male)),
        ("Mi hermana se cayó y yo tomo enalapril", "", None, None),
        ("My brother is 60. I took his pills", "", None, None),
        ("My mother, aged 70, gave them to her son", "", None, None),
        ("Mujer de 25 años, su bebé tiene ronchas", "", None, None),
        ("I am a 51 year old man with a cough", "", Some((51, Years)), Some(Male)),
        ("Mi nieto Juanito de 5 años vomitó", "", Some((5, Years)), Some(Male)),
        ("Pt F/27, rash, temp 101F", "", Some((27, Years)), Some(Female)),
    ] {
        let found = patient(&record(text, about));
        assert_eq!((found.age.map(|age| (age, found.age_unit)), found.sex), (age, sex), "{text} / {about}");
    }
}

#[test]
fn a_dose_a_lot_and_a_stop_go_to_their_own_drug() {
    for (text, drug, dose, lot, stopped) in [
        ("Rash on Bactrim 800mg, lot no. AB-1234.", "Bactrim", "800mg", "AB-1234", false),
        ("😟 Suspendí el enalapril de 2,5 mg (lote: 77A1)", "enalapril", "2,5 mg", "77A1", true),
        ("Keflex 125 mg/5 ml, B/N KX 9001", "Keflex", "125 mg/5 ml", "KX 9001", false),
        ("I took 500 mg of metformin", "metformin", "500 mg", "", false),
        ("Le di 250 mg/5 ml de amoxicilina", "amoxicilina", "250 mg/5 ml", "", false),
        ("Tomo sertralina 50 mg de noche", "sertralina", "50 mg", "", false),
        ("Keflex lot K111, then Zorex lot Z222", "Keflex", "", "K111", false),
        ("Batch X99 of the vaccine gave me hives", "vaccine", "", "X99", false),
        ("I have not stopped taking Zoloft. 50 mg of another", "Zoloft", "", "", false),
        ("Zoloft makes me sleep a lot 100 times over, lot unknown", "Zoloft", "", "", false),
    ] {
        let codings = [coding(text, DRUG, drug)];
        let (_, found) = drugs(&record(text, ""), &codings).remove(0);
        assert_eq!(
            (&*found.dose, &*found.lot, found.action),
            (dose, lot, stopped.then_some(Action::Withdrawn)),
            "{text}"
        );
    }

    let text = "Tomo isoniazida 300 mg para la tuberculosis y metformina, lote 4410";
    let codings = [(DRUG, "isoniazida"), (DRUG, "metformina"), (DISEASE, "tuberculosis")];
    let codings = codings.map(|(label, words)| coding(text, label, words));
    let found =
        drugs(&record(text, ""), &codings).into_iter().map(|(_, found)| [found.dose, found.indication, found.lot]);
    assert_eq!(Vec::from_iter(found), [["300 mg", "tuberculosis", ""], ["", "", "4410"]]);

    let text = "aspirin, 500 mg of metformin";
    let codings = ["aspirin", "metformin"].map(|words| coding(text, DRUG, words));
    assert_eq!(
        Vec::from_iter(drugs(&record(text, ""), &codings).into_iter().map(|(_, found)| found.dose)),
        ["", "500 mg"]
    );
}
