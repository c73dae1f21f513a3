//! Activation functions, in arithmetic that vectorises and rounds alike everywhere.

use crate::Kernels;
use crate::processor::vectorised;

/// Adding this to a float below 2²² rounds it to a whole number, which then lies in the low bits of the sum.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

impl Kernels {
    /// Replaces each value by its hyperbolic tangent, to within 10⁻⁶.
    pub fn tanh(self, values: &mut [f32]) {
        vectorised!(self, {
            for value in values {
                *value = tanh(*value);
            }
        })
    }
}

/// Unlike `f32::max`, this keeps a NaN in `x`, so that a broken network cannot give a plausible score.
#[inline(always)]
pub(crate) fn at_least(x: f32, floor: f32) -> f32 {
    if floor > x { floor } else { x }
}

#[inline(always)]
fn at_most(x: f32, ceiling: f32) -> f32 {
    if ceiling < x { ceiling } else { x }
}

/// `eˣ` for `x` up to 60. It stays above `e⁻⁶⁰`, because arithmetic on subnormal floats is slow.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    let twos = at_least(x, -60.0) * std::f32::consts::LOG2_E;
    let whole = twos + ROUNDER;
    let rest = (twos - (whole - ROUNDER)) * std::f32::consts::LN_2;
    let series = 1.0 / 24.0 + rest * (1.0 / 120.0 + rest * (1.0 / 720.0));
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * series)));
    series * f32::from_bits(whole.to_bits().wrapping_add(127) << 23)
}

#[inline(always)]
pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(at_most(-x, 60.0)))
}

#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// `Φ - ½` is a minimax rational function on `[-4.8, 4.8]`, fitted to reach `±½` at the ends.
#[inline(always)]
pub(crate) fn gelu(x: f32) -> f32 {
    let x = at_least(x, -4.8);
    let t = at_most(x, 4.8);
    let s = t * t;
    let above = t * (0.398_919_4 + s * (0.028_319_877 + s * (0.003_780_192_7 + s * 3.144_741_3e-5)));
    let below = 1.0 + s * (0.237_522_93 + s * (0.024_141_798 + s * 0.001_125_215_3));
    x * (0.5 + above / below)
}
