//! Puts messages together as padded tensors.

use engine::Tokenised;
use fastrand::Rng;
use shared::inputs::{Layout, WORD_CHARACTERS, WORD_PIECES};
use shared::marks::SLOTS;
use shared::windows::Window;
use shared::words::Word;
use tch::{Device, Tensor};

use crate::compute::upload;
use crate::recipe::training::BatchLimit;

/// One window of one of a batch's messages.
pub struct BatchRow<'a> {
    /// The message's place in the batch.
    pub owner: usize,
    pub message: &'a Tokenised,
    pub window: Window,
    /// Its length on the token axis.
    pub steps: usize,
}

impl BatchRow<'_> {
    pub fn words(&self) -> &[Word] {
        &self.message.words[self.window.words.indices()]
    }
}

/// Every window of some messages. With `B` rows of at most `T` steps and `W` words:
pub struct Batch<'a> {
    pub rows: Vec<BatchRow<'a>>,
    /// `[B, T]`, or `[B, T, 6]` when a step is a word.
    pub ids: Tensor,
    /// `[B, T, 5]`
    pub marks: Tensor,
    /// `[B, T, 16]` when a step is a word. It stays on the CPU.
    pub characters: Option<Tensor>,
    /// `[B, T]`: whether a step is real.
    pub present: Tensor,
    /// `[B, W]`: the step that holds each word's scores.
    pub word_steps: Tensor,
}

impl<'a> Batch<'a> {
    /// Batches messages that each have at least one word.
    pub fn new(messages: impl IntoIterator<Item = &'a Tokenised>, window: u16, device: Device) -> Self {
        let mut rows = Vec::new();
        for (owner, message) in messages.into_iter().enumerate() {
            let encoded = message.encoded();
            let row = |window: Window| BatchRow { owner, message, window, steps: encoded.steps(window.words) };
            rows.extend(encoded.windows(window).map(row));
        }
        let on_cpu = |of_row: &dyn Fn(&BatchRow<'_>) -> Vec<i64>| padded(rows.iter().map(of_row).collect());
        let stack = |of_row: &dyn Fn(&BatchRow<'_>) -> Vec<i64>| upload(on_cpu(of_row), device);
        let by_step = |tensor: Tensor, width: usize| tensor.view([rows.len() as i64, -1, width as i64]);
        let ids = stack(&|row| row.message.encoded().input_ids(row.window.words).collect());
        let of_words = rows[0].message.encoded().layout == Layout::Words;
        Self {
            ids: if of_words { by_step(ids, WORD_PIECES) } else { ids },
            marks: by_step(stack(&|row| row.message.encoded().mark_rows(row.window.words).collect()), SLOTS),
            characters: of_words.then(|| {
                by_step(on_cpu(&|row| row.message.encoded().characters(row.window.words).collect()), WORD_CHARACTERS)
            }),
            present: stack(&|row| vec![1; row.steps]).ne(0),
            word_steps: stack(&|row| {
                let step = |word| row.message.encoded().step_of(row.window.words, word) as i64;
                row.window.words.indices().map(step).collect()
            }),
            rows,
        }
    }

    /// The real steps in all rows.
    pub fn tokens(&self) -> usize {
        self.rows.iter().map(|row| row.steps).sum()
    }
}

/// Rows of any lengths as one matrix, filled with zeros.
pub fn padded<T: tch::kind::Element + Default>(mut rows: Vec<Vec<T>>) -> Tensor {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.iter_mut().for_each(|row| row.resize(width, T::default()));
    Tensor::from_slice(&rows.concat()).view([rows.len() as i64, width as i64])
}

/// Groups messages of like length, so that little is padding. With `rng` the groups differ each time and come in a
/// random order. Messages without words are left out.
pub fn group<'a>(
    messages: impl Iterator<Item = &'a Tokenised>,
    limit: BatchLimit,
    mut rng: Option<&mut Rng>,
) -> Vec<Vec<usize>> {
    let lengths: Vec<usize> = messages.map(|message| message.encoded().starts.last().map_or(0, |end| end.0)).collect();
    let mut order: Vec<usize> = (0..lengths.len()).filter(|&index| lengths[index] > 0).collect();
    order.sort_by_cached_key(|&index| 16 * lengths[index] + rng.as_mut().map_or(0, |rng| rng.usize(..32)));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in order {
        let fits = |group: &Vec<usize>| match limit {
            BatchLimit::Rows(rows) => group.len() < rows,
            BatchLimit::Tokens(tokens) => (group.len() + 1) * (lengths[index] + 2) <= tokens,
        };
        match groups.last_mut().filter(|group| fits(group)) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    if let Some(rng) = rng {
        rng.shuffle(&mut groups);
    }
    groups
}
