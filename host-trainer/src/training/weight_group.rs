//! Lays trained weights end to end, so that a step of the optimiser is a few operations on a few buffers.

use std::collections::BTreeMap;

use tch::{Kind, Tensor};

use crate::networks::weights::in_encoder;

/// What decides a weight's learning rate and decay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    EncoderMatrix,
    EncoderVector,
    Head,
}

impl Role {
    fn of(name: &str, weight: &Tensor) -> Self {
        match (in_encoder(name), weight.dim()) {
            (false, _) => Self::Head,
            (true, 2..) => Self::EncoderMatrix,
            (true, _) => Self::EncoderVector,
        }
    }
}

/// The trained weights of one role.
pub struct WeightGroup {
    pub role: Role,
    /// The weights' names, in the order of the buffers.
    pub names: Vec<String>,
    pub weights: Tensor,
    pub gradients: Tensor,
}

impl WeightGroup {
    /// Replaces each weight by a view of its group's buffer, whose gradient is a view too.
    pub fn gather<'a>(trained: impl Iterator<Item = (&'a String, &'a mut Tensor)>) -> Vec<Self> {
        let mut by_role = BTreeMap::<Role, Vec<_>>::new();
        trained.for_each(|(name, weight)| by_role.entry(Role::of(name, weight)).or_default().push((name, weight)));
        by_role.into_iter().map(|(role, members)| Self::new(role, members)).collect()
    }

    fn new(role: Role, members: Vec<(&String, &mut Tensor)>) -> Self {
        let weights = Tensor::cat(&Vec::from_iter(members.iter().map(|(_, weight)| weight.reshape(-1))), 0);
        let (gradients, mut names, mut start) = (weights.zeros_like(), Vec::new(), 0);
        for (name, weight) in members {
            let count = weight.numel() as i64;
            let [view, gradient] = [&weights, &gradients].map(|all| all.narrow(0, start, count).view_as(weight));
            *weight = view.detach().set_requires_grad(true);
            // tch cannot set a gradient, so a backward pass makes one. Later passes add to it in place.
            weight.sum(Kind::Float).backward();
            weight.grad().set_data(&gradient);
            names.push(name.clone());
            start += count;
        }
        Self { role, names, weights, gradients }
    }
}
