//! Adds to a result what comes from word lists and rules, and not from the network.

use lexicon::{Denial, Passage};
use shared::manifest::DENIED_PREFIX;
use shared::units::CodePoint;
use shared::words::{Kind, Word};

use super::{DANGER, UNNAMED_SIGN};
use crate::{Concept, Engine, Screening};

impl Engine {
    pub(super) fn annotate(&self, text: &str, words: &[Word], screening: &mut Screening) {
        screening.unreadable = is_unreadable(words);
        let passage = Passage::from_words(text, words);
        screening.urgent_reasons = self.danger_signs.find_in(&passage);
        if screening.urgent_reasons.is_empty() && screening.flags.get(DANGER).is_some_and(|flag| flag.flagged) {
            screening.urgent_reasons.push(UNNAMED_SIGN.into());
        }
        screening.urgent = !screening.urgent_reasons.is_empty();
        let is_flagged = screening.flags.values().any(|flag| flag.flagged);
        for span in &mut screening.spans {
            let denial = passage.denial(CodePoint(span.start)..CodePoint(span.end));
            if self.learnt_denials_of(&span.label) {
                span.negated = settle(span.negated, denial, is_flagged);
            } else {
                // A drug's name has no adjectives, so unknown words before it mean that something else is denied.
                let least = if span.label == "drug" { Denial::Plain } else { Denial::Likely };
                span.negated = denial >= Some(least);
            }
            let concept = self.parts.borrow_dependent().concepts.link(&span.label, &span.text);
            span.concept = concept.map(|concept| Concept { id: concept.id.into(), name: concept.name.into() });
        }
    }

    /// Whether the network has a head for denied spans of this label.
    fn learnt_denials_of(&self, label: &str) -> bool {
        self.manifest().spans.iter().any(|head| head.name.strip_prefix(DENIED_PREFIX) == Some(label))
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
fn is_unreadable(words: &[Word]) -> bool {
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
