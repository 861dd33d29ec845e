//! Where a game was won and lost: each move beside the best one.
//!
//! [`Engine::review`] makes a [`Review`]. `examples/review.rs` is a whole program.
//!
//! ```
//! use outflank::notation::Record;
//! use outflank::review::Settings;
//! use outflank::{Engine, Game, Limits, Options, Side};
//!
//! let game: Game = "e6f4e3f6g5d6e7f5c5".parse()?;
//! let mut settings = Settings::default();
//! settings.limits = Limits::depth(4);
//! let review = Engine::new(Options::default())?.review(&Record::from(game), &settings);
//!
//! let blunder = review.worst_moves(Side::White)[0];
//! println!("{} cost {} discs", blunder.played.first_move, blunder.loss());
//! assert!(review.loss(Side::White) > review.loss(Side::Black));
//! assert_eq!(serde_json::to_value(&review)?["result"], 64);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The scores tell one story: each played move is worth what the position after it is worth, so the
//! losses of both sides add up to the difference between the first score and the last.

pub(crate) mod check;
mod heading;
mod json;
pub(crate) mod judge;
#[cfg(test)]
mod tests;
mod verdict;
pub(crate) mod wording;

use crate::board::{Move, Position, Side};
use crate::engine::Engine;
use crate::eval::Score;
use crate::notation::Record;
use crate::search::{Certainty, Limits, Line, Stop};
pub(crate) use heading::Heading;
use judge::Judge;
pub use verdict::{Grade, Loss, Standing, TurningPoint};

/// How hard a review looks. With the default, a game takes about a second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// For each move that is estimated. The default is depth 12. A move whose verdict is in doubt
    /// is searched deeper than the depth, or solved, but never beyond a time or a node limit.
    pub limits: Limits,
    /// Moves with at most this many empties before them are solved, whatever the limits. The
    /// default is 20.
    pub solve_from: u32,
}

impl Settings {
    pub(crate) const DEFAULT_DEPTH: u8 = 12;
    pub(crate) const DEFAULT_SOLVE_FROM: u32 = 20;
}

impl Default for Settings {
    fn default() -> Settings {
        let limits = Limits::depth(Settings::DEFAULT_DEPTH);
        Settings { limits, solve_from: Settings::DEFAULT_SOLVE_FROM }
    }
}

/// One move of a game, or one pass, beside the best there was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The position before the move.
    pub position: Position,
    /// Discs placed in the game, this one included. A pass has none.
    pub ply: Option<u32>,
    /// The move that was played, with its score and the best play after it.
    pub played: Line,
    /// The played move itself, unless another is better. Its certainty is that of the position.
    pub best: Line,
}

impl ReviewedMove {
    /// Who made the move.
    pub fn side(&self) -> Side {
        self.position.side_to_move()
    }

    /// What the move cost.
    pub fn loss(&self) -> Loss {
        Loss::between(self.best.score, self.played.score)
    }

    /// How far the loss can be trusted: it is proven only if both scores are.
    pub fn certainty(&self) -> Certainty {
        if self.best.is_exact() { self.played.certainty } else { self.best.certainty }
    }

    /// Whether the loss is proven.
    pub fn is_exact(&self) -> bool {
        self.certainty() == Certainty::Exact
    }

    /// One of this move's scores as Black sees it.
    pub(crate) fn for_black(&self, score: Score) -> Score {
        if self.side() == Side::Black { score } else { -score }
    }
}

/// Every move of a game beside the best there was.
///
/// It serialises to what `outflank review --format jsonl` prints, less the record's number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// The moves and passes in the order played; only the last ones, if the review was stopped.
    pub moves: Vec<ReviewedMove>,
    /// False if the review was stopped.
    pub is_complete: bool,
    /// Positions searched or evaluated.
    pub nodes: u64,
    /// The game's last position.
    pub(crate) end: Position,
    /// Black's name, then White's.
    names: [Option<String>; 2],
}

impl Review {
    /// The review of a record's last moves.
    pub(crate) fn new(
        Record { game, metadata, .. }: &Record,
        moves: Vec<ReviewedMove>,
        nodes: u64,
    ) -> Review {
        Review {
            is_complete: moves.len() == game.moves().len(),
            moves,
            nodes,
            end: game.position(),
            names: [metadata.black.clone(), metadata.white.clone()],
        }
    }

    /// The name that the record gives for a side.
    pub(crate) fn name(&self, side: Side) -> Option<&str> {
        self.names[side as usize].as_deref().filter(|name| !name.is_empty())
    }

    /// Black's margin, if the game was played out.
    pub(crate) fn result(&self) -> Option<i32> {
        self.end.final_margin(Side::Black)
    }
}

impl Engine {
    /// Judges every move of a record's game. A [`Game`](crate::Game) converts with `Record::from`.
    pub fn review(&mut self, record: &Record, settings: &Settings) -> Review {
        self.review_with(record, settings, &Stop::default(), |_, _| {})
    }

    /// Like [`Engine::review`], but ends when `stop` is raised. A review goes from the last move to
    /// the first, and before each one `progress` gets the number of moves done and the position.
    pub fn review_with(
        &mut self,
        record @ Record { game, .. }: &Record,
        settings: &Settings,
        stop: &Stop,
        mut progress: impl FnMut(usize, &Position),
    ) -> Review {
        let mut judge = Judge::new(self, *settings, stop, game.position(), None);
        let turns = game.positions().iter().zip(game.moves()).rev();
        for (done, (position, &turn)) in turns.enumerate() {
            progress(done, position);
            if stop.is_raised() || judge.add_earlier(*position, turn).is_none() {
                break;
            }
        }
        let reviewed = |(position, played, best): (Position, Line, Line)| {
            let placed = game.start().empties() - position.empties() + 1;
            let ply = (played.first_move != Move::Pass).then_some(placed);
            ReviewedMove { position, ply, played, best }
        };
        let mut moves: Vec<ReviewedMove> = judge.verdicts().map(reviewed).collect();
        moves.reverse();
        Review::new(record, moves, judge.nodes())
    }
}
