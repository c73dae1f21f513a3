//! `tamiz-trainer check`

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::Result;
use corpus::{ReadOptions, Role};
use shared::clean::Rules;

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of messages. A name with dev, valid or test in it is taken for that part, any other for train
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// List every fault, not a few of each kind
    #[arg(long)]
    all: bool,
    /// Read handles as words, as a recipe with keep_handles does
    #[arg(long)]
    keep_handles: bool,
    #[command(flatten, next_help_heading = "Reading the files")]
    read: ReadOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let rows = args.files.iter().map(|file| corpus::read(file, &args.read)).collect::<Result<Vec<_>>>()?;
    for (file, rows) in args.files.iter().zip(&rows) {
        anyhow::ensure!(!rows.is_empty(), "{} has no messages; name a file that has some", file.display());
    }
    let sets: Vec<_> = args.files.iter().zip(&rows).map(|(file, rows)| (role(file), rows.as_slice())).collect();
    let findings = corpus::check(&sets, Rules { keep_handles: args.keep_handles, ..Rules::default() });
    if args.all { writeln!(stdout(), "{findings:#}") } else { writeln!(stdout(), "{findings}") }?;
    findings.ensure_no_errors()
}

/// The role that the file's name gives it, or else its folder's name.
fn role(path: &Path) -> Role {
    let named = |name: &std::ffi::OsStr| {
        name.to_string_lossy().to_lowercase().rsplit(|c: char| !c.is_alphabetic()).find_map(|word| match word {
            "train" | "training" | "entrenamiento" => Some(Role::Train),
            "dev" | "development" | "val" | "valid" | "validation" | "validacion" | "validación" => Some(Role::Dev),
            "test" | "testing" | "prueba" => Some(Role::Test),
            _ => None,
        })
    };
    path.iter().rev().take(2).find_map(named).unwrap_or(Role::Train)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_word_in_the_name_or_the_folder_gives_the_role() {
        let paths = ["psytar.test.jsonl", "task1/valid/tweets.tsv", "test/train_2.csv", "latest-devices.csv"];
        assert_eq!(paths.map(|path| role(path.as_ref())), [Role::Test, Role::Dev, Role::Train, Role::Train]);
    }
}
