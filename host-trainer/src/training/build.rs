//! Makes the model that a run begins with.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use corpus::terminology;
use engine::Engine;
use graph::Architecture;
use rayon::prelude::*;
use shared::clean::Rules;
use shared::inputs::Layout;
use shared::manifest::Calibration;
use shared::marks::{SLOT_VALUES, SLOTS};
use shared::words::Word;
use tch::Tensor;

use super::links::KnownLinks;
use super::sampler::Sampler;
use crate::compute::Compute;
use crate::data::built_in;
use crate::data::dataset::Datasets;
use crate::files::Tensors;
use crate::labels::LabelSet;
use crate::networks::frozen::FrozenModels;
use crate::networks::model::TorchModel;
use crate::networks::network::Network;
use crate::networks::pretrained::Pretrained;
use crate::networks::weights::{random, width, zeros};
use crate::networks::{heads, hta, transformer, word_vectors};
use crate::recipe::Recipe;
use crate::recipe::network::{HtaOptions, TextOptions, TransformerOptions};
use crate::text::text_path::{TextPath, TextSettings};
use crate::text::vocabulary::{HubVocabulary, Vocabulary};
use crate::text::{cut, lists};

/// The pieces of a vocabulary that is learned from text, and of one for HTA, unless the recipe says otherwise.
const LEARNED_PIECES: usize = 6_000;
const HTA_PIECES: usize = 100_000;

/// A network without heads.
struct NetworkBody {
    architecture: Architecture,
    weights: Tensors,
    vocabulary: Vocabulary,
    /// The width of its states.
    width: usize,
    /// The id of its mask token.
    mask: Option<u32>,
}

/// A model before its first step.
pub struct InitialModel {
    pub model: TorchModel,
    /// The id of its mask token, if it can be pretrained.
    pub mask: Option<u32>,
    /// The labels that it has from the recipe's `start`.
    pub inherited: LabelSet,
}

pub fn model(recipe: &Recipe, data: &Datasets, sampler: &mut Sampler<'_>, compute: Compute) -> Result<InitialModel> {
    let mut initial = match &recipe.start {
        Some(start) => continued(start, recipe, sampler, compute)?,
        None => fresh(recipe, data, sampler, compute)?,
    };
    let model = &mut initial.model;
    // A run that starts from another keeps its word lists, unless it names its own.
    let text = &recipe.text;
    if recipe.start.is_none() || text.mentions || text.terms.is_some() || text.sentiment.is_some() {
        model.text.lists = sampler.build_lists()?;
    }
    if let Some(path) = &text.concepts {
        model.concepts = Some(terminology::build(&terminology::read(path)?)?);
    }
    if let (Some(path), None) = (&text.links, &model.linked_concepts) {
        let names = KnownLinks::new(model, Some(path))?.common_names(sampler.rows());
        let head = names.untrained(width(&model.network.weights["heads.pool.weight"]));
        model.network.weights.extend(head.into_iter().map(|(name, weight)| (name, weight.to(compute.device))));
        model.linked_concepts = Some(names);
    }
    model.name.clone_from(&recipe.name);
    let sources: Vec<_> = data.train.iter().map(|set| format!("{} ({} rows)", set.name, set.rows.len())).collect();
    let lines =
        [&model.provenance, &format!("{} learned from {}.", recipe.name, sources.join(", ")), recipe.credits.trim()];
    model.provenance = lines.join("\n").trim().into();
    Ok(initial)
}

