//! Builds a bundle's terminology section from terms.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use lexicon::concepts::section::{self, NO_CONCEPT, Offset, StoredTerminology};
use lexicon::concepts::wording::{Glossary, MEANING, UNLISTED, Weight, Wording, stem};
use lexicon::concepts::{ConceptRef, Concepts};
use shared::dictionary::Dictionary;

use super::sources;
use super::terms::{Term, plain};

const DRUG_GLOSSARY: &str = include_str!("../../lists/glossary-drugs.txt");
const CONDITION_GLOSSARY: &str = include_str!("../../lists/glossary-conditions.txt");

/// The section for these terms. Where two concepts share a wording, a model-written term goes first.
pub fn build(terms: &[Term]) -> Result<Vec<u8>> {
    let tables = build_tables(terms.iter().map(|term| (term.written, term)))?;
    Ok(postcard::to_allocvec(&tables.iter().map(Built::stored).collect::<Vec<_>>())?)
}

/// What [`replace`] made.
#[derive(Clone, Debug)]
pub struct Replaced {
    /// The new section.
    pub section: Vec<u8>,
    /// How many of the model-written wordings now lead to the user's concepts.
    pub borrowed: usize,
    /// The terms that link to nothing, since two concepts have them or they have no word or over 16.
    pub unusable: BTreeSet<String>,
}

/// A section with a user's `own` terms for the labels that they have, and the `old` terminology for the others.
///
/// With `borrow`, the model-written wordings of a concept whose name is among the user's terms lead to the user's
/// concept too: "ronchas" finds their "Urticaria". Terms that were [gathered](sources::gather) have those wordings
/// already, and give what [`build`] gives.
pub fn replace(old: &Concepts<'_>, own: &[Term], borrow: bool) -> Result<Replaced> {
    let is_gathered = own.iter().any(|term| term.written);
    let borrowed = if borrow && !is_gathered { borrowed_terms(own) } else { Vec::new() };
    let ranked = own.iter().map(|term| (term.written || !is_gathered, term));
    let tables = build_tables(ranked.chain(borrowed.iter().map(|term| (false, term))))?;
    // A label that is kept must not fall back on the user's codes.
    let is_kept = |label: &str| tables.iter().all(|table| table.label != label);
    let kept = old.stored().filter(|stored| is_kept(stored.label));
    let kept =
        kept.map(|stored| StoredTerminology { fallback: stored.fallback.filter(|label| is_kept(label)), ..stored });
    let section = postcard::to_allocvec(&kept.chain(tables.iter().map(Built::stored)).collect::<Vec<_>>())?;

    let new = Concepts::from_bytes(&section)?;
    let unusable = own.iter().filter(|term| !term.id.is_empty() && new.link(&term.label, &term.text).is_none());
    let unusable = unusable.map(|term| term.text.clone()).collect();
    Ok(Replaced { section, borrowed: borrowed.len(), unusable })
}

fn borrowed_terms(own: &[Term]) -> Vec<Term> {
    let mut by_wording = HashMap::<(&str, String), Option<&Term>>::new();
    for (term, wording) in own.iter().flat_map(|term| [(term, &term.text), (term, &term.name)]) {
        let only = by_wording.entry((&term.label, plain(wording))).or_insert(Some(term));
        only.take_if(|other| other.id != term.id);
    }
    let written = sources::written();
    let borrowed = written.iter().filter_map(|term| {
        let own = (*by_wording.get(&(term.label.as_str(), plain(&term.name)))?)?;
        Some(Term { text: term.text.clone(), ..own.clone() })
    });
    borrowed.collect()
}

struct Built<'a> {
    label: &'a str,
    fallback: Option<&'a str>,
    glossary: Vec<u8>,
    keys: Vec<u8>,
    concepts: String,
}

impl Built<'_> {
    fn stored(&self) -> StoredTerminology<'_> {
        let Self { label, fallback, glossary, keys, concepts } = self;
        StoredTerminology { label, fallback: *fallback, glossary, keys, concepts: concepts.as_bytes() }
    }
}

/// A table for each label. Each term comes with whether it goes before the others.
fn build_tables<'a>(terms: impl Iterator<Item = (bool, &'a Term)>) -> Result<Vec<Built<'a>>> {
    let mut by_label = BTreeMap::<&str, Vec<_>>::new();
    terms.for_each(|(trusted, term)| by_label.entry(&term.label).or_default().push((trusted, term)));
    let fallback = |label| match label {
        "reaction" => Some("disease"),
        "disease" => Some("reaction"),
        _ => None,
    };
    let table = |(&label, terms): (&&'a str, &Vec<_>)| {
        build_table(label, fallback(label).filter(|other| by_label.contains_key(other)), terms)
    };
    by_label.iter().map(table).collect()
}

/// The best claim to a key so far. Equal claims by two concepts leave the key to neither.
#[derive(Default)]
struct Claims(BTreeMap<String, (Rank, Offset)>);

/// Whether a term is trusted, and whether it is its concept's name.
type Rank = (bool, bool);

impl Claims {
    fn add(&mut self, key: String, rank: Rank, offset: Offset) {
        let best = self.0.entry(key).or_insert((rank, offset));
        if rank > best.0 {
            *best = (rank, offset);
        } else if rank == best.0 && offset != best.1 {
            best.1 = NO_CONCEPT;
        }
    }
}

