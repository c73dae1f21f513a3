//! Adds to a result what comes from word lists and rules, and not from the network.

use lexicon::{Denial, Passage, is_bare_answer};
use schema::{DANGER, DRUG, NEGATED, SERIOUS, SIGN, Screening};
use shared::manifest::Manifest;
use shared::spans::touched;
use shared::units::CodePoint;
use shared::words::{Kind, Word};

use crate::linker::Linker;
use crate::raw_scores::RawScores;
use crate::terminology::Terminology;

/// The reason given when the flag `danger` alone makes a message urgent, and the network cannot name the sign.
pub const UNNAMED_SIGN: &str = "possible danger sign";

/// The least score with which the network names a sign.
const NAMING_SCORE: f32 = 0.6;

/// Makes a result urgent if patterns found `signs` in its message, or if the network raised [`DANGER`] for more than a
/// bare answer.
pub fn raise_signs(screening: &mut Screening, mut signs: Vec<String>, words: &[Word]) {
    if screening.flags.get(DANGER).is_some_and(|flag| !flag.flagged) {
        // The class learns only from messages that have a sign, so it means nothing for the others.
        screening.classes.remove(SIGN);
    }
    if signs.is_empty() && screening.raises(DANGER) && !is_bare_answer(words) {
        let named = screening.classes.get(SIGN).filter(|sign| sign.score >= NAMING_SCORE);
        signs.push(named.map_or(UNNAMED_SIGN, |sign| &sign.label).into());
    }
    screening.urgent = !signs.is_empty();
    screening.urgent_reasons = signs;
}

pub fn name_serious_outcomes(screening: &mut Screening) {
    screening.serious_reasons = SERIOUS.into_iter().filter(|flag| screening.raises(flag)).map(String::from).collect();
    screening.serious = !screening.serious_reasons.is_empty();
}

/// Decides which spans are negated. The rules decide alone for a label whose denials the network has not learnt.
pub fn settle_denials(screening: &mut Screening, passage: &Passage, manifest: &Manifest<'_>) {
    let is_flagged = screening.leading_flag().is_some_and(|flag| flag.flagged) || screening.raises(DANGER);
    for span in &mut screening.spans {
        let denial = passage.denial(CodePoint(span.start)..CodePoint(span.end));
        let is_learnt = manifest.spans.iter().any(|head| head.name == span.label && head.attribute == Some(NEGATED));
        span.negated = if is_learnt {
            settle(span.negated, denial, is_flagged)
        } else {
            // A drug's name has no adjectives, so unknown words before it mean that something else is denied.
            let least = if span.label == DRUG { Denial::Plain } else { Denial::Likely };
            denial >= Some(least)
        };
    }
}

/// Links each span by its words, or by the network's vector for it where the terminology does not know them.
pub fn link_concepts(
    screening: &mut Screening,
    terminology: Terminology<'_>,
    linker: Option<&Linker<'_>>,
    scores: &RawScores,
) {
    for span in &mut screening.spans {
        let name_by_meaning = || {
            let linker = linker.filter(|linker| linker.label == span.label)?;
            let words = touched(&scores.words, CodePoint(span.start)..CodePoint(span.end))?;
            linker.name(&scores.vectors[words.start.0 * linker.width()..words.end.0 * linker.width()])
        };
        span.concept = terminology.link_or(&span.label, &span.text, name_by_meaning);
    }
}

/// Whether a span is negated. Where the network and the rules disagree, a harm is denied only in an unflagged message.
fn settle(by_network: bool, by_rules: Option<Denial>, is_flagged: bool) -> bool {
    match (by_network, by_rules) {
        (true, None) | (false, Some(Denial::Plain)) => !is_flagged,
        _ => by_network,
    }
}

/// Whether a fifth of the letters, and more than a stray symbol such as the β of β-blocker, are in another script.
pub fn is_in_another_script(words: &[Word]) -> bool {
    let letters = |kind| words.iter().filter(|word| word.kind == kind).map(|word| word.text.chars().count()).sum();
    let (foreign, latin): (usize, usize) = (letters(Kind::Foreign), letters(Kind::Letters));
    foreign * 4 > latin && (foreign > 1 || latin == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_settles_a_denial_only_where_the_network_and_the_rules_disagree() {
        for (by_network, by_rules, unflagged_and_flagged) in [
            (true, None, [true, false]),
            (false, Some(Denial::Plain), [true, false]),
            (true, Some(Denial::Likely), [true, true]),
            (false, Some(Denial::Likely), [false, false]),
            (false, None, [false, false]),
        ] {
            assert_eq!([false, true].map(|flagged| settle(by_network, by_rules, flagged)), unflagged_and_flagged);
        }
    }
}
