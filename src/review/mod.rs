//! Where a game was won and lost: each move beside the best one.
//!
//! A loss always compares two moves from one position, scored in the same way. It is never the
//! difference between the searches of two positions, which would blame a player for a change of
//! depth, of horizon, or from estimates to proofs.

mod judge;
#[cfg(test)]
mod tests;
mod verdict;
pub(crate) mod wording;

use crate::board::{Move, Position, Side};
use crate::engine::Engine;
use crate::eval::Score;
use crate::game::Game;
use crate::search::{Certainty, Limits, Line, Stop};
use judge::Judge;
pub(crate) use verdict::{Standing, TurningPoint};

/// How hard a review looks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    /// For each move that is estimated.
    pub limits: Limits,
    /// Moves with at most this many empties before them are solved, whatever the limits.
    pub solve_from: u32,
}

/// One move of a game, or one pass, beside the best there was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ReviewedMove {
    /// The position before the move.
    pub position: Position,
    /// Discs placed in the game, this one included. A pass has none.
    pub ply: Option<u32>,
    pub played: Line,
    /// The played move itself, unless another is better.
    pub best: Line,
}

impl ReviewedMove {
    pub fn side(&self) -> Side {
        self.position.side_to_move()
    }

    /// What the move cost, in hundredths of a disc.
    pub fn loss(&self) -> i32 {
        self.best.score.hundredths() - self.played.score.hundredths()
    }

    /// How far the loss can be trusted: it is proven only if both scores are.
    pub fn certainty(&self) -> Certainty {
        if self.played.certainty == Certainty::Exact {
            self.best.certainty
        } else {
            self.played.certainty
        }
    }

    pub fn is_exact(&self) -> bool {
        self.certainty() == Certainty::Exact
    }

    /// One of this move's scores as Black sees it.
    pub fn for_black(&self, score: Score) -> Score {
        if self.side() == Side::Black { score } else { -score }
    }
}

/// The moves of a game in the order played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Review {
    /// Only the last ones, if the review was stopped.
    pub moves: Vec<ReviewedMove>,
    pub is_complete: bool,
    pub nodes: u64,
}

/// Reviews a game from its last move to its first. Before each move, `progress` gets the number of
/// moves done and the position.
pub(crate) fn review(
    engine: &mut Engine,
    game: &Game,
    settings: Settings,
    stop: &Stop,
    mut progress: impl FnMut(usize, &Position),
) -> Review {
    let mut judge = Judge::new(engine, settings, stop);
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
    Review { is_complete: moves.len() == game.moves().len(), moves, nodes: judge.nodes() }
}
