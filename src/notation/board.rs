//! One-line boards: 64 squares and the side to move, in their many spellings.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::character::complete::{digit1, multispace0, multispace1, satisfy};
use nom::combinator::{eof, opt, peek, recognize};
use nom::sequence::{delimited, preceded};

use super::characters::{
    Parsed, disc, folded, gap, is_empty_square, is_gap, is_square, square_character,
};
use super::error::{Cause, ParseError};
use super::names::{colour_word, parse_move, parse_side, parse_square, to_move};
use super::tags::check_size;
use crate::board::{Bitboard, Board, Position, Side, Square};

const SQUARES: usize = 64;
const HOW_TO_GIVE_THE_SIDE: &str = "add X or O after the 64 squares, or give --side";

/// The discs of a position whose side to move is not known yet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Discs {
    black: Bitboard,
    white: Bitboard,
}

impl Discs {
    pub fn of(position: Position) -> Discs {
        Discs { black: position.discs(Side::Black), white: position.discs(Side::White) }
    }

    pub fn set(&mut self, square: Square, disc: Option<Side>) {
        let bit_if = |side| Bitboard::from(disc == Some(side)) << square.index();
        self.black = self.black & !square.bit() | bit_if(Side::Black);
        self.white = self.white & !square.bit() | bit_if(Side::White);
    }

    pub fn with_side(self, side: Side) -> Position {
        let board = Board { mover: self.black, opponent: self.white };
        Position::from_board(if side == Side::Black { board } else { board.passed() }, side)
    }

    /// The position with the stated side to move, or else with the only side that makes sense.
    /// Disc parity is no guide, since one pass upsets it.
    pub fn position(self, stated: Option<Side>, advice: &'static str) -> Result<Position, Cause> {
        if let Some(side) = stated {
            return Ok(self.with_side(side));
        }
        let for_black = self.with_side(Side::Black);
        match (for_black.can_place(Side::Black), for_black.can_place(Side::White)) {
            _ if for_black == Position::START => Ok(for_black),
            (true, false) => Ok(for_black),
            (false, true) => Ok(self.with_side(Side::White)),
            _ => Err(Cause::SideMissing(advice)),
        }
    }
}

/// The square characters at the start of a line. The last of them may turn out to be the side.
#[derive(Default)]
struct Cells {
    discs: Discs,
    count: usize,
    /// Runs of characters between separators.
    groups: usize,
    last: Option<Side>,
    /// The first disc, if the board is in digits.
    first_digit: Option<char>,
    /// Whether a blank or a comma sets the first character off from the others, and whether one
    /// sets off the last.
    first_stands_alone: bool,
    last_stands_alone: bool,
}

impl Cells {
    /// Takes groups of squares until there are enough for a board and a side.
    fn read(mut input: &str) -> (&str, Cells) {
        // A board is in digits or in letters: a 0 among letters is more likely an O than Black.
        let first_disc = input.chars().find(|&character| disc(character).is_some());
        let first_digit = first_disc.filter(char::is_ascii_digit);
        let (in_digits, mut cells) =
            (first_digit.is_some(), Cells { first_digit, ..Cells::default() });
        while cells.count <= SQUARES
            && let Ok((rest, (separator, group))) = separated_group(input, in_digits)
            && !group.is_empty()
        {
            let count_before = cells.count;
            group.chars().for_each(|character| cells.push(disc(character)));
            cells.groups += 1;
            cells.first_stands_alone |= count_before == 1 && separator.contains(is_gap);
            cells.last_stands_alone = cells.count == count_before + 1 && separator.contains(is_gap);
            input = rest;
        }
        (input, cells)
    }

    fn push(&mut self, disc: Option<Side>) {
        if let Some(square) = Square::from_index(self.count) {
            self.discs.set(square, disc);
        }
        self.count += 1;
        self.last = disc;
    }

    /// Whether the side comes first, as in `X,<64 squares>`. Such a line must not be read as 64
    /// squares with the side attached.
    fn begin_with_side(&self) -> bool {
        self.count == SQUARES + 1 && self.first_stands_alone && !self.last_stands_alone
    }

    /// Whether the last character stands where the side would, even after too few squares.
    fn end_with_side(&self) -> bool {
        self.count == SQUARES + 1 || self.last_stands_alone && self.groups < self.count
    }
}

/// A separator, and the square characters that follow it.
fn separated_group(input: &str, in_digits: bool) -> Parsed<'_, (&str, &str)> {
    let (input, separator) = take_while(|c| c == '/' || is_gap(c) && c != ';').parse(input)?;
    let fits_digits = |c: char| is_square(c) && (c.is_ascii_digit() || is_empty_square(c));
    let fits_letters = |c: char| is_square(c) && !c.is_ascii_digit();
    let (_, mut group) = match in_digits {
        true => take_while(fits_digits).parse(input)?,
        false => take_while(fits_letters).parse(input)?,
    };
    // The `b` of `black` or of `b3` is no disc.
    if let Some((last, _)) = group.char_indices().next_back()
        && (colour_word::<()>(&input[last..]).is_ok()
            || last == 0 && parse_square::<()>(input).is_ok())
    {
        group = &group[..last];
    }
    Ok((&input[group.len()..], (separator, group)))
}

fn field_end(input: &str) -> Parsed<'_, &str> {
    peek(alt((eof, recognize(satisfy(is_gap))))).parse(input)
}

/// The discs of a line that is 64 squares and nothing else.
pub(super) fn bare(line: &str) -> Option<Discs> {
    let (rest, cells) = Cells::read(line);
    let is_bare = rest.is_empty() && cells.count == SQUARES && !cells.end_with_side();
    (is_bare && !has_negative_squares(line, &cells)).then_some(cells.discs)
}

