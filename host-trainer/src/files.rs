//! Reads and writes a run's files, with the path in every error.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tch::Tensor;

/// Tensors by name.
pub type Tensors = BTreeMap<String, Tensor>;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&read(path)?).with_context(|| format!("cannot make sense of {}", path.display()))
}

pub fn read_tensors(path: &Path) -> Result<Tensors> {
    Ok(Tensor::read_safetensors(path).with_context(|| format!("cannot read {}", path.display()))?.into_iter().collect())
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |partial| Ok(fs::write(partial, bytes)?))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, serde_json::to_vec_pretty(value)?)
}

pub fn write_tensors<'a>(path: &Path, tensors: impl IntoIterator<Item = (&'a String, &'a Tensor)>) -> Result<()> {
    let tensors: Vec<_> = tensors.into_iter().map(|(name, tensor)| (name, tensor.detach().contiguous())).collect();
    write_with(path, |partial| Ok(Tensor::write_safetensors(&tensors, partial)?))
}

/// Has `fill` write a file beside `path`, and then renames it, so that a killed run leaves no half-written file.
pub fn write_with(path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let write = || -> Result<()> {
        fs::create_dir_all(path.parent().context("it names no file")?)?;
        let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
        fill(&partial)?;
        Ok(fs::rename(partial, path)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
