//! A whole game from a string, and back.

use std::fmt;
use std::str::FromStr;

use super::error::{Cause, ReadError};
use super::{Reader, Record, transcript};
use crate::game::Game;

/// Reads exactly one game or board, in any notation.
impl FromStr for Game {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Game, ReadError> {
        only_record(text).map(|record| record.game)
    }
}

pub(crate) fn only_record(text: &str) -> Result<Record, ReadError> {
    let mut records = Reader::of_text(text);
    match (records.next().transpose()?, records.next().transpose()?) {
        (Some(record), None) => Ok(record),
        _ => Err(Cause::expected("one game or board", text).in_file()),
    }
}

/// Writes the game as [`Format::Transcript`](super::Format::Transcript) does.
impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&transcript(self))
    }
}
