//! Mends what other programs write as JSON and serde_json refuses. That must not cost a message.

use std::borrow::Cow;

/// The length of `\ud83d`.
const ESCAPE: usize = 6;

/// Turns each `\u` escape that is half of a character, as a cut emoji leaves, into `\ufffd`. No other byte changes.
///
/// ```
/// let json = tables::replace_lone_surrogates(br#""a fit \ud83d""#);
/// assert_eq!(serde_json::from_slice::<String>(&json)?, "a fit \u{fffd}");
/// # anyhow::Ok(())
/// ```
pub fn replace_lone_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    let (mut mended, mut at) = (Cow::Borrowed(json), 0);
    while at < json.len() {
        at += match (json[at], code_unit(json, at)) {
            (_, Some(0xd800..0xdc00)) if matches!(code_unit(json, at + ESCAPE), Some(0xdc00..0xe000)) => 2 * ESCAPE,
            (_, Some(0xd800..0xe000)) => {
                mended.to_mut()[at..at + ESCAPE].copy_from_slice(br"\ufffd");
                ESCAPE
            }
            (b'\\', _) => 2,
            _ => 1,
        };
    }
    mended
}

/// The UTF-16 unit whose escape begins at `at`.
fn code_unit(json: &[u8], at: usize) -> Option<u32> {
    let digits = json.get(at..at + ESCAPE)?.strip_prefix(br"\u")?;
    digits.iter().try_fold(0, |unit, &digit| Some(16 * unit + char::from(digit).to_digit(16)?))
}

/// An object on one line, without half characters, and with `null` for the `NaN` that Python writes.
pub(super) fn mend(text: &str) -> String {
    // Files that were joined end to end have a byte-order mark where each began.
    let whole = replace_lone_surrogates(text.trim_start_matches('\u{feff}').as_bytes());
    let whole = String::from_utf8_lossy(&whole);
    let (mut json, mut rest, mut in_string) = (String::with_capacity(whole.len()), &*whole, false);
    while let Some(character) = rest.chars().next() {
        let word = ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| !in_string && rest.starts_with(word));
        let is_escape = in_string && (rest.starts_with("\\\"") || rest.starts_with("\\\\"));
        let length = word.map_or(character.len_utf8() + usize::from(is_escape), str::len);
        json.push_str(match character {
            _ if word.is_some() => "null",
            '\n' | '\r' | '\t' if !in_string => " ",
            _ => &rest[..length],
        });
        in_string ^= character == '"';
        rest = &rest[length..];
    }
    json
}
