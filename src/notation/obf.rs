//! A one-line board with something after it: OBF's moves with their exact scores, the moves of a
//! game, or the one score of Egaroucid's training text.

use nom::Parser;
use nom::character::complete::{char, i32, space0};
use nom::sequence::{separated_pair, terminated};

use super::board::{self, Discs};
use super::characters::{Parsed, gap, is_gap, word_end};
use super::error::Cause;
use super::names::{capitals, parse_move};
use super::record::Record;
use super::tags::decimal;
use super::transcript::{self, Sequel};
use crate::board::{Move, Position, Side};
use crate::game::Game;

/// The entry that ends the list in some files. It is neither a pass nor a score.
const PADDING: (Move, i32) = (Move::Pass, -127);

/// Reads a line that begins with a board.
pub(super) fn read(line: &str, side: Option<Side>) -> Result<(Record, Sequel), Cause> {
    if let Some(value) = board::after_bracket(line) {
        let value = value.strip_suffix(']').ok_or(Cause::Unclosed("the [ of the board"))?;
        return Ok((board::parse_sized(value, side)?.into(), Sequel::Impossible));
    }
    let (position, rest) = board::read(line, side)?;
    let rest = rest.trim_start_matches(is_gap);
    let mut record = Record::from(position);
    if (parse_move::<()>, space0, char(':')).parse(rest).is_ok() {
        record.scores = scores(position, rest)?;
        return Ok((record, Sequel::Impossible));
    }
    let sequel = transcript::play_line(&mut record, rest, Sequel::Impossible)?;
    Ok((record, sequel))
}

fn scores(position: Position, mut list: &str) -> Result<Vec<(Move, i32)>, Cause> {
    let mut scores = Vec::new();
    while !list.is_empty() {
        let fault = || Cause::expected("a move and a score from -64 to +64, as in G8:+18", list);
        let (rest, (turn, score)) = entry(list).map_err(|_| fault())?;
        if (turn, score) != PADDING {
            if !(-64..=64).contains(&score) {
                return Err(fault());
            }
            Game::new(position).play(turn).map_err(|why| Cause::IllegalScoredMove(turn, why))?;
            scores.push((turn, score));
        }
        list = rest;
    }
    Ok(scores)
}

fn entry(input: &str) -> Parsed<'_, (Move, i32)> {
    let colon = (space0, char(':'), space0);
    terminated(separated_pair(parse_move, colon, i32), (word_end, gap)).parse(input)
}

/// The record's last position, with its scores.
pub(super) fn write(record: &Record) -> String {
    let entry = |&(turn, score)| format!(" {}:{score:+};", capitals(turn));
    let list: String = record.scores.iter().map(entry).collect();
    format!("{};{list}", record.game.position())
}

/// A line of Egaroucid's training text: 64 squares in letters with no side to move, and a number.
pub(super) struct Scored<'a> {
    discs: Discs,
    written: &'a str,
    score: f64,
}

impl Scored<'_> {
    pub fn of(line: &str) -> Option<Scored<'_>> {
        if !line.ends_with(|last: char| last.is_ascii_digit()) {
            return None;
        }
        let (squares, written) = line.rsplit_once(is_gap)?;
        // After a board in digits, a digit is the side.
        let squares =
            Some(squares.trim_end_matches(is_gap)).filter(|it| !it.contains(['0', '1']))?;
        Some(Scored { score: decimal(written)?, discs: board::bare(squares)?, written })
    }

    /// Whether the number also spells a side to move. It is read as the side unless the user gives
    /// `--side`.
    pub fn is_side(&self) -> bool {
        matches!(self.written, "0" | "1")
    }

    pub fn read(&self, given: Option<Side>) -> Result<Record, Cause> {
        match given {
            Some(_) if self.score.abs() > 64.0 => {
                Err(Cause::expected("a score from -64 to +64", self.written))
            }
            Some(side) => {
                Ok(Record { score: Some(self.score), ..self.discs.with_side(side).into() })
            }
            None if self.written == "0" => Ok(self.discs.with_side(Side::Black).into()),
            None if self.written == "1" => Ok(self.discs.with_side(Side::White).into()),
            None => Err(Cause::SideMissing("give --side, and the number is read as the score")),
        }
    }
}
