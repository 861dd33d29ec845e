//! What one search is asked, and its results as the side that asked sees them.

use std::num::NonZeroUsize;

use super::clock::Budget;
use super::draft::Draft;
use super::root::RootMove;
use super::{Certainty, Goal, Limits, Line};
use crate::board::{Board, Move, Position};
use crate::eval::Score;
use crate::util::clock::Instant;

/// One search of a position in which the game is not over.
pub(super) struct Request<'a> {
    pub position: Position,
    /// After the pass, if one is forced.
    pub board: Board,
    pub after_pass: bool,
    pub limits: &'a Limits,
    pub iterations: Vec<Draft>,
    pub budget: Budget,
    pub started: Instant,
}

impl Request<'_> {
    /// How many moves need a score of their own.
    pub fn wanted(&self) -> usize {
        self.limits.multipv.filter(|_| !self.after_pass).map_or(1, NonZeroUsize::get)
    }

    /// Whether estimates should agree with those of other searches, even if that costs depth: when
    /// the depth is given, or several moves are compared. One move that is chosen against time
    /// gains more from the depth, and so does the way to a proof.
    pub fn is_careful(&self) -> bool {
        let Limits { depth, clock, goal, .. } = *self.limits;
        let ends_at_a_depth = self.iterations.last().is_some_and(|last| !last.reaches_the_end());
        let compares_estimates = self.wanted() > 1 && goal == Goal::BestMove && depth.is_none();
        ends_at_a_depth || compares_estimates && clock.is_none()
    }

    /// A root move's line as the side that was asked about sees it.
    pub fn line(&self, root_move: &RootMove, replies: Vec<Move>, certainty: Certainty) -> Line {
        let pass = self.after_pass.then_some(Move::Pass);
        let moves: Vec<Move> =
            pass.into_iter().chain([Move::Place(root_move.square)]).chain(replies).collect();
        let score = Score::from_hundredths(root_move.score);
        Line {
            first_move: moves[0],
            score: if self.after_pass { -score } else { score },
            certainty,
            moves,
        }
    }

    pub fn bounds(&self, (lower, upper): (i32, i32)) -> (Score, Score) {
        let (lower, upper) = (Score::from_hundredths(lower), Score::from_hundredths(upper));
        if self.after_pass { (-upper, -lower) } else { (lower, upper) }
    }
}
