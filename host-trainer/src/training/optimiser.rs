//! AdamW on bare tensors. Unlike tch's, it can be saved, skips masked weights, and clips without syncing with a GPU.

use std::iter::zip;

use tch::{Kind, Tensor};

use super::weight_group::{Role, WeightGroup};
use crate::files::Tensors;
use crate::recipe::training::Training;

const BETAS: (f64, f64) = (0.9, 0.999);
const EPSILON: f64 = 1e-8;
const MAX_GRADIENT_NORM: f64 = 1.0;

/// The numbers that the CPU takes through a whole step at once, so that they stay in its cache.
const CACHED_NUMBERS: i64 = 1 << 16;

pub struct AdamW {
    training: Training,
    groups: Vec<WeightGroup>,
    /// The number of steps taken.
    pub steps: usize,
    /// For each group, `mean.NAME` and `squares.NAME`, and `mask.NAME` if only a part of it may change.
    pub state: Tensors,
}

impl AdamW {
    /// An optimiser for `weights`, of which all but the frozen ones get gradients from here on.
    pub fn new(weights: &mut Tensors, training: &Training) -> Self {
        weights.values_mut().for_each(|weight| *weight = weight.detach());
        let is_trained = |name: &str| !training.freeze.iter().any(|prefix| name.starts_with(prefix));
        let groups = WeightGroup::gather(weights.iter_mut().filter(|(name, _)| is_trained(name)));
        Self { training: training.clone(), groups, steps: 0, state: Tensors::new() }
    }

    /// Lets each of the encoder's weights change only where its mask is true.
    pub fn restrict(&mut self, masks: &Tensors) {
        for group in self.groups.iter().filter(|group| group.role != Role::Head) {
            let parts = Vec::from_iter(group.names.iter().map(|name| masks[name].reshape(-1)));
            self.state.insert(format!("mask.{:?}", group.role), Tensor::cat(&parts, 0));
        }
    }

    /// Takes one step, `progress` of the way through the run, and clears the gradients.
    pub fn step(&mut self, progress: f64) {
        let _guard = tch::no_grad_guard();
        let clip = self.mask_and_clip();
        self.steps += 1;
        let Training { learning_rate, head_learning_rate, decay, warmup, .. } = self.training;
        let schedule = if progress < warmup { progress / warmup } else { (1.0 - progress) / (1.0 - warmup) };
        // `squares` is Adam's second moment without its factor 1 - β₂, which saves a pass over the memory.
        let root = ((1.0 - BETAS.1) / (1.0 - BETAS.1.powf(self.steps as f64))).sqrt();
        for WeightGroup { role, weights, gradients, .. } in &self.groups {
            let rate = schedule * if *role == Role::Head { head_learning_rate } else { learning_rate };
            let [means, squares] = ["mean", "squares"].map(|moment| {
                chunks(self.state.entry(format!("{moment}.{role:?}")).or_insert_with(|| weights.zeros_like()))
            });
            let spared = self.state.get(&format!("mask.{role:?}")).map(|mask| (mask, weights.copy()));

            let (trained, moments) = (zip(chunks(weights), chunks(gradients)), zip(means, squares));
            for ((mut weight, mut gradient), (mut mean, mut squares)) in zip(trained, moments) {
                gradient *= &clip;
                let _ = mean.lerp_(&gradient, 1.0 - BETAS.0);
                squares *= BETAS.1;
                let _ = squares.addcmul_(&gradient, &gradient);
                if *role == Role::EncoderMatrix {
                    weight *= 1.0 - rate * decay;
                }
                // The gradient's memory is used for the divisor.
                let mut divisor = squares.sqrt_out(&gradient);
                divisor += EPSILON / root;
                divisor *= -root * (1.0 - BETAS.0.powf(self.steps as f64)) / rate;
                let _ = weight.addcdiv_(&mean, &divisor);
                let _ = gradient.zero_();
            }
            if let Some((mask, before)) = spared {
                weights.shallow_clone().copy_(&weights.where_self(mask, &before));
            }
        }
    }

    /// Clears the gradients that are masked, and gives the factor that brings the rest within the greatest norm.
    fn mask_and_clip(&mut self) -> Tensor {
        for WeightGroup { role, gradients, .. } in &mut self.groups {
            if let Some(mask) = self.state.get(&format!("mask.{role:?}")) {
                *gradients *= mask;
            }
        }
        let parts = self.groups.iter().flat_map(|group| chunks(&group.gradients));
        let squares = Tensor::stack(&Vec::from_iter(parts.map(|part| part.dot(&part))), 0);
        (squares.sum(Kind::Float).sqrt() / MAX_GRADIENT_NORM).clamp_min(1.0).reciprocal()
    }
}

/// The parts that a buffer is worked on in. A GPU takes it whole, since each kernel costs time to launch.
fn chunks(buffer: &Tensor) -> Vec<Tensor> {
    if buffer.device().is_cuda() { vec![buffer.shallow_clone()] } else { buffer.split(CACHED_NUMBERS, 0) }
}

/// The gradient of each weight that has one.
pub fn gradients(weights: &Tensors) -> Vec<(&String, Tensor)> {
    weights.iter().map(|(name, weight)| (name, weight.grad())).filter(|(_, gradient)| gradient.defined()).collect()
}

#[cfg(test)]
mod tests {
    use tch::Device;
    use tch::nn::{self, OptimizerConfig};

    use super::*;

    #[test]
    fn steps_match_libtorchs_own_adamw_with_clipping() {
        let start = Tensor::linspace(-1.0, 0.5, 2 * CACHED_NUMBERS + 6, (Kind::Float, Device::Cpu)).view([2, -1]);
        let training = Training { learning_rate: 0.05, decay: 0.1, warmup: 0.0, ..Training::default() };
        let mut weights = Tensors::from_iter(zip(["layers.a".into(), "layers.b".into()], start.copy().split(1, 0)));
        let joined = |weights: &Tensors| Tensor::cat(&Vec::from_iter(weights.values()), 0);
        let mut ours = AdamW::new(&mut weights, &training);
        let store = nn::VarStore::new(Device::Cpu);
        let reference = store.root().var_copy("w", &start);
        let mut theirs = nn::AdamW { wd: 0.1, ..Default::default() }.build(&store, 0.05).unwrap();
        let loss = |weight: &Tensor| (weight - 1.0).pow_tensor_scalar(4).sum(Kind::Float);
        for _ in 0..20 {
            loss(&joined(&weights)).backward();
            ours.step(0.0);
            theirs.backward_step_clip_norm(&loss(&reference), MAX_GRADIENT_NORM);
        }
        assert!(joined(&weights).allclose(&reference, 0.0, 1e-5, false));
        assert!(!reference.allclose(&start, 0.0, 0.1, false));
    }
}
