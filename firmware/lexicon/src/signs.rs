//! Finds danger signs by pattern. It needs no model.

mod list;
mod matcher;
mod parse;
mod vocabulary;

use std::path::Path;

use anyhow::{Result, bail};

use self::list::{Sign, SignList, SignPattern};
use self::matcher::Matcher;
use self::vocabulary::PatternWords;
use crate::Passage;

/// The built-in sign that the amount of a medicine can be.
const OVERDOSE: &str = "overdose";

/// A list of danger signs. `docs/danger-signs.md` describes its file.
///
/// ```
/// let mut signs = lexicon::DangerSigns::builtin();
/// assert_eq!(signs.find("no puedo respirar"), ["trouble breathing"]);
/// assert!(signs.find("no chest pain or fainting").is_empty());
///
/// signs.extend("site.txt", "[spider bite]\nspider + bit|bite|bitten")?;
/// assert_eq!(signs.find("He was bitten by a spider"), ["spider bite"]);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct DangerSigns {
    list: SignList,
    /// For each word, the signs and patterns that can begin with it.
    beginning_with: Vec<Vec<(usize, usize)>>,
    /// Wordings that only say what a medicine is for.
    purposes: Vec<SignPattern>,
}

impl DangerSigns {
    /// The English and Spanish list that is part of the program.
    pub fn builtin() -> Self {
        let vocabulary = PatternWords::new(include_str!("../data/no-typing-errors.txt"));
        let mut list = SignList::new(vocabulary);
        let mut mistakes = parse::parse(&mut list, "the purposes", include_str!("../data/medicine-purposes.txt"));
        // They share their words with the signs, but are no sign, and a site may use their sets' names for its own.
        let purposes = list.signs.drain(..).flat_map(|purpose| purpose.patterns).collect();
        list.set_names.clear();

        let mut signs = Self { list, beginning_with: Vec::new(), purposes };
        mistakes.extend(signs.extend_where_right("the built-in list", include_str!("../data/danger-signs.txt")));
        assert!(mistakes.is_empty(), "{mistakes:?}");
        signs
    }

    /// The built-in list with the signs of a site's file.
    pub fn open(path: &Path) -> Result<Self> {
        let file = path.display().to_string();
        parse::check_size(&file, path.metadata().map_or(0, |metadata| metadata.len()))?;
        let mut signs = Self::builtin();
        signs.extend(&file, &tables::read_to_string(path)?)?;
        Ok(signs)
    }

    /// Adds the signs in `text`, which errors call `file`. It cannot silence a sign that the list has already, and
    /// after an error the list is as it was.
    pub fn extend(&mut self, file: &str, text: &str) -> Result<()> {
        let mut extended = self.clone();
        if let Some(mistake) = extended.extend_where_right(file, text).first() {
            bail!("{mistake}");
        }
        *self = extended;
        Ok(())
    }

    /// The names of the signs that a message has and does not deny, each once, in the message's order.
    pub fn find(&self, text: &str) -> Vec<String> {
        self.find_in(&Passage::new(text))
    }

    /// The same as [`Self::find`], for a message that has been read already.
    pub fn find_in(&self, passage: &Passage) -> Vec<String> {
        self.find_except(passage, &[])
    }

    /// The signs in an answer to "Which medicine was it?". It tells what was taken, so "30 pills" is an overdose, and
    /// "pills for chest pain" is no sign.
    pub fn find_in_medicine(&self, answer: &str) -> Vec<String> {
        let is_too_much = |item: &str| self.find(&format!("took {item}")).iter().any(|sign| sign == OVERDOSE);
        let mut found = self.find_except(&Passage::new(answer), &self.purposes);
        if !found.iter().any(|sign| sign == OVERDOSE) && answer.split([',', ';', ':', '(']).any(is_too_much) {
            found.push(OVERDOSE.into());
        }
        found
    }

    fn find_except(&self, passage: &Passage, exceptions: &[SignPattern]) -> Vec<String> {
        let matcher = Matcher::new(&self.list, passage);
        let mut found: Vec<String> = Vec::new();
        for start in 0..passage.tokens.len() {
            for &(sign, pattern) in matcher.words(start).iter().flat_map(|word| &self.beginning_with[word.0]) {
                let sign = &self.list.signs[sign];
                let exceptions = [&sign.exceptions, exceptions];
                if !found.contains(&sign.name) && matcher.is_reported(&sign.patterns[pattern], exceptions, start) {
                    found.push(sign.name.clone());
                }
            }
        }
        found
    }

    /// Like [`Self::extend`], but it leaves out only the wordings that are wrong, and gives a line about each mistake.
    pub fn extend_where_right(&mut self, file: &str, text: &str) -> Vec<String> {
        let known = self.list.signs.len();
        let mistakes = parse::parse(&mut self.list, file, text);
        self.beginning_with.resize(self.list.vocabulary.len(), Vec::new());
        for (sign, Sign { patterns, .. }) in self.list.signs.iter().enumerate().skip(known) {
            for (pattern, steps) in patterns.iter().enumerate() {
                let phrases = steps[0].sets.iter().flat_map(|&set| &self.list.sets[set]);
                for word in phrases.chain([steps]).flat_map(|phrase| &phrase[0].words) {
                    let patterns = &mut self.beginning_with[word.0];
                    if patterns.last() != Some(&(sign, pattern)) {
                        patterns.push((sign, pattern));
                    }
                }
            }
        }
        mistakes
    }
}
