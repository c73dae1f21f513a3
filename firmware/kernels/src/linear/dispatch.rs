//! Chooses the tile of a set of kernels, and compiles work on it for that set's instructions.

use super::tile::{self, Tile};
use crate::Kernels;
use crate::processor::InstructionSet;

/// Work that is written once for every kind of tile. All that `run` calls must be `#[inline(always)]`.
pub(super) trait TileWork {
    /// # Safety
    ///
    /// The processor must have the tile's instructions.
    unsafe fn run<T: Tile<C>, const C: usize>(self);
}

pub(super) fn dispatch(kernels: Kernels, work: impl TileWork) {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    macro_rules! with {
        ($features:literal, $tile:ty) => {{
            #[target_feature(enable = $features)]
            unsafe fn with_features(work: impl TileWork) {
                // SAFETY: the caller vouches for the processor.
                unsafe { work.run::<$tile, _>() }
            }
            with_features(work)
        }};
    }

    // SAFETY: a `Kernels` proves that the processor has its instructions.
    unsafe {
        match kernels.0 {
            InstructionSet::Scalar => work.run::<tile::Scalar, _>(),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => with!("avx2", super::x86::Avx2),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::AvxVnni => with!("avx2,avxvnni", super::x86::AvxVnni),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => with!("avx512bw,avx512vnni", super::x86::Avx512),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => with!("neon", super::aarch64::Neon),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::NeonDot => with!("dotprod", super::aarch64::Dot),
            #[cfg(target_arch = "arm")]
            InstructionSet::Neon => work.run::<super::armv7::Neon, _>(),
        }
    }
}
