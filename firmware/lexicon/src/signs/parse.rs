//! Reads a file of danger signs.

use anyhow::{Context, Result, bail, ensure};

use super::list::{Gap, PatternStep, Sign, SignList, SignPattern};
use super::vocabulary::PatternWord;
use crate::spelling::{plain_words, sound};

const MAX_BYTES: u64 = 1 << 20;
// With these limits a match spans fewer than the 128 tokens that the matcher has bits for.
const MAX_STEPS: usize = 16;
const MAX_PHRASE: usize = 5;
const MAX_GAPS: usize = 3;

/// The most characters of a line that a mistake quotes.
const QUOTED: usize = 80;

/// Adds the sets and signs of `text` to `list`, except wrong wordings, and gives a line about each mistake.
pub fn parse(list: &mut SignList, file: &str, text: &str) -> Vec<String> {
    if let Err(error) = check_size(file, text.len() as u64) {
        return vec![error.to_string()];
    }
    let known = list.signs.len();
    let mut parser = Parser { list, file, number: 0, line: "", heading: None, mistakes: Vec::new() };
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    for (line, number) in lines.zip(1..) {
        (parser.line, parser.number) = (line.split('#').next().unwrap_or_default().trim(), number);
        let read = parser.read_line();
        parser.note(read);
    }
    parser.end_sign();
    let mut mistakes = parser.mistakes;
    if mistakes.is_empty() && list.signs.len() == known {
        mistakes.push(format!("{file} has no danger sign; write a [name] and then its wordings, one on each line"));
    }
    mistakes
}

pub fn check_size(file: &str, bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_BYTES, "{file} is over 1 MB; name the site's list of danger signs");
    Ok(())
}

struct Parser<'a> {
    list: &'a mut SignList,
    file: &'a str,
    /// The line that is being read, without its comment, and its number.
    line: &'a str,
    number: usize,
    /// The line of the last sign's `[name]`.
    heading: Option<usize>,
    mistakes: Vec<String>,
}

impl Parser<'_> {
    /// Keeps an error as a mistake of this line.
    fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result {
            let shown: String = self.line.chars().filter(|c| !c.is_control()).take(QUOTED).collect();
            self.mistakes.push(format!("{}:{}: {error} (the line is `{shown}`)", self.file, self.number));
        }
        result.ok()
    }

    fn read_line(&mut self) -> Result<()> {
        let line = self.line;
        if line.starts_with('[') || (line.ends_with(']') && !line.contains('[')) {
            self.begin_sign(line)?;
        } else if let Some((name, phrases)) = line.strip_prefix('@').and_then(|line| line.split_once('=')) {
            self.define(name.trim(), phrases)?;
        } else if let Some((_, wordings)) = line.split_once(':').filter(|(word, _)| word.eq_ignore_ascii_case("except"))
        {
            let exceptions = self.right_patterns(wordings);
            let sign = self.heading.and(self.list.signs.last_mut()).context("an exception belongs under a [name]")?;
            sign.exceptions.extend(exceptions);
        } else {
            for wording in items(line) {
                let patterns = self.right_patterns(wording);
                match self.heading.and(self.list.signs.last_mut()) {
                    Some(sign) => sign.patterns.extend(patterns),
                    None => self.list.signs.push(Sign { name: wording.into(), patterns, ..Sign::default() }),
                }
            }
        }
        Ok(())
    }

    /// A wrong heading begins a sign too, or the lines under it would add to the sign before, or silence it.
    fn begin_sign(&mut self, heading: &str) -> Result<()> {
        self.end_sign();
        let name = heading.trim_start_matches('[').split(']').next().unwrap_or_default().trim();
        self.list.signs.push(Sign { name: name.into(), ..Sign::default() });
        self.heading = (!name.is_empty()).then_some(self.number);
        let stands_alone = heading.starts_with('[') && heading.ends_with(']') && !name.is_empty();
        ensure!(stands_alone, "a sign's name stands alone on its line, as in [spider bite]");
        check_plain_text(name)
    }

    fn end_sign(&mut self) {
        if let Some((number, Sign { name, patterns, .. })) = self.heading.zip(self.list.signs.last())
            && patterns.is_empty()
        {
            let advice = "write its wordings on the lines under it";
            self.mistakes.push(format!("{}:{number}: [{name}] has no wording; {advice}", self.file));
        }
    }

    /// A name that is defined again has both its old and its new phrases from there on.
    fn define(&mut self, name: &str, phrases: &str) -> Result<()> {
        let is_plain = |step: &PatternStep| step.gap == Gap::None && step.sets.is_empty();
        let fits = |phrase: &SignPattern| phrase.len() <= MAX_PHRASE && phrase.iter().all(is_plain);
        let (mut kept, unfit): (Vec<_>, Vec<_>) = self.right_patterns(phrases).into_iter().partition(fits);
        if let Some(old) = self.list.set_names.insert(name.to_lowercase(), self.list.sets.len()) {
            kept.extend_from_slice(&self.list.sets[old]);
        }
        self.list.sets.push(kept);
        ensure!(
            unfit.is_empty() && items(phrases).next().is_some(),
            "a set holds phrases of 1 to {MAX_PHRASE} words without gaps or other sets, as in @spider = spider, black widow"
        );
        Ok(())
    }

    fn right_patterns(&mut self, wordings: &str) -> Vec<SignPattern> {
        let mut right = Vec::new();
        for wording in items(wordings) {
            let patterns = self.patterns(wording);
            right.extend(self.note(patterns).unwrap_or_default());
        }
        right
    }

    fn patterns(&mut self, wording: &str) -> Result<Vec<SignPattern>> {
        check_plain_text(wording)?;
        let patterns = match wording.split_once('+') {
            None => vec![self.steps(wording)?],
            Some((one, other)) => {
                ensure!(!other.contains('+'), "a wording can have one +; write the others as wordings of their own");
                let (one, other) = (self.steps(one)?, self.steps(other)?);
                let in_order = |first: &[PatternStep], second: &[PatternStep]| {
                    let mut pattern = [first, second].concat();
                    pattern[first.len()].gap = Gap::Long;
                    pattern
                };
                vec![in_order(&one, &other), in_order(&other, &one)]
            }
        };
        let gaps = |pattern: &SignPattern| pattern.iter().filter(|step| step.gap != Gap::None).count();
        ensure!(
            patterns.iter().all(|pattern| pattern.len() <= MAX_STEPS && gaps(pattern) <= MAX_GAPS),
            "a wording can have {MAX_STEPS} words and {MAX_GAPS} gaps; keep only the words that matter"
        );
        Ok(patterns)
    }

    fn steps(&mut self, wording: &str) -> Result<SignPattern> {
        const STRAY_GAP: &str = "a gap or a + needs a word on each side, as in spider ... bite";
        let (mut steps, mut gap) = (Vec::new(), Gap::None);
        for part in wording.split_whitespace() {
            if let ".." | "..." | "…" = part {
                ensure!(gap == Gap::None && !steps.is_empty(), STRAY_GAP);
                gap = if part == ".." { Gap::Short } else { Gap::Long };
            } else if part.contains('|') {
                steps.push(self.step(part, std::mem::take(&mut gap))?);
            } else {
                for word in part.split('-').filter(|word| !word.is_empty()) {
                    for word in split_digits(word) {
                        steps.push(self.step(word, std::mem::take(&mut gap))?);
                    }
                }
            }
        }
        ensure!(gap == Gap::None && !steps.is_empty(), STRAY_GAP);
        Ok(steps)
    }

    fn step(&mut self, alternatives: &str, gap: Gap) -> Result<PatternStep> {
        let mut step = PatternStep { gap, ..PatternStep::default() };
        for word in alternatives.split('|') {
            if let Some(name) = word.strip_prefix('@') {
                let set = self.list.set_names.get(&name.to_lowercase());
                step.sets
                    .push(*set.with_context(|| format!("{word} is not defined; put {word} = one, other above it"))?);
            } else {
                step.words.extend(sounds(entry(word)?, word).into_iter().map(|entry| self.list.vocabulary.add(entry)));
            }
        }
        Ok(step)
    }
}

