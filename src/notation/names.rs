//! The names of squares, moves and sides.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take};
use nom::character::complete::{anychar, char, one_of, satisfy, space1};
use nom::combinator::{opt, peek, value};
use nom::error::ParseError as NomError;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use serde::{Serialize, Serializer};

use super::characters::{Parsed, disc, folded, square_character, whole, word_end};
use super::error::{Cause, ParseError};
use crate::board::{Move, Side, Square};

/// A square name in either case.
pub(super) fn parse_square<'a, E: NomError<&'a str>>(
    input: &'a str,
) -> IResult<&'a str, Square, E> {
    let column = satisfy(|letter| matches!(letter, 'a'..='h' | 'A'..='H'));
    let row = satisfy(|digit| matches!(digit, '1'..='8'));
    let square = |(column, row): (char, char)| {
        let column = column.to_ascii_lowercase() as usize - 'a' as usize;
        Square::new(column, row as usize - '1' as usize)
    };
    (column, row).map_opt(square).parse(input)
}

/// A square name, or a pass: `pass`, `pa`, `ps` or `--`, in any case.
pub(super) fn parse_move<'a, E: NomError<&'a str>>(input: &'a str) -> IResult<&'a str, Move, E> {
    // Most texts that are tried here are boards, and one letter rules them out far sooner.
    let words = alt((tag_no_case("pass"), tag_no_case("pa"), tag_no_case("ps")));
    let pass = alt((preceded(peek(one_of("pP")), words), tag("--")));
    alt((parse_square.map(Move::Place), value(Move::Pass, pass))).parse(input)
}

/// `black` or `white` in any case, or a disc character.
pub(super) fn parse_side<'a, E: NomError<&'a str>>(input: &'a str) -> IResult<&'a str, Side, E> {
    alt((colour_word, anychar.map_opt(disc))).parse(input)
}

pub(super) fn colour_word<'a, E: NomError<&'a str>>(input: &'a str) -> IResult<&'a str, Side, E> {
    // Not `tag_no_case`, which takes the Kelvin sign for a `k` and then panics inside it.
    let side = |word: &str| {
        [Side::Black, Side::White].into_iter().find(|&side| word.eq_ignore_ascii_case(colour(side)))
    };
    take("black".len()).map_opt(side).parse(input)
}

/// The words after the side in `Black to move`, and a full stop if there is one.
pub(super) fn to_move(input: &str) -> Parsed<'_, ()> {
    let verb = alt((tag_no_case("move"), tag_no_case("play")));
    value((), (space1, tag_no_case("to"), space1, verb, word_end, opt(char('.')))).parse(input)
}

/// `Black to move`, OpenSpiel's `Black (x) to play`, or Edax's `Black's turn`.
pub(super) fn side_statement(input: &str) -> Parsed<'_, Side> {
    let bracketed_disc = (tag(" ("), anychar.map_opt(disc), char(')'));
    let turn = value((), (one_of("'’"), tag_no_case("s turn")));
    terminated(parse_side, alt((turn, preceded(opt(bracketed_disc), to_move)))).parse(input)
}

pub(crate) const fn colour(side: Side) -> &'static str {
    match side {
        Side::Black => "Black",
        Side::White => "White",
    }
}

fn from_name<T>(
    parser: fn(&str) -> Parsed<'_, T>,
    what: &'static str,
    text: &str,
) -> Result<T, ParseError> {
    whole(parser, &folded(text)).ok_or_else(|| Cause::expected(what, text).into())
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Square, ParseError> {
        from_name(|input| parse_square(input), "a square from a1 to h8", text)
    }
}

impl FromStr for Move {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Move, ParseError> {
        from_name(|input| parse_move(input), "a square from a1 to h8, or pass", text)
    }
}

impl FromStr for Side {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Side, ParseError> {
        from_name(|input| parse_side(input), "a side: X, O, black or white", text)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = [b'a' + self.column() as u8, b'1' + self.row() as u8];
        formatter.pad(str::from_utf8(&name).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(square) => square.fmt(formatter),
            Move::Pass => formatter.pad("pass"),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        square_character(Some(*self)).fmt(formatter)
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Side {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A move as OBF and GGF spell it: `F5`, or `PA` for a pass.
pub(crate) fn capitals(turn: Move) -> String {
    match turn {
        Move::Place(square) => square.to_string().to_uppercase(),
        Move::Pass => "PA".to_owned(),
    }
}

/// The key of a side's moves in GGF and SGF.
pub(super) fn initial(side: Side) -> &'static str {
    &colour(side)[..1]
}
