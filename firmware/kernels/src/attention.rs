//! Scaled dot-product attention, and the pooling of a message's states.
//!
//! Scores are kept as `[keys, queries]`. The softmax then runs down the columns, a register of queries at a time, and
//! needs no sum across a register.

use crate::activations::{at_least, exp};
use crate::processor::vectorised;
use crate::product::{Product, Strided};
use crate::{Buffer, Kernels};

/// The queries that are scored together. It keeps the scores in the first-level cache.
const QUERIES: usize = 64;

/// The queries, keys or values of every head. Head `h` has `values[t × stride + h × spacing..][..width]` at step `t`.
#[derive(Clone, Copy)]
pub struct HeadRows<'a> {
    pub values: &'a [f32],
    pub stride: usize,
    pub spacing: usize,
    pub width: usize,
}

impl<'a> HeadRows<'a> {
    fn head(&self, head: usize) -> &'a [f32] {
        &self.values[head * self.spacing..]
    }
}

/// Attention in which each step sees every step.
#[derive(Clone, Copy)]
pub struct Attention {
    pub kernels: Kernels,
    pub heads: usize,
    /// The factor on the scores.
    pub scale: f32,
}

impl Attention {
    /// Writes `mixed [T, heads × values.width]`.
    pub fn apply(&self, [queries, keys, values]: [HeadRows; 3], scratch: &mut Buffer, mixed: &mut [f32]) {
        let (kernels, depth, stride) = (self.kernels, queries.width, self.heads * values.width);
        let steps = mixed.len() / stride;
        for head in 0..self.heads {
            for first in (0..steps).step_by(QUERIES) {
                let count = QUERIES.min(steps - first);
                let padded = count.next_multiple_of(kernels.lanes());
                let (turned, rest) = scratch.sized((depth + steps + 1) * padded).split_at_mut(depth * padded);
                let (scores, spare) = rest.split_at_mut(steps * padded);
                turn(&queries.head(head)[first * queries.stride..], queries.stride, count, turned, padded);

                let left = Strided { values: keys.head(head), down: keys.stride, across: 1 };
                Product { left, right: turned, right_stride: padded, rows: steps, depth, columns: padded }
                    .write(kernels, scores, padded);
                vectorised!(kernels, softmax_down(scores, self.scale, spare));

                let left = Strided { values: scores, down: 1, across: padded };
                let (right, right_stride, columns) = (values.head(head), values.stride, values.width);
                let out = &mut mixed[first * stride + head * columns..];
                Product { left, right, right_stride, rows: count, depth: steps, columns }.write(kernels, out, stride);
            }
        }
    }
}

impl Kernels {
    /// Turns `scores [T]` into shares by the softmax, and writes the mean of `states [T, _]` under them.
    pub fn pool(self, scores: &mut [f32], states: &[f32], mean: &mut [f32]) {
        softmax_down(scores, 1.0, &mut [0.0]);
        let (left, columns) = (Strided { values: scores, down: 0, across: 1 }, mean.len());
        Product { left, right: states, right_stride: columns, rows: 1, depth: scores.len(), columns }
            .write(self, mean, columns);
    }
}

/// Writes `count` rows as the columns of `turned [_, padded]`, and the last of them again in any spare column.
fn turn(rows: &[f32], stride: usize, count: usize, turned: &mut [f32], padded: usize) {
    let (depth, turned) = (turned.len() / padded, turned.as_chunks_mut::<4>().0);
    for group in 0..padded / 4 {
        let row = |index: usize| &rows[(4 * group + index).min(count - 1) * stride..][..depth];
        let (a, b, c, d) = (row(0), row(1), row(2), row(3));
        for at in 0..depth {
            turned[at * (padded / 4) + group] = [a[at], b[at], c[at], d[at]];
        }
    }
}

/// The softmax of each column of `scale × scores`. `spare` is as long as a row.
#[inline(always)]
fn softmax_down(scores: &mut [f32], scale: f32, spare: &mut [f32]) {
    spare.fill(f32::NEG_INFINITY);
    down(scores, spare, |score, peak| {
        *score *= scale;
        *peak = at_least(*score, *peak);
    });
    down(
        scores,
        spare,
        #[inline(always)]
        |score, peak| *score = exp(*score - *peak),
    );
    spare.fill(0.0);
    down(scores, spare, |score, total| *total += *score);
    for total in spare.iter_mut() {
        *total = 1.0 / *total;
    }
    down(scores, spare, |score, factor| *score *= *factor);
}

/// Goes down each column with that column's entry of `totals`.
#[inline(always)]
fn down(scores: &mut [f32], totals: &mut [f32], visit: impl Fn(&mut f32, &mut f32) + Copy) {
    let done = down_by::<16>(scores, totals, 0, visit);
    let done = down_by::<8>(scores, totals, done, visit);
    let done = down_by::<4>(scores, totals, done, visit);
    down_by::<1>(scores, totals, done, visit);
}

/// Takes `N` columns at a time from column `first`, and says where it had to stop.
#[inline(always)]
fn down_by<const N: usize>(
    scores: &mut [f32],
    totals: &mut [f32],
    mut first: usize,
    visit: impl Fn(&mut f32, &mut f32),
) -> usize {
    let width = totals.len();
    while let Some(totals) = totals[first..].first_chunk_mut::<N>() {
        let mut running = *totals;
        for row in scores.chunks_exact_mut(width) {
            let Some(row) = row[first..].first_chunk_mut::<N>() else { break };
            let mut values = *row;
            for lane in 0..N {
                visit(&mut values[lane], &mut running[lane]);
            }
            *row = values;
        }
        *totals = running;
        first += N;
    }
    first
}
