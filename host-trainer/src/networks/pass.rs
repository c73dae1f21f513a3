//! One forward pass: the layers that the networks are built from.

use std::cell::RefCell;

use tch::{Kind, Tensor};

use crate::compute::Compute;
use crate::files::Tensors;

pub struct Pass<'a> {
    pub weights: &'a Tensors,
    pub compute: Compute,
    pub dropout: f64,
    pub perturbation: Perturbation,
}

/// What is added to the input embeddings.
pub enum Perturbation {
    None,
    /// Zeros, which are kept here so that their gradient can be read after the backward pass.
    Watch(RefCell<Tensor>),
    By(Tensor),
}

impl<'a> Pass<'a> {
    pub fn new(weights: &'a Tensors, compute: Compute) -> Self {
        Self { weights, compute, dropout: 0.0, perturbation: Perturbation::None }
    }

    pub fn has(&self, name: &str) -> bool {
        self.weights.contains_key(name)
    }

    pub fn weight(&self, name: &str) -> &Tensor {
        &self.weights[name]
    }

    fn weight_and_bias(&self, layer: &str) -> [&Tensor; 2] {
        ["weight", "bias"].map(|part| self.weight(&format!("{layer}.{part}")))
    }

    /// A linear layer in the precision of products.
    pub fn linear(&self, layer: &str, input: &Tensor) -> Tensor {
        let [weight, bias] = self.weight_and_bias(layer).map(|tensor| tensor.to_kind(self.compute.products));
        input.to_kind(self.compute.products).linear(&weight, Some(bias))
    }

    /// A linear layer in f32.
    pub fn exact_linear(&self, layer: &str, input: &Tensor) -> Tensor {
        let [weight, bias] = self.weight_and_bias(layer);
        input.to_kind(Kind::Float).linear(weight, Some(bias))
    }

    pub fn norm(&self, layer: &str, input: &Tensor, epsilon: f32) -> Tensor {
        let [weight, bias] = self.weight_and_bias(layer);
        input.to_kind(Kind::Float).layer_norm(weight.size(), Some(weight), Some(bias), epsilon.into(), false)
    }

    pub fn embed(&self, table: &str, ids: &Tensor) -> Tensor {
        Tensor::embedding(self.weight(table), ids, -1, false, false)
    }

    /// The sum of the rows along the last axis of `ids`. Row `padding` is never trained; -1 means none.
    pub fn embed_sum(&self, table: &str, ids: &Tensor, padding: i64) -> Tensor {
        Tensor::embedding(self.weight(table), ids, padding, false, false).sum_dim_intlist(-2, false, Kind::Float)
    }

    pub fn perturbed(&self, embeddings: Tensor) -> Tensor {
        match &self.perturbation {
            Perturbation::None => embeddings,
            Perturbation::Watch(zeros) => {
                *zeros.borrow_mut() = embeddings.zeros_like().set_requires_grad(true);
                embeddings + &*zeros.borrow()
            }
            Perturbation::By(step) => embeddings + step,
        }
    }

    pub fn drop_out(&self, input: Tensor) -> Tensor {
        if self.dropout == 0.0 {
            return input;
        }
        if input.device().is_cuda() {
            return input.dropout(self.dropout, true);
        }
        &input * random_mask(&input, 1.0 - self.dropout)
    }
}

/// A tensor shaped like `like` whose entries are `1 / keep` with the chance `keep`, and otherwise zero.
///
/// libtorch's own Bernoulli draws take a fifth of a training step on the CPU. This gets four from each random number.
pub fn random_mask(like: &Tensor, keep: f64) -> Tensor {
    let count = like.numel() as i64;
    let bits = Tensor::empty([count / 4 + 1], (Kind::Int64, like.device())).random_from_(i64::MIN, None);
    let draws = bits.view_dtype(Kind::Int16).narrow(0, 0, count).view(like.size().as_slice());
    draws.le(((keep * 65536.0).round() as i64 - 32769).max(-32768)).to_kind(like.kind()) / keep
}
