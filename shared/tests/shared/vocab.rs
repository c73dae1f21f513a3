use std::collections::BTreeMap;

use fastrand::Rng;
use shared::units::TokenId;
use shared::vocab::{Header, Piece, Scheme, Vocab};

use crate::{any_text, joined, words};

const UNKNOWN: u32 = 2;

/// A vocabulary whose pieces are numbered from 10, in the order given.
fn vocab(scheme: Scheme, pieces: &[(&str, f32)]) -> Vec<u8> {
    let numbered = (10..).zip(pieces).map(|(id, &(text, score))| (text, Piece { id: TokenId(id), score }));
    let (sorted, mut bytes) = (BTreeMap::from_iter(numbered), Vec::new());
    let header = Header { scheme, begin: 0, end: 1, unknown: UNKNOWN, padding: 3 };
    Vocab::write(header, sorted.iter().map(|(text, piece)| (*text, *piece)), &mut bytes).unwrap();
    bytes
}

fn ids(vocab: &[u8], text: &str) -> Vec<u32> {
    words(text).iter().flat_map(|word| Vocab::from_bytes(vocab).unwrap().encode(word)).map(|id| id.0).collect()
}

#[test]
fn the_layout_is_a_header_and_a_dictionary() {
    assert_eq!(vocab(Scheme::Unigram, &[("a", -2.0)]), b"\x01\0\x01\x02\x03\x01\0\0\0\x01\0\0\0\x0a\0\0\0\0\0\0\xc0a");
}

#[test]
fn word_piece_takes_the_longest_match_and_gives_up_on_a_whole_word() {
    let bytes = vocab(Scheme::WordPiece, &["nau", "nause", "##a", "##sea", "can", "'", "t"].map(|text| (text, 0.0)));
    assert_eq!(ids(&bytes, "nausea can't naux a"), [11, 12, 14, 15, 16, UNKNOWN, UNKNOWN]);
}

#[test]
fn unigram_marks_spaces_and_joins_unknown_characters() {
    let bytes = vocab(Scheme::Unigram, &["▁", "▁tos", "tos", ",", "▁,"].map(|text| (text, -1.0)));
    assert_eq!(ids(&bytes, "tos , 7 , xyztos"), [11, 13, 10, UNKNOWN, 14, 10, UNKNOWN, 12]);
}

#[test]
fn unigram_finds_the_likeliest_of_all_cuts() {
    fn best(pieces: &[(&str, f32)], text: &str) -> f32 {
        let cuts = pieces.iter().filter_map(|(piece, score)| Some(score + best(pieces, text.strip_prefix(piece)?)));
        if text.is_empty() { 0.0 } else { cuts.fold(f32::NEG_INFINITY, f32::max) }
    }
    let mut random = Rng::with_seed(1);
    for _ in 0..500 {
        let pieces = ["▁", "a", "b", "▁a", "▁ab", "ab", "ba", "aba", "bb"].map(|text| (text, -10.0 * random.f32()));
        let word = &words(&format!("a{}", joined(&mut random, &["a", "b"], 9)))[0].text;
        let cut: Vec<_> =
            ids(&vocab(Scheme::Unigram, &pieces), word).iter().map(|&id| pieces[id as usize - 10]).collect();
        let spelling = format!("▁{word}");
        assert_eq!(cut.iter().map(|piece| piece.0).collect::<String>(), spelling);
        assert!((cut.iter().map(|piece| piece.1).sum::<f32>() - best(&pieces, &spelling)).abs() < 1e-4);
    }
}

#[test]
fn any_word_has_a_piece() {
    let mut random = Rng::with_seed(2);
    for scheme in [Scheme::WordPiece, Scheme::Unigram] {
        let bytes = vocab(scheme, &["▁", "a", "##a", "e", "'", "痛"].map(|text| (text, -1.0)));
        let vocab = Vocab::from_bytes(&bytes).unwrap();
        assert!((0..3000).flat_map(|_| words(&any_text(&mut random))).all(|word| !vocab.encode(&word).is_empty()));
    }
}
