//! Owns the buffers that `shared` fills for one message.

use shared::clean::TextVersion;
use shared::inputs::{Encoded, Layout};
use shared::marks::{Lists, Marks};
use shared::units::{TokenId, TokenIndex};
use shared::vocab::Header;
use shared::words::{Case, Kind, Word};

/// A message's words, with their pieces and marks.
#[derive(Clone, Debug)]
pub struct Tokenised {
    /// The words.
    pub words: Vec<Word>,
    /// Each word's marks.
    pub marks: Vec<Marks>,
    version: TextVersion,
    layout: Layout,
    header: Header,
    starts: Vec<TokenIndex>,
    ids: Vec<TokenId>,
}

impl Tokenised {
    /// Encodes `words`. `pieces_of` must give at least one piece for each word.
    pub fn new<P: AsRef<[TokenId]>, E: From<shared::Error>>(
        mut words: Vec<Word>,
        version: TextVersion,
        layout: Layout,
        header: Header,
        lists: &Lists<'_>,
        mut pieces_of: impl FnMut(&Word) -> Result<P, E>,
    ) -> Result<Self, E> {
        if is_all_capitals(&words) {
            words.iter_mut().for_each(|word| word.case = Case::Lower);
        }
        let mut marks = vec![Marks::default(); words.len()];
        lists.mark(&words, version, &mut marks)?;
        let (mut starts, mut ids, mut steps) = (Vec::with_capacity(words.len() + 1), Vec::new(), 0);
        for word in &words {
            let pieces = pieces_of(word)?;
            starts.push(TokenIndex(steps));
            steps += layout.steps(pieces.as_ref().len());
            ids.extend(layout.ids(pieces.as_ref(), &header));
        }
        starts.push(TokenIndex(steps));
        Ok(Self { words, marks, version, layout, header, starts, ids })
    }

    /// The view from which each window's inputs are made.
    pub fn encoded(&self) -> Encoded<'_> {
        let Self { words, marks, version, layout, header, starts, ids } = self;
        Encoded { version: *version, layout: *layout, header: *header, words, marks, starts, ids }
    }
}

/// Whether several words are in capitals and none is not. Capitals then tell nothing, unlike those of an acronym.
fn is_all_capitals(words: &[Word]) -> bool {
    let mut cases = words.iter().filter(|word| word.kind == Kind::Letters && word.text.len() > 2).map(|word| word.case);
    cases.clone().nth(1).is_some() && cases.all(|case| case == Case::Upper)
}
