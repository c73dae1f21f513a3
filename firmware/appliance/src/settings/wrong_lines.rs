//! Takes the wrong lines out of a TOML file, which a parser would refuse whole.

use anyhow::Result;
use toml::Table;

/// The most lines of one list or text.
const LONGEST_VALUE: usize = 64;

/// The tables of the settings, as they stand before a dotted key. No two have a key of the same name.
const TABLES: [&str; 6] = ["", "danger.", "alert.", "sms.", "cases.", "e2b."];

/// Gives the settings of `text` that `check` accepts together, with dotted keys, and what is wrong with each other one.
pub fn remove(file: &str, text: &str, check: impl Fn(&str) -> Result<()>) -> (String, Vec<String>) {
    let lines: Vec<_> = text.lines().collect();
    let (mut usable, mut mistakes) = (String::new(), Vec::new());
    // A key that is under no right heading, or under that of another table, goes to the table that has it.
    let mut table = Some(String::new());
    let mut index = 0;
    while index < lines.len() {
        let (line, length) = (lines[index].trim(), statement_length(&lines[index..]));
        let checked = if line.is_empty() || line.starts_with('#') {
            Ok(())
        } else if is_heading(line) {
            let checked = check(line);
            table = table_named_by(line).filter(|_| checked.is_ok());
            checked
        } else {
            let statement = lines[index..index + length].join("\n");
            let in_table = |table: &str| format!("{usable}{table}{statement}\n");
            let fitting = table.as_deref().into_iter().chain(TABLES).find(|table| check(&in_table(table)).is_ok());
            let extended = in_table(fitting.or(table.as_deref()).unwrap_or_default());
            check(&extended).map(|()| usable = extended)
        };
        if let Err(error) = checked {
            mistakes.push(format!("{file}:{}: {error} (the line is `{line:.80}`)", index + 1));
        }
        index += length;
    }
    (usable, mistakes)
}

/// How many of `lines` the first one's value takes. One that never ends takes no other line with it.
fn statement_length(lines: &[&str]) -> usize {
    let is_whole = |&length: &usize| lines[..length].join("\n").parse::<Table>().is_ok();
    (1..=LONGEST_VALUE.min(lines.len())).find(is_whole).unwrap_or(1)
}

fn is_heading(line: &str) -> bool {
    line.starts_with('[') || (line.ends_with(']') && !line.contains('='))
}

fn table_named_by(heading: &str) -> Option<String> {
    heading.parse::<Table>().ok()?.keys().next().map(|name| format!("{name}."))
}
