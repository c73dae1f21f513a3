//! The date and time with which each of a chat's entries begins.

use std::ops::RangeInclusive;

use crate::fold;

/// No phone writes a longer one, in bytes.
const LONGEST: usize = 64;

/// What can follow a time of twelve hours, folded.
#[rustfmt::skip]
const PARTS_OF_THE_DAY: &[&str] = &[
    "am", "pm", "delamadrugada", "delamanana", "delmediodia", "delatarde", "delanoche", "mediodia", "medianoche",
    "inthemorning", "intheafternoon", "intheevening", "atnight", "noon", "midnight",
];

pub(super) struct Stamp<'a> {
    pub text: &'a str,
    pub style: Style,
}

/// What stays the same in all the stamps of one phone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Style {
    has_brackets: bool,
    has_comma: bool,
    has_twelve_hours: bool,
}

impl<'a> Stamp<'a> {
    /// The stamp at the start of `line`, and what follows it.
    pub fn split(line: &'a str) -> Option<(Self, &'a str)> {
        let (text, rest) = match line.strip_prefix('[') {
            Some(inside) => inside.split_once(']')?,
            None => split_at_dash(line)?,
        };
        if text.len() > LONGEST || !text.starts_with(|character: char| character.is_ascii_digit()) {
            return None;
        }
        let (numbers, words) = text.split_at(text.rfind(|character: char| character.is_ascii_digit())? + 1);
        let parts: Vec<&str> =
            numbers.split(|c: char| c == ',' || c.is_whitespace()).filter(|p| !p.is_empty()).collect();
        let ([date, time], words) = (<[&str; 2]>::try_from(parts).ok()?, fold(words));
        let is_moment =
            |date, time| has_numbers(date, &['/', '.', '-'], 3..=3) && has_numbers(time, &[':', '.'], 2..=3);
        let is_stamp = (is_moment(date, time) || is_moment(time, date))
            && (words.is_empty() || PARTS_OF_THE_DAY.contains(&words.as_str()));
        let has_brackets = line.starts_with('[');
        let style = Style { has_brackets, has_comma: text.contains(','), has_twelve_hours: !words.is_empty() };
        is_stamp.then_some((Self { text, style }, rest.trim_start()))
    }
}

/// An editor may have curled the dash, or made the spaces around it unbreakable.
fn split_at_dash(line: &str) -> Option<(&str, &str)> {
    line.match_indices(['-', '–', '—']).find_map(|(at, dash)| {
        let before = line[..at].strip_suffix(char::is_whitespace)?;
        Some((before, line[at + dash.len()..].strip_prefix(char::is_whitespace)?))
    })
}

fn has_numbers(text: &str, separators: &[char], count: RangeInclusive<usize>) -> bool {
    let is_number = |part: &str| (1..=4).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    count.contains(&text.split(separators).count()) && text.split(separators).all(is_number)
}