fn check_plain_text(text: &str) -> Result<()> {
    let is_garbled = text.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER);
    ensure!(!is_garbled, "this is not plain text; save it as UTF-8");
    Ok(())
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', '\t']).map(str::trim).filter(|item| !item.is_empty())
}

/// A message has "b12" as two words.
fn split_digits(word: &str) -> impl Iterator<Item = &str> {
    let is_seam = |a: &u8, b: &u8| a.is_ascii_digit() != b.is_ascii_digit() && *b != b'*' && !word.starts_with('@');
    word.as_bytes().chunk_by(move |a, b| !is_seam(a, b)).filter_map(|part| str::from_utf8(part).ok())
}

/// The `c` that ends a stem sounds as the next letter makes it: `medic*` is in "medical" and in "medicine".
fn sounds(entry: PatternWord, word: &str) -> Vec<PatternWord> {
    let soft = entry.key.strip_suffix('k').filter(|_| word.ends_with("c*") || word.ends_with("C*"));
    let soft = soft.map(|start| PatternWord { key: format!("{start}s"), is_stem: true });
    [entry].into_iter().chain(soft).collect()
}

fn entry(word: &str) -> Result<PatternWord> {
    ensure!(
        !word.is_empty(),
        "| goes between single words without spaces, as in bit|bitten; put commas between phrases"
    );
    let (letters, is_stem) = word.strip_suffix('*').map_or((word, false), |stem| (stem, true));
    let key = if letters.bytes().all(|byte| byte.is_ascii_lowercase()) {
        sound(letters)
    } else {
        ensure!(!letters.contains(".."), "a gap needs a space on each side, as in spider ... bite");
        if let Some(mark) = letters.chars().find(|&c| c.is_ascii_punctuation() && !"'`-".contains(c)) {
            bail!("{word:?} has a {mark}, which means nothing there; take it out");
        }
        match &plain_words(letters).collect::<Vec<_>>()[..] {
            [one] => sound(one),
            _ => bail!("{word:?} is not one word; write it as a wording of its own, in letters and digits"),
        }
    };
    ensure!(key.len() >= if is_stem { 3 } else { 1 }, "{word:?} would match too much; give three letters before the *");
    Ok(PatternWord { key, is_stem })
}
