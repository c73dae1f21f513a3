//! The int8 linear layer: each row is quantised, multiplied by packed weights, scaled back and given its bias.

#[cfg(target_arch = "aarch64")]
mod aarch64;
#[cfg(target_arch = "arm")]
mod armv7;
mod dispatch;
mod narrow;
mod quantise;
mod tile;
#[cfg(target_arch = "x86_64")]
mod x86;

use self::dispatch::{TileWork, dispatch};
pub use self::quantise::Levels;
use self::quantise::Rounding;
use self::tile::{DEPTH_STEP, OVERRUN, Operands, Tile};
use crate::buffer::CACHE_LINE;
use crate::{Buffer, Kernels};

/// The most inputs for which no sum overflows.
const MAX_INPUTS: usize = 1 << 16;

/// A linear layer whose weights are packed for one set of kernels.
pub struct Linear {
    kernels: Kernels,
    inputs: usize,
    outputs: usize,
    packed: Buffer<u8>,
    /// `[panels, blocks]`, for a tile that adds in [`narrow`] lanes.
    limits: Vec<u32>,
    /// These two are padded to whole panels.
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// Packs `weights [inputs, outputs]`, in two's complement, with a scale and a bias for each output.
    ///
    /// Gives `None` unless the sizes agree and every weight is in `-64..=63`: some kernels add products in 16 bits.
    pub fn new(kernels: Kernels, weights: &[u8], scales: Vec<f32>, bias: Vec<f32>) -> Option<Self> {
        let (outputs, inputs) = (scales.len(), weights.len().checked_div(scales.len())?);
        let are_small = weights.iter().fold(0, |bits, weight| bits | weight.wrapping_add(64)) < 128;
        let sizes_agree = bias.len() == outputs && inputs * outputs == weights.len();
        if !are_small || !sizes_agree || !(1..=MAX_INPUTS).contains(&inputs) {
            return None;
        }
        let mut layer = Self { kernels, inputs, outputs, packed: Buffer::default(), limits: Vec::new(), scales, bias };
        dispatch(kernels, Pack { layer: &mut layer, weights });
        Some(layer)
    }

    /// The length of an input row.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The length of an output row.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// Writes a row of `out` for each row of `x`, which is first rounded to 255 levels that span its largest value.
    pub fn apply(&self, x: &[f32], levels: &mut Levels, out: &mut [f32]) {
        dispatch(self.kernels, Multiply { layer: self, x, rounding: Rounding::Plain, levels, out });
    }

    /// Like [`apply`](Self::apply), with `x Φ(x)` to within 10⁻⁵ in place of each `x`.
    pub fn apply_to_gelu(&self, x: &[f32], levels: &mut Levels, out: &mut [f32]) {
        dispatch(self.kernels, Multiply { layer: self, x, rounding: Rounding::AfterGelu, levels, out });
    }

    /// Writes two rows of `out` for each row of `x`: that of [`apply`](Self::apply), and then one for what its rounding
    /// left over. Together they keep 16 bits of `x`. Each has the bias.
    pub(crate) fn apply_finely(&self, x: &[f32], levels: &mut Levels, out: &mut [f32]) {
        dispatch(self.kernels, Multiply { layer: self, x, rounding: Rounding::Fine, levels, out });
    }

    fn depth(&self) -> usize {
        self.inputs.next_multiple_of(DEPTH_STEP)
    }
}

struct Pack<'a> {
    layer: &'a mut Linear,
    weights: &'a [u8],
}

impl TileWork for Pack<'_> {
    #[inline(always)]
    unsafe fn run<T: Tile<C>, const C: usize>(self) {
        let Self { layer, weights } = self;
        let (depth, padded) = (layer.depth(), layer.outputs.next_multiple_of(C));
        let packed = layer.packed.sized(depth * padded + OVERRUN);
        T::PACKING.pack(weights, layer.outputs, depth, &mut packed[..depth * padded]);
        if let Some(lanes) = T::LANES {
            layer.limits = lanes.limits(weights, layer.outputs, C, depth / lanes.block());
        }
        layer.scales.resize(padded, 0.0);
        layer.bias.resize(padded, 0.0);
    }
}