fn continued(start: &Path, recipe: &Recipe, sampler: &Sampler<'_>, compute: Compute) -> Result<InitialModel> {
    let mut model = if start.is_dir() {
        TorchModel::load(start, compute)?
    } else {
        TorchModel::from_bundle(&Engine::open(start)?, compute)?
    };
    let (text, rules) = (&recipe.text, model.text.settings.rules);
    ensure!(
        recipe.given_rules().is_none_or(|given| Rules { version: rules.version, ..given } == rules),
        "{} was trained with keep_handles = {} and keep_spelling = {}, and text.rules cannot change that\n  \
         remove it, as with --set text.rules=",
        start.display(),
        rules.keep_handles,
        rules.keep_spelling
    );
    model.text.settings.fold_case |= text.fold_case;
    let (old, mut weights) = (model.labels.clone(), model.network.weights);
    // The calibration goes into the weights, so that training goes on from the probabilities that the model gave.
    for (row, flag) in (0..).zip(&mut model.labels.flags) {
        let Calibration { scale, shift } = std::mem::replace(&mut flag.calibration, Calibration::NONE);
        let [mut weight, mut bias] = ["heads.logits.weight", "heads.logits.bias"].map(|name| weights[name].get(row));
        weight *= f64::from(scale);
        bias.copy_(&(&bias * f64::from(scale) + f64::from(shift)));
    }
    model.text.settings.window = model.text.settings.window.min(text.window);
    if let Some((size, table)) = text.pieces.zip(weights.get_mut("embeddings.pieces")) {
        model.text.vocabulary = cut::shorten(&model.text.vocabulary, size)?;
        *table = table.slice(0, 0, size as i64, 1).copy();
    }
    sampler.add_labels(&mut model.labels)?;
    heads::extend(&mut weights, &old, &model.labels);
    model.network = Network::new(model.network.architecture, weights, model.network.frozen, compute);
    Ok(InitialModel { model, mask: None, inherited: old })
}

fn fresh(recipe: &Recipe, data: &Datasets, sampler: &Sampler<'_>, compute: Compute) -> Result<InitialModel> {
    let (text, mut labels) = (&recipe.text, LabelSet::default());
    sampler.add_labels(&mut labels)?;
    let general = built_in::train()?;
    let names = sampler.terms.iter().filter(|term| term.written).map(|term| term.text.as_str());
    let rows = data.training_rows().flat_map(|row| [Some(&row.text), row.translation.as_ref()]).flatten();
    // A file that a recipe lists twice would otherwise make each of its words a common one.
    let distinct: BTreeSet<&str> = rows.map(String::as_str).collect();
    let mut texts = Vec::from_iter(distinct.into_iter().chain(names));
    let compounds = lists::compounds(if text.compounds { &texts } else { &[] });
    // The built-in messages keep general health words in a vocabulary that is cut for a small corpus.
    let splitter = shared::compounds::Compounds::from_bytes(&compounds)?;
    texts.extend(general.iter().map(|row| row.text.as_str()));
    let words: Vec<Word> = texts.par_iter().flat_map_iter(|one| splitter.words(one, text.rules)).collect();

    let (layout, frozen, mut body) = match (&recipe.transformer, &recipe.hta) {
        (Some(options), _) => (Layout::Pieces, FrozenModels::default(), transformer_body(options, text, &words)?),
        (None, options) => {
            let options = options.as_ref().context("give one of [transformer], [hta] and start")?;
            let frozen =
                TorchModel::load_frozen(options.tagger.as_deref(), options.language_model.as_deref(), compute)?;
            let body = hta_body(options, text, &words, &frozen)?;
            (Layout::Words, frozen, body)
        }
    };
    body.weights.extend(heads::untrained(&labels, body.width));
    let settings = TextSettings { rules: text.rules, fold_case: text.fold_case, layout, window: text.window };
    let model = TorchModel {
        name: String::new(),
        text: TextPath { settings, vocabulary: body.vocabulary, compounds, lists: Vec::new() },
        network: Network::new(body.architecture, body.weights, frozen, compute),
        labels,
        concepts: None,
        linked_concepts: None,
        provenance: String::new(),
    };
    Ok(InitialModel { model, mask: body.mask, inherited: LabelSet::default() })
}

