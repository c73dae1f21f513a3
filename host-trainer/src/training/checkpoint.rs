//! Saves a run as it goes, so that a killed one resumes.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tch::Tensor;

use super::optimiser::AdamW;
use crate::data::dataset::Datasets;
use crate::files::{self, Tensors};
use crate::recipe::Recipe;

const EXTENSION: &str = "safetensors";

/// The folder `checkpoint` of a run.
pub struct Checkpoint {
    folder: PathBuf,
    _lock: File,
}

impl Checkpoint {
    /// Takes `out` for this run. It refuses a folder that another run is using or was killed in.
    pub fn claim(out: &Path, recipe: &Recipe, data: &Datasets) -> Result<Self> {
        let folder = out.join("checkpoint");
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let lock = File::create(folder.join("lock"))?;
        lock.try_lock().ok().with_context(|| format!("another run is using {}; name another folder", out.display()))?;
        let checkpoint = Self { folder, _lock: lock };

        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), recipe.source.to_string()).hash(&mut hasher);
        data.sets()
            .flat_map(|(_, set)| &set.rows)
            .for_each(|row| (&row.text, format!("{:?}", row.labels), &row.spans).hash(&mut hasher));
        let path = checkpoint.folder.join("identity.json");
        let mut entries = fs::read_dir(&checkpoint.folder)?.flatten();
        let is_begun = entries.any(|entry| entry.path().extension().is_some_and(|extension| extension == EXTENSION));
        ensure!(
            !is_begun || files::read_json::<u64>(&path)? == hasher.finish(),
            "{} holds an unfinished run of another recipe, other data or another trainer; \
             name another folder, or delete {}",
            out.display(),
            checkpoint.folder.display()
        );
        files::write_json(&path, &hasher.finish())?;
        Ok(checkpoint)
    }

    /// The place for one stage of the run.
    pub fn stage(&self, name: &str) -> StageCheckpoint {
        StageCheckpoint(self.folder.join(name).with_extension(EXTENSION))
    }

    pub fn remove(self) -> Result<()> {
        Ok(fs::remove_dir_all(&self.folder)?)
    }
}

/// The saved state of one stage. It is one file, so that its parts always belong together.
pub struct StageCheckpoint(PathBuf);

impl StageCheckpoint {
    pub fn save(&self, weights: &Tensors, best: &Tensors, optimiser: &AdamW, progress: &impl Serialize) -> Result<()> {
        let progress = serde_json::to_vec(&(optimiser.steps, progress))?;
        let mut all = Tensors::from([("progress".into(), Tensor::from_slice(&progress))]);
        for (part, tensors) in [("weights", weights), ("best", best), ("optimiser", &optimiser.state)] {
            all.extend(tensors.iter().map(|(name, tensor)| (format!("{part}/{name}"), tensor.shallow_clone())));
        }
        files::write_tensors(&self.0, &all)
    }

    /// Puts back what [`Self::save`] was last given, if anything, and gives its progress.
    pub fn restore<Progress: DeserializeOwned>(
        &self,
        weights: &mut Tensors,
        best: &mut Tensors,
        optimiser: &mut AdamW,
    ) -> Result<Option<Progress>> {
        if !self.0.exists() {
            return Ok(None);
        }
        let _guard = tch::no_grad_guard();
        let all = files::read_tensors(&self.0)?;
        let device = weights["heads.logits.weight"].device();
        for (name, tensor) in &all {
            match name.split_once('/') {
                Some(("weights", name)) => {
                    weights.get_mut(name).context("the checkpoint is of another network")?.f_copy_(tensor)?
                }
                Some(("best", name)) => drop(best.insert(name.into(), tensor.to(device))),
                Some((_, name)) => drop(optimiser.state.insert(name.into(), tensor.to(device))),
                None => {}
            }
        }
        let saved = all.get("progress").context("the checkpoint is damaged")?;
        let (steps, progress) = serde_json::from_slice(&Vec::<u8>::try_from(saved)?)?;
        optimiser.steps = steps;
        Ok(Some(progress))
    }
}
