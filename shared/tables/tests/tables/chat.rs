use tables::{Format, Options, Problem, Table};

use crate::messages::from_file;

pub const ANDROID: &str = "\
7/2/26, 8:00\u{202f}p.\u{a0}m. - Los mensajes y las llamadas están cifrados de extremo a extremo.
7/2/26, 8:01\u{202f}p.\u{a0}m. - Rosa añadió a Tía Insulina
7/2/26, 8:02\u{202f}p.\u{a0}m. - Tía Insulina: ojo: la niña no
puede respirar

desde hoy <Se editó este mensaje.>
7/2/26, 8:03\u{202f}p.\u{a0}m. - \u{202a}+1 202 555 0177\u{202c}: gracias
";

const IOS: &str = "\
[2/7/26, 8:00:01 PM] Clinic: \u{200e}Messages and calls are end-to-end encrypted.\r
[2/7/26, 8:00:02 PM] Clinic: \u{200e}Rose added Tom\r
[2/7/26, 8:02:03 PM] ~\u{202f}Tom: the nurse added aspirin\r
\u{200e}[2/7/26, 8:03:04 PM] Rose: \u{200e}audio omitted\r
";

fn rows(chat: &str) -> Vec<String> {
    let table = Table::read("chat.txt", chat.as_bytes(), &Options::default()).unwrap();
    assert_eq!(table.format(), Format::Whatsapp, "{chat}");
    table.map(|row| row.unwrap().cells.join("|")).collect()
}

#[test]
fn each_message_is_one_row_with_its_time_and_sender_and_notices_are_none() {
    let girl = "7/2/26, 8:02 p. m.|Tía Insulina|ojo: la niña no\npuede respirar\n\ndesde hoy";
    assert_eq!(rows(ANDROID), [girl, "7/2/26, 8:03 p. m.|+1 202 555 0177|gracias"]);
    assert_eq!(rows(IOS), ["2/7/26, 8:02:03 PM|Tom|the nurse added aspirin", "2/7/26, 8:03:04 PM|Rose|audio omitted"]);
}

#[test]
fn every_phones_way_to_write_the_time_is_known() {
    for time in
        ["07/02/2026, 20:02", "7/2/26 8:02pm", "7.2.26, 20.02", "2026-02-07 20:02:59", "7/2/26 8:02 de la noche"]
    {
        for chat in
            [format!("{time} - Ana: tos"), format!("{time}\u{a0}–\u{a0}Ana:\u{a0}tos"), format!("[{time}] Ana: tos")]
        {
            assert_eq!(rows(&chat), [format!("{time}|Ana|tos")]);
        }
    }
}

#[test]
fn a_line_that_a_person_began_with_a_date_is_never_lost() {
    let chat = "7/2/26, 20:02 - Ana: so far\n6/2/26 - fine\n7/2/26 9:00 - doctor added aspirin\n7/2/26, 9:30 - a fit\n";
    assert_eq!(
        rows(chat),
        ["7/2/26, 20:02|Ana|so far\n6/2/26 - fine", "7/2/26 9:00||doctor added aspirin", "7/2/26, 9:30||a fit"]
    );
    let log = Table::read("log.txt", &b"7/2/26, 9:30 - a fit"[..], &Options::default()).unwrap();
    assert_eq!(log.format(), Format::Text);
}

#[test]
fn a_voice_note_or_a_picture_is_marked_and_keeps_its_caption() {
    let attachments = [
        "<Media omitted>",
        "<Multimedia omitido>",
        "IMG-20260207-WA0001.jpg (file attached)\nthis rash",
        "PTT-20260207-WA0002.opus (archivo adjunto)",
        "this rash <attached: 00000012-PHOTO-2026-02-07.jpg>",
        "<adjunto: 00000013-AUDIO-2026-02-07.opus>",
        "imagen omitida",
        "null",
        "",
    ];
    for text in attachments.into_iter().chain(["I omitted a dose", "dosis omitida"]) {
        let message =
            from_file("chat.txt", format!("7/2/26, 20:02 - Ana: {text}\n"), &[]).unwrap().next().unwrap().unwrap();
        let expected = attachments.contains(&text).then_some(Problem::Attachment);
        assert_eq!((&*message.text, message.problem), (text, expected));
    }
}

#[test]
fn a_sentence_with_a_notices_verb_is_a_message() {
    for text in ["the nurse removed the patch and he fainted", "La doctora añadió otra pastilla y no despierta"] {
        assert_eq!(rows(&format!("[2/7/26, 8:00:01] Ana: \u{200e}{text}")).len(), 1);
    }
}
