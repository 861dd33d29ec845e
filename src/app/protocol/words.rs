//! The nom parsers that both protocols build their commands from.

use std::num::NonZeroUsize;
use std::str::FromStr;

use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{space0, space1};
use nom::combinator::{all_consuming, eof, peek, rest, verify};
use nom::error::Error;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::game::MAX_PLIES;

pub(super) type Parsed<'a, T> = IResult<&'a str, T>;

/// The next word, after any blanks.
pub(super) fn word(input: &str) -> Parsed<'_, &str> {
    preceded(space0, take_till1(|character| character == ' ' || character == '\t')).parse(input)
}

/// Exactly this word, after any blanks.
pub(super) fn keyword(name: &str) -> impl Parser<&str, Output = &str, Error = Error<&str>> {
    delimited(space0, tag(name), peek(space1.or(eof)))
}

/// The next word as a number, a move, or anything else with a text form.
pub(super) fn argument<T: FromStr>(input: &str) -> Parsed<'_, T> {
    word.map_res(str::parse).parse(input)
}

/// The rest of the line, which must not be blank.
pub(super) fn remainder(input: &str) -> Parsed<'_, String> {
    verify(rest.map(str::trim), |text: &str| !text.is_empty()).map(str::to_owned).parse(input)
}

/// A depth limit in plies.
pub(super) fn depth(input: &str) -> Parsed<'_, u8> {
    verify(argument, |plies| (1..=MAX_PLIES).contains(plies)).parse(input)
}

/// How many moves to score: a number or `all`.
pub(super) fn move_count(input: &str) -> Parsed<'_, NonZeroUsize> {
    argument.or(keyword("all").map(|_| NonZeroUsize::MAX)).parse(input)
}

/// What `parser` makes of the text, provided that it leaves nothing but blanks.
pub(super) fn whole<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = Error<&'a str>>,
    text: &'a str,
) -> Option<T> {
    all_consuming(terminated(parser, space0)).parse(text).ok().map(|(_, value)| value)
}
