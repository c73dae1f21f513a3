//! Finds the likeliest way to cut a short text into known parts.

use crate::words::MAX_WORD;

/// The most bytes that can be cut: a word, and the three bytes of the mark for the space before it.
pub(crate) const MAX_LENGTH: usize = MAX_WORD + 3;

/// The best path found so far to each byte of a text. Offer the parts in the order of their starts.
pub(crate) struct Lattice<T> {
    best: [Option<Step<T>>; MAX_LENGTH + 1],
}

#[derive(Clone, Copy)]
struct Step<T> {
    start: usize,
    total: f64,
    part: T,
}

impl<T: Copy> Lattice<T> {
    pub(crate) fn new() -> Self {
        Self { best: [None; MAX_LENGTH + 1] }
    }

    pub(crate) fn offer(&mut self, start: usize, length: usize, log_probability: f32, part: T) {
        let before = if start == 0 { Some(0.0) } else { self.best[start].map(|step| step.total) };
        let Some(total) = before.map(|before| before + f64::from(log_probability)) else { return };
        let best = &mut self.best[start + length];
        if best.is_none_or(|step| total > step.total) {
            *best = Some(Step { start, total, part });
        }
    }

    /// The parts of the best path to `end`, in order. Empty if no path reaches it.
    pub(crate) fn path(&self, end: usize) -> heapless::Vec<T, MAX_LENGTH> {
        let steps = core::iter::successors(self.best[end], |step| self.best[step.start]);
        let mut parts: heapless::Vec<T, MAX_LENGTH> = steps.map(|step| step.part).collect();
        parts.reverse();
        parts
    }
}
