//! `greedy`: the move that flips the most discs.

use super::{Request, Strategy, rank_by};
use crate::board::{Board, count};
use crate::search::Line;

pub(crate) struct Greedy;

impl Strategy for Greedy {
    fn rank(&self, board: Board, _: &mut Request<'_>) -> Vec<Line> {
        // After the move it is the other side's turn, so our discs are its opponent's.
        rank_by(board, |_, next| count(next.opponent & board.opponent))
    }
}