/// Each concept once, with the names that its terms give it.
fn concepts_of<'a>(terms: impl Iterator<Item = &'a Term>) -> Result<Vec<ConceptRef<'a>>> {
    let mut concepts = BTreeMap::new();
    for Term { label, id, name, name_en, name_es, .. } in terms.filter(|term| !term.id.is_empty()) {
        let mut cells = [id, name].into_iter().chain(name_en).chain(name_es);
        ensure!(!cells.any(|cell| cell.contains(['\t', '\n'])), "{id:?} has a tab or a line break");
        let concept = concepts.entry(id).or_insert(ConceptRef { id, name, en: None, es: None });
        let agree = |first: &str, other: &str| {
            ensure!(
                first == other || plain(first) == plain(other),
                "the {label} {id} is named both {first:?} and {other:?}; keep one as its name and make the other a term"
            );
            Ok(())
        };
        agree(concept.name, name)?;
        for (first, other) in [(&mut concept.en, name_en), (&mut concept.es, name_es)] {
            if let Some(other) = other {
                agree(first.get_or_insert(other), other)?;
            }
        }
    }
    Ok(concepts.into_values().collect())
}

fn build_table<'a>(label: &'a str, fallback: Option<&'a str>, terms: &[(bool, &Term)]) -> Result<Built<'a>> {
    // One more word can make another drug or disease ("Tylenol Cold"), but seldom another reaction.
    let glossary_bytes = match label {
        "drug" => build_glossary(DRUG_GLOSSARY, Weight::Essential),
        "reaction" => build_glossary(CONDITION_GLOSSARY, Weight::Ordinary),
        _ => build_glossary(CONDITION_GLOSSARY, Weight::Essential),
    }?;
    let glossary = Glossary(Dictionary::from_bytes(&glossary_bytes)?);
    let (mut concepts, mut offsets) = (String::new(), HashMap::from([("", NO_CONCEPT)]));
    for concept in concepts_of(terms.iter().map(|(_, term)| *term))? {
        let offset = u32::try_from(concepts.len()).context("the terminology is too large")?;
        offsets.insert(concept.id, offset.to_le_bytes());
        concepts += &section::line(concept);
    }
    let (mut exact, mut loose, mut loose_of_exact) = (Claims::default(), Claims::default(), HashMap::new());
    let mut seen = HashSet::new();
    for &(trusted, term) in terms {
        let offset = offsets[term.id.as_str()];
        let wordings = [&term.text].into_iter().chain(&term.name_en).chain(&term.name_es).map(|text| (text, false));
        for (text, is_name) in wordings.chain([(&term.name, true)]) {
            if !seen.insert((text, is_name, trusted, offset)) {
                continue;
            }
            let Some(wording) = Wording::new(text, glossary) else { continue };
            let (exact_key, loose_key) = (wording.exact_key(Weight::Filler), wording.loose_key(Weight::Filler));
            exact.add(exact_key.clone(), (trusted, is_name), offset);
            if wording.has_telling_loose_key() {
                // Look-alike drugs can share a loose key, and neither is then the likelier.
                loose.add(loose_key.clone(), (trusted, is_name && label != "drug"), offset);
            }
            loose_of_exact.insert(exact_key, loose_key);
        }
    }
    // An exact key takes room, so it is kept only where the loose one would give another answer.
    loose.0.remove("");
    exact.0.retain(|key, claim| loose.0.get(&loose_of_exact[key]).is_none_or(|other| other.1 != claim.1));
    loose.0.append(&mut exact.0);
    let mut keys = Vec::new();
    Dictionary::write(loose.0.iter().map(|(key, claim)| (key, claim.1)), &mut keys);
    Ok(Built { label, fallback, glossary: glossary_bytes, keys, concepts })
}

/// Reads lines of `weight: word word=synonym=synonym`.
fn build_glossary(text: &str, unlisted: Weight) -> Result<Vec<u8>> {
    let meaning = |weight: Weight, stem: &str| {
        let mut meaning = [b' '; MEANING];
        meaning[0] = weight as u8;
        meaning[1..].iter_mut().zip(stem.bytes()).for_each(|(slot, byte)| *slot = byte);
        meaning
    };
    let mut entries = BTreeMap::from([(UNLISTED.to_owned(), meaning(unlisted, ""))]);
    for (weight, groups) in text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':')) {
        let weight = match weight {
            "filler" => Weight::Filler,
            "qualifier" => Weight::Qualifier,
            "detail" => Weight::Detail,
            "essential" => Weight::Essential,
            "modifier" => Weight::Modifier,
            "ambiguous" => Weight::Ambiguous,
            "ordinary" => unlisted,
            _ => bail!("the glossary has the unknown weight {weight:?}"),
        };
        for group in groups.split_whitespace() {
            let words: Vec<String> = group.split('=').map(plain).collect();
            let meaning = meaning(weight, &stem(&words[0]));
            for word in words {
                let earlier = entries.insert(Glossary::key(&word), meaning);
                ensure!(earlier.is_none_or(|earlier| earlier == meaning), "the glossary has {word:?} twice");
            }
        }
    }
    let mut bytes = Vec::new();
    Dictionary::write(entries.iter().map(|(key, meaning)| (key, *meaning)), &mut bytes);
    Ok(bytes)
}
