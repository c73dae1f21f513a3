//! The head that names a reaction's concept. `heads.vectors` gives each step a vector, and `heads.concepts` classifies
//! the mean over a span's words.
//!
//! In the graph the vectors are the last columns of `emissions`. The classifier goes into the bundle's section `LINK`.

use anyhow::Result;
use engine::{Choice, Linker};
use schema::REACTION;
use serde::{Deserialize, Serialize};
use shared::manifest::Output;
use tch::Tensor;

use super::weights::{add_linear, floats, width};
use crate::files::Tensors;

pub const VECTORS: &str = "heads.vectors";
pub const CONCEPTS: &str = "heads.concepts";
const EMISSIONS: &str = "heads.emissions";

/// The numbers in a step's vector.
const VECTOR_WIDTH: usize = 64;

/// The concept's name for each row of [`CONCEPTS`]. The row without one is the answer that none fits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConceptNames(pub Vec<Option<String>>);

impl ConceptNames {
    /// New weights for the head, on states of this width.
    pub fn untrained(&self, width: usize) -> Tensors {
        let mut weights = Tensors::new();
        add_linear(&mut weights, VECTORS, VECTOR_WIDTH, width);
        add_linear(&mut weights, CONCEPTS, self.0.len(), VECTOR_WIDTH);
        weights
    }

    /// The bundle's section.
    pub fn section(&self, weights: &Tensors) -> Result<Vec<u8>> {
        let [matrix, biases] = names(CONCEPTS).map(|name| &weights[&name]);
        let (rows, biases) = (floats(matrix)?, floats(biases)?);
        let choices = self.0.iter().zip(rows.chunks(width(matrix))).zip(biases);
        let choices = choices.map(|((name, row), bias)| Choice { name: name.as_deref(), weights: row.into(), bias });
        let taggers = weights["crf.start"].size()[0] as usize;
        let linker = Linker { label: REACTION, output: Output::emissions(taggers), choices: choices.collect() };
        Ok(postcard::to_allocvec(&linker)?)
    }

    /// Undoes [`Self::section`] and [`for_graph`], on the `weights` of a bundle's graph.
    pub fn restore(linker: &Linker<'_>, weights: &mut Tensors) -> Result<Self> {
        let first = i64::from(linker.output.column);
        for (emissions, vectors) in names(EMISSIONS).into_iter().zip(names(VECTORS)) {
            let joined = weights[&emissions].shallow_clone();
            weights.insert(vectors, joined.f_narrow(0, first, linker.width() as i64)?.copy());
            weights.insert(emissions, joined.narrow(0, 0, first).copy());
        }
        let rows: Vec<&[f32]> = linker.choices.iter().map(|choice| choice.weights.as_slice()).collect();
        let biases: Vec<f32> = linker.choices.iter().map(|choice| choice.bias).collect();
        weights.extend(names(CONCEPTS).into_iter().zip([Tensor::from_slice2(&rows), Tensor::from_slice(&biases)]));
        Ok(Self(linker.choices.iter().map(|choice| choice.name.map(String::from)).collect()))
    }
}

/// Whether the weight of this name is the linker's.
pub fn has_weight(name: &str) -> bool {
    [VECTORS, CONCEPTS].iter().any(|layer| name.starts_with(layer))
}

/// Moves the layer of vectors to the end of that of emissions, and takes the classifier out.
pub fn for_graph(weights: &mut Tensors) {
    for (emissions, vectors) in names(EMISSIONS).into_iter().zip(names(VECTORS)) {
        if let Some(vectors) = weights.remove(&vectors) {
            weights.entry(emissions).and_modify(|emissions| *emissions = Tensor::cat(&[&*emissions, &vectors], 0));
        }
    }
    weights.retain(|name, _| !name.starts_with(CONCEPTS));
}

fn names(layer: &str) -> [String; 2] {
    ["weight", "bias"].map(|part| format!("{layer}.{part}"))
}
