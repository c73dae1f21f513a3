//! Counts how often each training mention is marked, and how often its words occur at all.

use std::collections::{HashMap, HashSet};

use corpus::Example;
use schema::SpanKind;
use shared::clean::Rules;
use shared::words::{Word, words};

use super::lists::{LABELS, MAX_WORDS, join, key};

/// Training rows are dealt into this many parts. A row is marked only with the mentions of the other parts, or the
/// model would learn to trust the word lists blindly.
pub const PARTS: usize = 5;

/// Which of the [`PARTS`] a row is in.
pub fn part(row: &Example) -> usize {
    row.text.bytes().map(usize::from).sum::<usize>() % PARTS
}

#[derive(Clone, Copy, Default)]
struct Count {
    marked: usize,
    occurrences: usize,
}

/// For each mention, its counts under each of [`LABELS`] in each part. Only rows that are annotated for a label count.
pub struct Mentions(HashMap<String, [[Count; PARTS]; LABELS.len()]>);

impl Mentions {
    pub fn count(rows: &[&Example], rules: Rules) -> Self {
        let (kinds, mut counts) = (LABELS.map(SpanKind::plain), Self(HashMap::new()));
        for row in rows {
            for (list, kind) in kinds.iter().enumerate() {
                for mention in
                    row.spans.get(kind).into_iter().flatten().filter_map(|&span| key(&row.slice(span), rules))
                {
                    counts.0.entry(mention).or_default()[list][part(row)].marked += 1;
                }
            }
        }

        let first_words: HashSet<String> =
            counts.0.keys().filter_map(|key| Some(key.split(' ').next()?.into())).collect();
        for row in rows.iter().filter(|row| !row.spans.is_empty()) {
            let (words, part): (Vec<Word>, _) = (words(&row.text, rules).collect(), part(row));
            let is_annotated = kinds.each_ref().map(|kind| row.spans.contains_key(kind));
            let starts = (0..words.len()).filter(|&start| first_words.contains(words[start].text.as_str()));
            let ranges = starts.flat_map(|start| (1..=MAX_WORDS).map(move |length| start..start + length));
            for phrase in ranges.filter_map(|range| words.get(range)) {
                for (of_list, is_annotated) in counts.0.get_mut(&join(phrase)).into_iter().flatten().zip(is_annotated) {
                    of_list[part].occurrences += usize::from(is_annotated);
                }
            }
        }
        counts
    }

    /// Each mention outside the part `left_out`, with its list and whether over half of its occurrences were marked.
    pub fn without(&self, left_out: Option<usize>) -> impl Iterator<Item = (&str, usize, bool)> {
        self.0.iter().flat_map(move |(mention, of_lists)| {
            of_lists.iter().enumerate().filter_map(move |(list, of_parts)| {
                let kept = (0..PARTS).filter(|&part| Some(part) != left_out).map(|part| of_parts[part]);
                let marked: usize = kept.clone().map(|count| count.marked).sum();
                let occurrences = kept.map(|count| count.occurrences).sum();
                (marked > 0).then_some((mention.as_str(), list, 2 * marked > occurrences))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;

    use super::*;

    #[test]
    fn a_mention_is_usual_if_most_annotated_rows_mark_it_and_a_part_can_be_left_out() {
        let rows = [
            json!({"text": "A dry cough", "spans": {"reaction": [[2, 11]]}}),
            json!({"text": "So cold", "spans": {"reaction": [[3, 7]]}}),
            json!({"text": "Cold tea", "spans": {"reaction": []}}),
            json!({"text": "Dry cough mixture", "spans": {"drug": []}}),
        ];
        let rows = rows.map(|row| serde_json::from_value::<Example>(row).unwrap());
        let mentions = Mentions::count(&rows.each_ref(), Rules::default());
        assert_eq!(BTreeSet::from_iter(mentions.without(None)), [("cold", 2, false), ("dry cough", 2, true)].into());
        assert!(mentions.without(Some(part(&rows[0]))).all(|(mention, ..)| mention != "dry cough"));
    }
}
