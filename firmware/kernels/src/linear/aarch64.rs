//! Tiles for AArch64, with the dot product (Cortex-A76) and without it (Cortex-A53 and A72).
//!
//! The products are assembly. The intrinsic for `sdot` is not stable, and a core that runs in order needs the others
//! kept in the order that is written here.

use std::arch::aarch64::*;
use std::arch::asm;
use std::mem::transmute_copy;

use super::narrow::Lanes;
use super::tile::{DEPTH_STEP, Operands, Packing, Start, Survey, TURN, Tile, unrolled};

const ROWS: usize = 4;

/// Loads four registers with one instruction, which must name them. They hold a turn of each row, or what goes with it
/// in a panel. `next` moves the pointer on too.
macro_rules! load {
    (next $from:ident, $($registers:tt)*) => { load!(@ ", #64", [inout(reg) $from], $($registers)*) };
    (at $from:expr, $($registers:tt)*) => { load!(@ "", [in(reg) $from], $($registers)*) };
    (@ $step:literal, [$($from:tt)*], $a:tt $b:tt $c:tt $d:tt) => {{
        let (a, b, c, d): (int8x16_t, int8x16_t, int8x16_t, int8x16_t);
        asm!(
            concat!("ld1 {{", $a, ".16b-", $d, ".16b}}, [{}]", $step),
            $($from)*, out($a) a, out($b) b, out($c) c, out($d) d,
            options(readonly, nostack, preserves_flags),
        );
        [a, b, c, d]
    }};
}

pub(super) struct Dot;

impl Tile<16> for Dot {
    const ROWS: usize = ROWS;
    const PACKING: Packing = Packing { columns: 16, run: 4, zero_point: 0 };

    #[inline(always)]
    unsafe fn sums<const R: usize>(Operands { mut levels, mut panel, depth, .. }: Operands) -> [[i32; 16]; R] {
        // SAFETY: every read is below `depth` in the rows or the panel.
        unsafe {
            let mut sums = [[vdupq_n_s32(0); 4]; R];
            for _ in 0..depth / DEPTH_STEP {
                unrolled!(_turn in [0, 1], {
                    let rows = load!(next levels, "v16" "v17" "v18" "v19");
                    add_run::<R, 0>(&mut sums, &rows, load!(next panel, "v20" "v21" "v22" "v23"));
                    add_run::<R, 1>(&mut sums, &rows, load!(next panel, "v24" "v25" "v26" "v27"));
                    add_run::<R, 2>(&mut sums, &rows, load!(next panel, "v20" "v21" "v22" "v23"));
                    add_run::<R, 3>(&mut sums, &rows, load!(next panel, "v24" "v25" "v26" "v27"));
                });
            }
            transmute_copy(&sums)
        }
    }
}

/// Adds the products of run `RUN` of each row.
#[inline]
#[target_feature(enable = "dotprod")]
fn add_run<const R: usize, const RUN: u32>(sums: &mut [[int32x4_t; 4]; R], rows: &[int8x16_t; 4], run: [int8x16_t; 4]) {
    for (sums, &levels) in sums.iter_mut().zip(rows) {
        for (sum, weights) in sums.iter_mut().zip(run) {
            // SAFETY: it touches only its operands.
            unsafe {
                asm!(
                    "sdot {sum:v}.4s, {weights:v}.16b, {levels:v}.4b[{run}]",
                    sum = inout(vreg) *sum,
                    weights = in(vreg) weights,
                    levels = in(vreg) levels,
                    run = const RUN,
                    options(nostack, preserves_flags),
                );
            }
        }
    }
}

/// Its panel is four strips of four columns. Each row and column of a strip has a register of eight narrow lanes.
pub(super) struct Neon;

const EIGHT: Lanes = Lanes { count: 8, together: 1 };

impl Tile<16> for Neon {
    const ROWS: usize = ROWS;
    const PACKING: Packing = Packing { columns: 4, run: TURN, zero_point: 0 };
    const LANES: Option<Lanes> = Some(EIGHT);

    #[inline(always)]
    unsafe fn survey(block: &[u8]) -> Survey {
        // SAFETY: each load takes one step of the block.
        unsafe {
            let (mut low, mut high) = (vdupq_n_u32(0), vdupq_n_u32(0));
            for step in block.as_chunks::<DEPTH_STEP>().0 {
                let int8x16x2_t(a, b) = vld1q_s8_x2(step.as_ptr().cast());
                // Four squares fit in 16 bits without a sign.
                let squares = vmlal_high_s8(vmull_s8(vget_low_s8(a), vget_low_s8(a)), a, a);
                let squares = vmlal_high_s8(vmlal_s8(squares, vget_low_s8(b), vget_low_s8(b)), b, b);
                let squares = vreinterpretq_u16_s16(squares);
                (low, high) = (vaddw_u16(low, vget_low_u16(squares)), vaddw_high_u16(high, squares));
            }
            Survey { start: Start::default(), energy: vmaxvq_u32(vmaxq_u32(low, high)) }
        }
    }

