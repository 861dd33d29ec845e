//! The characters that stand for squares, and the look-alikes of ASCII.

use std::borrow::Cow;

use nom::bytes::complete::take_while;
use nom::character::complete::satisfy;
use nom::combinator::not;
use nom::{IResult, Parser};

use crate::board::Side;

/// The result of a nom parser. Messages are built from the text left over, so errors carry nothing.
pub(super) type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// How far the full-width block lies above ASCII.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// The plain character that this one is typed for.
pub(super) fn fold(character: char) -> char {
    match character {
        '\0'..='\x7f' => character,
        '！'..='～' => char::from((u32::from(character) - FULL_WIDTH_OFFSET) as u8),
        // Hyphens, the en dash and the minus sign, which word processors put for `-`.
        '\u{2010}'..='\u{2013}' | '\u{2212}' => '-',
        '“' | '”' => '"',
        '・' | '･' => '·',
        // The zero-width space and the byte order mark, which come with pasted text.
        '\u{200b}' | '\u{feff}' => ' ',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

/// The text with every character [`fold`]ed.
pub(super) fn folded(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().map(fold).collect() }
}

/// The side that a letter or symbol stands for.
pub(super) const fn letter_disc(character: char) -> Option<Side> {
    match character {
        'X' | 'x' | '*' | 'B' | 'b' | '●' => Some(Side::Black),
        'O' | 'o' | 'W' | 'w' | '○' => Some(Side::White),
        _ => None,
    }
}

/// The side that a digit stands for, after Egaroucid.
pub(super) const fn digit_disc(character: char) -> Option<Side> {
    match character {
        '0' => Some(Side::Black),
        '1' => Some(Side::White),
        _ => None,
    }
}

pub(super) fn disc(character: char) -> Option<Side> {
    letter_disc(character).or(digit_disc(character))
}

pub(super) const fn is_empty_square(character: char) -> bool {
    matches!(character, '-' | '.' | '_' | '·')
}

pub(super) fn is_square(character: char) -> bool {
    is_empty_square(character) || disc(character).is_some()
}

/// How we write a square.
pub(super) const fn square_character(disc: Option<Side>) -> char {
    match disc {
        Some(Side::Black) => 'X',
        Some(Side::White) => 'O',
        None => '-',
    }
}

/// Blanks, and what a spreadsheet puts around and between its cells.
pub(super) const fn is_gap(character: char) -> bool {
    character.is_ascii_whitespace() || matches!(character, ',' | ';' | '"')
}

/// Skips any [`is_gap`] characters.
pub(super) fn gap(input: &str) -> Parsed<'_, &str> {
    take_while(is_gap).parse(input)
}

/// Succeeds unless a letter or a digit follows.
pub(super) fn word_end(input: &str) -> Parsed<'_, ()> {
    not(satisfy(char::is_alphanumeric)).parse(input)
}

/// What `parser` makes of the text, if it takes all but surrounding blanks.
pub(super) fn whole<'a, T>(
    mut parser: impl Parser<&'a str, Output = T, Error = ()>,
    text: &'a str,
) -> Option<T> {
    parser.parse(text.trim()).ok().filter(|(rest, _)| rest.is_empty()).map(|(_, value)| value)
}
