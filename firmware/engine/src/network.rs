//! Runs a bundle's ONNX graph on tract-onnx. Blocks that the trainer writes are [`fused`], which only makes them fast.

mod fused;
mod limits;
mod plan;
mod ports;
mod rewrite;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, anyhow, ensure};
use bytes::Bytes;
use kernels::Kernels;
use shared::manifest::Manifest;
use shared::words::MAX_WORD;
use tract_onnx::prelude::*;

use self::limits::{MAX_STEPS, Unsupported};
use self::plan::{Place, Plan, Request};
use self::ports::Wanted;
pub use self::ports::{Inputs, Outputs};
use crate::error::{Error, ErrorKind};
use crate::linker::Linker;

/// The most characters of tract's own that an error quotes.
const QUOTED: usize = 200;

pub struct Network {
    plan: Plan,
    longest_window: usize,
    pub kernels: Kernels,
}

impl Network {
    pub fn load(graph: Bytes, manifest: &Manifest<'_>, linker: Option<&Linker<'_>>) -> Result<Self, Error> {
        Self::with_kernels(graph, manifest, linker, chosen_kernels()?)
    }

    fn with_kernels(
        graph: Bytes,
        manifest: &Manifest<'_>,
        linker: Option<&Linker<'_>>,
        kernels: Kernels,
    ) -> Result<Self, Error> {
        // A window is never less than one word, which can have a piece for each byte and one for the space before it.
        let steps = usize::from(manifest.window).max(manifest.layout.steps(MAX_WORD + 1));
        let longest_window = MAX_STEPS.min(steps + 2 * manifest.layout.margin());
        let request = Request { graph, layout: manifest.layout, longest_window, outputs: Wanted::by(manifest, linker) };
        // A block may be given inputs that are sound ONNX but that its fused operator does not take.
        let plan = guard(|| Plan::new(&request, Some(kernels))).or_else(|_| guard(|| Plan::new(&request, None)))?;
        Ok(Self { plan, longest_window, kernels })
    }

    pub fn run(&self, inputs: &Inputs) -> Result<Outputs, Error> {
        guard(|| {
            let tensors = self.plan.inputs.iter().map(|name| self.tensor(inputs, name));
            let outputs = self.plan.runnable.run(tensors.collect::<TractResult<_>>()?)?;
            let named = self.plan.outputs.iter().zip(&outputs);
            let named = named.map(|(name, output)| Ok((name.clone(), fused::values(output)?.to_vec())));
            named.collect::<TractResult<_>>().map(Outputs)
        })
    }

    fn tensor(&self, inputs: &Inputs, name: &str) -> TractResult<TValue> {
        let (_, shape, values) = inputs.0.iter().find(|input| input.0 == name).context("an input is missing")?;
        let longest = self.longest_window;
        ensure!(
            matches!(shape.get(1), Some(1..)) && shape[1] <= longest,
            "a window must have from 1 to {longest} tokens"
        );
        Ok(Tensor::from_shape(shape, values)?.into())
    }
}

/// Fails if `TAMIZ_KERNELS` would keep every bundle from loading. Call it before work that cannot be undone.
pub fn check_environment() -> Result<(), Error> {
    chosen_kernels().map(drop)
}

/// The kernels that `TAMIZ_KERNELS` names, or else the fastest that this processor can run.
fn chosen_kernels() -> Result<Kernels, Error> {
    let name = std::env::var_os("TAMIZ_KERNELS").filter(|name| !name.is_empty());
    let Some(name) = name else { return Ok(Kernels::fastest()) };
    Kernels::available().find(|kernels| name == kernels.name()).ok_or_else(|| {
        let names = Kernels::available().map(Kernels::name).collect::<Vec<_>>().join(", ");
        let advice = format!("TAMIZ_KERNELS is {name:?}; unset it, or name one that this processor can run: {names}");
        Error::new(ErrorKind::BadSetting, advice)
    })
}

/// Runs tract, which panics on some malformed graphs, and gives any failure as one line.
fn guard<T>(work: impl FnOnce() -> TractResult<T>) -> Result<T, Error> {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("it is malformed")));
    result.map_err(|error| {
        let place = error.downcast_ref().map(|Place(name)| format!("{name}: ")).unwrap_or_default();
        let cause = format!("{place}{}", error.root_cause());
        let cause: String = cause.chars().take_while(|character| !character.is_control()).take(QUOTED).collect();
        let (kind, advice) = match error.downcast_ref::<Unsupported>() {
            Some(_) => (ErrorKind::NewerFormat, "upgrade Tamiz, or export the graph without that"),
            None => (ErrorKind::Damaged, "export it again"),
        };
        Error::new(kind, format_args!("the graph cannot be run ({cause}); {advice}"))
    })
}
