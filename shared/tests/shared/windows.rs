use fastrand::Rng;
use shared::clean::TextVersion::{One, Two};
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
    for version in [One, Two].repeat(5000) {
        let (count, limit, longest) = (random.usize(..120), random.usize(1..70), random.usize(1..36));
        let starts = starts((0..count).map(|_| random.usize(1..=longest)));
        let mut owned_words = Vec::new();
        for Window { words, owned } in windows(&starts, limit, version) {
            assert!(words.start <= owned.start && owned.start < owned.end && owned.end <= words.end);
            assert!(starts[words.end.0].0 - starts[words.start.0].0 <= limit || words.indices().len() == 1);
            owned_words.extend(owned.indices());
        }
        assert!(owned_words.into_iter().eq(0..count));
    }
}

#[test]
fn a_message_that_fits_has_one_window() {
    for (version, count) in [One, Two].into_iter().flat_map(|version| (1..=64).map(move |count| (version, count))) {
        let whole = (0..count).into();
        assert!(windows(&starts((0..count).map(|_| 2)), 128, version).eq([Window { words: whole, owned: whole }]));
    }
}

#[test]
fn a_word_at_a_seam_has_context_on_both_sides_and_little_is_read_twice() {
    for count in (129..700).chain([10_000]) {
        let all: Vec<Window> = windows(&starts((0..count).map(|_| 1)), 128, Two).collect();
        for Window { words, owned } in &all {
            assert!(owned.start.0 == 0 || owned.start.0 - words.start.0 >= 10);
            assert!(owned.end.0 == count || words.end.0 - owned.end.0 >= 10);
            assert!(words.indices().len() >= 64);
        }
        assert!(all.iter().map(|window| window.words.indices().len()).sum::<usize>() <= count * 6 / 5);
    }
}

#[test]
fn text_path_1_keeps_its_full_windows() {
    let starts = starts((0..250).map(|_| 1));
    let all = windows(&starts, 128, One).map(|at| (at.words.indices(), at.owned.indices()));
    assert_eq!(Vec::from_iter(all), [(0..128, 0..112), (96..224, 112..208), (122..250, 208..250)]);
}
