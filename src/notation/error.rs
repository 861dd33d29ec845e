//! Why a record could not be read and where it stands, and the warnings about input that could be.

use std::{fmt, io, mem};

use crate::board::Move;
use crate::game::IllegalMove;
use crate::util::text::counted;

/// The most characters of the user's text that a message repeats.
const EXCERPT_LENGTH: usize = 24;
/// The most characters that a message repeats where the user needs the whole text, as with the
/// header of a table.
const QUOTATION_LENGTH: usize = 300;

/// Where a record stands in its file. Both kinds count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// For boards, diagrams, transcripts, tables and JSON.
    Line(u64),
    /// For GGF, PGN, SGF, WTHOR and self-play games.
    Game(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Line(number) => write!(formatter, "line {number}"),
            Place::Game(number) => write!(formatter, "game {number}"),
        }
    }
}

/// Text that does not spell what was asked for.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ParseError(#[from] Cause);

impl ParseError {
    /// Displays as `expected WHAT, found "TEXT"`.
    pub(crate) fn expected(what: &'static str, text: &str) -> ParseError {
        Cause::expected(what, text).into()
    }
}

/// A record or a file that could not be read. Displays as `line N: cause` or `game N: cause`, or as
/// the cause alone if it concerns the whole file.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    place: Option<Place>,
    cause: Cause,
}

impl ReadError {
    /// Where the fault is, unless it concerns the whole file.
    pub fn place(&self) -> Option<Place> {
        self.place
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(place) => write!(formatter, "{place}: {}", self.cause),
            None => self.cause.fmt(formatter),
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        Cause::Io(error).in_file()
    }
}

