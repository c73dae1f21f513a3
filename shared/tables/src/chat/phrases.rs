//! The words that WhatsApp itself writes into a chat, in English and Spanish.

/// Parts of the notices about a group or a contact, in small letters. `$` is the end of the notice.
#[rustfmt::skip]
const NOTICES: &[&str] = &[
    " left$", " joined", " created group", " created this group", " changed the subject", " changed the group",
    " changed the settings",
    " changed this group", " changed their phone", " deleted this group", "security code", " an admin", " pinned a ",
    "disappearing messages", "message timer", " is a contact", "business account", "this contact",
    "secure service from meta",
    " te eliminó$", " salió$", " salió del grupo",
    " saliste", " se unió", " te uniste", " creó el grupo", " creó este grupo", " creaste el grupo",
    " cambió el asunto", " cambió el nombre", " cambió la descripción", " cambió el ícono", " cambió el icono",
    " cambió los ajustes", " cambió su número", " cambiaste ", "código de seguridad", " admin$", " admin. ",
    " fijó un ", "mensajes temporales", " es un contacto", "cuenta de empresa", "este contacto",
    "servicio seguro de meta",
];

/// The same, with verbs that people also use of medicines. In a notice, little but names stands around them.
const CHANGES: &[&str] = &[" added ", " added$", " removed ", " añadió", " añadiste ", " eliminó a ", " eliminaste a "];
const MOST_SMALL_WORDS: usize = 3;

/// What follows a message that its sender has changed.
const EDIT_NOTES: &[&str] = &["<This message was edited>", "<Se editó este mensaje.>", "<Se editó este mensaje>"];

/// `text` as the phrases are written: in small letters, and without unbreakable spaces.
fn normalised(text: &str) -> String {
    text.to_lowercase().replace('\u{a0}', " ")
}

pub(super) fn tells_of_encryption(text: &str) -> bool {
    let text = normalised(text);
    text.contains("end-to-end encrypt") || text.contains("de extremo a extremo")
}

pub(super) fn is_notice(text: &str) -> bool {
    let plain = normalised(text.trim_matches(|character: char| !character.is_alphanumeric()));
    let bounded = format!(" {plain}$");
    let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| bounded.contains(phrase));
    let small_words = text.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).count();
    text.trim().is_empty() || has_any(NOTICES) || (has_any(CHANGES) && small_words <= MOST_SMALL_WORDS)
}

pub(super) fn without_edit_note(text: &str) -> &str {
    let text = text.trim_end();
    EDIT_NOTES.iter().find_map(|note| text.strip_suffix(note)).map_or(text, str::trim_end)
}

/// Whether a message stands for a file, with or without a caption, or for a missed call or a message that never came.
#[cfg(feature = "messages")]
pub(crate) fn has_attachment(text: &str) -> bool {
    #[rustfmt::skip]
    const NOTES: &[&str] = &[
        "<attached:", "(file attached)", "omitted>", "image omitted", "audio omitted", "video omitted", "note omitted",
        "message omitted", "sticker omitted", "gif omitted", "document omitted", "card omitted", "view once",
        "<adjunto:", "(archivo adjunto)", "omitido>", "omitida>", "omitidos>", "imagen omitida", "audio omitido",
        "video omitido", "vídeo omitido", "video omitida", "voz omitido", "voz omitida", "sticker omitido",
        "gif omitido", "documento omitido", "contacto omitido", "contacto omitida", "visualización única",
    ];
    #[rustfmt::skip]
    const OPENINGS: &[&str] = &[
        "missed voice call", "missed video call", "missed group", "waiting for this message",
        "llamada de voz perdida", "llamada perdida", "videollamada perdida", "esperando este mensaje",
        "esperando el mensaje",
    ];
    let text = normalised(text);
    if OPENINGS.iter().any(|opening| text.starts_with(opening)) {
        return true;
    }
    // Android leaves "null", or nothing, for what could be viewed only once.
    text.is_empty() || text == "null" || NOTES.iter().any(|note| text.contains(note))
}
