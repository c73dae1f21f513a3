use fastrand::Rng;
use shared::units::TokenIndex;
use shared::windows::{Window, windows};

fn starts(lengths: impl Iterator<Item = usize>) -> Vec<TokenIndex> {
    let ends = lengths.scan(0, |total, length| {
        *total += length;
        Some(TokenIndex(*total))
    });
    [TokenIndex(0)].into_iter().chain(ends).collect()
}

#[test]
fn each_word_is_owned_once_by_a_window_that_holds_it_and_fits() {
    let mut random = Rng::with_seed(1);
    for _ in 0..5000 {
        let (count, limit, longest) = (random.usize(..120), random.usize(1..70), random.usize(1..36));
        let starts = starts((0..count).map(|_| random.usize(1..=longest)));
        let mut owned_words = Vec::new();
        for Window { words, owned } in windows(&starts, limit) {
            assert!(words.start <= owned.start && owned.start < owned.end && owned.end <= words.end);
            assert!(starts[words.end.0].0 - starts[words.start.0].0 <= limit || words.indices().len() == 1);
            owned_words.extend(owned.indices());
        }
        assert!(owned_words.into_iter().eq(0..count));
    }
}

#[test]
fn a_message_that_fits_has_one_window() {
    let whole = (0..64).into();
    assert!(windows(&starts([2; 64].into_iter()), 128).eq([Window { words: whole, owned: whole }]));
}

#[test]
fn a_word_at_a_seam_has_context_on_both_sides_and_little_is_read_twice() {
    let count = 10_000;
    let all: Vec<Window> = windows(&starts((0..count).map(|_| 1)), 128).collect();
    for Window { words, owned } in &all {
        assert!(owned.start.0 == 0 || owned.start.0 - words.start.0 >= 16);
        assert!(owned.end.0 == count || words.end.0 - owned.end.0 >= 16);
    }
    assert!(all.iter().map(|window| window.words.indices().len()).sum::<usize>() <= count * 4 / 3 + 128);
}
