//! Rounds each row of activations to the levels from -127 to 127.

use std::ops::Range;

use super::tile::{DEPTH_STEP, Start, Survey, TURN, Tile};
use crate::Buffer;
use crate::activations::{ROUNDER, at_least, gelu};

const TOP_LEVEL: f32 = 127.0;

/// The least that a row's peak is taken to be, as in the graph.
const LEAST_PEAK: f32 = 1e-12;

/// What is done to each row of a layer's input as it is rounded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rounding {
    Plain,
    /// It goes through the GELU first.
    AfterGelu,
    /// It gives a second row, of what the first's rounding left over.
    Fine,
}

/// A linear layer's working memory.
#[derive(Default)]
pub struct Levels {
    /// The rows of each tile.
    pub(super) tiles: Vec<Range<usize>>,
    /// `[tiles, depth / TURN, Tile::ROWS, TURN]`, in two's complement and padded with zeros.
    pub(super) values: Buffer<u8>,
    /// `[tiles, blocks, Tile::ROWS]`.
    pub(super) starts: Buffer<Start>,
    /// `[tiles, blocks]`.
    pub(super) energies: Buffer<u32>,
    /// What one level stands for, in each row.
    pub(super) steps: Vec<f32>,
    /// One row after the GELU, and one row of levels. Both stay in the nearest cache.
    activated: Buffer,
    rounded: Buffer<u8>,
}

impl Levels {
    /// Rounds the rows of `x` and lays them out for tiles of kind `T`.
    ///
    /// # Safety
    ///
    /// The processor must have the tile's instructions.
    #[inline(always)]
    pub(super) unsafe fn quantise<T: Tile<C>, const C: usize>(&mut self, x: &[f32], width: usize, rounding: Rounding) {
        assert!(x.len().is_multiple_of(width));
        let (depth, digits) = (width.next_multiple_of(DEPTH_STEP), if rounding == Rounding::Fine { 2 } else { 1 });
        let (block, blocks) = (T::block(depth), depth / T::block(depth));
        share_rows(x.len() / width * digits, T::ROWS, &mut self.tiles);
        let values = self.values.sized(self.tiles.len() * T::ROWS * depth);
        let starts = self.starts.sized(self.tiles.len() * T::ROWS * blocks);
        let energies = self.energies.sized(self.tiles.len() * blocks);
        let (activated, rounded) = (self.activated.sized(width), self.rounded.sized(depth));
        energies.fill(0);
        rounded[width..].fill(0);
        self.steps.clear();

        for (tile, rows) in self.tiles.iter().enumerate() {
            let values = values[tile * T::ROWS * depth..].as_chunks_mut::<TURN>().0;
            let (starts, energies) = (&mut starts[tile * T::ROWS * blocks..], &mut energies[tile * blocks..]);
            for (place, index) in rows.clone().enumerate() {
                let mut row = &x[index / digits * width..][..width];
                if rounding == Rounding::AfterGelu {
                    for (activated, &value) in activated.iter_mut().zip(row) {
                        *activated = gelu(value);
                    }
                    row = activated;
                }
                let is_rest = index % digits == 1;
                let step = if is_rest { round_rest(row, self.steps[index - 1], rounded) } else { round(row, rounded) };
                self.steps.push(step);

                for (turn, levels) in values.chunks_exact_mut(T::ROWS).zip(rounded.as_chunks().0) {
                    turn[place] = *levels;
                }
                let surveyed = starts.chunks_exact_mut(T::ROWS).zip(&mut *energies);
                for ((starts, most), levels) in surveyed.zip(rounded.chunks_exact(block)) {
                    // SAFETY: a block is a multiple of the step, and the caller vouches for the processor.
                    let Survey { start, energy } = unsafe { T::survey(levels) };
                    (starts[place], *most) = (start, energy.max(*most));
                }
            }
        }
    }
}

/// Shares `rows` evenly among the fewest tiles of at most `most` rows, because a tile of one or two rows is slow.
#[inline(always)]
fn share_rows(rows: usize, most: usize, tiles: &mut Vec<Range<usize>>) {
    let count = rows.div_ceil(most);
    tiles.clear();
    tiles.extend((0..count).map(|tile| tile * rows / count..(tile + 1) * rows / count));
}

/// Writes the levels of `row`, and gives their step.
#[inline(always)]
fn round(row: &[f32], levels: &mut [u8]) -> f32 {
    let step = at_least(peak(row), LEAST_PEAK) / TOP_LEVEL;
    let per_step = 1.0 / step;
    for (level, value) in levels.iter_mut().zip(row) {
        *level = level_of(value * per_step);
    }
    step
}

/// Likewise for what rounding `row` by `step` left over.
#[inline(always)]
fn round_rest(row: &[f32], step: f32, levels: &mut [u8]) -> f32 {
    let per_step = 1.0 / step;
    for (level, value) in levels.iter_mut().zip(row) {
        let rest = value * per_step - (value * per_step + ROUNDER - ROUNDER);
        *level = level_of(rest * (2.0 * TOP_LEVEL));
    }
    step / (2.0 * TOP_LEVEL)
}

/// The whole number nearest to `value`, which is from -127 to 127, in two's complement.
#[inline(always)]
fn level_of(value: f32) -> u8 {
    let bits = (value + ROUNDER).to_bits();
    if cfg!(target_arch = "x86_64") {
        // The clamp changes nothing, but x86 has quick instructions only for narrowing that saturates.
        bits.wrapping_sub(ROUNDER.to_bits()).cast_signed().clamp(-128, 127) as u8
    } else {
        bits as u8
    }
}

/// The largest magnitude, or NaN if there is one. Magnitudes order as their bits do, and integers vectorise freely.
#[inline(always)]
fn peak(row: &[f32]) -> f32 {
    let mut peak = 0;
    for value in row {
        peak = peak.max(value.abs().to_bits());
    }
    f32::from_bits(peak)
}
