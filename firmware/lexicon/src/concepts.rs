//! Links a span's words to a concept of a terminology, or to none when unsure.
//!
//! The terminology is a bundle's `CNCP` section, and is searched where it lies. [`section`] and [`wording`] are what
//! a program that writes one must share with the device.

mod inner_terms;
mod misspelling;
mod search;
pub mod section;
pub mod wording;

use std::cell::LazyCell;

use anyhow::{Context, Result};
use shared::dictionary::Dictionary;

use self::inner_terms::InnerTerms;
use self::section::{Offset, StoredTerminology};
use self::wording::{Glossary, Weight, Wording};

/// An entry of a terminology, borrowed from the bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConceptRef<'a> {
    /// Its code.
    pub id: &'a str,
    /// Its preferred name.
    pub name: &'a str,
    /// Its everyday English name, if the terminology has one.
    pub en: Option<&'a str>,
    /// Its Spanish name, if the terminology has one.
    pub es: Option<&'a str>,
}

/// What a terminology makes of some words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup<'a> {
    /// They stand for this concept.
    Found(ConceptRef<'a>),
    /// It knows them, and they stand for no single concept.
    Vague,
    /// It does not know them.
    Unknown,
}

/// A terminology for each span label. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Concepts<'a>(Vec<Terminology<'a>>);

#[derive(Clone, Copy, Debug)]
struct Terminology<'a> {
    stored: StoredTerminology<'a>,
    glossary: Glossary<'a>,
    keys: Dictionary<'a, 4>,
    steps: &'static [Step],
}

/// A way to look a wording up. A terminology's steps are tried in order, until one decides.
#[derive(Clone, Copy, Debug)]
enum Step {
    /// The words as they are.
    Whole,
    /// The words without all their qualifiers, and then without all their details too.
    Cut,
    /// The most specific term that leaves out only doses, words of degree, salts and parts of the body.
    MostSpecific,
    /// A term with one word misspelt.
    Misspelt,
    /// A term that stands among ordinary words.
    AmongOrdinaryWords,
}

/// What a step of the lookup gives: `None` to go on, and `Some(None)` to stop without a concept.
type Decision<'a> = Option<Option<ConceptRef<'a>>>;

const STEPS: &[Step] = &[Step::Whole, Step::MostSpecific, Step::Misspelt, Step::AmongOrdinaryWords];

/// What a terminology of format 1 is given at load, so that it links as it did when it was released.
const FORMAT_1_STEPS: &[Step] = &[Step::Whole, Step::Cut, Step::Misspelt];

impl<'a> Concepts<'a> {
    /// Reads a bundle's section, without copying it.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        let terminology = |stored: StoredTerminology<'a>| {
            let glossary = Glossary(Dictionary::from_bytes(stored.glossary).ok()?);
            let steps = if glossary.unlisted().is_some() { STEPS } else { FORMAT_1_STEPS };
            Some(Terminology { stored, glossary, keys: Dictionary::from_bytes(stored.keys).ok()?, steps })
        };
        let stored: Option<Vec<StoredTerminology<'a>>> = postcard::from_bytes(bytes).ok();
        let terminologies = stored.and_then(|stored| stored.into_iter().map(terminology).collect());
        terminologies.map(Self).context("the bundle's terminology is malformed; export the bundle again")
    }

    /// The concept that the words of a span with this label stand for.
    pub fn link(&self, label: &str, text: &str) -> Option<ConceptRef<'a>> {
        self.decide(label, text).flatten()
    }

    /// As [`Self::link`], and says why there is no concept.
    pub fn look_up(&self, label: &str, text: &str) -> Lookup<'a> {
        self.decide(label, text).map_or(Lookup::Unknown, |concept| concept.map_or(Lookup::Vague, Lookup::Found))
    }

    fn decide(&self, label: &str, text: &str) -> Decision<'a> {
        let own = self.terminology(label)?;
        let wording = Wording::new(text, own.glossary)?;
        let terminologies: Vec<&Terminology<'a>> = self.serving(label).collect();
        let search = |least, find: fn(&Terminology<'a>, &Wording, Weight) -> Option<Offset>| {
            terminologies.iter().find_map(|terminology| Some(terminology.concept(find(terminology, &wording, least)?)))
        };
        let inner_terms = LazyCell::new(|| InnerTerms::find(&wording, &terminologies));
        own.steps.iter().find_map(|step| match step {
            Step::Whole => search(Weight::Filler, Terminology::spelt_right),
            Step::Cut => wording.cuts().skip(1).find_map(|least| search(least, Terminology::spelt_right)),
            Step::MostSpecific => inner_terms.most_specific(),
            Step::Misspelt => wording.cuts().find_map(|least| search(least, Terminology::misspelt)),
            Step::AmongOrdinaryWords => inner_terms.among_ordinary_words(),
        })
    }

    /// Whether `text` has nothing but words such as "my" and "pills", and so names nothing of this label.
    pub fn is_generic(&self, label: &str, text: &str) -> bool {
        let wording = self.terminology(label).and_then(|own| Wording::new(text, own.glossary));
        wording.is_some_and(|wording| wording.words().iter().all(|word| word.weight < Weight::Detail))
    }

    /// Each label's terminology, as the section holds it.
    pub fn stored(&self) -> impl Iterator<Item = StoredTerminology<'a>> {
        self.0.iter().map(|terminology| terminology.stored)
    }

    /// A label's own terminology, and then the one that it falls back on.
    fn serving(&self, label: &str) -> impl Iterator<Item = &Terminology<'a>> {
        let own = self.terminology(label);
        own.into_iter().chain(own.and_then(|own| self.terminology(own.stored.fallback?)))
    }

    fn terminology(&self, label: &str) -> Option<&Terminology<'a>> {
        self.0.iter().find(|terminology| terminology.stored.label == label)
    }
}

impl<'a> Terminology<'a> {
    fn spelt_right(&self, wording: &Wording, least: Weight) -> Option<Offset> {
        let get = |key: String| self.keys.get(key.as_bytes());
        get(wording.exact_key(least)).or_else(|| get(wording.loose_key(least)))
    }

    fn misspelt(&self, wording: &Wording, least: Weight) -> Option<Offset> {
        misspelling::nearest(self.keys, &wording.loose_key(least))
    }

    fn concept(&self, offset: Offset) -> Option<ConceptRef<'a>> {
        let rest = self.stored.concepts.get(u32::from_le_bytes(offset) as usize..)?;
        section::read_line(str::from_utf8(rest.split(|&byte| byte == b'\n').next()?).ok()?)
    }
}
