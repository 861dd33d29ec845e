//! `minimax`: every line to a fixed depth, where the classic evaluator judges it.

use super::budget::{Budget, Stopped};
use super::lookahead::{Root, Variation, depth_after, within_limits};
use super::{Request, Strategy};
use crate::board::Board;
use crate::eval::classic::Classic;
use crate::search::Line;

pub(crate) struct Minimax(pub Classic);

impl Minimax {
    /// In negamax form: each side takes the move that leaves the other the lowest score.
    fn search(
        &self,
        board: Board,
        depth: u8,
        budget: &mut Budget<'_>,
    ) -> Result<Variation, Stopped> {
        budget.visit()?;
        if let Some(leaf) = Variation::leaf(&self.0, board, depth) {
            return Ok(leaf);
        }
        let mut best = Variation::NONE;
        for (turn, next) in board.successors() {
            best.improve(turn, self.search(next, depth_after(turn, depth), budget)?);
        }
        Ok(best)
    }
}

impl Strategy for Minimax {
    fn rank(&self, board: Board, request: &mut Request<'_>) -> Vec<Line> {
        let moves = &board.successors().collect::<Vec<_>>();
        within_limits(board, request, |depth, request| {
            let root = Root { board, moves, depth };
            root.best_lines(request, |next, depth, _, budget| self.search(next, depth, budget))
        })
    }
}
