//! Keeps what can be kept of a row that cannot be read, and says how to mend it.

use anyhow::{Error, anyhow};
use encoding_rs::{Encoding, MACINTOSH, WINDOWS_1252};

use super::message::{self, Message, Problem};
use crate::lines::is_wide;
use crate::{Fault, Format, Kind, Row, RowError};

/// What Excel saves "CSV" in, in English and Spanish, on Windows and on a Mac.
const USUAL_ENCODINGS: [&Encoding; 2] = [WINDOWS_1252, MACINTOSH];

/// How many bytes of a row are shown, and how many of them come before the first that is not UTF-8.
const SHOWN: usize = 80;
const SHOWN_BEFORE: usize = 30;

/// How much of a message can begin a danger sign that ends in the next row.
const LAST_WORDS: usize = 4;

/// Adds the advice on encodings to the error of a header that cannot be read.
pub(super) fn explain(error: Error) -> Error {
    match error.downcast::<RowError>() {
        Ok(error) => anyhow!("{}:{}: {}", error.file, error.line, reason(&error)),
        Err(other) => other,
    }
}

/// `before` is the end of the message above.
pub(super) fn refuse(message: &mut Message, error: &RowError, format: Format, before: &str) {
    let has_its_cells = error.fault == Fault::Encoding && !message.text.is_empty();
    if !has_its_cells {
        message.text = String::from_utf8_lossy(&error.bytes).into_owned();
    }
    let mut readings: Vec<String> = match error.fault {
        Fault::Encoding => USUAL_ENCODINGS.map(|encoding| decode(&error.bytes, encoding)).into(),
        Fault::Width { found, expected } if found < expected && message.row.cells.is_empty() => {
            vec![message.text.clone(), format!("{before}\n{}", message.text)]
        }
        _ => vec![message.text.clone()],
    };
    for reading in &mut readings {
        *reading = match format {
            Format::Json | Format::Jsonl => unescape(reading),
            _ => reading.replace(['\t', '|'], ". "),
        };
    }
    readings.retain(|reading| *reading != message.text);
    message.problem = Some(Problem::Refused { reason: reason(error), readings });
}

/// Refuses a sound row in which the message cannot be told from the other cells.
pub(super) fn refuse_cells(message: &mut Message, reason: String) {
    let row = &message.row;
    let worded = (0..row.cells.len()).filter(|&index| matches!(row.kind(index), Kind::Text | Kind::Nested));
    message.text = message::join(worded.filter(|&index| message.fields.id != Some(index)).map(|index| row.cell(index)));
    let readings = Vec::from_iter(Some(unescape(&message.text)).filter(|reading| *reading != message.text));
    message.problem = Some(Problem::Refused { reason, readings });
}

/// Why a row is refused, if one of the cells at `text` is an array or an object.
pub(super) fn nested_reason(row: &Row, text: &[usize]) -> Option<String> {
    let key = &row.columns.names()[*text.iter().find(|&&index| row.kind(index) == Kind::Nested)?];
    Some(format!(
        "the row has an array or an object as its message; make it a string\n\
         or name an array of strings as --text-column {key:?}, and a key inside as --text-column {:?}",
        format!("{key}/KEY")
    ))
}

pub(super) fn last_words(text: &str) -> String {
    let start = text.rmatch_indices(' ').nth(LAST_WORDS - 1).map_or(0, |(space, _)| space);
    text[start..].into()
}

fn reason(error: &RowError) -> String {
    let RowError { fault, bytes, .. } = error;
    match std::str::from_utf8(bytes) {
        _ if *fault != Fault::Encoding => fault.to_string(),
        _ if is_wide(bytes) => format!("{fault}, or name its encoding, which may be --encoding utf-16le"),
        Ok(_) => "the text is not valid in the encoding that --encoding or its byte-order mark names".into(),
        Err(invalid) => {
            let start = invalid.valid_up_to().saturating_sub(SHOWN_BEFORE);
            let excerpt = &bytes[start..bytes.len().min(start + SHOWN)];
            let [windows, mac] = USUAL_ENCODINGS.map(|encoding| {
                let text = decode(excerpt, encoding).replace(['\r', '\n'], " ");
                format!("--encoding {} reads it as: {text}", encoding.name())
            });
            format!("{fault}, or name its encoding\n{windows}\n{mac}")
        }
    }
}

/// Without the zeros, UTF-16 in Latin letters reads as Windows-1252 does.
fn decode(bytes: &[u8], encoding: &'static Encoding) -> String {
    encoding.decode_without_bom_handling(bytes).0.replace('\0', "")
}

/// Broken JSON with its escapes spelt as letters, so that `convulsi\u00f3n` is found.
fn unescape(json: &str) -> String {
    let mut pieces = json.split('\\');
    let mut text = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let code = piece.strip_prefix('u').and_then(|rest| u32::from_str_radix(rest.get(..4)?, 16).ok());
        let (character, rest) = match (code, piece.strip_prefix(['n', 'r', 't'])) {
            (Some(code), _) => (Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)), &piece[5..]),
            (None, Some(rest)) => (Some('\n'), rest),
            (None, None) => (None, piece),
        };
        text.extend(character);
        text.push_str(rest);
    }
    text
}
