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
//! A loss always compares two moves from one position, scored in the same way. It is never the
//! difference between the searches of two positions, which would blame a player for a change of
//! depth, of horizon, or from estimates to proofs.

pub(crate) mod check;
mod heading;
mod json;
pub(crate) mod judge;
mod loss;
mod reviewed_move;
mod settings;
#[cfg(test)]
mod tests;
mod verdict;
pub(crate) mod wording;

use crate::board::{Move, Position, Side};
use crate::engine::Engine;
use crate::notation::Record;
use crate::search::Stop;
pub(crate) use heading::Heading;
use judge::Judge;
pub use loss::Loss;
pub use reviewed_move::ReviewedMove;
pub use settings::Settings;
pub use verdict::{Standing, TurningPoint};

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
        // So that a review does not depend on what the engine did before.
        self.clear();
        let mut judge = Judge::new(self, *settings, stop);
        let mut moves: Vec<ReviewedMove> = Vec::new();
        for (index, &turn) in game.moves().iter().enumerate().rev() {
            let (position, next) = (game.positions()[index], game.positions()[index + 1]);
            progress(moves.len(), &position);
            let reply = moves.last().map(|later| &later.best);
            let Some((played, best)) = judge.compare(&position, turn, &next, reply) else { break };
            let ply = (turn != Move::Pass).then(|| game.start().empties() - next.empties());
            moves.push(ReviewedMove { position, ply, played, best });
        }
        moves.reverse();
        Review::new(record, moves, judge.nodes())
    }
}
