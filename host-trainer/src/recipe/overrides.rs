//! Changes a recipe's TOML before it is read.

use anyhow::{Context, Result, bail};
use toml::{Table, Value};

/// Applies `path.to.key=value`. A number in the path counts into a list from 0, a value that is not TOML is a
/// string, and an empty value removes the key.
pub fn assign(table: &mut Table, assignment: &str) -> Result<()> {
    let (path, value) = assignment.split_once('=').context("write it as key=value")?;
    let value = (!value.is_empty()).then(|| value.parse().unwrap_or_else(|_| Value::from(value)));
    let mut keys: Vec<&str> = path.trim().split('.').collect();
    let last = keys.pop().unwrap_or_default();
    let (mut table, mut keys) = (table, keys.into_iter());
    while let Some(key) = keys.next() {
        let mut inner = table.entry(key).or_insert_with(|| Table::new().into());
        if let Value::Array(list) = inner {
            let (index, length) = (keys.next().and_then(|index| index.parse::<usize>().ok()), list.len());
            let entry = index.and_then(|index| list.get_mut(index));
            inner =
                entry.with_context(|| format!("{key} is a list of {length}; name an entry, as in {key}.0.{last}"))?;
        }
        let Value::Table(inner) = inner else { bail!("{key} has no keys") };
        table = inner;
    }
    match value {
        Some(value) => table.insert(last.into(), value),
        None => table.remove(last),
    };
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
