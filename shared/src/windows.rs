//! Covers a long message with overlapping windows that each fit the network.
//!
//! Each word is owned by one window and takes its scores from that one alone. The CRF then runs once over the whole
//! message, so no span is lost or doubled where windows meet.

use crate::clean::TextVersion;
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
/// `starts` holds the first token of each word, and then the number of tokens.
pub fn windows(starts: &[TokenIndex], limit: usize, version: TextVersion) -> impl Iterator<Item = Window> {
    let count = starts.len().saturating_sub(1);
    let context = limit / if version == TextVersion::One { 8 } else { 12 };
    let first_from = |token: usize| starts.partition_point(|start| start.0 < token);
    let last_up_to = move |token: usize| first_from(token + 1) - 1;
    let mut next = 0;
    core::iter::from_fn(move || {
        let owned_start = Some(next).filter(|&next| next < count)?;
        let (total, with_context) = (starts[count].0, starts[owned_start].0.saturating_sub(context));
        let (wanted, length) = match version {
            // The last window reaches further back, so that it is as full as the others.
            TextVersion::One => (with_context.min(total.saturating_sub(limit)), limit),
            TextVersion::Two => (with_context, even_length(total - with_context, limit, 2 * context)),
        };
        let start = first_from(wanted.max(starts[owned_start + 1].0.saturating_sub(length))).min(owned_start);
        let end = last_up_to(starts[start].0 + length).max(owned_start + 1);
        next = if end == count { end } else { last_up_to(starts[end].0.saturating_sub(context)).max(owned_start + 1) };
        Some(Window { words: (start..end).into(), owned: (owned_start..next).into() })
    })
}

/// The length of each of the fewest equal windows that cover `tokens`, when neighbours have `shared` of them in common.
fn even_length(tokens: usize, limit: usize, shared: usize) -> usize {
    let unshared = tokens.saturating_sub(shared).max(1);
    unshared.div_ceil(unshared.div_ceil(limit - shared)) + shared
}
