//! Turns the public corpora, as they are downloaded, into JSON Lines. `docs/corpora.md` lists them.

mod clinical;
mod downloads;
mod everyday;
mod health;
mod labelled;
mod literature;
mod messages;
mod other_languages;
mod overlaps;
mod psytar;
mod sets;
mod socialdisner;
mod treebank;
mod unlabelled;
mod vaers;

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::downloads::Downloads;
use self::messages::Messages;
use crate::example::Example;
use crate::write::{OutputFormat, write};

/// Builds every corpus from the files in `downloads`, and returns each file written into `out` with its row count.
///
/// Nothing is written unless every download but VAERS is there and has its known SHA-256.
pub fn rebuild(downloads: &Path, out: &Path) -> Result<Vec<(PathBuf, usize)>> {
    let downloads = Downloads::verify(downloads)?;
    let tweets = socialdisner::sets(&downloads)?;
    let mut sets = vaers::sets(&downloads)?;
    let messages = Messages::read(&downloads)?;
    sets.extend(labelled::sets(&messages, &sets, &tweets)?);
    vaers::trim_training_set(&mut sets);
    sets.extend(psytar::ineffective_sets(&downloads)?);
    sets.extend(psytar::relief_sets(&downloads)?);

    // Published scores rest on these, so no row of theirs is removed.
    let mut fixed = psytar::sets(&downloads)?;
    fixed.extend(tweets);
    fixed.extend(everyday::held_out_sets(&downloads)?);

    let held_out = overlaps::separate(&fixed, &mut sets);
    let mut others = everyday::training_sets(&downloads, &held_out)?;
    others.extend(unlabelled::sets(&downloads, &messages, &held_out)?);
    for build in [literature::sets, clinical::sets, treebank::sets, other_languages::sets] {
        others.extend(build(&downloads)?);
    }
    overlaps::separate_others(held_out, &mut others);

    fs::create_dir_all(out).with_context(|| format!("cannot make the folder {}", out.display()))?;
    let save = |(name, examples): (&str, Vec<Example>)| {
        let path = out.join(format!("{name}.jsonl"));
        let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        write(OutputFormat::Jsonl, &examples, BufWriter::new(file))?;
        Ok((path, examples.len()))
    };
    fixed.into_iter().chain(sets).chain(others).map(save).collect()
}