/// The layer must have been packed for the tile that this runs with.
struct Multiply<'a> {
    layer: &'a Linear,
    x: &'a [f32],
    rounding: Rounding,
    levels: &'a mut Levels,
    out: &'a mut [f32],
}

impl TileWork for Multiply<'_> {
    /// Takes every row past one panel of weights before the next, so that each weight leaves main memory once.
    #[inline(always)]
    unsafe fn run<T: Tile<C>, const C: usize>(self) {
        let Self { layer, x, rounding, levels, out } = self;
        // SAFETY: the caller vouches for the processor.
        unsafe { levels.quantise::<T, C>(x, layer.inputs, rounding) };
        assert_eq!(out.len(), levels.steps.len() * layer.outputs);
        let (depth, blocks) = (layer.depth(), layer.depth() / T::block(layer.depth()));
        let (values, starts, energies) = (levels.values.values(), levels.starts.values(), levels.energies.values());
        let lines_ahead = (C * DEPTH_STEP / CACHE_LINE).div_ceil(levels.tiles.len().max(1));
        let share_ahead = lines_ahead * CACHE_LINE * (depth / DEPTH_STEP);
        for (index, (scales, bias)) in layer.scales.as_chunks().0.iter().zip(layer.bias.as_chunks().0).enumerate() {
            let column = index * C;
            let scaling = Scaling { scales, bias, outputs: layer.outputs, width: C.min(layer.outputs - column) };
            let panel = &layer.packed.values()[column * depth..][..C * depth + OVERRUN];
            for (tile, rows) in levels.tiles.iter().enumerate() {
                let operands = Operands {
                    levels: values[tile * T::ROWS * depth..].as_ptr(),
                    panel: panel.as_ptr(),
                    depth,
                    starts: starts[tile * T::ROWS * blocks..].as_ptr(),
                    energies: energies[tile * blocks..].as_ptr(),
                    limits: layer.limits.as_ptr().wrapping_add(index * blocks),
                    ahead: panel.as_ptr().wrapping_add(C * depth + tile * share_ahead),
                    lines_ahead,
                };
                let (steps, out) = (&levels.steps[rows.start..], &mut out[rows.start * layer.outputs + column..]);
                // SAFETY: the operands hold these rows and a panel, and the caller vouches for the processor.
                unsafe {
                    match rows.len() {
                        6 if T::ROWS >= 6 => scaling.write(T::sums::<6>(operands), steps, out),
                        5 if T::ROWS >= 5 => scaling.write(T::sums::<5>(operands), steps, out),
                        4 if T::ROWS >= 4 => scaling.write(T::sums::<4>(operands), steps, out),
                        3 if T::ROWS >= 3 => scaling.write(T::sums::<3>(operands), steps, out),
                        2 if T::ROWS >= 2 => scaling.write(T::sums::<2>(operands), steps, out),
                        _ => scaling.write(T::sums::<1>(operands), steps, out),
                    }
                }
            }
        }
    }
}

/// Turns the sums of one panel's tiles into outputs.
struct Scaling<'a, const C: usize> {
    scales: &'a [f32; C],
    bias: &'a [f32; C],
    /// The length of an output row, and how much of it this panel gives.
    outputs: usize,
    width: usize,
}

impl<const C: usize> Scaling<'_, C> {
    #[inline(always)]
    fn write<const R: usize>(&self, sums: [[i32; C]; R], steps: &[f32], out: &mut [f32]) {
        if self.width < C {
            return self.write_part(&{ sums }, steps, out);
        }
        let (scales, bias, steps) = (*self.scales, *self.bias, &steps[..R]);
        for row in 0..R {
            let (out, step) = (&mut out[row * self.outputs..][..C], steps[row]);
            for c in 0..C {
                out[c] = scaled(sums[row][c], scales[c], step, bias[c]);
            }
        }
    }

    #[cold]
    fn write_part(&self, sums: &[[i32; C]], steps: &[f32], out: &mut [f32]) {
        for ((out, sums), &step) in out.chunks_mut(self.outputs).zip(sums).zip(steps) {
            for c in 0..self.width {
                out[c] = scaled(sums[c], self.scales[c], step, self.bias[c]);
            }
        }
    }
}

#[inline(always)]
fn scaled(sum: i32, scale: f32, step: f32, bias: f32) -> f32 {
    sum as f32 * scale * step + bias
}
