//! What a bundle says about its model: how to feed it, and how to read its outputs.

use heapless::Vec;
use serde::{Deserialize, Serialize};

use crate::clean::Rules;
use crate::crf::Crf;
use crate::inputs::Layout;
use crate::{Error, TEXT_VERSION};

/// The most flags, and the most span labels, in one model.
pub const MAX_HEADS: usize = 32;

/// The most one-of-many labels in one model.
pub const MAX_CLASSES: usize = 8;

/// The most values of a one-of-many label.
pub const MAX_VALUES: usize = 128;

/// The most points on a flag's curve.
pub const MAX_POINTS: usize = 12;

/// A span label with this prefix marks denied mentions of the label that follows it, as in `denied-reaction`.
pub const DENIED_PREFIX: &str = "denied-";

/// The manifest. The graph's output `logits` holds one number for each flag and then one for each value of each
/// class. Its output `emissions` holds three numbers for each span label, at each step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest<'a> {
    /// The [`TEXT_VERSION`] that the model was trained with.
    pub text_version: u16,
    /// The model's name.
    pub name: &'a str,
    /// Its cleaning rules.
    pub rules: Rules,
    /// What a step of its token axis is.
    pub layout: Layout,
    /// The most steps in a window, special tokens left out.
    pub window: u16,
    /// Its yes-or-no labels.
    #[serde(borrow)]
    pub flags: Vec<Flag<'a>, MAX_HEADS>,
    /// Its one-of-many labels.
    #[serde(borrow)]
    pub classes: Vec<Class<'a>, MAX_CLASSES>,
    /// Its span labels.
    #[serde(borrow)]
    pub spans: Vec<SpanLabel<'a>, MAX_HEADS>,
    /// What it was trained from, as lines for people to read.
    pub provenance: &'a str,
    /// Its scores on held-out data, as lines for people to read.
    pub scores: &'a str,
}

/// A yes-or-no label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flag<'a> {
    /// Its name.
    pub name: &'a str,
    /// How its logit becomes a probability.
    pub calibration: Calibration,
    /// The score from which a message is flagged.
    pub threshold: f32,
    /// Other thresholds, by rising recall.
    pub curve: Vec<OperatingPoint, MAX_POINTS>,
}

/// Platt scaling.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// The factor on the logit.
    pub scale: f32,
    /// What is then added.
    pub shift: f32,
}

impl Calibration {
    /// The plain logistic function.
    pub const NONE: Self = Self { scale: 1.0, shift: 0.0 };

    /// The probability that `logit` stands for.
    pub fn probability(self, logit: f32) -> f32 {
        1.0 / (1.0 + libm::expf(-(self.scale * logit + self.shift)))
    }
}

/// What a threshold did on the dev set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperatingPoint {
    /// The threshold.
    pub threshold: f32,
    /// The share of true messages that it flagged.
    pub recall: f32,
    /// The share of flagged messages that were true.
    pub precision: f32,
    /// The share of all messages that it flagged: the review load.
    pub load: f32,
}

/// A one-of-many label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class<'a> {
    /// Its name.
    pub name: &'a str,
    /// The values that it can take.
    #[serde(borrow)]
    pub values: Vec<&'a str, MAX_VALUES>,
}

/// A kind of span.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpanLabel<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its CRF.
    pub crf: Crf,
    /// The score below which a span is left out.
    pub threshold: f32,
}

impl<'a> Manifest<'a> {
    /// Reads a manifest in postcard's encoding, and refuses one for another text path.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        match postcard::from_bytes(bytes).map_err(|_| Error::Malformed)? {
            TEXT_VERSION => {}
            other => return Err(Error::OtherTextPath(other)),
        }
        let manifest: Self = postcard::from_bytes(bytes).map_err(|_| Error::Malformed)?;
        let usable = manifest.window > 0 && manifest.classes.iter().all(|class| !class.values.is_empty());
        if usable && manifest.numbers().all(f32::is_finite) { Ok(manifest) } else { Err(Error::Malformed) }
    }

    /// The numbers that decide a result. One that is not finite would leave every message unmarked, with no error.
    fn numbers(&self) -> impl Iterator<Item = f32> {
        let flags = self.flags.iter().flat_map(|Flag { calibration, threshold, curve, .. }| {
            curve.iter().map(|point| point.threshold).chain([calibration.scale, calibration.shift, *threshold])
        });
        flags.chain(self.spans.iter().flat_map(|SpanLabel { crf, threshold, .. }| {
            crf.transitions.into_iter().chain([crf.start, crf.end]).flatten().chain([*threshold])
        }))
    }

    /// The length of the graph's output `logits`.
    pub fn logits(&self) -> usize {
        self.flags.len() + self.classes.iter().map(|class| class.values.len()).sum::<usize>()
    }
}
