//! Proves when products can be added in 16 bits, which saves instructions on a processor with no dot product.
//!
//! Four products always fit. Sixteen could overflow, but seldom come near it: by the Cauchy-Schwarz inequality, the square
//! of their sum is at most the levels' *energy*, their sum of squares, times that of the weights. A tile checks this
//! for its blocks of inputs, and takes a slower way if it fails. Either way its sums are exact.

/// The products that one lane adds in a block.
const PRODUCTS: usize = 16;

/// How a tile deals a block's inputs to its 16-bit lanes: `together` at a time, to each of `count` in turn.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    pub count: usize,
    pub together: usize,
}

impl Lanes {
    /// The inputs in a block. Those after a row's last whole block are added the slower way.
    pub const fn block(self) -> usize {
        PRODUCTS * self.count
    }

    /// `[panels, blocks]`: the most energy that levels may have with `weights [inputs, outputs]`, in panels of `columns`.
    #[inline(always)]
    pub fn limits(self, weights: &[u8], outputs: usize, columns: usize, blocks: usize) -> Vec<u32> {
        let mut energies = vec![0; self.count * outputs];
        let mut limits = vec![0; outputs.div_ceil(columns) * blocks];
        for (block, weights) in (0..blocks).zip(weights.chunks(self.block() * outputs)) {
            energies.fill(0);
            for (input, row) in weights.chunks(outputs).enumerate() {
                let lane = input / self.together % self.count;
                for (energy, &weight) in energies[lane * outputs..].iter_mut().zip(row) {
                    *energy += energy_of(weight);
                }
            }
            for (panel, first) in (0..outputs).step_by(columns).enumerate() {
                let lanes = energies.chunks(outputs).map(|lane| &lane[first..outputs.min(first + columns)]);
                let most = lanes.flatten().fold(1, |most, &energy| energy.max(most));
                limits[panel * blocks + block] = (i16::MAX as u32).pow(2) / most;
            }
        }
        limits
    }
}

/// The square of a level or weight in two's complement.
#[inline(always)]
fn energy_of(value: u8) -> u32 {
    let value = i16::from(value.cast_signed());
    (value * value).cast_unsigned().into()
}
