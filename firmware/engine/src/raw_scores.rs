//! Gathers what each head reads of the graph's outputs, over a message's windows.

use shared::crf::Scores;
use shared::inputs::Encoded;
use shared::manifest::{Manifest, Output};
use shared::windows::Window;
use shared::words::Word;

use crate::error::Error;
use crate::linker::Linker;
use crate::network::Outputs;

/// The network's scores for a whole message, in the order of the manifest's heads.
#[derive(Clone, Debug)]
pub struct RawScores {
    /// The message's words.
    pub words: Vec<Word>,
    /// For each flag its highest logit in any window, and then each class value's logit summed over windows.
    pub logits: Vec<f32>,
    /// For each tagger, the scores of each word.
    pub emissions: Vec<Vec<Scores>>,
    /// The linker's vector for each word, end to end. It is empty for a model without one.
    pub vectors: Vec<f32>,
    /// The network's input length, summed over windows.
    pub tokens: usize,
}

impl RawScores {
    /// The scores before the first window.
    pub fn new(manifest: &Manifest<'_>, words: Vec<Word>) -> Self {
        let mut logits = vec![f32::NEG_INFINITY; manifest.flags.len()];
        logits.resize(manifest.logits(), 0.0);
        let emissions = manifest.spans.iter().map(|_| vec![Scores::default(); words.len()]).collect();
        Self { words, logits, emissions, vectors: Vec::new(), tokens: 0 }
    }

    /// Takes in the graph's outputs for one window.
    pub fn add_window(
        &mut self,
        manifest: &Manifest<'_>,
        encoded: &Encoded<'_>,
        window: Window,
        outputs: &Outputs,
    ) -> Result<(), Error> {
        if !outputs.0.values().flatten().all(|score| score.is_finite()) {
            return Err(Error::damaged("the network gave a score that is not a number; export the bundle again"));
        }
        let (flag_logits, class_logits) = self.logits.split_at_mut(manifest.flags.len());
        for (flag, highest) in manifest.flags.iter().zip(flag_logits) {
            *highest = highest.max(columns(outputs, flag.output, 1, 1)?(0)[0]);
        }
        let mut sums = class_logits.iter_mut();
        for class in &manifest.classes {
            let logits = columns(outputs, class.output, 1, class.values.len())?(0);
            logits.iter().zip(&mut sums).for_each(|(logit, sum)| *sum += logit);
        }
        let steps = encoded.steps(window.words);
        for (tagger, emissions) in manifest.spans.iter().zip(&mut self.emissions) {
            let scores_at = columns(outputs, tagger.output, steps, 3)?;
            for word in window.owned.indices() {
                emissions[word].copy_from_slice(scores_at(encoded.step_of(window.words, word)));
            }
        }
        self.tokens += steps;
        Ok(())
    }

    /// Takes in the linker's vectors for the next window.
    pub(crate) fn add_vectors(
        &mut self,
        linker: &Linker<'_>,
        encoded: &Encoded<'_>,
        window: Window,
        outputs: &Outputs,
    ) -> Result<(), Error> {
        let vector_at = columns(outputs, linker.output, encoded.steps(window.words), linker.width())?;
        self.vectors.extend(window.owned.indices().flat_map(|word| vector_at(encoded.step_of(window.words, word))));
        Ok(())
    }
}

/// Gives a function from a row of `output`, which must have `rows` of them, to a head's `count` columns in it.
fn columns<'a>(
    outputs: &'a Outputs,
    output: Output<'_>,
    rows: usize,
    count: usize,
) -> Result<impl Fn(usize) -> &'a [f32] + use<'a>, Error> {
    let values = outputs.0.get(output.name).map_or(&[][..], Vec::as_slice);
    let (width, first) = (values.len() / rows, usize::from(output.column));
    if values.len() != rows * width || first + count > width {
        return Err(Error::damaged("the bundle's graph does not match its manifest; export it again"));
    }
    Ok(move |row: usize| &values[row * width + first..][..count])
}
