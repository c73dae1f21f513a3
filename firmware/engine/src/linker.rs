//! Names a span's concept from the network's own vector for it, where the terminology does not know its words.

use serde::{Deserialize, Serialize};
use shared::manifest::Output;

use crate::error::Error;

/// The least probability with which the network names a concept.
const LINKING_SCORE: f32 = 0.9;

/// A bundle's section `LINK`: a classifier on the mean of the vectors of a span's words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Linker<'a> {
    /// The span label that it serves.
    pub label: &'a str,
    /// Where the graph gives a step's vector.
    #[serde(borrow)]
    pub output: Output<'a>,
    /// What it chooses among.
    #[serde(borrow)]
    pub choices: Vec<Choice<'a>>,
}

/// One answer of a [`Linker`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice<'a> {
    /// The concept's name, or nothing for the answer that no concept fits. A name, unlike a code, still leads somewhere
    /// when the terminology is replaced.
    pub name: Option<&'a str>,
    /// A factor for each number of the vector.
    pub weights: Vec<f32>,
    /// What is added to their sum.
    pub bias: f32,
}

impl<'a> Linker<'a> {
    pub(crate) fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let linker = postcard::from_bytes(bytes).ok().filter(Self::is_usable);
        linker.ok_or_else(|| Error::damaged("the bundle's linker is malformed; export the bundle again"))
    }

    fn is_usable(&self) -> bool {
        let mut numbers = self.choices.iter().flat_map(|choice| choice.weights.iter().chain([&choice.bias]));
        self.width() > 0
            && self.choices.iter().all(|choice| choice.weights.len() == self.width())
            && numbers.all(|number| number.is_finite())
    }

    /// The numbers in a vector.
    pub fn width(&self) -> usize {
        self.choices.first().map_or(0, |choice| choice.weights.len())
    }

    /// The name of the concept for a span whose words have these vectors, end to end, if the network is sure of one.
    pub(crate) fn name(&self, vectors: &[f32]) -> Option<&'a str> {
        let words = vectors.chunks_exact(self.width());
        let mean_at = |place: usize| words.clone().map(|word| word[place]).sum::<f32>() / words.len() as f32;
        let mean: Vec<f32> = (0..self.width()).map(mean_at).collect();
        let logit =
            |choice: &Choice<'_>| choice.bias + choice.weights.iter().zip(&mean).map(|(a, b)| a * b).sum::<f32>();
        let logits: Vec<f32> = self.choices.iter().map(logit).collect();
        let (choice, score) = crate::decide::likeliest(&self.choices, &logits)?;
        choice.name.filter(|_| score >= LINKING_SCORE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linker() -> Linker<'static> {
        let choice = |name, weights: [f32; 2], bias| Choice { name, weights: weights.into(), bias };
        let choices = [
            choice(None, [0.0, 0.0], 3.0),
            choice(Some("rash"), [9.0, 0.0], 0.0),
            choice(Some("cough"), [0.0, 9.0], 0.0),
        ];
        Linker { label: "reaction", output: Output::emissions(1), choices: choices.into() }
    }

    #[test]
    fn the_mean_of_a_spans_words_names_a_concept_only_when_it_is_sure() {
        for (vectors, name) in [
            (&[1.0, 0.0][..], Some("rash")),
            (&[0.0, 2.0, 0.5, 0.0], Some("cough")),
            (&[2.0, 0.0, 0.0, 1.9], None),
            (&[0.1, 0.0], None),
        ] {
            assert_eq!(linker().name(vectors), name, "{vectors:?}");
        }
    }

    #[test]
    fn a_section_with_no_choice_uneven_rows_or_a_number_that_is_not_finite_is_refused() {
        let is_read = |change: fn(&mut Vec<Choice<'_>>)| {
            let mut linker = linker();
            change(&mut linker.choices);
            Linker::from_bytes(postcard::to_slice(&linker, &mut [0; 128]).unwrap()).is_ok()
        };
        assert!(is_read(|_| ()));
        assert!(!is_read(|choices| choices.clear()));
        assert!(!is_read(|choices| choices[1].weights.push(1.0)));
        assert!(!is_read(|choices| choices[2].bias = f32::NAN));
    }
}
