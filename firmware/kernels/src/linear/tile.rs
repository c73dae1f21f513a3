//! A tile: the integer sums of a few rows of levels with one panel of weights.

use super::narrow::Lanes;

/// Every row of levels is padded to a multiple of this.
pub(super) const DEPTH_STEP: usize = 32;

/// The rows of a tile take turns in memory, by this many levels.
pub(super) const TURN: usize = 16;

/// How far a tile may read past its panel.
pub(super) const OVERRUN: usize = 32;

/// A loop that is written out in full, which the compiler does not do for a long body.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! unrolled {
    ($index:ident in [$($value:literal),*], $body:block) => {
        $({
            let $index: usize = $value;
            $body
        })*
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use unrolled;

/// How a tile wants its weights.
///
/// They are cut into strips of `columns` outputs. A strip is `[depth / run, columns, run]`, and a panel is one or more
/// strips.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    pub columns: usize,
    pub run: usize,
    /// What is added to each weight: 64 where the instructions want them unsigned.
    pub zero_point: u8,
}

impl Packing {
    /// Writes `weights [inputs, outputs]` into `packed`, which has room for whole panels.
    #[inline(always)]
    pub fn pack(self, weights: &[u8], outputs: usize, depth: usize, packed: &mut [u8]) {
        let (zeros, mut fours) = (vec![0; outputs], vec![[self.zero_point; 4]; packed.len() / depth]);
        let mut groups = weights.chunks(4 * outputs);
        // Runs are whole multiples of four, so four inputs' weights always lie together.
        for input in (0..depth).step_by(4) {
            let mut rows = groups.next().unwrap_or_default().chunks(outputs);
            let [a, b, c, d] = [(); 4].map(|()| &rows.next().unwrap_or(&zeros)[..outputs]);
            for (column, four) in fours[..outputs].iter_mut().enumerate() {
                let shifted = |row: &[u8]| row[column].wrapping_add(self.zero_point);
                *four = [shifted(a), shifted(b), shifted(c), shifted(d)];
            }
            let start = input / self.run * self.run * self.columns + input % self.run;
            for (strip, fours) in packed.chunks_exact_mut(self.columns * depth).zip(fours.chunks_exact(self.columns)) {
                let places = strip[start..].as_chunks_mut().0;
                for (column, four) in fours.iter().enumerate() {
                    places[column * self.run / 4] = *four;
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub(super) struct Operands {
    /// `[depth / TURN, Tile::ROWS, TURN]`.
    pub levels: *const u8,
    /// A panel, and [`OVERRUN`] bytes more.
    pub panel: *const u8,
    /// A positive multiple of [`DEPTH_STEP`].
    pub depth: usize,
    /// `[blocks, Tile::ROWS]`: what [`Tile::survey`] gave as each sum's start.
    pub starts: *const Start,
    /// For each block, the most energy in a lane of these rows.
    pub energies: *const u32,
    /// For each block, the most energy that this panel can take in 16 bits.
    pub limits: *const u32,
    /// This tile's share of the next panel, to fetch into the cache meanwhile. It may point past the weights.
    pub ahead: *const u8,
    /// The cache lines of that share for each [`DEPTH_STEP`].
    pub lines_ahead: usize,
}

/// What a block's sums start from, to cancel the weights' zero point.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub(super) struct Start {
    /// For sums of 32 bits.
    pub wide: i32,
    /// For two lanes of 16 bits, side by side.
    pub narrow: i32,
}

/// What a tile needs to know of one block of a row.
pub(super) struct Survey {
    pub start: Start,
    /// No less than the [energy](super::narrow) of any of its lanes.
    pub energy: u32,
}

/// A way to work out tiles of `COLUMNS` outputs.
pub(super) trait Tile<const COLUMNS: usize> {
    /// The most rows that its registers hold, up to six.
    const ROWS: usize;
    const PACKING: Packing;
    /// How it adds in 16 bits, if it does so for more than four products. Otherwise a row is one block.
    const LANES: Option<Lanes> = None;

    /// The inputs in a block of a row that has `depth`.
    #[inline(always)]
    fn block(depth: usize) -> usize {
        Self::LANES.map_or(depth, Lanes::block)
    }

    /// # Safety
    ///
    /// The block must be a positive multiple of [`DEPTH_STEP`] long, and the processor must have the tile's instructions.
    #[inline(always)]
    unsafe fn survey(block: &[u8]) -> Survey {
        let total: i32 = block.iter().map(|level| i32::from(level.cast_signed())).sum();
        Survey { start: Start { wide: -total * i32::from(Self::PACKING.zero_point), narrow: 0 }, energy: 0 }
    }

    /// # Safety
    ///
    /// The operands must hold `R` rows and a panel, and the processor must have the tile's instructions.
    unsafe fn sums<const R: usize>(operands: Operands) -> [[i32; COLUMNS]; R];
}

/// The twin of every other tile.
pub(super) struct Scalar;

impl Tile<4> for Scalar {
    const ROWS: usize = 1;
    const PACKING: Packing = Packing { columns: 4, run: 32, zero_point: 0 };

    unsafe fn sums<const R: usize>(Operands { levels, panel, depth, .. }: Operands) -> [[i32; 4]; R] {
        // SAFETY: the caller vouches for these lengths.
        let [levels, panel] = [(levels, 1), (panel, 4)]
            .map(|(start, rows)| unsafe { std::slice::from_raw_parts(start.cast::<[i8; 32]>(), rows * depth / 32) });
        let mut sums = [[0; 4]; R];
        for (levels, columns) in levels.iter().zip(panel.as_chunks::<4>().0) {
            for (sum, weights) in sums[0].iter_mut().zip(columns) {
                *sum += levels.iter().zip(weights).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>();
            }
        }
        sums
    }
}
