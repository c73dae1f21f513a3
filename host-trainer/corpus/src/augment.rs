//! Makes varied copies of examples, with their spans kept true.

mod edit;
mod names;
mod spelling;
mod wrappers;

use std::collections::BTreeMap;

use fastrand::Rng;
use schema::{Label, SpanKind};
use serde::{Deserialize, Serialize};

pub use self::names::Names;
use crate::example::Example;

/// Enough everyday sentences to fill a window of the network.
const MOST_SURROUNDING: usize = 14;

/// The chance of each change, for each use of an example.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Augment {
    /// For each kind of span, the chance that a mention is replaced by a name from the word lists.
    pub swap: BTreeMap<SpanKind, f32>,
    /// For each kind of span, the chance that a mention is replaced by another from the same data.
    pub shuffle: BTreeMap<SpanKind, f32>,
    /// That it gets typing errors.
    pub typos: f32,
    /// That it is rewritten in SMS spelling.
    pub sms: f32,
    /// That it is put all in capitals or all in small letters.
    pub case: f32,
    /// That another row of the same data is put after it.
    pub join: f32,
    /// That it is put among everyday sentences, as in a long message.
    pub surround: f32,
    /// That it is put inside markup, a heading or a signature, or two of them.
    pub wrap: f32,
}

/// What an [`Augment`] draws on.
#[derive(Clone, Copy)]
pub struct AugmentSources<'a> {
    /// Names from the word lists.
    pub names: &'a Names,
    /// The mentions of the same data.
    pub mentions: &'a Names,
    /// The rows of the same data.
    pub rows: &'a [Example],
    /// Rows that are annotated as holding nothing.
    pub everyday: &'a [Example],
}

impl Augment {
    /// A copy of `example` with changes drawn at random.
    pub fn apply(&self, example: &Example, sources: AugmentSources<'_>, rng: &mut Rng) -> Example {
        let mut example = example.clone();
        if rng.f32() < self.join
            && let Some(other) = rng.choice(sources.rows)
        {
            example = join(&example, other);
        }
        for (chances, names) in [(&self.swap, sources.names), (&self.shuffle, sources.mentions)] {
            for (label, &chance) in chances {
                names.swap(&mut example, label, chance, rng);
            }
        }
        if rng.f32() < self.sms {
            spelling::abbreviate(&mut example, rng);
        }
        if rng.f32() < self.typos {
            spelling::mistype(&mut example, rng);
        }
        if rng.f32() < self.case {
            spelling::recase(&mut example, rng.u8(..3) == 0);
        }
        if rng.f32() < self.surround {
            for _ in 0..rng.usize(1..=MOST_SURROUNDING) {
                let Some(other) = rng.choice(sources.everyday) else { break };
                example = if rng.bool() { join(&example, other) } else { join(other, &example) };
            }
        }
        if rng.f32() < self.wrap {
            for _ in 0..rng.usize(1..=2) {
                wrappers::wrap(&mut example, rng);
            }
        }
        example
    }
}

/// Two messages as one. It is annotated for what is known of the whole.
fn join(first: &Example, second: &Example) -> Example {
    let stop = if first.text.ends_with(char::is_alphanumeric) { ". " } else { " " };
    let shift = first.text.chars().count() + stop.len();
    let names = first.labels.keys().chain(second.labels.keys());
    let labels =
        names.filter_map(|name| Some((name.clone(), join_labels(first.labels.get(name), second.labels.get(name))?)));
    let spans = first.spans.keys().chain(second.spans.keys()).filter_map(|kind| {
        let moved = second.spans_of(kind)?.iter().map(|(start, end)| (start + shift, end + shift));
        Some((kind.clone(), first.spans_of(kind)?.iter().copied().chain(moved).collect()))
    });
    Example {
        lang: first.lang.clone(),
        text: [&first.text, stop, &second.text].concat(),
        labels: labels.collect(),
        spans: spans.collect(),
        ..Example::default()
    }
}

