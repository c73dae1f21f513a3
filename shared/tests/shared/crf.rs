use fastrand::Rng;
use shared::Error;
use shared::crf::{Crf, Scores, TAGS, Tag};
use shared::spans::assemble;
use shared::units::WordRange;

struct Problem {
    crf: Crf,
    emissions: Vec<Scores>,
}

impl Problem {
    fn random(random: &mut Rng, words: usize) -> Self {
        let scale = random.choice([0.5, 5.0, 40.0]).unwrap();
        let mut scores = || [(); 3].map(|()| scale * (2.0 * random.f32() - 1.0));
        let crf = Crf { start: scores(), transitions: [scores(), scores(), scores()], end: scores() };
        Self { crf, emissions: (0..words).map(|_| scores()).collect() }
    }

    /// Every allowed path, with its probability.
    fn reference(&self) -> Vec<(Vec<Tag>, f64)> {
        let words = self.emissions.len() as u32;
        let paths =
            (0..3usize.pow(words)).map(|code| (0..words).map(|word| TAGS[code / 3usize.pow(word) % 3]).collect());
        let allowed =
            |path: &Vec<Tag>| path[0] != Tag::Inside && !path.windows(2).any(|two| two == [Tag::Outside, Tag::Inside]);
        let weighed: Vec<_> = paths.filter(allowed).map(|path| (self.score(&path).exp(), path)).collect();
        let total: f64 = weighed.iter().map(|(weight, _)| weight).sum();
        weighed.into_iter().map(|(weight, path)| (path, weight / total)).collect()
    }

    fn score(&self, path: &[Tag]) -> f64 {
        let ends = [self.crf.start[path[0] as usize], self.crf.end[path[path.len() - 1] as usize]];
        let steps = path.windows(2).map(|two| self.crf.transitions[two[0] as usize][two[1] as usize]);
        let words = path.iter().zip(&self.emissions).map(|(&tag, scores)| scores[tag as usize]);
        steps.chain(words).chain(ends).map(f64::from).sum()
    }

    fn decode(&self) -> Vec<Tag> {
        let mut path = vec![Tag::Outside; self.emissions.len()];
        self.crf.decode(&self.emissions, &mut vec![Default::default(); path.len()], &mut path).unwrap();
        path
    }
}

fn small_problems() -> impl Iterator<Item = Problem> {
    let mut random = Rng::with_seed(1);
    (0..600).map(move |index| Problem::random(&mut random, 1 + index % 6))
}

#[test]
fn decoding_finds_the_best_of_all_allowed_paths() {
    for problem in small_problems() {
        let (best, _) = problem.reference().into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert_eq!(problem.decode(), best);
    }
}

#[test]
fn the_probabilities_of_tags_and_spans_are_sums_over_all_paths() {
    for problem in small_problems() {
        let (words, paths) = (problem.emissions.len(), problem.reference());
        let mut scratch = vec![Scores::default(); 2 * words];
        let posterior = problem.crf.posterior(&problem.emissions, &mut scratch).unwrap();
        let check = |found: f32, holds: &dyn Fn(&[Tag]) -> bool| {
            let expected: f64 = paths.iter().filter(|(path, _)| holds(path)).map(|(_, chance)| chance).sum();
            assert!((f64::from(found) - expected).abs() < 1e-4, "{found} is not {expected}");
        };
        for word in 0..words {
            TAGS.into_iter().for_each(|tag| check(posterior.marginals[word][tag as usize], &|path| path[word] == tag));
            for span in (word + 1..=words).map(|end| WordRange::from(word..end)) {
                check(posterior.span(span), &|path| assemble(path).any(|found| found == span));
            }
        }
    }
}

#[test]
fn the_end_of_a_long_message_is_scored_as_precisely_as_a_short_one() {
    let mut long = Problem::random(&mut Rng::with_seed(2), 100_000);
    let cut = long.emissions.len() - 20;
    long.emissions[cut] = [200.0, 0.0, 0.0];
    let short = Problem { crf: long.crf, emissions: long.emissions[cut..].to_vec() };
    assert_eq!(long.decode()[cut..], short.decode());

    let [long, short] = [long, short].map(|Problem { crf, emissions }| {
        let mut scratch = vec![Scores::default(); 2 * emissions.len()];
        crf.posterior(&emissions, &mut scratch).unwrap().marginals.to_vec()
    });
    for (long, short) in long[cut..].as_flattened().iter().zip(short.as_flattened()) {
        assert!((long - short).abs() < 1e-4, "{long} is not {short}");
    }
}

#[test]
fn no_words_give_no_tags_and_a_short_buffer_is_an_error() {
    let crf = Crf::default();
    assert_eq!(crf.decode(&[], &mut [], &mut []), Ok(()));
    assert!(crf.posterior(&[], &mut []).unwrap().marginals.is_empty());
    assert_eq!(crf.decode(&[[0.0; 3]], &mut [], &mut [Tag::Outside]), Err(Error::BufferFull));
    assert_eq!(crf.posterior(&[[0.0; 3]], &mut [[0.0; 3]]).err(), Some(Error::BufferFull));
}
