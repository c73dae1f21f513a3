//! Reads text as glyphs: what a person sees as one character, in a plain spelling, with its place in the original.
//!
//! Accents, ligatures, styled and full-width letters, curly quotes and HTML entities fold to ASCII. Combining marks
//! and the parts of an emoji join the glyph before them. Invisible characters are skipped.

use deunicode::deunicode_char;
use serde::{Deserialize, Serialize};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeEmoji, UnicodeGeneralCategory, emoji};
use unicode_script::{Script, UnicodeScript};

use crate::entities::first_character;
use crate::escapes::escape;
use crate::units::Position;

/// The choices in cleaning. A model is used with the rules that it was trained with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Read a handle as words, like a hashtag, instead of as `@user`. Handles can hold a disease's name.
    pub keep_handles: bool,
    /// Keep case and accents. For teachers only: the result would depend on the text's Unicode form.
    pub keep_spelling: bool,
    /// The version of the text path. Files keep it apart from the rules, as `text_version`.
    #[serde(skip)]
    pub version: TextVersion,
}

/// A version of the text path. A model keeps the one that it was trained with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextVersion {
    /// A line break is a gap like any other.
    One = 1,
    /// The network is told where lines begin. Colour codes are skipped, and a literal `\n` is a line break. A long
    /// message has windows of equal length, which overlap less.
    #[default]
    Two = 2,
}

impl TextVersion {
    /// The version with this number, if this code has it.
    pub fn new(number: u16) -> Option<Self> {
        [Self::One, Self::Two].into_iter().find(|&version| version as u16 == number)
    }
}

/// What a glyph is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// White space or a control character.
    Space,
    /// A small Latin letter.
    Lower,
    /// A capital Latin letter.
    Upper,
    /// A decimal digit.
    Digit,
    /// Punctuation or a symbol.
    Mark,
    /// A whole emoji sequence.
    Emoji,
    /// A letter of another script.
    Foreign,
}

/// The most bytes in one glyph's spelling.
pub const MAX_SPELLING: usize = 8;

/// One character as a person sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glyph {
    /// What it is.
    pub class: Class,
    /// Its cleaned spelling.
    pub spelling: heapless::String<MAX_SPELLING, u8>,
    /// Where it begins in the original.
    pub start: Position,
    /// Where it ends in the original.
    pub end: Position,
}

impl Glyph {
    /// Whether it ends a line.
    pub fn is_line_break(&self) -> bool {
        self.spelling.starts_with(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'])
    }
}

/// An iterator over the glyphs of a text.
#[derive(Clone, Debug)]
pub struct Glyphs<'a> {
    rest: &'a str,
    at: Position,
    rules: Rules,
}

impl<'a> Glyphs<'a> {
    /// The glyphs of `text`, whose own first character stands at `start` in the original.
    pub fn new(text: &'a str, start: Position, rules: Rules) -> Self {
        Self { rest: text, at: start, rules }
    }

    fn take_if(&mut self, wanted: impl FnOnce(char) -> bool) -> Option<char> {
        let escaped = escape(self.rest).filter(|_| self.rules.version >= TextVersion::Two);
        let (character, source) =
            escaped.or_else(|| first_character(self.rest)).filter(|&(character, _)| wanted(character))?;
        self.rest = &self.rest[source.len()..];
        self.at = self.at.after(source);
        Some(character)
    }

    fn take_rest_of_emoji(&mut self, first: char) {
        if emoji::is_regional_indicator(first) {
            self.take_if(emoji::is_regional_indicator);
        }
        let extends = |c| is_combining(c) || is_skin_tone(c) || emoji::is_tag_character(c) || emoji::is_zwj(c);
        while let Some(part) = self.take_if(extends) {
            if emoji::is_zwj(part) {
                self.take_if(is_emoji);
            }
        }
    }
}

impl Iterator for Glyphs<'_> {
    type Item = Glyph;

    fn next(&mut self) -> Option<Glyph> {
        while self.take_if(|c| is_invisible(c) || is_combining(c)).is_some() {}
        let start = self.at;
        let first = self.take_if(|_| true)?;
        let (class, plain) = fold(first);
        let as_written = self.rules.keep_spelling && matches!(class, Class::Lower | Class::Upper);

        // A spelling has room for any one character and for any fold; only piled-up accents are left out.
        let mut spelling = heapless::String::new();
        match plain {
            Some(plain) if !as_written => spelling.push_str(plain).ok(),
            _ => spelling.push(first).ok(),
        };
        if !as_written {
            spelling.make_ascii_lowercase();
        }
        if class == Class::Emoji {
            self.take_rest_of_emoji(first);
        }
        while let Some(accent) = self.take_if(is_combining) {
            if as_written {
                spelling.push(accent).ok();
            }
        }
        Some(Glyph { class, spelling, start, end: self.at })
    }
}

/// A character's class, and its ASCII spelling if that is not the character itself.
fn fold(character: char) -> (Class, Option<&'static str>) {
    match character {
        'a'..='z' => return (Class::Lower, None),
        'A'..='Z' => return (Class::Upper, None),
        '0'..='9' => return (Class::Digit, None),
        '¿' | '¡' => return (Class::Mark, None),
        // Keyboards without an apostrophe key give these.
        '`' | '´' | 'ʼ' => return (Class::Mark, Some("'")),
        '«' | '»' | '„' => return (Class::Mark, Some("\"")),
        '—' | '―' => return (Class::Mark, Some("-")),
        // The one Latin letter whose fold is not that of its base letter.
        'ǯ' => return (Class::Lower, Some("z")),
        _ if character.is_whitespace() || character.is_control() => return (Class::Space, None),
        _ if character.is_ascii() => return (Class::Mark, None),
        _ if is_emoji(character) => return (Class::Emoji, None),
        _ => {}
    }
    let plain = deunicode_char(character).map(str::trim).filter(|plain| (1..=MAX_SPELLING).contains(&plain.len()));
    let all = |test: fn(&u8) -> bool| plain.is_some_and(|plain| plain.as_bytes().iter().all(test));
    if character.is_alphabetic() {
        match character.script() {
            Script::Latin | Script::Common if all(u8::is_ascii_alphabetic) => {
                (if character.is_uppercase() { Class::Upper } else { Class::Lower }, plain)
            }
            _ => (Class::Foreign, None),
        }
    } else if character.is_numeric() && all(u8::is_ascii_digit) {
        (Class::Digit, plain)
    } else {
        (Class::Mark, plain.filter(|_| all(u8::is_ascii_punctuation)))
    }
}

fn is_combining(character: char) -> bool {
    !character.is_ascii() && character.general_category_group() == GeneralCategoryGroup::Mark
}

fn is_invisible(character: char) -> bool {
    !character.is_ascii() && character.general_category() == GeneralCategory::Format
}

/// Unicode counts `#`, digits and trade marks as emoji. In a message they are text.
fn is_emoji(character: char) -> bool {
    !character.is_ascii() && !matches!(character, '©' | '®' | '™') && character.is_emoji_char()
}

fn is_skin_tone(character: char) -> bool {
    ('\u{1f3fb}'..='\u{1f3ff}').contains(&character)
}
