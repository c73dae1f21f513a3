//! Goes between tags and spans.

use core::ops::Range;

use crate::crf::Tag;
use crate::units::{CodePoint, Position, WordRange};
use crate::words::Word;

/// The spans that a path of tags marks, in order.
pub fn assemble(path: &[Tag]) -> impl Iterator<Item = WordRange> {
    path.iter().enumerate().filter(|&(_, &tag)| tag == Tag::Begin).map(|(start, _)| {
        let inside = path[start + 1..].iter().take_while(|&&tag| tag == Tag::Inside).count();
        (start..start + 1 + inside).into()
    })
}

/// Where a span of one or more words lies in the original text.
pub fn locate(words: &[Word], span: WordRange) -> Range<Position> {
    words[span.start.0].start..words[span.end.0 - 1].end
}

/// The words that these code points touch, if any.
pub fn touched(words: &[Word], text: Range<CodePoint>) -> Option<WordRange> {
    let start = words.partition_point(|word| word.end.code_point <= text.start);
    let end = words.partition_point(|word| word.start.code_point < text.end);
    (start < end && !text.is_empty()).then(|| (start..end).into())
}
