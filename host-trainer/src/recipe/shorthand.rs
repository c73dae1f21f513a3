//! Spells out the two keys that keep a recipe short: `include` and `paths`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};

const DATA_LISTS: [&str; 3] = ["train", "dev", "test"];

/// Gives `recipe` the entries of each file in `folder` that it includes, after its own, and then one entry for each of `paths`.
pub fn spell_out(recipe: &mut Table, folder: &Path) -> Result<()> {
    let files: Vec<PathBuf> = recipe.remove("include").map(Value::try_into).transpose()?.unwrap_or_default();
    for file in files.iter().map(|file| folder.join(file)) {
        let mut include = || add_entries(recipe, std::fs::read_to_string(&file)?.parse()?);
        include().with_context(|| format!("cannot include {}", file.display()))?;
    }
    for (_, list) in recipe.iter_mut().filter(|(key, _)| DATA_LISTS.contains(&key.as_str())) {
        let entries: Vec<Table> = list.clone().try_into()?;
        *list = entries.into_iter().map(one_for_each_path).collect::<Result<Vec<_>>>()?.concat().into();
    }
    Ok(())
}

fn add_entries(recipe: &mut Table, included: Table) -> Result<()> {
    for (key, entries) in included {
        ensure!(DATA_LISTS.contains(&key.as_str()), "it has {key}, but may have only [[train]], [[dev]] and [[test]]");
        let mut all: Vec<Table> = recipe.remove(&key).map(Value::try_into).transpose()?.unwrap_or_default();
        all.extend(entries.try_into::<Vec<Table>>()?);
        recipe.insert(key, all.into());
    }
    Ok(())
}

fn one_for_each_path(mut entry: Table) -> Result<Vec<Table>> {
    let Some(paths) = entry.remove("paths") else { return Ok(vec![entry]) };
    ensure!(!entry.contains_key("path"), "give an entry path or paths, not both");
    let with_path = |path: String| Table::from_iter(entry.clone().into_iter().chain([("path".into(), path.into())]));
    Ok(paths.try_into::<Vec<String>>()?.into_iter().map(with_path).collect())
}
