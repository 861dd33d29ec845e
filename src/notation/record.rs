//! A game or a position, with what its file says about it.

use std::time::Duration;

use super::error::{Cause, Place, ReadError};
use super::time_control::TimeControl;
use crate::board::{Move, Position, Side};
use crate::game::Game;
use crate::game::tree::Branching;

/// One entry of a file. A lone position is a game without moves.
///
/// To write one of your own, start from a [`Game`] or a [`Position`]:
///
/// ```
/// use outflank::Game;
/// use outflank::notation::{Format, Record};
///
/// let mut game = Game::default();
/// game.play("f5".parse()?)?;
/// let mut record = Record::from(game);
/// record.metadata.black = Some("Ann".into());
/// assert!(Format::Pgn.write(&record).contains(r#"[Black "Ann"]"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The start and the moves, with every pass that a later move implies.
    pub game: Game,
    /// An OBF list: moves in the game's last position, with the mover's exact margin in discs.
    pub scores: Vec<(Move, i32)>,
    /// A score of the last position that names no move: the mover's margin in discs.
    pub score: Option<f64>,
    /// Names, result, clocks and other tags.
    pub metadata: Metadata,
    /// Where the record begins, if it was read from a file.
    pub place: Option<Place>,
    /// All the lines of the file's game, if it has more than one. They are not checked.
    pub(crate) variations: Vec<Branching>,
}

impl Record {
    /// What was read at a place, as a step.
    pub(super) fn at(place: Place, read: Result<Record, Cause>) -> Step {
        let placed = |record| Some(Record { place: Some(place), ..record });
        read.map(placed).map_err(|cause| cause.at(place))
    }

    /// The record once its game has become another, by moves played or taken back. Names and tags
    /// stay, and all that was true only of the old moves goes.
    pub fn with_game(&self, game: &Game) -> Record {
        if *game == self.game {
            return self.clone();
        }
        let mut metadata =
            Metadata { result: None, ending: None, perfect_play: None, ..self.metadata.clone() };
        let pairs = game.moves().iter().zip(self.game.moves());
        metadata.notes.truncate(pairs.take_while(|(new, old)| new == old).count());
        metadata.tags.retain(|(key, _)| key != "Termination");
        Record { metadata, ..game.clone().into() }
    }

    /// The recorded result, or else that of the board if the game is over.
    pub(super) fn outcome(&self) -> Option<Outcome> {
        self.metadata.result.or_else(|| Some(Outcome::Margin(self.game.result()?.into())))
    }
}

impl From<Game> for Record {
    fn from(game: Game) -> Record {
        Record {
            game,
            scores: Vec::new(),
            score: None,
            metadata: Metadata::default(),
            place: None,
            variations: Vec::new(),
        }
    }
}

impl From<Position> for Record {
    fn from(position: Position) -> Record {
        Game::new(position).into()
    }
}

/// What a file says about a game. None of it is checked against the moves.
///
/// It also carries clocks, move times, evaluations and the way the game ended, from the reader to
/// any [`Format`](super::Format) that has room for them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metadata {
    /// The name of the player with Black.
    pub black: Option<String>,
    /// The name of the player with White.
    pub white: Option<String>,
    /// The tournament or other occasion.
    pub event: Option<String>,
    /// The date, spelled as in the file.
    pub date: Option<String>,
    /// The recorded result.
    pub result: Option<Outcome>,
    /// Why the game ended, if not on the board.
    pub(crate) ending: Option<Ending>,
    /// WTHOR's theoretical score.
    pub perfect_play: Option<PerfectPlay>,
    /// Black's clock as the game begins.
    pub(crate) black_clock: Option<TimeControl>,
    /// White's clock as the game begins.
    pub(crate) white_clock: Option<TimeControl>,
    /// A note for each of [`Game::moves`], passes included. Missing ones at the end are empty.
    pub(crate) notes: Vec<MoveNote>,
    /// The other tags as keys and values, in order. SGF takes only keys of capital letters.
    pub tags: Vec<(String, String)>,
}

impl Metadata {
    /// Notes what is known of a game's last move.
    pub(crate) fn note_last_move(&mut self, game: &Game, note: MoveNote) {
        self.notes.resize(game.moves().len().saturating_sub(1), MoveNote::default());
        self.notes.push(note);
    }

    /// The value of the first of the other tags that has this key.
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags.iter().find(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// The clock of one side as the game begins.
    pub(crate) fn clock(&self, side: Side) -> Option<TimeControl> {
        match side {
            Side::Black => self.black_clock,
            Side::White => self.white_clock,
        }
    }
}

/// One step of reading: a record, a fault, or `None` for text that is neither.
pub(super) type Step = Result<Option<Record>, ReadError>;

/// The result of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Black's margin in discs. Komi can make it fractional.
    Margin(f64),
    /// A win whose margin is not recorded.
    Win(Side),
}

impl Outcome {
    /// Edax writes a margin of -127 for a game that has not ended.
    pub(super) fn is_unfinished(self) -> bool {
        matches!(self, Outcome::Margin(margin) if margin.abs() == 127.0)
    }

    /// The result of a game that ended with so many discs of each side. Empty squares go to the
    /// winner.
    pub(super) fn of_discs(black: u8, white: u8) -> Option<Outcome> {
        let (black, white) = (i32::from(black), i32::from(white));
        let (lead, empties) = (black - white, 64 - black - white);
        (empties >= 0).then(|| Outcome::Margin((lead + lead.signum() * empties).into()))
    }

    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        match self {
            Outcome::Win(side) => Some(side),
            Outcome::Margin(margin) if margin > 0.0 => Some(Side::Black),
            Outcome::Margin(margin) => (margin < 0.0).then_some(Side::White),
        }
    }
}

/// A way for a game to end off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    /// The loser resigned.
    Resignation,
    /// The loser ran out of time.
    Timeout,
    /// The players agreed on the score.
    Agreement,
}

/// The result had both sides played perfectly from some point on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerfectPlay {
    /// The number of empty squares at that point.
    pub empties: u32,
    /// Black's margin in discs.
    pub margin: i32,
}

/// What GGF records beside a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MoveNote {
    /// The margin that the mover expected, in discs.
    pub evaluation: Option<f64>,
    /// How long the mover thought.
    pub time: Option<Duration>,
}