/// A flag that one part raises holds for the whole, and so does a class that the other part does not contradict.
fn join_labels(first: Option<&Label>, second: Option<&Label>) -> Option<Label> {
    match (first, second) {
        (Some(yes @ Label::Flag(true)), _) | (_, Some(yes @ Label::Flag(true))) => Some(yes.clone()),
        (Some(class @ Label::Class(_)), None) | (None, Some(class @ Label::Class(_))) => Some(class.clone()),
        _ => first.filter(|_| first == second).cloned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::edit::letter_runs;
    use super::*;

    fn report() -> Example {
        let row = r#"{"lang":"es","text":"😵 El Ibuprofeno me da náuseas porque sí","labels":{"ade":true},
                      "spans":{"drug":[[5,15]],"reaction":[[22,29]]}}"#;
        serde_json::from_str(row).unwrap()
    }

    #[test]
    fn spans_follow_their_words_through_swaps_joins_and_new_spellings() {
        let mut names = Names::default();
        names.add("drug", Some("es"), "ácido valproico");
        let everyday =
            [serde_json::from_str(r#"{"text":"Hola ñu","labels":{"ade":false},"spans":{"drug":[],"reaction":[]}}"#)
                .unwrap()];
        let sources = AugmentSources { names: &names, mentions: &names, rows: &[report()], everyday: &everyday };
        let swap = BTreeMap::from([("drug".into(), 1.0)]);
        let augment = Augment { swap, sms: 1.0, case: 0.5, join: 0.5, surround: 0.5, ..Augment::default() };
        for seed in 0..100 {
            let varied = augment.apply(&report(), sources, &mut Rng::with_seed(seed));
            assert_eq!(varied.flag("ade"), Some(true));
            for (label, expected) in [("drug", "ácido valproico"), ("reaction", "náuseas")] {
                assert!(!varied.spans[&label.into()].is_empty());
                assert!(
                    varied.spans[&label.into()].iter().all(|&span| varied.slice(span).to_lowercase() == expected),
                    "{varied:?}"
                );
            }
        }
    }

    #[test]
    fn a_swap_keeps_one_name_for_each_drug_and_its_attribute_survives_a_join() {
        let row = r#"{"text":"Aspirin hurt, so zinc, no aspirin","spans":{"drug":[[0,7],[17,21],[26,33]],"drug+suspect":[[0,7],[26,33]]}}"#;
        let row: Example = serde_json::from_str(row).unwrap();
        let everyday = [serde_json::from_str(r#"{"text":"Hello","spans":{"drug":[]}}"#).unwrap()];
        let mut names = Names::default();
        ["folic acid", "iron", "zinc"].iter().for_each(|name| names.add("drug", None, name));
        let sources = AugmentSources { names: &names, mentions: &names, rows: &[], everyday: &everyday };
        let augment = Augment { swap: [("drug".into(), 0.7)].into(), surround: 0.5, ..Augment::default() };
        let mut swapped = 0;
        for seed in 0..100 {
            let varied = augment.apply(&row, sources, &mut Rng::with_seed(seed));
            let drugs = &varied.spans[&"drug".into()];
            assert_eq!(varied.spans[&"drug+suspect".into()], [drugs[0], drugs[2]]);
            let [first, other, again] = [0, 1, 2].map(|index| varied.slice(drugs[index]).to_lowercase());
            assert!(first == again && first != other, "{}", varied.text);
            swapped += usize::from(first != "aspirin");
        }
        assert!(swapped > 20);
    }

    #[test]
    fn a_joined_message_keeps_each_label_that_is_known_of_the_whole() {
        let row = |labels| serde_json::from_value::<Example>(json!({"text": "a", "labels": labels})).unwrap();
        for (first, second, whole) in [
            (json!({"ade": true, "sign": "seizure"}), json!({}), json!({"ade": true, "sign": "seizure"})),
            (json!({"ade": false, "death": false}), json!({"ade": false}), json!({"ade": false})),
            (json!({"ade": false, "sign": "seizure"}), json!({"ade": true, "sign": "stroke"}), json!({"ade": true})),
        ] {
            let (first, second) = (row(first), row(second));
            assert_eq!(json!(join(&first, &second).labels), whole);
            assert_eq!(json!(join(&second, &first).labels), whole);
        }
    }

    #[test]
    fn a_mistyped_mention_is_still_one_whole_word() {
        let mut changed = 0;
        for seed in 0..100 {
            let mut varied = report();
            spelling::mistype(&mut varied, &mut Rng::with_seed(seed));
            let span = varied.spans[&"drug".into()][0];
            assert!(letter_runs(&varied.text).iter().any(|(place, _)| *place == span), "{varied:?}");
            changed += usize::from(varied.slice(span) != "Ibuprofeno");
        }
        assert!(changed > 5);
    }
}
