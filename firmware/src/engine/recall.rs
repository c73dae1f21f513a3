//! Trades review load for recall, along the curve that a bundle records for each flag.

use anyhow::{Context, Result};
use shared::manifest::{Flag, OperatingPoint};

use super::DANGER;
use crate::Engine;

impl Engine {
    /// Gives each flag but [`DANGER`] the highest threshold that caught at least this share of true messages on the dev set.
    ///
    /// It returns each flag's name and what its new threshold did there. After an error no threshold has changed.
    pub fn aim_for_recall(&mut self, recall: f32) -> Result<Vec<(String, OperatingPoint)>> {
        let chosen = self
            .manifest()
            .flags
            .iter()
            .filter(|flag| flag.name != DANGER)
            .map(|flag| Ok((flag.name.into(), choose(flag, recall)?)));
        let chosen: Vec<(String, OperatingPoint)> = chosen.collect::<Result<_>>()?;
        self.parts.with_dependent_mut(|_, parts| {
            let flags = parts.manifest.flags.iter_mut().filter(|flag| flag.name != DANGER);
            flags.zip(&chosen).for_each(|(flag, (_, point))| flag.threshold = point.threshold);
        });
        Ok(chosen)
    }
}

fn choose(flag: &Flag<'_>, recall: f32) -> Result<OperatingPoint> {
    let enough = flag.curve.iter().filter(|point| point.recall >= recall);
    enough.max_by(|a, b| a.threshold.total_cmp(&b.threshold)).copied().with_context(|| {
        match flag.curve.iter().map(|point| point.recall).reduce(f32::max) {
            Some(best) => {
                let best = (best * 1000.0).floor() / 1000.0;
                format!("no recorded threshold of {} reached a recall of {recall}; ask for {best} or less", flag.name)
            }
            None => format!("the bundle records only one threshold for {}, so its recall cannot be chosen", flag.name),
        }
    })
}
