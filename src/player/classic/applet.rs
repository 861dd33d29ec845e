//! `applet`: `alphabeta` with a perfect ending, and a random choice between equal moves.

use rand::seq::SliceRandom;

use super::lookahead::{Root, within_limits};
use super::{AlphaBeta, Request, Strategy};
use crate::board::Board;
use crate::eval::classic::Classic;
use crate::search::Line;

/// A game is searched to its end once that lies at most this many plies beyond the depth.
const ENDGAME_REACH: u8 = 8;

pub(crate) struct Applet(pub Classic);

impl Strategy for Applet {
    fn rank(&self, board: Board, request: &mut Request<'_>) -> Vec<Line> {
        // The search keeps the first of equal moves, so after this each has the same chance.
        let mut moves: Vec<_> = board.successors().collect();
        moves.shuffle(request.random);
        let empties = board.empties() as u8;
        within_limits(board, request, |depth, request| {
            let depth =
                if empties <= depth.saturating_add(ENDGAME_REACH) { empties } else { depth };
            AlphaBeta(self.0).search_root(&Root { board, moves: &moves, depth }, request)
        })
    }
}
