//! Turns a span or a term into the keys by which it is looked up.

use shared::dictionary::Dictionary;

use crate::spelling::{plain_words, sound};

/// The most words in anything that is linked.
const MAX_WORDS: usize = 16;

/// The fewest letters in a stem that is a key by itself.
const MIN_LONE_STEM: usize = 5;

/// How much a word matters to the concept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// An article, a preposition or the like.
    Filler,
    /// A word of degree or time, a dose or a form.
    Qualifier,
    /// A part of the body, or a drug's salt.
    Detail,
    /// A word that is never left out.
    Essential,
    /// A word such as "not" or "loss", which is never left out and names nothing by itself.
    Modifier,
    /// A word with several meanings, such as "fit". Alone, it names a concept only beside qualifiers.
    Ambiguous,
    /// A word that is left out as a last resort, if it stands before or after a term.
    Ordinary,
}

impl Weight {
    /// Whether a word of this weight can be what a term is about.
    pub fn is_subject(self) -> bool {
        matches!(self, Self::Essential | Self::Ambiguous | Self::Ordinary)
    }
}

const WEIGHTS: [Weight; 7] = [
    Weight::Filler,
    Weight::Qualifier,
    Weight::Detail,
    Weight::Essential,
    Weight::Modifier,
    Weight::Ambiguous,
    Weight::Ordinary,
];

/// The glossary's entry for the words that it does not list. No word has this key.
pub const UNLISTED: &str = "*";

/// The bytes of a glossary's value: a weight, and the stem that stands for the word, padded with spaces.
pub const MEANING: usize = 12;

/// The weights and synonyms of common words.
#[derive(Clone, Copy, Debug)]
pub struct Glossary<'a>(pub Dictionary<'a, MEANING>);

impl Glossary<'_> {
    /// The key for a word. Short words are too alike to be told apart by sound.
    pub fn key(word: &str) -> String {
        if word.len() < 6 { word.into() } else { sound(word) }
    }

    /// The weight of the words that are not listed. The glossaries of format 1 bundles do not give it.
    pub(super) fn unlisted(self) -> Option<Weight> {
        WEIGHTS.get(usize::from(self.0.get(UNLISTED.as_bytes())?[0])).copied()
    }

    fn get(self, word: &str) -> Option<(Weight, String)> {
        let get = |word: &str| self.0.get(Self::key(word).as_bytes());
        let [weight, stem @ ..] = get(word).or_else(|| get(word.strip_suffix('s').filter(|one| one.len() > 2)?))?;
        Some((*WEIGHTS.get(usize::from(weight))?, str::from_utf8(stem.trim_ascii_end()).ok()?.into()))
    }
}

pub(super) struct WeightedWord {
    pub plain: String,
    pub stem: String,
    pub weight: Weight,
    is_listed: bool,
}

/// The words of a span or a term.
pub struct Wording(Vec<WeightedWord>);

impl Wording {
    /// Gives `None` for a text with no word or with too many.
    pub fn new(text: &str, glossary: Glossary<'_>) -> Option<Self> {
        let unlisted = glossary.unlisted().unwrap_or(Weight::Essential);
        let part = |plain: String| {
            let listed = glossary.get(&plain);
            let is_listed = listed.is_some();
            let (weight, stem) = listed.unwrap_or_else(|| (unlisted, stem(&plain)));
            WeightedWord { plain, stem, weight, is_listed }
        };
        let mut parts: Vec<WeightedWord> = plain_words(text).take(MAX_WORDS + 1).map(part).collect();
        for index in 0..parts.len() {
            let is_number = |part: &WeightedWord| part.plain.bytes().all(|byte| byte.is_ascii_digit());
            let (part, next) = (&parts[index], parts.get(index + 1));
            // The letter or number in "hepatitis A", "vitamin B12" and "Tylenol 3" is no article and no dose.
            let after_letter = index > 0 && parts[index - 1].plain.len() == 1 && !is_number(&parts[index - 1]);
            let is_amount =
                part.plain.len() > 1 || next.is_some_and(|next| is_number(next) || next.weight < Weight::Essential);
            if is_number(part) && is_amount && !after_letter {
                parts[index].weight = Weight::Qualifier;
            } else if part.plain.len() == 1 && part.weight == Weight::Filler && next.is_none() {
                parts[index].stem = part.plain.clone();
                parts[index].weight = Weight::Essential;
            }
        }
        (1..=MAX_WORDS).contains(&parts.len()).then_some(Self(parts))
    }

    pub(super) fn words(&self) -> &[WeightedWord] {
        &self.0
    }

    /// Whether the loose key stands for these words and no others. That of "turned my stomach" is only "stomach", that
    /// of "aches and pains" only "pain", and "ELA" shares its own with "ella".
    pub fn has_telling_loose_key(&self) -> bool {
        match &self.0[..] {
            [word] => word.is_listed || word.stem.len() >= MIN_LONE_STEM,
            _ => self.loose_key(Weight::Filler).contains(' '),
        }
    }

    /// The least weights that are worth trying, each of which leaves fewer words than the one before.
    pub fn cuts(&self) -> impl Iterator<Item = Weight> {
        let has = |weight| self.0.iter().any(|part| part.weight == weight);
        let shorter = [(Weight::Qualifier, Weight::Detail), (Weight::Detail, Weight::Essential)];
        [Weight::Filler].into_iter().chain(shorter.into_iter().filter(move |cut| has(cut.0)).map(|cut| cut.1))
    }

    /// The words of at least this weight, as they were written and in their order.
    pub fn exact_key(&self, least: Weight) -> String {
        exact_key(self.0.iter().filter(|part| part.weight >= least))
    }

    /// The stems of the words of at least this weight, sorted, and never those of fillers.
    pub fn loose_key(&self, least: Weight) -> String {
        let kept = self.0.iter().filter(|part| part.weight >= least.max(Weight::Qualifier));
        let mut stems: Vec<&str> = kept.map(|part| part.stem.as_str()).collect();
        stems.sort_unstable();
        stems.dedup();
        stems.join(" ")
    }
}

/// The key of these words as they were written, in this order.
pub(super) fn exact_key<'w>(words: impl IntoIterator<Item = &'w WeightedWord>) -> String {
    words.into_iter().fold(String::new(), |key, word| key + "=" + &word.plain)
}

/// A word's sound without its ending, so that `vomiting`, `vomited` and `vómitos` are one word.
pub fn stem(word: &str) -> String {
    const ENDINGS: [&str; 14] =
        ["ing", "ed", "ando", "ados", "adas", "ado", "ada", "es", "os", "as", "s", "e", "o", "a"];
    let shortened = ENDINGS.iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 4));
    let stem = shortened.unwrap_or(word);
    if stem.len() < 4 { stem.into() } else { sound(&stem.replace("th", "t")) }
}
