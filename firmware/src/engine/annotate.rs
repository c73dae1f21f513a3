//! Adds to a result what comes from word lists and rules, and not from the network.

use lexicon::{Denial, Passage};
use shared::manifest::DENIED_PREFIX;
use shared::units::CodePoint;
use shared::words::{Kind, Word};

use crate::{Concept, Engine, Screening};

impl Engine {
    pub(super) fn annotate(&self, text: &str, words: &[Word], screening: &mut Screening) {
        screening.unreadable = is_unreadable(words);
        let passage = Passage::from_words(text, words);
        screening.urgent_reasons = self.danger_signs.find_in(&passage);
        screening.urgent = !screening.urgent_reasons.is_empty();
        for span in &mut screening.spans {
            if !self.learnt_denials_of(&span.label) {
                // A drug's name has no adjectives, so unknown words before it mean that something else is denied.
                let least = if span.label == "drug" { Denial::Plain } else { Denial::Likely };
                span.negated = passage.denial(CodePoint(span.start)..CodePoint(span.end)) >= Some(least);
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

/// Whether a fifth of the letters, and more than a stray symbol such as the β of β-blocker, are in another script.
fn is_unreadable(words: &[Word]) -> bool {
    let letters = |kind| words.iter().filter(|word| word.kind == kind).map(|word| word.text.chars().count()).sum();
    let (foreign, latin): (usize, usize) = (letters(Kind::Foreign), letters(Kind::Letters));
    foreign * 4 > latin && (foreign > 1 || latin == 0)
}
