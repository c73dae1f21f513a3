//! What the linker is taught: the concept of each marked reaction, by the terminology or else by a list of wordings.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use corpus::Example;
use corpus::terminology::plain;
use lexicon::concepts::{ConceptRef, Concepts, Lookup};
use schema::{Place, REACTION};
use shared::spans::touched;
use shared::units::{CodePoint, WordRange};
use shared::words::Word;
use tables::{Options, Table};

use crate::networks::linker::ConceptNames;
use crate::networks::model::TorchModel;

/// The fewest training spans that a concept needs for the linker to name it.
const FEWEST_SPANS: usize = 5;

/// A span's words, and the linker's row for its concept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub words: WordRange,
    pub row: usize,
}

pub struct KnownLinks<'a> {
    concepts: Concepts<'a>,
    /// The concept of each listed wording, if it has one.
    listed: HashMap<String, Option<ConceptRef<'a>>>,
    /// The linker's row for each concept, and for no concept.
    rows: HashMap<Option<ConceptRef<'a>>, usize>,
}

impl<'a> KnownLinks<'a> {
    /// What the model's terminology knows, and what the table `list` adds in its columns `wording` and `name`.
    pub fn new(model: &'a TorchModel, list: Option<&Path>) -> Result<Self> {
        let terminology = model.concepts.as_deref().context("text.links needs a terminology; add text.concepts")?;
        let concepts = Concepts::from_bytes(terminology)?;
        let listed = list.map(|path| read_list(path, &concepts)).transpose()?.unwrap_or_default();
        let mut rows = HashMap::new();
        for (row, name) in model.linked_concepts.iter().flat_map(|names| &names.0).enumerate() {
            rows.entry(name.as_ref().and_then(|name| concepts.link(REACTION, name))).or_insert(row);
        }
        Ok(Self { concepts, listed, rows })
    }

    /// The concepts that are common in `examples`, and that the device can find again by their names.
    pub fn common_names<'r>(&self, examples: impl Iterator<Item = &'r Example>) -> ConceptNames {
        let mut counts = BTreeMap::<ConceptRef<'_>, usize>::new();
        for concept in examples.flat_map(|example| self.answers(example)).filter_map(|(_, concept)| concept) {
            *counts.entry(concept).or_default() += 1;
        }
        counts.retain(|concept, count| {
            *count >= FEWEST_SPANS && self.concepts.link(REACTION, concept.name) == Some(*concept)
        });
        ConceptNames([None].into_iter().chain(counts.keys().map(|concept| Some(concept.name.into()))).collect())
    }

    /// The targets for `example`, which has these words. A concept that the linker cannot name is taught as none.
    pub fn links(&self, example: &Example, words: &[Word]) -> Vec<Link> {
        let link = |((start, end), concept)| {
            let words = touched(words, CodePoint(start)..CodePoint(end))?;
            Some(Link { words, row: *self.rows.get(&concept).or(self.rows.get(&None))? })
        };
        self.answers(example).filter_map(link).collect()
    }

    /// The reactions of `example` that are known to have a concept, or known to have none. Denied ones are among them.
    fn answers(&self, example: &Example) -> impl Iterator<Item = (Place, Option<ConceptRef<'a>>)> {
        let reactions =
            example.spans.iter().filter(|(kind, _)| kind.label == REACTION && kind.other_attribute().is_none());
        reactions.flat_map(|(_, places)| places).filter_map(|&place| {
            let wording = example.slice(place);
            match self.concepts.look_up(REACTION, &wording) {
                Lookup::Found(concept) => Some((place, Some(concept))),
                Lookup::Vague => Some((place, None)),
                Lookup::Unknown => Some((place, *self.listed.get(&plain(&wording))?)),
            }
        })
    }
}

fn read_list<'a>(path: &Path, concepts: &Concepts<'a>) -> Result<HashMap<String, Option<ConceptRef<'a>>>> {
    let (mut listed, file) = (HashMap::new(), path.display());
    for row in Table::open(path, &Options { expected: vec!["wording".into()], ..Options::default() })? {
        let row = row?;
        let cells = row.get("wording").zip(row.get("name"));
        let (wording, name) = cells.with_context(|| format!("begin {file} with the header wording,name"))?;
        let concept = concepts.link(REACTION, name);
        ensure!(
            concept.is_some() || name.trim().is_empty(),
            "{file}:{}: the terminology has no reaction {name:?}; correct the name, or leave it empty",
            row.line
        );
        listed.insert(plain(wording), concept);
    }
    Ok(listed)
}
