//! A text file in memory, whose lines know where they came from.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::options::ReadOptions;
use crate::example::{Example, Origin};

/// A file's path and its text.
pub struct Source {
    pub path: Arc<Path>,
    pub text: String,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into(), text: tables::read_to_string(path)? })
    }

    /// Opens a user's file, in the encoding that the options name.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        Ok(Self { path: path.into(), text: tables::read_to_string_as(path, options.messages.encoding()?)? })
    }

    /// Every line, blank ones too.
    pub fn lines(&self) -> impl Iterator<Item = (Origin, &str)> {
        self.text.lines().zip(1..).map(|(text, line)| (Origin { file: self.path.clone(), line }, text))
    }

    /// The lines that are not blank.
    pub fn filled_lines(&self) -> impl Iterator<Item = (Origin, &str)> {
        self.lines().filter(|(_, text)| !text.trim().is_empty())
    }

    /// The runs of lines between blank ones.
    pub fn paragraphs(&self) -> Vec<Vec<(Origin, &str)>> {
        let lines: Vec<_> = self.lines().collect();
        lines.split(|(_, text)| text.trim().is_empty()).filter(|run| !run.is_empty()).map(<[_]>::to_vec).collect()
    }
}

/// An example without labels, named after its file and line until it gets an id of its own.
pub fn example_at(origin: &Origin, text: impl Into<String>) -> Example {
    let stem = origin.file.file_stem().unwrap_or_default().display();
    let id = format!("{stem}:{}", origin.line);
    Example { id, text: text.into(), origin: Some(origin.clone()), ..Example::default() }
}
