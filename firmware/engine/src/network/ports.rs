//! What goes into a graph and comes out of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graph::onnx::{Dimension, ValueInfo};
use shared::inputs::{Encoded, Layout, WORD_CHARACTERS, WORD_PIECES};
use shared::manifest::Manifest;
use shared::marks::SLOTS;
use shared::units::WordRange;
use tract_onnx::tract_core::internal::*;

use crate::linker::Linker;

/// The graph's inputs for one window. Each is a name, a shape and its values.
pub struct Inputs(pub Vec<(&'static str, Vec<usize>, Vec<i64>)>);

/// The graph's outputs for one window, by name, each in row-major order.
#[derive(Debug, PartialEq)]
pub struct Outputs(pub BTreeMap<String, Vec<f32>>);

/// The inputs that a graph may have, each with its axes after `[1, tokens]`.
fn offered(layout: Layout) -> &'static [(&'static str, &'static [usize])] {
    match layout {
        Layout::Pieces => &[("input_ids", &[]), ("marks", &[SLOTS])],
        Layout::Words => &[("input_ids", &[WORD_PIECES]), ("marks", &[SLOTS]), ("characters", &[WORD_CHARACTERS])],
    }
}

impl Inputs {
    /// The inputs for these words of a message.
    pub fn new(encoded: &Encoded<'_>, window: WordRange) -> Self {
        let values: [Vec<i64>; 3] = [
            encoded.input_ids(window).collect(),
            encoded.mark_rows(window).collect(),
            encoded.characters(window).collect(),
        ];
        let steps = values[1].len() / SLOTS;
        let inputs = offered(encoded.layout).iter().zip(values);
        Self(inputs.map(|(&(name, axes), values)| (name, [&[1, steps], axes].concat(), values)).collect())
    }
}

/// The type and shape that the engine gives to an input, if the graph declares nothing else.
pub fn input_fact(input: &ValueInfo, layout: Layout, tokens: &Symbol) -> TractResult<TypedFact> {
    let name = &input.name;
    let Some((_, axes)) = offered(layout).iter().find(|(offered, _)| offered == name) else {
        let names: Vec<_> = offered(layout).iter().map(|(name, _)| *name).collect();
        bail!("it has the input {name:?}, and Tamiz gives only {}", names.join(", "));
    };
    let shape: TVec<TDim> = [1.into(), tokens.into()].into_iter().chain(axes.iter().map(TDim::from)).collect();
    let agrees = |(declared, size): (&Dimension, &TDim)| declared.dim_value.is_none_or(|fixed| *size == fixed.into());
    let fits = |declared: &[Dimension]| declared.len() == shape.len() && declared.iter().zip(&shape).all(agrees);
    if let Some(declared) = input.r#type.tensor_type.shape.as_ref().filter(|declared| !fits(&declared.dim)) {
        let sizes = declared.dim.iter().map(|axis| axis.dim_value.map_or("free".into(), |size| size.to_string()));
        let sizes = sizes.collect::<Vec<String>>().join(", ");
        bail!("its input {name} must be {}, where tokens is a free axis, and not [{sizes}]", describe(&shape));
    }
    Ok(i64::fact(shape))
}

/// An output that a head reads.
pub struct Wanted<'a> {
    pub name: &'a str,
    /// Whether it has a row for each step, and not one for the window.
    per_step: bool,
    /// The fewest columns that it may have.
    columns: usize,
}

impl<'a> Wanted<'a> {
    /// What each of a model's heads needs.
    pub fn by(manifest: &Manifest<'a>, linker: Option<&Linker<'a>>) -> Vec<Self> {
        let flags = manifest.flags.iter().map(|flag| (flag.output, false, 1));
        let classes = manifest.classes.iter().map(|class| (class.output, false, class.values.len()));
        let taggers = manifest.spans.iter().map(|tagger| (tagger.output, true, 3));
        let linker = linker.map(|linker| (linker.output, true, linker.width()));
        let mut wanted = Vec::new();
        for (output, per_step, count) in flags.chain(classes).chain(taggers).chain(linker) {
            wanted.push(Self { name: output.name, per_step, columns: usize::from(output.column) + count });
        }
        // So that an output which is too narrow is told its whole width.
        wanted.sort_by_key(|wanted| Reverse(wanted.columns));
        wanted
    }

    pub fn check(&self, fact: &TypedFact, tokens: &Symbol) -> TractResult<()> {
        let Self { name, per_step, columns } = *self;
        let mut shape: TVec<TDim> = tvec![1.into()];
        shape.extend(per_step.then(|| tokens.into()));
        let fits = fact.shape.split_last().is_some_and(|(width, rows)| {
            rows == &shape[..] && width.as_i64().is_some_and(|width| width >= columns as i64)
        });
        shape.push(columns.into());
        ensure!(
            fits && fact.datum_type == DatumType::F32,
            "its output {name} is {:?} {}, and a head needs F32 {} or wider",
            fact.datum_type,
            describe(&fact.shape),
            describe(&shape)
        );
        Ok(())
    }
}

fn describe(shape: &[TDim]) -> String {
    format!("[{}]", shape.iter().map(TDim::to_string).collect::<Vec<_>>().join(", "))
}