/// Reads the board and side that begin a line, and returns the rest of the line too. `given` is the
/// side to move if the line states none.
pub(super) fn read(line: &str, given: Option<Side>) -> Result<(Position, &str), Cause> {
    let (rest, mut cells) = Cells::read(line);
    if has_negative_squares(line, &cells) {
        return Err(Cause::NegativeSquare);
    }
    let (rest, side) = match delimited(gap, parse_side, field_end).parse(rest) {
        Ok((rest, side)) => (rest, Some(side)),
        _ if cells.begin_with_side() => {
            return Err(Cause::expected("the 64 squares first, and then the side to move", line));
        }
        _ if cells.end_with_side() && cells.last.is_some() && field_end(rest).is_ok() => {
            cells.count -= 1;
            (rest, cells.last)
        }
        _ => (rest, None),
    };
    let rest = opt(to_move).parse(rest).map_or(rest, |(rest, _)| rest);
    if cells.count != SQUARES || side.is_none() {
        check_squares(&cells, side, rest)?;
    }
    Ok((cells.discs.position(side.or(given), HOW_TO_GIVE_THE_SIDE)?, rest))
}

/// In a board of -1, 0 and 1, each -1 would pass for an empty square and a white one.
fn has_negative_squares(line: &str, cells: &Cells) -> bool {
    let is_too_long = cells.count > SQUARES + 1;
    cells.groups > SQUARES / 2 && holds_minus_one(line)
        || is_too_long && line.contains("-1") && line.split('-').skip(1).all(|s| s.starts_with('1'))
}

pub(super) fn holds_minus_one(line: &str) -> bool {
    line.split(is_gap).any(|word| word == "-1")
}

/// Finds the fault, if there is one, in a board that did not end in 64 squares and a side.
fn check_squares(cells: &Cells, side: Option<Side>, rest: &str) -> Result<(), Cause> {
    let rest = rest.trim_start_matches(is_gap).trim_start_matches('/');
    let stray = rest.chars().next().filter(|_| side.is_none() && parse_move::<()>(rest).is_err());
    match stray {
        Some(_) if cells.count == SQUARES => Err(Cause::expected("the side to move, X or O", rest)),
        Some(character) if cells.count < SQUARES => Err(match cells.first_digit {
            Some(digit) if is_square(character) => Cause::DigitAmongLetters(digit),
            _ => Cause::SquareCharacter(character),
        }),
        _ if cells.count == SQUARES => Ok(()),
        _ if cells.count == SQUARES + 1 && cells.last_stands_alone && side.is_none() => {
            Err(Cause::SideMissing(HOW_TO_GIVE_THE_SIDE))
        }
        _ => Err(Cause::SquareCount { found: cells.count, expected: SQUARES }),
    }
}

/// Reads text that is a board and nothing else.
pub(super) fn parse(text: &str, given: Option<Side>) -> Result<Position, Cause> {
    let (position, rest) = read(text, given)?;
    match rest.trim_matches(is_gap) {
        "" => Ok(position),
        rest => Err(Cause::expected("nothing after the side to move", rest)),
    }
}

/// Reads the size, the squares and the side, as they stand in GGF's `BO`.
pub(super) fn parse_sized(value: &str, given: Option<Side>) -> Result<Position, Cause> {
    let (squares, size) = preceded(multispace0::<_, ()>, digit1)
        .parse(value)
        .map_err(|_| Cause::expected("the board size in BO", value))?;
    check_size(size)?;
    // Here, unlike in a one-line board, NBoard reads the digit 0 as the letter O.
    parse(&squares.replace('0', "O"), given)
}

/// The text after the opening bracket of a `BO` value that stands alone, with or without its key.
pub(super) fn after_bracket(line: &str) -> Option<&str> {
    let value = line.strip_prefix("BO").unwrap_or(line).strip_prefix('[')?;
    let size = (multispace0::<_, ()>, digit1, alt((multispace1, eof))).parse(value);
    size.is_ok_and(|(squares, _)| squares.chars().next().is_none_or(is_square)).then_some(value)
}

/// Whether a line has too many square characters to be a row of a diagram or prose.
pub(super) fn is_board(line: &str) -> bool {
    let starts_with_squares = line
        .as_bytes()
        .get(..=SQUARES / 2)
        .is_some_and(|start| start.iter().all(|byte| matches!(byte, b'X' | b'O' | b'-')));
    // The first test is the quick one, for boards as most programs write them.
    starts_with_squares
        || line.chars().filter(|&character| is_square(character)).nth(SQUARES / 2).is_some()
}

/// The 64 squares from a1 to h8, as `X`, `O` and `-`.
pub(crate) fn board_string(position: &Position) -> String {
    let Discs { black, white } = Discs::of(*position);
    let spellings =
        [None, Some(Side::Black), Some(Side::White)].map(|side| square_character(side) as u8);
    let spell = |index| spellings[((black >> index & 1) + 2 * (white >> index & 1)) as usize];
    let bytes: [u8; SQUARES] = std::array::from_fn(spell);
    String::from_utf8(bytes.into()).expect("the characters are ASCII")
}

/// Reads a one-line board in any of its spellings.
impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Position, ParseError> {
        Ok(parse(&folded(text), None)?)
    }
}

/// Writes the 64 squares as `X`, `O` and `-`, a blank, and the side to move.
impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", board_string(self), self.side_to_move())
    }
}
