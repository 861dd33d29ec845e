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

/// The ASCII character that a full-width or typographic one stands for.
pub(super) fn fold(character: char) -> char {
    match character {
        '\0'..='\x7f' => character,
        '！'..='～' => char::from((u32::from(character) - FULL_WIDTH_OFFSET) as u8),
        // Hyphens, the en dash and the minus sign, which word processors put for `-`.
        '\u{2010}'..='\u{2013}' | '\u{2212}' => '-',
        '“' | '”' => '"',
        '、' | '､' => ',',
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

/// The text from its first character that is no blank, of any width.
pub(super) fn without_leading_blanks(text: &str) -> &str {
    text.trim_start_matches(|character| fold(character).is_ascii_whitespace())
}

/// The text without blanks of any width at either end.
pub(super) fn trimmed(text: &str) -> &str {
    text.trim_matches(|character| fold(character).is_ascii_whitespace())
}

/// What a character stands for on a board.
#[derive(Clone, Copy)]
struct Meaning {
    is_square: bool,
    disc: Option<Side>,
}

impl Meaning {
    /// The digits follow Egaroucid, so that 0 is the opposite of the letter O.
    const fn of(character: char) -> Meaning {
        let disc = match character {
            'X' | 'x' | '*' | 'B' | 'b' | '●' | '0' => Some(Side::Black),
            'O' | 'o' | 'W' | 'w' | '○' | '1' => Some(Side::White),
            _ => None,
        };
        Meaning { is_square: disc.is_some() || matches!(character, '-' | '.' | '_' | '·'), disc }
    }
}

/// The squares of a board come in no predictable order, so a table is faster than branches.
static ASCII_MEANINGS: [Meaning; 128] = {
    let mut table = [Meaning::of('\0'); 128];
    let mut code = 0;
    while code < table.len() {
        table[code] = Meaning::of(code as u8 as char);
        code += 1;
    }
    table
};

fn meaning(character: char) -> Meaning {
    ASCII_MEANINGS.get(character as usize).copied().unwrap_or_else(|| Meaning::of(character))
}

pub(super) fn disc(character: char) -> Option<Side> {
    meaning(character).disc
}

pub(super) fn is_square(character: char) -> bool {
    meaning(character).is_square
}

pub(super) fn is_empty_square(character: char) -> bool {
    is_square(character) && disc(character).is_none()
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
