//! The date and time with which each of a chat's entries begins.

use std::ops::RangeInclusive;

use crate::fold;

/// No phone writes a longer one, in bytes.
const LONGEST: usize = 64;

/// What can follow a time of twelve hours, folded: before noon, and from noon on.
const MORNING: &[&str] = &["am", "delamadrugada", "delamanana", "medianoche", "inthemorning", "midnight"];
#[rustfmt::skip]
const AFTERNOON: &[&str] = &[
    "pm", "delmediodia", "delatarde", "delanoche", "mediodia", "intheafternoon", "intheevening", "atnight", "noon",
];

/// A message that came late can stand this many minutes out of order.
const SLACK: u32 = 60;

pub(super) struct Stamp<'a> {
    pub text: &'a str,
    pub style: Style,
    pub moment: Moment,
}

/// A count of minutes for each order of the date's numbers that gives a date: day, month or year first.
#[derive(Clone, Copy)]
pub(super) struct Moment([Option<u32>; 3]);

impl Moment {
    fn new([first, second, third]: [u32; 3], minutes: u32) -> Self {
        let orders = [(third, second, first), (third, first, second), (first, second, third)];
        Self(orders.map(|(year, month, day)| {
            let days = (year % 100 * 12 + month) * 31 + day;
            ((1..=12).contains(&month) && (1..=31).contains(&day)).then(|| days * 24 * 60 + minutes)
        }))
    }

    /// Whether it is later than `other` in some order of the dates.
    pub fn can_follow(self, other: Self) -> bool {
        self.0.into_iter().zip(other.0).any(|(own, other)| other.is_some() && own > other)
    }

    /// Whether some order of the dates puts it between these two. A `next` that is before `last` says nothing.
    pub fn can_stand_between(self, last: Self, next: Option<Self>) -> bool {
        (0..self.0.len()).any(|order| {
            let (Some(own), Some(last)) = (self.0[order], last.0[order]) else { return false };
            let next = next.and_then(|next| next.0[order]).filter(|&next| next >= last);
            own + SLACK >= last && next.is_none_or(|next| own <= next + SLACK)
        })
    }
}

/// What stays the same in all the stamps of one phone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Style {
    has_brackets: bool,
    has_year: bool,
    has_comma: bool,
    has_twelve_hours: bool,
}

impl Style {
    /// Whether one phone can have written both, if its settings changed in between.
    pub fn is_akin_to(self, other: Self) -> bool {
        (self.has_brackets, self.has_year) == (other.has_brackets, other.has_year)
    }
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
        let has_brackets = line.starts_with('[');
        // Messages that were copied, and not exported, are in brackets and have no year.
        let without_year = |date| numbers_in(date, &['/'], 2..=2).filter(|_| has_brackets);
        let read_date = |date| numbers_in(date, &['/', '.', '-'], 3..=3).or_else(|| without_year(date));
        let read = |date, time| Some((read_date(date)?, numbers_in(time, &[':', '.'], 2..=3)?));
        let (date, time) = read(date, time).or_else(|| read(time, date))?;
        let hour = match words.as_str() {
            "" => time[0],
            words if MORNING.contains(&words) => time[0] % 12,
            words if AFTERNOON.contains(&words) => time[0] % 12 + 12,
            _ => return None,
        };
        let (year, has_comma) = (date.get(2).copied(), text.contains(','));
        let style = Style { has_brackets, has_year: year.is_some(), has_comma, has_twelve_hours: !words.is_empty() };
        let moment = Moment::new([date[0], date[1], year.unwrap_or(0)], hour * 60 + time[1]);
        Some((Self { text, style, moment }, rest.trim_start()))
    }
}

/// An editor may have curled the dash, or made the spaces around it unbreakable.
fn split_at_dash(line: &str) -> Option<(&str, &str)> {
    line.match_indices(['-', '–', '—']).find_map(|(at, dash)| {
        let before = line[..at].strip_suffix(char::is_whitespace)?;
        let after = &line[at + dash.len()..];
        (after.is_empty() || after.starts_with(char::is_whitespace)).then_some((before, after))
    })
}

fn numbers_in(text: &str, separators: &[char], count: RangeInclusive<usize>) -> Option<Vec<u32>> {
    let number = |part: &str| part.parse().ok().filter(|_| part.len() <= 4 && !part.starts_with('+'));
    text.split(separators).map(number).collect::<Option<Vec<u32>>>().filter(|numbers| count.contains(&numbers.len()))
}
