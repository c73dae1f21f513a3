//! Chooses the device and the precision.

use std::fmt;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use tch::{Cuda, Device, Kind};

/// Where and how to compute.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct ComputeOptions {
    /// Where to compute; `auto` takes CUDA where there is one
    #[arg(long, value_enum, default_value_t, global = true)]
    pub device: DeviceChoice,
    /// The precision of matrix products; `auto` takes bf16 where the device has instructions for it
    #[arg(long, value_enum, default_value_t, global = true)]
    pub precision: Precision,
    /// The CPU threads to use [default: all]
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..), global = true)]
    pub threads: Option<i32>,
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceChoice {
    #[default]
    Auto,
    Cpu,
    Cuda,
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    #[default]
    Auto,
    F32,
    Bf16,
}

/// A device, and the type of its matrix products. Weights, sums and losses are always f32, and bf16 has f32's range,
/// so mixed precision needs no loss scaling.
#[derive(Clone, Copy, Debug)]
pub struct Compute {
    pub device: Device,
    pub products: Kind,
}

impl Compute {
    /// The CPU in full precision.
    pub const EXACT: Self = Self { device: Device::Cpu, products: Kind::Float };

    pub fn new(options: ComputeOptions) -> Result<Self> {
        ensure!(
            options.device != DeviceChoice::Cuda || Cuda::is_available(),
            "CUDA was asked for, but libtorch finds no GPU; check `nvidia-smi`, or use --device cpu"
        );
        if let Some(threads) = options.threads {
            tch::set_num_threads(threads);
        }
        let device = if options.device == DeviceChoice::Cpu { Device::Cpu } else { Device::cuda_if_available() };
        let bf16 = match options.precision {
            Precision::Auto => device.is_cuda() || cpu_has_bf16(),
            choice => choice == Precision::Bf16,
        };
        Ok(Self { device, products: if bf16 { Kind::BFloat16 } else { Kind::Float } })
    }

    /// The same device in full precision.
    #[must_use]
    pub fn in_f32(self) -> Self {
        Self { products: Kind::Float, ..self }
    }
}

impl fmt::Display for Compute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.device {
            Device::Cuda(index) => write!(f, "CUDA device {index}")?,
            _ => write!(f, "the CPU (threads: {})", tch::get_num_threads())?,
        }
        f.write_str(if self.products == Kind::Float { ", in f32" } else { ", in mixed bf16 and f32" })
    }
}

fn cpu_has_bf16() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
