//! Chooses the device and the precision.

mod nvidia;

use std::fmt;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use tch::{Cuda, Device, Kind, Tensor};

use self::nvidia::{Gpu, GpuListing, Wheel};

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

    /// Where `options` ask to compute. Beside a card that libtorch cannot use, `auto` says so and takes the CPU.
    pub fn new(options: ComputeOptions) -> Result<Self> {
        let hardware = Hardware::detect(options);
        if let (DeviceChoice::Auto, Some(problem)) = (options.device, hardware.problem()) {
            eprintln!("note: using the CPU, since {problem}");
            return Self::new(ComputeOptions { device: DeviceChoice::Cpu, ..options });
        }
        Self::start(options, &hardware)
    }

    /// The same as [`Self::new`], but such a card is an error: a run meant for it could take days on the CPU.
    pub fn for_training(options: ComputeOptions) -> Result<Self> {
        Self::start(options, &Hardware::detect(options))
    }

    fn start(options: ComputeOptions, hardware: &Hardware) -> Result<Self> {
        if let Some(threads) = options.threads {
            tch::set_num_threads(threads);
            // Only the first call in a process has any effect.
            let _ = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global();
        }
        hardware.choose(options)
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
            _ => write!(f, "the CPU (threads: {})", threads())?,
        }
        f.write_str(if self.products == Kind::Float { ", in f32" } else { ", in mixed bf16 and f32" })
    }
}

/// The CPU threads that `--threads` allows.
pub fn threads() -> usize {
    tch::get_num_threads() as usize
}

/// Copies a batch's tensor from the CPU to `device`, without waiting for the work that is queued there.
pub fn upload(tensor: Tensor, device: Device) -> Tensor {
    if !device.is_cuda() || tensor.device() == device {
        return tensor;
    }
    // Only a copy from pinned memory is asynchronous, and libtorch keeps that memory until the copy is done. The public
    // `pin_memory` would print a warning about its argument at every call.
    tensor.contiguous().internal_pin_memory(device).to_device_(device, tensor.kind(), true, false)
}

/// Everything that the choice depends on.
#[derive(Debug, Default)]
struct Hardware {
    /// The version of CUDA that libtorch was built for, if any.
    cuda_version: Option<i64>,
    /// Whether libtorch finds a card.
    has_cuda: bool,
    cards: Vec<Gpu>,
    driver_is_mismatched: bool,
    cpu_has_bf16: bool,
}

impl Hardware {
    fn detect(options: ComputeOptions) -> Self {
        let cpu = Self { cpu_has_bf16: cpu_has_bf16(), ..Self::default() };
        if options.device == DeviceChoice::Cpu || !tch::utils::has_cudart() {
            return cpu;
        }
        let cuda_version = Some(tch::utils::version_cudart());
        let GpuListing { cards, is_mismatched } = GpuListing::query();
        Self { cuda_version, has_cuda: Cuda::is_available(), cards, driver_is_mismatched: is_mismatched, ..cpu }
    }

    fn choose(&self, options: ComputeOptions) -> Result<Compute> {
        let wants_cuda = options.device != DeviceChoice::Cpu;
        if let Some(problem) = self.problem().filter(|_| wants_cuda) {
            bail!("{problem}\n  or use --device cpu");
        }
        if options.device == DeviceChoice::Cuda {
            ensure!(
                self.cuda_version.is_some(),
                "CUDA was asked for, but this libtorch has none; run `make setup WHEEL=cu130` and build again"
            );
            ensure!(
                self.has_cuda,
                "CUDA was asked for, but libtorch finds no GPU; check `nvidia-smi`, or use --device cpu"
            );
        }
        let on_cuda = wants_cuda && self.has_cuda;
        // CUDA numbers the cards in another order than `nvidia-smi`, so any of them may be the one in use.
        let all_cards = |has| !self.cards.is_empty() && self.cards.iter().all(|card| card.has_bf16() == Some(has));
        let bf16 = match options.precision {
            Precision::Auto if on_cuda => all_cards(true),
            Precision::Auto => self.cpu_has_bf16,
            Precision::F32 => false,
            Precision::Bf16 if on_cuda && all_cards(false) => {
                bail!("this card has no bf16, which needs compute capability 8.0; use --precision f32")
            }
            Precision::Bf16 => true,
        };
        let device = if on_cuda { Device::Cuda(0) } else { Device::Cpu };
        Ok(Compute { device, products: if bf16 { Kind::BFloat16 } else { Kind::Float } })
    }

