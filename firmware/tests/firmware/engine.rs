use tamiz::{MAX_CHARACTERS, Screening};

use crate::toy::{self, WINDOW};

fn spans(screening: &Screening) -> Vec<(&str, usize, &str)> {
    screening.spans.iter().map(|span| (&*span.label, span.start, &*span.text)).collect()
}

#[test]
fn a_span_after_an_emoji_points_at_the_original_text() {
    let screening = toy::engine().screen("👩🏽‍⚕️ Zolo\u{200b}ft &amp; NA\u{301}USEAS, stomach\u{a0}\r\nache").unwrap();
    let expected =
        [("drug", 6, "Zolo\u{200b}ft"), ("reaction", 20, "NA\u{301}USEAS"), ("reaction", 30, "stomach\u{a0}\r\nache")];
    assert_eq!(spans(&screening), expected);
}

#[test]
fn every_span_is_the_text_from_its_start_to_its_end() {
    let (engine, mut random, mut checked) = (toy::engine(), fastrand::Rng::with_seed(1), 0);
    let parts =
        [" náusea ", " stomach ", "ache", "#Zoloft", " ", "&amp;", "ﬁ", "\u{301}", "\u{200d}", "👩🏽", "\r\n", "痛"];
    for _ in 0..300 {
        let mut part =
            || random.choice(parts).unwrap().chars().chain(random.bool().then(|| random.char(..))).collect::<String>();
        let text: String = (0..30).map(|_| part()).collect();
        for span in engine.screen(&text).unwrap().spans {
            assert_eq!(span.text, text.chars().take(span.end).skip(span.start).collect::<String>());
            checked += 1;
        }
    }
    assert!(checked > 1000);
}

#[test]
fn a_span_is_found_once_wherever_it_lies_against_the_windows() {
    let engine = toy::engine();
    for before in 0..4 * WINDOW {
        let text = format!("{}stomach ache ache{}", "x ".repeat(before), " x".repeat(4 * WINDOW - before));
        let screening = engine.screen(&text).unwrap();
        assert_eq!(spans(&screening), [("reaction", 2 * before, "stomach ache ache")]);
        assert!(screening.flags["ade"].flagged);
    }
}

#[test]
fn a_reaction_at_the_end_of_the_longest_message_is_found() {
    let engine = toy::engine();
    for filler in ["mañana ", " ", "\n", "😀", "ñ", "\u{200b}"] {
        let text: String = filler.chars().cycle().take(MAX_CHARACTERS - 7).chain(" nausea".chars()).collect();
        let screening = engine.screen(&text).unwrap();
        assert_eq!(spans(&screening), [("reaction", MAX_CHARACTERS - 6, "nausea")], "{filler:?}");
        assert!(screening.flags["ade"].flagged);
    }
}

#[test]
fn a_longer_message_is_refused_and_not_cut() {
    let error = toy::engine().screen(&"ñ".repeat(MAX_CHARACTERS + 1)).unwrap_err();
    assert!(error.to_string().contains("more than 100000 characters"), "{error}");
}

#[test]
fn text_without_words_gives_an_empty_result() {
    for text in ["", " \r\n", "\u{feff}\u{200b}"] {
        let screening = toy::engine().screen(text).unwrap();
        assert_eq!((screening.flags["ade"].score, screening.flags["ade"].flagged), (0.0, false));
        assert!(screening.spans.is_empty() && !screening.urgent && !screening.unreadable);
    }
}

#[test]
fn another_script_is_reported_as_unreadable_and_a_stray_symbol_is_not() {
    let engine = toy::engine();
    for text in ["У меня болит голова", "痛", "服用 Zoloft 后恶心", "أشعر بالغثيان"] {
        assert!(engine.screen(text).unwrap().unreadable, "{text}");
    }
    for text in ["my β-blocker", "50 μg", "náuseas 😀", "123", "👍"] {
        assert!(!engine.screen(text).unwrap().unreadable, "{text}");
    }
}

#[test]
fn a_recall_picks_the_highest_threshold_that_reached_it() {
    let mut engine = toy::engine();
    assert!(engine.aim_for_recall(0.999).unwrap_err().to_string().contains("ask for 0.99 or less"));
    assert!(!engine.screen("odd").unwrap().flags["ade"].flagged);
    assert_eq!(engine.aim_for_recall(0.9).unwrap()[0].1.threshold, 0.2);
    assert!(engine.screen("odd").unwrap().flags["ade"].flagged);
}

#[cfg(feature = "embedded-model")]
mod with_the_default_model {
    use tamiz::{Engine, Screening};

    const MESSAGES: [&str; 3] =
        ["Zoloft gives me \"nausea\" and I can't sleep\nat all", "La sertralina me da náuseas", "See you on Monday"];

    /// All of a result that does not depend on how its text is spelt.
    fn scores(screening: Screening) -> Vec<f32> {
        screening.flags.values().map(|flag| flag.score).chain(screening.spans.iter().map(|span| span.score)).collect()
    }

    #[test]
    fn the_same_words_typed_another_way_get_the_same_scores() {
        let engine = Engine::embedded().unwrap();
        for text in MESSAGES {
            let retyped = text.replace('á', "a\u{301}").replace('\'', "’").replace('"', "”").replace('\n', "\r\n");
            let retyped = retyped.replace(' ', &" \u{a0}".repeat(500));
            assert_eq!(scores(engine.screen(&retyped).unwrap()), scores(engine.screen(text).unwrap()), "{text}");
        }
    }

    #[test]
    fn a_result_depends_on_neither_earlier_messages_nor_other_threads() {
        let engine = Engine::embedded().unwrap();
        let alone = MESSAGES.map(|text| engine.screen(text).unwrap());
        std::thread::scope(|scope| {
            for first in 0..3 {
                let mut turns = (first..first + 6).map(|turn| 2 * turn % 3);
                let (engine, alone) = (&engine, &alone);
                scope.spawn(move || assert!(turns.all(|turn| engine.screen(MESSAGES[turn]).unwrap() == alone[turn])));
            }
        });
    }
}
