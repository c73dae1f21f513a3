//! HTA's features from other models: parts of speech, and a language model's layers. Neither is exported.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use shared::crf::Tag;
use shared::words::Word;
use tch::{Kind, Tensor};

use super::pass::{Pass, width, zeros};
use super::transformer;
use crate::batch::{Batch, padded};
use crate::compute::Compute;
use crate::files::Tensors;
use crate::model::Model;
use crate::pretrained::Pretrained;
use crate::text::Vocabulary;

/// The most bytes of features that are kept of one model.
const CACHE_BYTES: usize = 3 << 30;

/// The features of each window, by its words, and their size in bytes.
type Cache = RefCell<(HashMap<String, Tensor>, usize)>;

thread_local! {
    /// The last language model loaded. The folds and members of a run share it, and so the features it has worked out.
    static LANGUAGE_MODEL: RefCell<Option<Rc<LanguageModel>>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct Frozen {
    pub tagger: Option<Box<Model>>,
    pub language_model: Option<Rc<LanguageModel>>,
    tags: Cache,
}

pub struct LanguageModel {
    pub name: String,
    vocabulary: Vocabulary,
    encoder: Pretrained,
    states: Cache,
}

impl Frozen {
    pub fn load(tagger: Option<&Path>, language_model: Option<&str>, compute: Compute) -> Result<Self> {
        Ok(Self {
            tagger: tagger.map(|run| Model::load(run, compute)).transpose()?.map(Box::new),
            language_model: language_model.map(|name| LanguageModel::shared(name, compute)).transpose()?,
            tags: Cache::default(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.tagger.is_none() && self.language_model.is_none()
    }

    /// The width of the features.
    pub fn width(&self) -> usize {
        self.tagger.as_ref().map_or(0, |tagger| tagger.labels.spans.len())
            + self.language_model.as_ref().map_or(0, |model| width(&model.encoder.weights["embeddings.pieces"]))
    }

    /// The first weights of ELMo's mix: one for each layer, and a scale.
    pub fn untrained_mix(&self) -> Tensors {
        let mix = |model: &Rc<LanguageModel>| {
            [
                ("mix.layers".into(), zeros(&[model.encoder.architecture.layers + 1])),
                ("mix.scale".into(), zeros(&[1]) + 1.0),
            ]
        };
        self.language_model.iter().flat_map(mix).collect()
    }

    /// Each model's features `[B, T, width]`.
    pub fn features(&self, pass: &Pass<'_>, batch: &Batch<'_>) -> Result<Vec<Tensor>> {
        let mut features = Vec::new();
        if let Some(tagger) = &self.tagger {
            features.push(cached(&self.tags, batch, |rows| one_hot_tags(tagger, rows))?);
        }
        if let Some(model) = &self.language_model {
            let layers = cached(&model.states, batch, |rows| model.layers(rows, pass.compute))?;
            let mix = pass.weight("mix.layers").softmax(0, Kind::Float) * pass.weight("mix.scale");
            features.push(mix.matmul(&layers));
        }
        Ok(features)
    }
}

fn cached(cache: &Cache, batch: &Batch<'_>, compute: impl FnOnce(&[&[Word]]) -> Result<Vec<Tensor>>) -> Result<Tensor> {
    let key = |words: &[Word]| words.iter().map(|word| format!("{} {:?} ", word.text, word.case)).collect::<String>();
    let (cache, bytes) = &mut *cache.borrow_mut();
    if *bytes > CACHE_BYTES {
        (*cache, *bytes) = Default::default();
    }
    let rows = batch.rows.iter().map(|row| row.words());
    let missing: Vec<_> = rows.clone().filter(|words| !cache.contains_key(&key(words))).collect();
    if !missing.is_empty() {
        for (words, features) in missing.iter().zip(tch::no_grad(|| compute(&missing))?) {
            *bytes += 2 * features.numel();
            cache.insert(key(words), features.to_kind(Kind::Half).to(batch.ids.device()));
        }
    }
    let features: Vec<&Tensor> = rows.map(|words| &cache[&key(words)]).collect();
    Ok(Tensor::pad_sequence(&features, true, 0.0, "right").to_kind(Kind::Float))
}

/// For each row, `[words, tags]` with a one for each word's likeliest tag.
fn one_hot_tags(tagger: &Model, rows: &[&[Word]]) -> Result<Vec<Tensor>> {
    let messages =
        rows.iter().map(|words| tagger.text.encode_words(words.to_vec(), None)).collect::<Result<Vec<_>>>()?;
    let readings = tagger.read_messages(&messages)?;
    let one_hot = readings.iter().map(|reading| {
        let odds = |tag: &Vec<[f32; 3]>| {
            tag.iter().map(|word| word[Tag::Begin as usize] - word[Tag::Outside as usize]).collect()
        };
        padded::<f32>(reading.emissions.iter().map(odds).collect())
            .argmax(0, false)
            .one_hot(reading.emissions.len() as i64)
    });
    Ok(one_hot.collect())
}

impl LanguageModel {
    fn shared(name: &str, compute: Compute) -> Result<Rc<Self>> {
        if let Some(model) = LANGUAGE_MODEL.with_borrow(Clone::clone).filter(|model| model.name == name) {
            return Ok(model);
        }
        let mut encoder = Pretrained::load(name, None)?;
        encoder.weights.values_mut().for_each(|weight| *weight = weight.to(compute.device));
        let vocabulary = Vocabulary::of_teacher(name)?;
        let model = Rc::new(Self { name: name.into(), vocabulary, encoder, states: Cache::default() });
        LANGUAGE_MODEL.set(Some(model.clone()));
        Ok(model)
    }

    /// For each row, `[words, layers, width]`: each layer's state at each word's first piece.
    fn layers(&self, rows: &[&[Word]], compute: Compute) -> Result<Vec<Tensor>> {
        let (header, room) =
            (self.vocabulary.header(), self.encoder.weights["embeddings.positions"].size()[0] as usize - 2);
        let (mut ids, mut firsts) = (Vec::new(), Vec::new());
        for words in rows {
            let (mut row, mut first) = (vec![i64::from(header.begin)], Vec::new());
            for word in *words {
                first.push(row.len() as i64);
                row.extend(self.vocabulary.encode(word)?.iter().take(room / words.len()).map(|id| i64::from(id.0)));
            }
            row.push(header.end.into());
            ids.push(row);
            firsts.push(Tensor::from_slice(&first).to(compute.device));
        }
        let present = padded(ids.iter().map(|row| vec![true; row.len()]).collect()).to(compute.device);
        let (ids, pass) = (padded(ids).to(compute.device), Pass::new(&self.encoder.weights, compute));
        let states = Tensor::stack(&transformer::encode(&self.encoder.architecture, &pass, &ids, None, &present), 2);
        Ok(states.unbind(0).iter().zip(&firsts).map(|(row, first)| row.index_select(0, first)).collect())
    }
}