fn transformer_body(options: &TransformerOptions, text: &TextOptions, words: &[Word]) -> Result<NetworkBody> {
    // A window takes one word even if that alone is longer, and a word has up to 35 pieces.
    let positions = usize::from(text.window).max(35) + 2;
    let (architecture, mut weights, vocabulary, mask) = match &options.encoder {
        Some(encoder) => {
            let Pretrained { architecture, mut weights } = Pretrained::load(encoder, options.layers)?;
            let (vocabulary, mask) = pretrained_vocabulary(encoder, text, text.pieces, words, &mut weights)?;
            (architecture, weights, vocabulary, mask)
        }
        None => {
            let (vocabulary, pieces) = cut::learn(words, text.pieces.unwrap_or(LEARNED_PIECES))?;
            let (architecture, weights) =
                transformer::untrained(options.layers.unwrap_or(2), options.width, pieces, positions);
            (architecture, weights, vocabulary, cut::MASK)
        }
    };
    let table = &weights["embeddings.positions"];
    ensure!(
        positions as i64 <= table.size()[0],
        "text.window must be at most {} for this encoder",
        table.size()[0] - 2
    );
    let width = width(table);
    weights.insert("embeddings.positions".into(), table.narrow(0, 0, positions as i64).copy());
    weights.insert("embeddings.marks".into(), zeros(&[SLOTS * SLOT_VALUES, width]));
    Ok(NetworkBody {
        architecture: Architecture::Transformer(architecture),
        weights,
        vocabulary,
        width,
        mask: Some(mask),
    })
}

/// An encoder's vocabulary and mask token. If it is cut to `size`, so are the tables in `weights`.
fn pretrained_vocabulary(
    encoder: &str,
    text: &TextOptions,
    size: Option<usize>,
    words: &[Word],
    weights: &mut Tensors,
) -> Result<(Vocabulary, u32)> {
    let HubVocabulary { header, mask, pieces } = HubVocabulary::load(encoder)?;
    match (pieces.filter(|_| !text.rules.keep_spelling), size) {
        (Some(pieces), None) => Ok((Vocabulary::new(header, pieces)?, mask)),
        (Some(pieces), Some(size)) => {
            let (vocabulary, rows) = cut::cut(header, mask, pieces, words, size)?;
            for name in ["embeddings.pieces", "mlm.bias"] {
                weights
                    .entry(name.into())
                    .and_modify(|table| *table = table.index_select(0, &Tensor::from_slice(&rows)));
            }
            Ok((vocabulary, cut::MASK))
        }
        (None, size) => {
            ensure!(size.is_none(), "only a WordPiece or Unigram vocabulary can be cut, and not with keep_spelling");
            Ok((Vocabulary::of_teacher(encoder)?, mask))
        }
    }
}

fn hta_body(options: &HtaOptions, text: &TextOptions, words: &[Word], frozen: &FrozenModels) -> Result<NetworkBody> {
    let size = text.pieces.unwrap_or(HTA_PIECES);
    let (vocabulary, table) = match (&options.vectors, &options.encoder) {
        (Some(path), _) => word_vectors::read(path, size)?,
        (None, Some(encoder)) => {
            let mut weights = Pretrained::load(encoder, Some(0))?.weights;
            let (vocabulary, _) = pretrained_vocabulary(encoder, text, Some(size), words, &mut weights)?;
            (vocabulary, weights["embeddings.pieces"].shallow_clone())
        }
        (None, None) => {
            let (vocabulary, pieces) = cut::learn(words, text.pieces.unwrap_or(LEARNED_PIECES))?;
            (vocabulary, random([pieces, options.word_width.max(1)], 1.0))
        }
    };
    let table = (options.word_width > 0).then(|| word_vectors::condition(&table, options.word_width));
    let (mut weights, width) = hta::untrained(options, table, frozen.width());
    weights.extend(frozen.untrained_mix());
    let architecture = Architecture::Hta(graph::Hta { heads: options.heads, residual: options.residual });
    Ok(NetworkBody { architecture, weights, vocabulary, width, mask: None })
}
