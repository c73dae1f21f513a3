//! Tiles for x86-64. Its instructions multiply unsigned weights by signed levels, four to each 32 bits.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute_copy;
use std::ops::Range;

use super::narrow::Lanes;
use super::tile::{DEPTH_STEP, Operands, Packing, Start, Survey, TURN, Tile, unrolled};
use crate::buffer::CACHE_LINE;

const ROWS: usize = 6;
const RUN: usize = 4;
const RUNS: usize = DEPTH_STEP / RUN;
const ZERO_POINT: u8 = 64;

/// One way to add a run of one row with a panel that is `N` registers wide. Its functions need a processor that has the
/// instructions.
trait Dot<const N: usize> {
    type Register: Copy;
    const IS_NARROW: bool = false;

    unsafe fn splat(value: i32) -> Self::Register;
    unsafe fn add(sums: &mut [Self::Register; N], weights: [Self::Register; N], levels: Self::Register);
}

macro_rules! dot {
    ($(#[$doc:meta])* $name:ident, [$register:ident; $count:literal], $splat:ident, $add:expr) => {
        $(#[$doc])*
        pub(super) struct $name;

        impl Dot<$count> for $name {
            type Register = $register;

            #[inline(always)]
            unsafe fn splat(value: i32) -> $register {
                // SAFETY: the caller vouches for the processor.
                unsafe { $splat(value) }
            }

            #[inline(always)]
            unsafe fn add(sums: &mut [$register; $count], weights: [$register; $count], levels: $register) {
                for (sums, weights) in sums.iter_mut().zip(weights) {
                    // SAFETY: the caller vouches for the processor.
                    *sums = unsafe { $add(*sums, weights, levels) };
                }
            }
        }
    };
}

dot!(Avx512, [__m512i; 4], _mm512_set1_epi32, _mm512_dpbusd_epi32);
dot!(
    /// For processors that have the dot product without AVX-512, such as Intel's N100.
    AvxVnni, [__m256i; 2], _mm256_set1_epi32, _mm256_dpbusd_avx_epi32
);
dot!(Avx2Wide, [__m256i; 2], _mm256_set1_epi32, add_wide);

pub(super) struct Avx2;

impl Dot<2> for Avx2 {
    type Register = __m256i;
    const IS_NARROW: bool = true;

    #[inline(always)]
    unsafe fn splat(value: i32) -> __m256i {
        // SAFETY: the caller vouches for the processor.
        unsafe { Avx2Wide::splat(value) }
    }

    /// Adds pairs of products to 16-bit lanes, which may wrap round on the way. A pair reaches 2 × 127 × 127, which fits.
    ///
    /// It is assembly because the compiler would regroup the additions, and then run out of registers.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn add([first, second]: &mut [__m256i; 2], weights: [__m256i; 2], levels: __m256i) {
        // SAFETY: it touches only its operands.
        unsafe {
            asm!(
                "vpmaddubsw {pairs}, {a}, {levels}",
                "vpmaddubsw {levels}, {b}, {levels}",
                "vpaddw {first}, {first}, {pairs}",
                "vpaddw {second}, {second}, {levels}",
                a = in(ymm_reg) weights[0], first = inout(ymm_reg) *first, pairs = out(ymm_reg) _,
                b = in(ymm_reg) weights[1], second = inout(ymm_reg) *second, levels = inout(ymm_reg) levels => _,
                options(nomem, nostack, preserves_flags),
            );
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_wide(sums: __m256i, weights: __m256i, levels: __m256i) -> __m256i {
    widen(sums, _mm256_maddubs_epi16(weights, levels))
}

#[inline]
#[target_feature(enable = "avx2")]
fn widen(sums: __m256i, narrow: __m256i) -> __m256i {
    _mm256_add_epi32(sums, _mm256_madd_epi16(narrow, _mm256_set1_epi16(1)))
}

/// Adds the products of one [`DEPTH_STEP`] of `R` rows with a panel that is `N` registers wide.
#[inline(always)]
unsafe fn add_step<D: Dot<N>, const R: usize, const N: usize>(
    sums: &mut [[D::Register; N]; R],
    Operands { levels, panel, ahead, lines_ahead, .. }: Operands,
    step: usize,
) {
    // SAFETY: the caller's step lies in the rows and the panel. A prefetch reads nothing.
    unsafe {
        let levels = levels.cast::<[[[i32; TURN / RUN]; ROWS]; DEPTH_STEP / TURN]>().add(step);
        let weights = panel.cast::<[[D::Register; N]; RUNS]>().add(step);
        // Most tiles fetch no more than a quarter of a panel, which takes no loop.
        let quarter = size_of::<[[D::Register; N]; RUNS]>() / CACHE_LINE / 4;
        let fetch = |line: usize| {
            _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add((step * lines_ahead + line) * CACHE_LINE).cast())
        };
        (0..quarter).for_each(fetch);
        (quarter..lines_ahead).for_each(fetch);
        unrolled!(run in [0, 1, 2, 3, 4, 5, 6, 7], {
            let weights = (*weights)[run];
            for (row, sums) in sums.iter_mut().enumerate() {
                D::add(sums, weights, D::splat((*levels)[run * RUN / TURN][row][run % (TURN / RUN)]));
            }
        });
    }
}

/// The sums of one block, which has these steps, from its starts.
#[inline(always)]
unsafe fn block_sums<D: Dot<N>, const R: usize, const N: usize>(
    operands: Operands,
    block: usize,
    steps: Range<usize>,
) -> [[D::Register; N]; R] {
    // SAFETY: each block has a start for each row, and the caller vouches for the rest.
    unsafe {
        let mut sums = [[D::splat(0); N]; R];
        for (row, sums) in sums.iter_mut().enumerate() {
            let Start { wide, narrow } = *operands.starts.add(block * ROWS + row);
            *sums = [D::splat(if D::IS_NARROW { narrow } else { wide }); N];
        }
        for step in steps {
            add_step::<D, R, N>(&mut sums, operands, step);
        }
        sums
    }
}

impl Tile<64> for Avx512 {
    const ROWS: usize = ROWS;
    const PACKING: Packing = Packing { columns: 64, run: RUN, zero_point: ZERO_POINT };

    #[inline(always)]
    unsafe fn sums<const R: usize>(operands: Operands) -> [[i32; 64]; R] {
        // SAFETY: a row is one block, and four registers hold 64 sums.
        unsafe { transmute_copy(&block_sums::<Self, R, 4>(operands, 0, 0..operands.depth / DEPTH_STEP)) }
    }
}

impl Tile<16> for AvxVnni {
    const ROWS: usize = ROWS;
    const PACKING: Packing = Avx2::PACKING;

    #[inline(always)]
    unsafe fn sums<const R: usize>(operands: Operands) -> [[i32; 16]; R] {
        // SAFETY: a row is one block, and two registers hold 16 sums.
        unsafe { transmute_copy(&block_sums::<Self, R, 2>(operands, 0, 0..operands.depth / DEPTH_STEP)) }
    }
}

const PAIRS: Lanes = Lanes { count: 2, together: 2 };

impl Tile<16> for Avx2 {
    const ROWS: usize = ROWS;
    const PACKING: Packing = Packing { columns: 16, run: RUN, zero_point: ZERO_POINT };
    const LANES: Option<Lanes> = Some(PAIRS);

    #[inline(always)]
    unsafe fn survey(block: &[u8]) -> Survey {
        // SAFETY: a block fills a register, and the caller vouches for the processor.
        unsafe {
            let levels = block.as_ptr().cast::<__m256i>().read_unaligned();
            let pairs = _mm256_maddubs_epi16(_mm256_set1_epi8(1), levels);
            // Quarters of the squares, rounded down, so that a lane's total fits in 16 bits.
            let sizes = _mm256_abs_epi8(levels);
            let quarters = _mm256_srli_epi16::<2>(_mm256_maddubs_epi16(sizes, sizes));
            let both = _mm256_add_epi16(_mm256_unpacklo_epi32(pairs, quarters), _mm256_unpackhi_epi32(pairs, quarters));
            let both = _mm_add_epi16(_mm256_castsi256_si128(both), _mm256_extracti128_si256::<1>(both));
            let both = _mm_add_epi16(both, _mm_unpackhi_epi64(both, both));

            let factor = _mm_set1_epi16(-i16::from(ZERO_POINT));
            let wide = _mm_cvtsi128_si32(_mm_madd_epi16(both, factor));
            let narrow = _mm_cvtsi128_si32(_mm_mullo_epi16(both, factor));
            // Each of a lane's eight pairs lost less than one to the rounding.
            let most = _mm_extract_epi16::<2>(both).max(_mm_extract_epi16::<3>(both)) + 8;
            Survey { start: Start { wide, narrow }, energy: 4 * most.cast_unsigned() }
        }
    }

    #[inline(always)]
    unsafe fn sums<const R: usize>(operands: Operands) -> [[i32; 16]; R] {
        // SAFETY: a block is one step, and each has an energy and a limit.
        unsafe {
            let mut sums = [[_mm256_setzero_si256(); 2]; R];
            // The narrow sums fill the registers. This keeps the compiler from moving these in and out of them.
            let sums = std::hint::black_box(&mut sums);
            for block in 0..operands.depth / DEPTH_STEP {
                let (sums, steps) = (sums.as_flattened_mut().iter_mut(), block..block + 1);
                if *operands.energies.add(block) <= *operands.limits.add(block) {
                    for (sum, &narrow) in sums.zip(block_sums::<Self, R, 2>(operands, block, steps).as_flattened()) {
                        *sum = widen(*sum, narrow);
                    }
                } else {
                    for (sum, &wide) in sums.zip(block_sums::<Avx2Wide, R, 2>(operands, block, steps).as_flattened()) {
                        *sum = _mm256_add_epi32(*sum, wide);
                    }
                }
            }
            transmute_copy(sums)
        }
    }
}
