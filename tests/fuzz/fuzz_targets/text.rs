//! The text path: on any text, words are in order, point at the original, and are each owned by one window.
#![no_main]

use shared::clean::{Rules, TextVersion};
use shared::compounds::Compounds;
use shared::dictionary::Dictionary;
use shared::units::{Position, TokenId, TokenIndex};
use shared::vocab::{Header, Piece, Scheme, Vocab};
use shared::windows::windows;

const KNOWN: [&str; 7] = ["##a", "a", "aaa", "cabeza", "de", "dolor", "▁a"];

libfuzzer_sys::fuzz_target!(|input: (bool, bool, bool, u8, &str)| {
    let (keep_handles, keep_spelling, unigram, limit, text) = input;
    let (mut compounds, mut vocab) = (Vec::new(), Vec::new());
    Dictionary::write(KNOWN.iter().map(|word| (word, (-1f32).to_le_bytes())), &mut compounds);
    let scheme = if unigram { Scheme::Unigram } else { Scheme::WordPiece };
    let pieces = KNOWN.iter().map(|&word| (word, Piece { id: TokenId(1), score: -1.0 }));
    Vocab::write(Header { scheme, begin: 0, end: 0, unknown: 0, padding: 0 }, pieces, &mut vocab).unwrap();
    let (compounds, vocab) = (Compounds::from_bytes(&compounds).unwrap(), Vocab::from_bytes(&vocab).unwrap());

    let (mut end, mut starts) = (Position::default(), vec![TokenIndex(0)]);
    for word in compounds.words(text, Rules { keep_handles, keep_spelling, ..Rules::default() }) {
        assert_eq!(end.after(&text[end.byte.0..word.start.byte.0]), word.start);
        assert_eq!(word.start.after(&text[word.start.byte.0..word.end.byte.0]), word.end);
        let pieces = vocab.encode(&word).len();
        assert!(word.start < word.end && !word.text.is_empty() && pieces > 0);
        starts.push(TokenIndex(starts[starts.len() - 1].0 + pieces));
        end = word.end;
    }
    for version in [TextVersion::One, TextVersion::Two] {
        let owned = windows(&starts, usize::from(limit) + 1, version).flat_map(|window| window.owned.indices());
        assert!(owned.eq(0..starts.len() - 1));
    }
});
