//! The tile for ARMv7 with NEON. It is assembly, because the intrinsics for ARMv7 are not stable.

use std::arch::naked_asm;

use super::tile::{Operands, Packing, Tile};

pub(super) struct Neon;

impl Tile<4> for Neon {
    const ROWS: usize = 2;
    const PACKING: Packing = Packing { columns: 4, run: 32, zero_point: 0 };

    #[inline(always)]
    unsafe fn sums<const R: usize>(Operands { levels, panel, depth, .. }: Operands) -> [[i32; 4]; R] {
        let mut sums = [[0; 4]; 2];
        // SAFETY: the panel and both rows hold `depth` levels. There is room for the second row even if it is not used.
        unsafe { two_rows(levels, panel, depth, &mut sums) };
        std::array::from_fn(|row| sums[row])
    }
}

/// Adds the run of the next column to the sums of both rows. Four products just fit in 16 bits.
macro_rules! column {
    ($first:literal, $second:literal) => {
        concat!(
            "vmull.s8 q6, d0, d8\n  vmull.s8 q7, d2, d8\n",
            "vmlal.s8 q6, d1, d9\n  vmlal.s8 q7, d3, d9\n",
            "vld1.8 {{d8-d9}}, [r1]!\n",
            "vmlal.s8 q6, d4, d10\n vmlal.s8 q7, d6, d10\n",
            "vmlal.s8 q6, d5, d11\n vmlal.s8 q7, d7, d11\n",
            "vld1.8 {{d10-d11}}, [r1]!\n",
            "vpadal.s16 ",
            $first,
            ", q6\n vpadal.s16 ",
            $second,
            ", q7",
        )
    };
}

/// One row's run is in `q0` and `q2` and the other's in `q1` and `q3`, a column's in `q4` and `q5`, and the sums in `q8` to `q15`.
///
/// It loads each column's run while it works on the one before, and so reads 32 bytes past the panel.
#[unsafe(naked)]
unsafe extern "C" fn two_rows(levels: *const u8, panel: *const u8, depth: usize, sums: &mut [[i32; 4]; 2]) {
    naked_asm!(
        ".fpu neon",
        "vpush {{d8-d15}}",
        "vmov.i32 q8, #0",
        "vmov.i32 q9, #0",
        "vmov.i32 q10, #0",
        "vmov.i32 q11, #0",
        "vmov.i32 q12, #0",
        "vmov.i32 q13, #0",
        "vmov.i32 q14, #0",
        "vmov.i32 q15, #0",
        "vld1.8 {{d8-d11}}, [r1]!",
        "2:",
        "vld1.8 {{d0-d3}}, [r0]!",
        "vld1.8 {{d4-d7}}, [r0]!",
        column!("q8", "q12"),
        column!("q9", "q13"),
        column!("q10", "q14"),
        column!("q11", "q15"),
        "subs r2, r2, #32",
        "bne 2b",
        "vpadd.i32 d0, d16, d17",
        "vpadd.i32 d1, d18, d19",
        "vpadd.i32 d2, d20, d21",
        "vpadd.i32 d3, d22, d23",
        "vpadd.i32 d4, d24, d25",
        "vpadd.i32 d5, d26, d27",
        "vpadd.i32 d6, d28, d29",
        "vpadd.i32 d7, d30, d31",
        "vpadd.i32 d0, d0, d1",
        "vpadd.i32 d1, d2, d3",
        "vpadd.i32 d2, d4, d5",
        "vpadd.i32 d3, d6, d7",
        "vst1.32 {{d0-d3}}, [r3]",
        "vpop {{d8-d15}}",
        "bx lr",
    )
}
