//! Keeps other people's text from acting on the terminal.

use std::fmt::{Display, Write as _};
use std::io::Write;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

/// Whether a terminal would obey this character, or reorder the text around it, instead of showing it.
pub fn is_command(character: char) -> bool {
    let reorders =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || reorders
}

/// `text` on one line, with each [command](is_command) spelt out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if is_command(character) => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// Like [`printable`], but each line break stays, with `indent` after it.
pub fn printable_lines(text: &str, indent: &str) -> String {
    text.replace("\r\n", "\n").split('\n').map(printable).collect::<Vec<_>>().join(&format!("\n{indent}"))
}

/// JSON lets some control characters through. With those escaped too it is safe to show, and reads back the same.
pub fn printable_json(value: &impl Serialize) -> String {
    let plain = serde_json::to_string(value).expect("a result has only strings as keys");
    plain.chars().fold(String::with_capacity(plain.len() + 1), |mut safe, character| {
        if is_command(character) {
            write!(safe, "\\u{:04x}", u32::from(character)).ok();
        } else {
            safe.push(character);
        }
        safe
    })
}

/// Writes an error and its causes to standard error.
pub fn report(error: &anyhow::Error) {
    say("error", AnsiColor::Red.on_default().bold(), format_args!("{error:#}"));
}

/// Writes a remark to standard error.
pub fn note(remark: impl Display) {
    say("note", Style::new().bold(), remark);
}

/// Writes what a run found to standard error.
pub fn sum_up(summary: impl Display) {
    say("summary", Style::new().bold(), summary);
}

fn say(kind: &str, style: Style, text: impl Display) {
    // If standard error is closed there is nowhere left to say so.
    writeln!(anstream::stderr(), "{style}{kind}:{style:#} {}", printable_lines(&text.to_string(), "  ")).ok();
}

/// Whether whoever reads the output has stopped, as `head` does.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}
