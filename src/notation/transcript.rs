//! Transcripts: the moves of a game, joined or separated, with or without move numbers.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag};
use nom::character::complete::{char, digit1, one_of, space0, u64};
use nom::combinator::{eof, not, opt, peek, recognize, value};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};

use super::characters::{Parsed, gap, is_gap};
use super::error::Cause;
use super::names::{parse_move, parse_square};
use super::record::Record;
use super::replay;
use crate::board::{Move, Position};
use crate::game::Game;

/// `12.`, `12...`, `12)` or `12:`.
fn move_number(input: &str) -> Parsed<'_, u64> {
    terminated(u64, (space0, is_a(".):…"))).parse(input)
}

/// `34-30`, `1-0`, `1/2-1/2` or `*`.
pub(super) fn result(input: &str) -> Parsed<'_, &str> {
    let points = || alt((tag("1/2"), tag("½"), tag("0.5"), digit1));
    alt((recognize((points(), space0, one_of("-:"), space0, points())), tag("*"))).parse(input)
}

/// Whether the text is a result and nothing else, with or without brackets.
pub(super) fn is_result(text: &str) -> bool {
    (gap, alt((result, delimited(char('('), result, char(')')))), gap, eof).parse(text).is_ok()
}

/// Whether a line begins with a square name, after at most one pass and its move numbers.
pub(super) fn is_transcript(line: &str) -> bool {
    let pass = preceded(not(parse_square), parse_move);
    let lead_in = (opt(move_number), gap, opt(pass), gap, opt(move_number), gap);
    (lead_in, parse_square).parse(line).is_ok()
}

/// The number that begins a line of numbered moves.
pub(super) fn first_number(line: &str) -> Option<u64> {
    let only_passes = (many0_count((gap, opt(move_number), gap, parse_move)), gap);
    let (rest, number) = move_number(line).ok()?;
    let has_no_squares = (only_passes, opt(result), eof).parse(rest).is_ok();
    (has_no_squares || is_transcript(line)).then_some(number)
}

#[derive(Clone, Copy)]
enum Item {
    Move(Move),
    Number,
    /// As in `f5-d6`.
    Dash,
}

fn item(input: &str) -> Parsed<'_, Item> {
    let dash = value(Item::Dash, (char('-'), space0, peek(parse_move)));
    alt((parse_move.map(Item::Move), value(Item::Number, move_number), dash)).parse(input)
}

/// Whether a game may go on in the next line. Only numbered moves do, until a result closes them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sequel {
    Possible,
    Impossible,
}

/// Reads the first line of a game from the usual start.
pub(super) fn read(line: &str) -> Result<(Record, Sequel), Cause> {
    if first_number(line).is_some_and(|number| number > 1) {
        return Err(Cause::expected("move 1, as no numbered game comes before this line", line));
    }
    let mut game = Game::default();
    let sequel = play_line(&mut game, line)?;
    if game.moves().is_empty() {
        return Err(Cause::expected("a move", line));
    }
    Ok((game.into(), sequel))
}

pub(super) fn play_line(game: &mut Game, line: &str) -> Result<Sequel, Cause> {
    let mut sequel = Sequel::Impossible;
    let mut rest = line.trim_start_matches(is_gap);
    while !rest.is_empty() {
        if is_result(rest) {
            return Ok(Sequel::Impossible);
        }
        let (after, item) = item(rest).map_err(|_| unreadable_word(game, rest))?;
        match item {
            Item::Move(turn) => replay::play(game, turn)?,
            Item::Number => sequel = Sequel::Possible,
            Item::Dash => {}
        }
        rest = after.trim_start_matches(is_gap);
    }
    Ok(sequel)
}

/// The fault of finding the first word of `text` in place of a move.
fn unreadable_word(game: &Game, text: &str) -> Cause {
    replay::unreadable_move(game, text.split(is_gap).find(|word| !word.is_empty()).unwrap_or(text))
}

/// The game on one line, as in `f5d6c3`. The start is written first if it is not the usual one, or
/// if the line would be blank.
pub(crate) fn transcript(game: &Game) -> String {
    let placed = game.moves().iter().filter(|&&turn| turn != Move::Pass);
    let mut moves: String = placed.map(Move::to_string).collect();
    // Other programs expect passes to be left out, but no later move would imply the last one.
    if game.moves().last() == Some(&Move::Pass) {
        moves += "pa";
    }
    match game.start() {
        start if moves.is_empty() => start.to_string(),
        Position::START => moves,
        start => format!("{start} {moves}"),
    }
}

/// The moves and passes with blanks between them, as in a principal variation.
pub(crate) fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
