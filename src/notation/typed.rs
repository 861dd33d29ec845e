//! Records that come as a string: a game for `parse`, or one that is typed where the name of a file
//! is expected.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::characters::{is_gap, is_square};
use super::error::{Cause, ReadError, Warning};
use super::plain::{Kind, content, kind};
use super::reader::{Hints, Reader};
use super::record::Record;
use super::transcript::transcript;
use crate::board::{Move, Side};
use crate::game::{BALANCED_OPENINGS, Game};

/// No option has this many square characters at its start.
const BOARD_START: usize = 8;

type Records = Result<Vec<Record>, ReadError>;

/// The records of a text that names no file, with the reader's warnings, or `None` if it looks more
/// like the name of a file.
pub(crate) fn read(text: &str, hints: Hints) -> Option<(Records, Vec<Warning>)> {
    // The rest of a name such as `e6%20game.pgn` would pass for a comment.
    if text.contains(['#', '%']) && !text.starts_with(['(', '[', '{']) {
        return None;
    }
    let mut reader = Reader::of_text(text).with_hints(hints);
    let records: Result<Vec<_>, _> = reader.by_ref().collect();
    let is_meant = match &records {
        Ok(records) => !records.is_empty(),
        Err(_) => {
            begins_like_a_board(text)
                || text.starts_with(['(', '[', '{'])
                || text.split([' ', ',']).all(|word| word.starts_with("0x"))
                || !matches!(kind(&content(text)), Kind::Other | Kind::Diagram(_))
        }
    };
    is_meant.then(|| (records, reader.take_warnings()))
}

pub(crate) fn begins_like_a_board(text: &str) -> bool {
    let start = text.chars().filter(|&character| !is_gap(character)).take(BOARD_START);
    start.filter(|&character| is_square(character)).count() == BOARD_START
}

/// Whether a word is one move or a side, which a shell has split off the record before it.
pub(crate) fn is_sequel(word: &str) -> bool {
    word.parse::<Move>().is_ok() || word.parse::<Side>().is_ok()
}

/// Reads exactly one game or board, in any notation.
impl FromStr for Game {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Game, ReadError> {
        only_record(text).map(|record| record.game)
    }
}

pub(crate) fn only_record(text: &str) -> Result<Record, ReadError> {
    Record::parse(text, None).map(|(record, _)| record)
}

impl Record {
    /// Reads exactly one game or board in any notation, and tells what had to be assumed. `side` is
    /// the side to move on a board that states none.
    pub fn parse(text: &str, side: Option<Side>) -> Result<(Record, Vec<Warning>), ReadError> {
        let mut records = Reader::of_text(text).with_hints(Hints { side, encoding: None });
        match (records.next().transpose()?, records.next().transpose()?) {
            (Some(record), None) => Ok((record, records.take_warnings())),
            _ => Err(Cause::expected("one game or board", text).in_file()),
        }
    }
}

/// The built-in openings, which are read when they are first needed.
pub(crate) fn balanced_openings() -> &'static [Game] {
    static GAMES: LazyLock<Vec<Game>> = LazyLock::new(|| {
        let records = Reader::of_text(BALANCED_OPENINGS);
        records.map(|record| record.expect("the built-in openings are legal").game).collect()
    });
    &GAMES
}

/// Writes the game as [`Format::Transcript`](super::Format::Transcript) does.
impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&transcript(self))
    }
}
