use shared::crf::Tag::{Begin, Inside, Outside};
use shared::spans::{assemble, locate, touched};
use shared::units::CodePoint;

use crate::words;

#[test]
fn spans_that_touch_stay_apart() {
    let spans: Vec<_> = assemble(&[Begin, Inside, Begin, Outside, Begin]).map(|span| span.indices()).collect();
    assert_eq!(spans, [0..2, 2..3, 4..5]);
}

#[test]
fn code_points_are_widened_to_the_words_that_they_touch() {
    let text = "sí, dolor  agudo";
    let widened = |start, end| {
        let place = locate(&words(text), touched(&words(text), CodePoint(start)..CodePoint(end))?);
        Some(&text[place.start.byte.0..place.end.byte.0])
    };
    assert_eq!([widened(3, 10), widened(6, 12), widened(0, 2)], [Some("dolor"), Some("dolor  agudo"), Some("sí")]);
    assert_eq!([widened(9, 11), widened(5, 5), widened(16, 20)], [None; 3]);
}
