//! `alphabeta`: the result of `minimax`, without the lines that cannot change it.

use super::budget::{Budget, Stopped};
use super::lookahead::{INFINITY, Root, Variation, depth_after, within_limits};
use super::{Request, Strategy};
use crate::board::Board;
use crate::eval::classic::Classic;
use crate::search::Line;

pub(crate) struct AlphaBeta(pub Classic);

impl AlphaBeta {
    /// Earlier in the line, the mover can already get `alpha`, and the opponent can hold it to
    /// `beta`. A score between the two is that of minimax; any other is only a bound.
    fn search(
        &self,
        board: Board,
        depth: u8,
        (alpha, beta): (i32, i32),
        budget: &mut Budget<'_>,
    ) -> Result<Variation, Stopped> {
        budget.visit()?;
        if let Some(leaf) = Variation::leaf(&self.0, board, depth) {
            return Ok(leaf);
        }
        let mut best = Variation::NONE;
        for (turn, next) in board.successors() {
            let window = (-beta, -alpha.max(best.score));
            best.improve(turn, self.search(next, depth_after(turn, depth), window, budget)?);
            if best.score >= beta {
                // The opponent will not let the game come here, so the other moves do not matter.
                break;
            }
        }
        Ok(best)
    }

    pub(super) fn search_root(
        &self,
        root: &Root<'_>,
        request: &mut Request<'_>,
    ) -> Result<Vec<Line>, Stopped> {
        root.best_lines(request, |next, depth, beta, budget| {
            self.search(next, depth, (-INFINITY, beta), budget)
        })
    }
}

impl Strategy for AlphaBeta {
    fn rank(&self, board: Board, request: &mut Request<'_>) -> Vec<Line> {
        let moves = &board.successors().collect::<Vec<_>>();
        within_limits(board, request, |depth, request| {
            self.search_root(&Root { board, moves, depth }, request)
        })
    }
}
