//! The notations that can be written.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::error::{Cause, ParseError};
use super::record::Record;
use super::{diagram, ggf, obf, pgn, sgf, transcript};
use crate::game::tree::Tree;

/// A notation to write a record in. It parses from, and displays as, its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The last position, as 64 squares and the side to move.
    Board,
    /// The last position, drawn as eight rows.
    Diagram,
    /// The moves on one line, after the start if that is not the usual one.
    Transcript,
    /// The last position with its list of scores.
    Obf,
    /// The game with its tags, clocks, evaluations and times, on one line.
    Ggf,
    /// The game with its tags.
    Pgn,
    /// The game with its tags, on one line.
    Sgf,
}

impl Format {
    pub(crate) const ALL: [Format; 7] = [
        Format::Board,
        Format::Diagram,
        Format::Transcript,
        Format::Obf,
        Format::Ggf,
        Format::Pgn,
        Format::Sgf,
    ];

    /// The notation for a whole game that a file's extension names.
    pub(crate) fn of_game_file(path: &Path) -> Option<Format> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "ggf" => Some(Format::Ggf),
            "pgn" => Some(Format::Pgn),
            "sgf" => Some(Format::Sgf),
            "txt" => Some(Format::Transcript),
            _ => None,
        }
    }

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Format::Board => "board",
            Format::Diagram => "diagram",
            Format::Transcript => "transcript",
            Format::Obf => "obf",
            Format::Ggf => "ggf",
            Format::Pgn => "pgn",
            Format::Sgf => "sgf",
        }
    }

    /// The record in this notation, with no line end after its last line.
    pub fn write(self, record: &Record) -> String {
        match self {
            Format::Board => record.game.position().to_string(),
            Format::Diagram => diagram(&record.game.position()),
            Format::Transcript => transcript(&record.game),
            Format::Obf => obf::write(record),
            Format::Ggf => ggf::write(record),
            Format::Pgn | Format::Sgf => self.write_tree(record, &Tree::of(&record.game)),
        }
    }

    /// The same for a record whose game is the main line of a tree, with the variations if the
    /// notation has them.
    pub(crate) fn write_tree(self, record: &Record, tree: &Tree) -> String {
        match self {
            Format::Pgn => pgn::write(record, tree),
            Format::Sgf => sgf::write(record, tree),
            _ => self.write(record),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Format, ParseError> {
        let choices = "board, diagram, transcript, obf, ggf, pgn or sgf";
        let found = Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Cause::expected(choices, name).into())
    }
}
