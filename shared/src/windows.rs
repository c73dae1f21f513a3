//! Covers a long message with overlapping windows that each fit the network.
//!
//! Each word is owned by one window and takes its scores from that one alone. The CRF then runs once over the whole
//! message, so no span is lost or doubled where windows meet.

use crate::units::{TokenIndex, WordRange};

/// The words that go through the network together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// All its words.
    pub words: WordRange,
    /// The words whose scores it gives. The others are context.
    pub owned: WordRange,
}

/// The windows of a message, each of at most `limit` tokens, or of one word if that word alone has more.
///
/// `starts` holds the first token of each word, and then the number of tokens. Neighbours share about a quarter of
/// their tokens.
pub fn windows(starts: &[TokenIndex], limit: usize) -> impl Iterator<Item = Window> {
    let count = starts.len().saturating_sub(1);
    let context = limit / 8;
    let first_from = |token: usize| starts.partition_point(|start| start.0 < token);
    let last_up_to = move |token: usize| first_from(token + 1) - 1;
    let mut next = 0;
    core::iter::from_fn(move || {
        let owned_start = Some(next).filter(|&next| next < count)?;
        // The last window reaches further back, so that it is as full as the others.
        let wanted = starts[owned_start].0.saturating_sub(context).min(starts[count].0.saturating_sub(limit));
        let start = first_from(wanted.max(starts[owned_start + 1].0.saturating_sub(limit))).min(owned_start);
        let end = last_up_to(starts[start].0 + limit).max(owned_start + 1);
        next = if end == count { end } else { last_up_to(starts[end].0.saturating_sub(context)).max(owned_start + 1) };
        Some(Window { words: (start..end).into(), owned: (owned_start..next).into() })
    })
}