    #[inline(always)]
    unsafe fn sums<const R: usize>(operands: Operands) -> [[i32; 16]; R] {
        let Operands { mut panel, depth, energies, limits, mut ahead, .. } = operands;
        // SAFETY: every read is below `depth` in the rows or the strip, and each block has an energy and a limit.
        unsafe {
            let all_fit = (0..depth / EIGHT.block()).all(|block| *energies.add(block) <= *limits.add(block));
            let blocks = if all_fit { depth / EIGHT.block() } else { 0 };
            let mut sums = [[vdupq_n_s32(0); 4]; R];
            for strip in 0..4 {
                let (mut levels, mut totals) = (operands.levels, [vdupq_n_s32(0); R]);
                for _ in 0..blocks {
                    asm!("prfm pldl2keep, [{0}]", "prfm pldl2keep, [{0}, #64]", in(reg) ahead, options(readonly, nostack));
                    add_lanes(&mut totals, narrow_sums(&mut levels, &mut panel, EIGHT.block() / DEPTH_STEP));
                    ahead = ahead.wrapping_add(EIGHT.block());
                }
                for _ in 0..(depth - blocks * EIGHT.block()) / DEPTH_STEP {
                    add_lanes(&mut totals, narrow_sums(&mut levels, &mut panel, 1));
                }
                for (sums, total) in sums.iter_mut().zip(totals) {
                    sums[strip] = total;
                }
            }
            transmute_copy(&sums)
        }
    }
}

/// Applies one instruction to each row and column, in order.
macro_rules! each_pair {
    ($sums:ident, $operands:ident, $direction:ident, $instruction:literal) => {
        for (sums, row) in $sums.iter_mut().zip($operands.0) {
            for (sum, column) in sums.iter_mut().zip($operands.1) {
                asm!($instruction, $direction(vreg) *sum, in(vreg) row, in(vreg) column, options(nostack, preserves_flags));
            }
        }
    };
}

/// The products of the next `steps`, which are two turns each. Each turn is loaded during the one before.
#[inline(always)]
unsafe fn narrow_sums<const R: usize>(
    rows: &mut *const u8,
    strip: &mut *const u8,
    steps: usize,
) -> [[int16x8_t; 4]; R] {
    // SAFETY: the caller's rows and strip hold these steps, and the products touch only their operands.
    unsafe {
        let (mut sums, mut turns) = ([[vdupq_n_s16(0); 4]; R], [*rows, *strip, rows.add(64), strip.add(64)]);
        let mut even = (load!(at turns[0], "v16" "v17" "v18" "v19"), load!(at turns[1], "v20" "v21" "v22" "v23"));
        each_pair!(sums, even, lateout, "smull {0:v}.8h, {1:v}.8b, {2:v}.8b");
        let mut odd = (load!(at turns[2], "v24" "v25" "v26" "v27"), load!(at turns[3], "v28" "v29" "v30" "v31"));
        each_pair!(sums, even, inout, "smlal2 {0:v}.8h, {1:v}.16b, {2:v}.16b");
        for _ in 1..steps {
            // The pointers move together, because each change from products to other work can stall the core.
            asm!(
                "add {0}, {0}, #128", "add {1}, {1}, #128", "add {2}, {2}, #128", "add {3}, {3}, #128",
                inout(reg) turns[0], inout(reg) turns[1], inout(reg) turns[2], inout(reg) turns[3],
                options(readonly, nostack, preserves_flags),
            );
            even.0 = load!(at turns[0], "v16" "v17" "v18" "v19");
            each_pair!(sums, odd, inout, "smlal {0:v}.8h, {1:v}.8b, {2:v}.8b");
            even.1 = load!(at turns[1], "v20" "v21" "v22" "v23");
            each_pair!(sums, odd, inout, "smlal2 {0:v}.8h, {1:v}.16b, {2:v}.16b");
            odd.0 = load!(at turns[2], "v24" "v25" "v26" "v27");
            each_pair!(sums, even, inout, "smlal {0:v}.8h, {1:v}.8b, {2:v}.8b");
            odd.1 = load!(at turns[3], "v28" "v29" "v30" "v31");
            each_pair!(sums, even, inout, "smlal2 {0:v}.8h, {1:v}.16b, {2:v}.16b");
        }
        each_pair!(sums, odd, inout, "smlal {0:v}.8h, {1:v}.8b, {2:v}.8b");
        each_pair!(sums, odd, inout, "smlal2 {0:v}.8h, {1:v}.16b, {2:v}.16b");
        (*rows, *strip) = (turns[2].add(64), turns[3].add(64));
        sums
    }
}

/// Adds the eight lanes of each row and column to its total. Each round of sums ends before the next begins.
#[inline(always)]
fn add_lanes<const R: usize>(totals: &mut [int32x4_t; R], narrow: [[int16x8_t; 4]; R]) {
    // SAFETY: the instructions touch only their operands.
    unsafe {
        let mut wide: [[int32x4_t; 4]; R] = transmute_copy(&narrow);
        for sum in wide.as_flattened_mut() {
            asm!("saddlp {0:v}.4s, {0:v}.8h", inout(vreg) *sum => *sum, options(nostack, preserves_flags));
        }
        for (into, from) in [(0, 1), (2, 3), (0, 2)] {
            for row in &mut wide {
                let other = row[from];
                asm!("addp {0:v}.4s, {0:v}.4s, {1:v}.4s", inout(vreg) row[into], in(vreg) other, options(nostack, preserves_flags));
            }
        }
        for (total, row) in totals.iter_mut().zip(wide) {
            *total = vaddq_s32(*total, row[0]);
        }
    }
}
