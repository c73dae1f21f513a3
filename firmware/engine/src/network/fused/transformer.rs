//! The two halves of a transformer's layer.

use anyhow::{Result, ensure};
use kernels::{Attention, HeadRows, Linear, Norm};
use tract_onnx::prelude::TValue;

use super::operator::{Layer, Port, Scratch, values};
use super::parameters::Parameters;

pub struct SelfAttention {
    qkv: Linear,
    attention: Attention,
    out: Linear,
    norm: Norm,
}

impl SelfAttention {
    pub fn new(parameters: &Parameters<'_>, epsilon: f32) -> Result<Self> {
        let qkv = parameters.linear("qkv", None, None)?;
        let (width, inner) = (qkv.inputs(), qkv.outputs() / 3);
        ensure!(qkv.outputs() == 3 * inner, "its queries, keys and values differ in width");
        let out = parameters.linear("attention_out", Some(inner), Some(width))?;
        let norm = parameters.norm("attention_norm", width, epsilon)?;
        Ok(Self { qkv, attention: parameters.attention(inner)?, out, norm })
    }
}

impl Layer for SelfAttention {
    fn ports(&self) -> (Vec<Port>, Vec<Port>) {
        (vec![Port::States(self.qkv.inputs())], vec![Port::States(self.out.outputs())])
    }

    fn run(&self, steps: usize, inputs: &[TValue], scratch: &mut Scratch, outputs: &mut [&mut [f32]]) -> Result<()> {
        let (states, inner) = (values(&inputs[0])?, self.out.inputs());
        let (qkv, mixed) = (scratch.first.sized(steps * 3 * inner), scratch.second.sized(steps * inner));
        self.qkv.apply(states, &mut scratch.levels, qkv);
        let width = inner / self.attention.heads;
        let parts =
            [0, 1, 2].map(|part| HeadRows { values: &qkv[part * inner..], stride: 3 * inner, spacing: width, width });
        self.attention.apply(parts, &mut scratch.spare, mixed);
        self.out.apply(mixed, &mut scratch.levels, outputs[0]);
        self.norm.add_and_apply(outputs[0], states);
        Ok(())
    }
}

pub struct FeedForward {
    up: Linear,
    down: Linear,
    norm: Norm,
}

impl FeedForward {
    pub fn new(parameters: &Parameters<'_>, epsilon: f32) -> Result<Self> {
        let up = parameters.linear("up", None, None)?;
        let down = parameters.linear("down", Some(up.outputs()), Some(up.inputs()))?;
        let norm = parameters.norm("output_norm", up.inputs(), epsilon)?;
        Ok(Self { up, down, norm })
    }
}

impl Layer for FeedForward {
    fn ports(&self) -> (Vec<Port>, Vec<Port>) {
        (vec![Port::States(self.up.inputs())], vec![Port::States(self.down.outputs())])
    }

    fn run(&self, steps: usize, inputs: &[TValue], scratch: &mut Scratch, outputs: &mut [&mut [f32]]) -> Result<()> {
        let (states, hidden) = (values(&inputs[0])?, scratch.first.sized(steps * self.up.outputs()));
        self.up.apply(states, &mut scratch.levels, hidden);
        self.down.apply_to_gelu(hidden, &mut scratch.levels, outputs[0]);
        self.norm.add_and_apply(outputs[0], states);
        Ok(())
    }
}