    /// Why a libtorch with CUDA can use none of the cards, and what to do.
    fn problem(&self) -> Option<String> {
        if self.driver_is_mismatched && !self.has_cuda {
            return Some("the NVIDIA card cannot be used: its driver was updated\n  restart the machine".into());
        }
        let (wheel, &card) = (Wheel::of(self.cuda_version?), self.cards.first()?);
        // libtorch finds a card that it has no code for, and fails only at the first kernel.
        let lacks_code = wheel.is_some_and(|wheel| self.cards.iter().all(|&card| wheel.lacks_code_for(card)));
        if self.has_cuda && !lacks_code {
            return None;
        }
        let cause = wheel.and_then(|wheel| wheel.obstacle(card));
        let advice = match Wheel::best_for(&self.cards) {
            Some(_) if cause.is_none() && wheel.is_some() => {
                "check CUDA_VISIBLE_DEVICES and the driver's installation".into()
            }
            Some(best) => format!("install the {0} wheel with `make setup WHEEL={0}`, and build again", best.name),
            None => {
                "no wheel runs here: update the driver to 525 or later, for a card of compute capability 5.0 or more"
                    .into()
            }
        };
        let cause = cause.unwrap_or_else(|| "libtorch does not find it".into());
        Some(format!("the NVIDIA card cannot be used: {cause}\n  {advice}"))
    }
}

fn cpu_has_bf16() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The default wheel beside cards of these capabilities. It finds them if the driver is new enough.
    fn machine(driver: u32, capabilities: &[u32]) -> Hardware {
        let cards = Vec::from_iter(capabilities.iter().map(|&capability| Gpu { driver, capability: Some(capability) }));
        Hardware {
            cuda_version: Some(13_000),
            has_cuda: driver >= 580 && !cards.is_empty(),
            cards,
            driver_is_mismatched: false,
            cpu_has_bf16: true,
        }
    }

    fn choice(hardware: &Hardware, device: DeviceChoice, precision: Precision) -> Result<(bool, Kind), String> {
        let compute = hardware.choose(ComputeOptions { device, precision, threads: None });
        compute.map(|compute| (compute.device.is_cuda(), compute.products)).map_err(|error| error.to_string())
    }

    #[test]
    fn a_card_that_the_wheel_cannot_use_is_an_error_that_names_the_wheel_that_can() {
        for (hardware, cause, advice) in [
            (machine(550, &[80]), "needs driver 580, and this machine has 550", "make setup WHEEL=cu128"),
            (machine(535, &[61]), "needs driver 580", "make setup WHEEL=cu126"),
            (machine(580, &[70]), "no code for compute capability 7.0", "make setup WHEEL=cu128"),
            (machine(470, &[80]), "this machine has 470", "update the driver"),
            (Hardware { driver_is_mismatched: true, ..machine(0, &[]) }, "driver was updated", "restart"),
            (Hardware { has_cuda: false, ..machine(580, &[90]) }, "does not find it", "CUDA_VISIBLE_DEVICES"),
        ] {
            for device in [DeviceChoice::Auto, DeviceChoice::Cuda] {
                let error = choice(&hardware, device, Precision::Auto).unwrap_err();
                assert!(error.contains(cause) && error.contains(advice), "{error}");
            }
            assert_eq!(choice(&hardware, DeviceChoice::Cpu, Precision::F32), Ok((false, Kind::Float)));
        }
    }

    #[test]
    fn without_a_card_or_a_wheel_for_cuda_auto_takes_the_cpu_and_cuda_is_refused() {
        for hardware in [machine(0, &[]), Hardware { cuda_version: None, ..machine(550, &[80]) }] {
            assert_eq!(choice(&hardware, DeviceChoice::Auto, Precision::Auto), Ok((false, Kind::BFloat16)));
            assert!(choice(&hardware, DeviceChoice::Cuda, Precision::Auto).is_err());
        }
    }

    #[test]
    fn bf16_is_taken_only_where_every_card_is_known_to_have_it() {
        for (hardware, products) in [
            (machine(580, &[80, 90]), Kind::BFloat16),
            (machine(580, &[75]), Kind::Float),
            (machine(580, &[90, 75]), Kind::Float),
            (Hardware { has_cuda: true, ..machine(580, &[]) }, Kind::Float),
            // A data centre's compatibility package lets an old driver run a new CUDA.
            (Hardware { has_cuda: true, ..machine(535, &[90]) }, Kind::BFloat16),
        ] {
            assert_eq!(choice(&hardware, DeviceChoice::Auto, Precision::Auto), Ok((true, products)), "{hardware:?}");
        }
        let error = choice(&machine(580, &[75]), DeviceChoice::Auto, Precision::Bf16).unwrap_err();
        assert!(error.contains("--precision f32"), "{error}");
    }
}
