//! Egaroucid's training text: 64 squares with no side to move, and a score.

use super::board::{self, Discs};
use super::characters::is_gap;
use super::error::Cause;
use super::record::Record;
use super::tags::decimal;
use crate::board::Side;

/// A board in letters, and the number after it.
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

    /// Whether the number also spells a side to move, which it is unless the user gives that.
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
