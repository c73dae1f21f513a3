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
    assert_eq!(rows(&ANDROID.replace(' ', "\u{a0}")).len(), 2);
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
fn a_dated_line_that_a_person_typed_or_pasted_stays_in_their_message() {
    for line in [
        "6/2/26 - fine",
        "7/2/26 20:03 - doctor added aspirin",
        "7/2/26, 9:30 - doctor added aspirin",
        "6/2/26, 21:00 - cannot breathe: called the nurse",
        "7/2/26, 20:02 - cannot breathe: called the nurse",
        "30/1/26, 21:00 - Fiebre: 39",
        "9/2/26, 10:00 - Cita: traer análisis",
        "[7/2/26, 20:02] Ana: tos",
        "[7/2, 20:02] Ana: tos",
    ] {
        let chat = format!("7/2/26, 20:02 - Ana: so far\n{line}\nand more\n7/2/26, 20:09 - Ana: thanks\n");
        assert_eq!(rows(&chat), [&format!("7/2/26, 20:02|Ana|so far\n{line}\nand more"), "7/2/26, 20:09|Ana|thanks"]);
    }
}

#[test]
fn a_new_sender_or_a_late_message_is_not_taken_for_a_typed_line() {
    let lines = [
        "31/12/25, 11:50 a. m. - Ana: uno",
        "31/12/25, 12:05 p. m. - mi mamá: dos",
        "31/12/25, 11:45 a. m. - Luis Paz: tres",
        "1/1/26, 12:05 a. m. - +51 999 888 777: cuatro",
        "20/12/25, 9:00 a. m. - Ana: cinco",
        "2/1/26, 9:00 a. m. - algo que la aplicación no decía antes",
    ];
    assert_eq!(rows(&lines.join("\n")).len(), lines.len());
}

#[test]
fn chats_that_were_joined_end_to_end_keep_their_messages() {
    assert_eq!(rows(&[ANDROID, IOS, ANDROID].concat()).len(), 6);
}

#[test]
fn a_chat_can_begin_with_any_notice() {
    for (notice, results) in [("Ana created group \"TB: follow-up\"", 1), ("", 1), ("A notice in new words", 2)] {
        let read = rows(&format!("7/2/26, 9:00 - {notice}\n7/2/26, 9:02 - Ana: he cannot\nbreathe\n"));
        assert_eq!((read.len(), &*read[read.len() - 1]), (results, "7/2/26, 9:02|Ana|he cannot\nbreathe"));
    }
    let log = "7/2/26, 9:30 - a fit\n7/2/26, 9:40 - fever: 39\n";
    assert_eq!(Table::read("log.txt", log.as_bytes(), &Options::default()).unwrap().format(), Format::Text);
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

#[test]
fn copied_messages_have_no_year() {
    let copied = "[7/2, 20:02] Ana: ya no\ncome\n[7/2, 20:05] Luis: tos";
    assert_eq!(rows(copied), ["7/2, 20:02|Ana|ya no\ncome", "7/2, 20:05|Luis|tos"]);
}

#[test]
fn a_missed_call_or_a_message_that_never_came_is_for_a_person() {
    for words in ["Missed voice call", "Videollamada perdida", "Waiting for this message. This may take a while."] {
        let messages = crate::messages::all("a.txt", format!("7/2/26, 20:02 - Ana: {words}"), &[]);
        assert_eq!(messages[0].problem, Some(tables::Problem::Attachment), "{words}");
    }
}
