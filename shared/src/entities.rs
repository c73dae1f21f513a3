//! HTML entities, as tweets and web forms leave them in text.

/// The longest body between `&` and `;`, as in `#x0010FFFF`.
const LONGEST_BODY: usize = 10;

/// The named entities of English and Spanish prose.
#[rustfmt::skip]
const NAMED: [(&str, char); 35] = [
    ("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", ' '), ("shy", '\u{ad}'),
    ("lsquo", '‘'), ("rsquo", '’'), ("ldquo", '“'), ("rdquo", '”'), ("laquo", '«'), ("raquo", '»'),
    ("ndash", '–'), ("mdash", '—'), ("hellip", '…'), ("iquest", '¿'), ("iexcl", '¡'),
    ("deg", '°'), ("reg", '®'), ("micro", 'µ'),
    ("aacute", 'á'), ("eacute", 'é'), ("iacute", 'í'), ("oacute", 'ó'), ("uacute", 'ú'), ("uuml", 'ü'), ("ntilde", 'ñ'),
    ("Aacute", 'Á'), ("Eacute", 'É'), ("Iacute", 'Í'), ("Oacute", 'Ó'), ("Uacute", 'Ú'), ("Uuml", 'Ü'), ("Ntilde", 'Ñ'),
];

/// The character that `text` begins with, an entity being one character, and the text that spells it.
pub(crate) fn first_character(text: &str) -> Option<(char, &str)> {
    let first = text.chars().next()?;
    Some(entity(text).unwrap_or((first, &text[..first.len_utf8()])))
}

fn entity(text: &str) -> Option<(char, &str)> {
    let rest = text.strip_prefix('&')?;
    let body = &rest[..rest.bytes().take(LONGEST_BODY + 1).position(|byte| byte == b';')?];
    let character = match body.strip_prefix('#') {
        Some(number) => {
            let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
            char::from_u32(u32::from_str_radix(digits, radix).ok()?)?
        }
        None => NAMED.iter().find(|(name, _)| body == *name)?.1,
    };
    Some((character, &text[..body.len() + 2]))
}
