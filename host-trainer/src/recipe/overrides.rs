//! Changes a recipe's TOML before it is read.

use anyhow::{Context, Result};
use toml::{Table, Value};

/// Applies `path.to.key=value`. A number in the path counts into a list from 0, and `*` is each of its entries. A
/// value that is not TOML is a string, and an empty value removes the key.
pub fn assign(table: &mut Table, assignment: &str) -> Result<()> {
    let (path, value) = assignment.split_once('=').context("write it as key=value")?;
    let value = (!value.is_empty()).then(|| value.parse().unwrap_or_else(|_| Value::from(value)));
    set(table, path.trim(), value.as_ref())
}

fn set(table: &mut Table, path: &str, value: Option<&Value>) -> Result<()> {
    let Some((key, rest)) = path.split_once('.') else {
        match value {
            Some(value) => table.insert(path.into(), value.clone()),
            None => table.remove(path),
        };
        return Ok(());
    };
    let (entries, rest) = match table.entry(key).or_insert_with(|| Table::new().into()) {
        Value::Array(list) => {
            let advice = format!("{key} is a list of {}; name an entry and its key, as in {key}.0.KEY", list.len());
            let (index, rest) = rest.split_once('.').context(advice.clone())?;
            let chosen = if index == "*" {
                Some(&mut list[..])
            } else {
                index.parse().ok().and_then(|at: usize| list.get_mut(at..=at))
            };
            (chosen.context(advice)?, rest)
        }
        single => (std::slice::from_mut(single), rest),
    };
    for entry in entries {
        set(entry.as_table_mut().with_context(|| format!("{key} has no keys"))?, rest, value)?;
    }
    Ok(())
}

/// Lays `changes` over `table`, table by table. An empty string removes its key.
pub fn merge(table: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(Value::Table(inner)), Value::Table(change)) => merge(inner, change),
            (_, Value::String(change)) if change.is_empty() => drop(table.remove(&key)),
            (_, change) => drop(table.insert(key, change)),
        }
    }
}