/// Every fault that reading can find.
#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Io(io::Error),
    #[error("expected {0}, found {1}")]
    Expected(&'static str, Excerpt),
    #[error("{0} is longer than the limit of {1} MiB")]
    TooLong(&'static str, usize),
    #[error("more than the limit of {0} tags")]
    TooManyTags(usize),
    #[error("{0} is never closed")]
    Unclosed(&'static str),
    #[error("no position or game: {0} is taken for a title or a comment")]
    NoRecord(Excerpt),

    #[error("{found} squares instead of {expected}")]
    SquareCount { found: usize, expected: usize },
    #[error("{0} rows instead of 8")]
    RowCount(usize),
    #[error("unknown square character {}; write X for Black, O for White and - for empty", .0.escape_debug())]
    SquareCharacter(char),
    #[error("the digit {0} among letters; write X for Black, O for White and - for empty")]
    DigitAmongLetters(char),
    #[error("unknown square value -1; write X for Black, O for White and - for empty")]
    NegativeSquare,
    #[error("side to move missing; {0}")]
    SideMissing(&'static str),
    #[error(
        "the side is the number {0}, which programs use for either colour; write X for Black and O for White"
    )]
    SideNumber(String),
    #[error("{0}")]
    Inconsistent(&'static str),

    #[error("illegal move {turn} at ply {ply}: {reason}")]
    Illegal { turn: Move, ply: usize, reason: IllegalMove },
    #[error("illegal move {turn} at ply {ply}: it is {mover}'s turn")]
    OutOfTurn { turn: Move, ply: usize, mover: &'static str },
    #[error("unreadable move {text} at ply {ply}")]
    UnreadableMove { text: Excerpt, ply: usize },
    #[error("illegal move {0} in the list of scores: {1}")]
    IllegalScoredMove(Move, IllegalMove),

    #[error("board size {0} not supported, only 8")]
    BoardSize(String),
    #[error("anti game not supported: its aim is the fewest discs")]
    AntiGame,
    #[error("game type {0} not supported, only GM[Othello] and GM[2]")]
    GameType(Excerpt),
    /// Input of a kind that is recognised and not read, with advice.
    #[error("{0}")]
    Unsupported(&'static str),
    #[error(
        "{0} instead of a board: a spreadsheet has taken the cell for a formula; format the column as text and enter it again"
    )]
    SpreadsheetError(String),
    #[error("the header {0} {1}; the rows below it are not read")]
    Header(Excerpt, &'static str),
    #[error("{found} cells, but the header has {expected}")]
    CellCount { found: usize, expected: usize },
    #[error("a JSON object with no board or moves; its keys are {0}")]
    Keys(Excerpt),
    #[error("JSON nested deeper than the limit of {0} levels")]
    TooDeep(usize),
    #[error("not a result, but the error {0}")]
    Reported(Excerpt),
    /// A fault that a crate or another reader has put into words.
    #[error("{0}")]
    Described(String),
    #[error("not written, since invalid bytes have damaged its text; give --encoding")]
    DamagedText,
    #[error("truncated file: {0}")]
    Truncated(&'static str),
}

impl Cause {
    pub fn expected(what: &'static str, found: &str) -> Cause {
        Cause::Expected(what, Excerpt::of(found))
    }

    /// The ply of the move that is at fault, if a move is.
    pub fn ply(&self) -> Option<usize> {
        match *self {
            Cause::Illegal { ply, .. }
            | Cause::OutOfTurn { ply, .. }
            | Cause::UnreadableMove { ply, .. } => Some(ply),
            _ => None,
        }
    }

    pub fn at(self, place: Place) -> ReadError {
        ReadError { place: Some(place), cause: self }
    }

    pub fn in_file(self) -> ReadError {
        ReadError { place: None, cause: self }
    }
}

/// The start of some text, quoted and safe to print on a terminal.
#[derive(Debug)]
pub(super) struct Excerpt(String);

impl Excerpt {
    pub fn of(text: &str) -> Excerpt {
        Excerpt::up_to(EXCERPT_LENGTH, text)
    }

    pub fn in_full(text: &str) -> Excerpt {
        Excerpt::up_to(QUOTATION_LENGTH, text)
    }

    fn up_to(length: usize, text: &str) -> Excerpt {
        let mut characters = text.trim().chars();
        let start: String = characters.by_ref().take(length).collect();
        Excerpt(if characters.next().is_some() { start + "..." } else { start })
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_str() {
            "" => formatter.write_str("nothing"),
            text => write!(formatter, "{text:?}"),
        }
    }
}

/// A caller that never takes its warnings must not run out of memory.
const MAX_UNTAKEN: usize = 1000;

/// Something that a user should hear of, although no record failed. Each kind comes once for each
/// [`Reader`](super::Reader), except that every game with a damaged variation is named. It displays
/// like a [`ReadError`](super::ReadError).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    place: Option<Place>,
    concern: Concern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Concern {
    #[error("some bytes are not valid {0}, so names or comments are damaged; give --encoding")]
    InvalidBytes(&'static str),
    #[error(
        "a 0 or 1 after a board is read as Black or White to move; if it is a score, give --side"
    )]
    DigitForSide,
    #[error("{} cut short at what is no legal move", counted(.0, "variation"))]
    CutVariations(usize),
    #[error("the result after the moves is not that of the board; it is kept as it is written")]
    ResultDiffers,
    #[error("a {{comment}} that stands outside every PGN game is left out")]
    StrayComment,
    #[error("left out, since it arrived after its game had been answered")]
    Late,
    #[error(
        "no names of {0}; they would come from {1}, in the folder of a .wtb file that is given by name"
    )]
    NoNames(&'static str, &'static str),
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(place) => write!(formatter, "{place}: {}", self.concern),
            None => self.concern.fmt(formatter),
        }
    }
}

/// The warnings of one input.
#[derive(Default)]
pub(super) struct Warnings {
    untaken: Vec<Warning>,
    /// The kinds of warning that have been given, so that none is repeated.
    given: Vec<Concern>,
}

impl Warnings {
    pub fn add(&mut self, place: Option<Place>, concern: Concern) {
        let is_new = match concern {
            Concern::CutVariations(_) => self.untaken.len() < MAX_UNTAKEN,
            _ => !self.given.contains(&concern),
        };
        if is_new {
            self.untaken.push(Warning { place, concern });
            self.given.extend(Some(concern).filter(|it| !matches!(it, Concern::CutVariations(_))));
        }
    }

    pub fn take(&mut self) -> Vec<Warning> {
        mem::take(&mut self.untaken)
    }
}
