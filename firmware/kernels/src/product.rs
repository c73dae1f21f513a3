//! Products of small f32 matrices. Each sum runs over the depth in order, however wide the registers are.

mod register;

use self::register::Register;
use crate::processor::InstructionSet;
use crate::{Buffer, Kernels};

/// A matrix whose value `[row, column]` is `values[row × down + column × across]`.
#[derive(Clone, Copy)]
pub(crate) struct Strided<'a> {
    pub values: &'a [f32],
    pub down: usize,
    pub across: usize,
}

/// `left [rows, depth] × right [depth, columns]`.
pub(crate) struct Product<'a> {
    pub left: Strided<'a>,
    pub right: &'a [f32],
    pub right_stride: usize,
    pub rows: usize,
    pub depth: usize,
    pub columns: usize,
}

/// Where the product goes.
#[derive(Clone, Copy)]
struct Target {
    values: *mut f32,
    stride: usize,
}

impl Product<'_> {
    /// Writes the product into rows that are `stride` apart.
    pub fn write(&self, kernels: Kernels, out: &mut [f32], stride: usize) {
        let Self { left, right, right_stride, rows, depth, columns } = *self;
        let holds = |values: &[f32], (rows, down): (usize, usize), (columns, across): (usize, usize)| {
            let last = |count: usize, step: usize| count.checked_sub(1).map_or(usize::MAX, |n| n.saturating_mul(step));
            last(rows, down).saturating_add(last(columns, across)) < values.len()
        };
        assert!(holds(left.values, (rows, left.down), (depth, left.across)));
        assert!(holds(right, (depth, right_stride), (columns, 1)) && holds(out, (rows, stride), (columns, 1)));
        let target = Target { values: out.as_mut_ptr(), stride };
        // SAFETY: the three matrices lie in their slices, and a `Kernels` proves that the processor has its registers.
        unsafe {
            let done = match kernels.0 {
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx512 => self.with_avx512(target),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx2 | InstructionSet::AvxVnni => self.with_avx2(0, target),
                #[cfg(target_arch = "aarch64")]
                InstructionSet::Neon | InstructionSet::NeonDot => self.with_neon(target),
                #[cfg(target_arch = "arm")]
                InstructionSet::Neon => 0,
                InstructionSet::Scalar => 0,
            };
            let done = self.columns::<f32, 4, 4>(done, target);
            self.columns::<f32, 4, 1>(done, target);
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    unsafe fn with_avx512(&self, target: Target) -> usize {
        use std::arch::x86_64::__m512;
        // SAFETY: as in `write`.
        unsafe {
            let done = self.columns::<__m512, 4, 4>(0, target);
            let done = self.columns::<__m512, 4, 3>(done, target);
            let done = self.columns::<__m512, 4, 2>(done, target);
            self.with_avx2(self.columns::<__m512, 4, 1>(done, target), target)
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    unsafe fn with_avx2(&self, first: usize, target: Target) -> usize {
        use std::arch::x86_64::__m256;
        // SAFETY: as in `write`.
        unsafe {
            let done = self.columns::<__m256, 6, 2>(first, target);
            self.columns::<__m256, 8, 1>(done, target)
        }
    }

    #[cfg(target_arch = "aarch64")]
    unsafe fn with_neon(&self, target: Target) -> usize {
        use std::arch::aarch64::float32x4_t;
        // SAFETY: as in `write`.
        unsafe {
            let done = self.columns::<float32x4_t, 4, 4>(0, target);
            let done = self.columns::<float32x4_t, 4, 3>(done, target);
            let done = self.columns::<float32x4_t, 4, 2>(done, target);
            self.columns::<float32x4_t, 4, 1>(done, target)
        }
    }

    /// Writes `R` rows and `N` registers of columns at a time from column `first`, and says where it had to stop.
    #[inline(always)]
    unsafe fn columns<V: Register, const R: usize, const N: usize>(&self, mut first: usize, target: Target) -> usize {
        // A lone row is slow, so where several are left over the last tile reaches back and does some rows again.
        let lone_rows = if self.rows < R || self.rows % R == 1 { self.rows % R } else { 0 };
        let tiled = self.rows - lone_rows;
        while first + N * V::LANES <= self.columns {
            // SAFETY: each tile lies inside the product.
            unsafe {
                for row in (0..tiled).step_by(R) {
                    self.tile::<V, R, N>(row.min(tiled - R), first, target);
                }
                for row in tiled..self.rows {
                    self.tile::<V, 1, N>(row, first, target);
                }
            }
            first += N * V::LANES;
        }
        first
    }

    #[inline(always)]
    unsafe fn tile<V: Register, const R: usize, const N: usize>(&self, row: usize, column: usize, target: Target) {
        let Strided { values, down, across } = self.left;
        // SAFETY: the caller keeps the tile inside the product, whose matrices `write` has checked.
        unsafe {
            let (left, right) = (values.as_ptr().add(row * down), self.right.as_ptr().add(column));
            let mut sums = [[V::splat(0.0); N]; R];
            for step in 0..self.depth {
                for (r, sums) in sums.iter_mut().enumerate() {
                    let factor = V::splat(*left.add(r * down + step * across));
                    for (n, sum) in sums.iter_mut().enumerate() {
                        *sum = sum.add_product(factor, V::load(right.add(step * self.right_stride + n * V::LANES)));
                    }
                }
            }
            for (r, sums) in sums.iter().enumerate() {
                for (n, sum) in sums.iter().enumerate() {
                    sum.store(target.values.add((row + r) * target.stride + column + n * V::LANES));
                }
            }
        }
    }
}

/// A linear layer in f32.
pub struct Dense {
    kernels: Kernels,
    inputs: usize,
    /// `[inputs, outputs]`, with zeros to fill each row's last register.
    weight: Vec<f32>,
    bias: Vec<f32>,
}

impl Dense {
    /// `weight` is `[outputs, inputs]`.
    pub fn new(kernels: Kernels, weight: &[f32], bias: Vec<f32>) -> Self {
        let (inputs, padded) = (weight.len() / bias.len(), bias.len().next_multiple_of(kernels.lanes()));
        let at = |index: usize| weight.get(index % padded * inputs + index / padded).copied().unwrap_or(0.0);
        Self { kernels, inputs, weight: (0..inputs * padded).map(at).collect(), bias }
    }

    /// The length of an input row.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The length of an output row.
    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// Writes a row of `out` for each row of `x`.
    pub fn apply(&self, x: &[f32], scratch: &mut Buffer, out: &mut [f32]) {
        let (rows, depth, columns) = (x.len() / self.inputs, self.inputs, self.weight.len() / self.inputs);
        assert_eq!(out.len(), rows * self.outputs());
        let (left, sums) = (Strided { values: x, down: depth, across: 1 }, scratch.sized(rows * columns));
        let product = Product { left, right: &self.weight, right_stride: columns, rows, depth, columns };
        product.write(self.kernels, sums, columns);
        for (out, sums) in out.chunks_exact_mut(self.outputs()).zip(sums.chunks_exact(columns)) {
            out.iter_mut().zip(sums).zip(&self.bias).for_each(|((out, sum), bias)| *out = sum + bias);
        }
    }
}
