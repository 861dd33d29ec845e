//! A self-play game as the positions in which it was searched.

use crate::board::Board;
use crate::board::kernel::{Kernel, Portable};
use crate::notation::selfplay::{Ply, ScoredGame};

/// A position after any pass, with what the search made of it.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub board: Board,
    /// 1 if the side that began is to move, and -1 if the other is.
    pub sign: f32,
    /// For the mover, in hundredths of a disc.
    pub score: f32,
    pub is_exact: bool,
    pub is_random: bool,
}

impl Turn {
    /// Whether the rest of the game can improve on the score. What follows a random move says
    /// nothing of the position before it.
    pub fn learns_from_later(self) -> bool {
        !self.is_exact && !self.is_random
    }
}

/// The turns that have a score, in the order of play. `None` if a move is illegal.
pub(super) fn replay(game: &ScoredGame) -> Option<Vec<Turn>> {
    let (mut board, mut sign) = (game.start, 1.0);
    let mut turns = Vec::with_capacity(game.plies.len());
    for &Ply { square, score, is_exact, is_random } in &game.plies {
        let mut flips = Portable.flips(board, square);
        if flips == 0 && Portable.moves(board) == 0 {
            (board, sign) = (board.passed(), -sign);
            flips = Portable.flips(board, square);
        }
        if flips == 0 || board.empty_squares() & square.bit() == 0 {
            return None;
        }
        turns.extend(score.map(|it| Turn { board, sign, score: it.into(), is_exact, is_random }));
        (board, sign) = (board.played(square, flips), -sign);
    }
    Some(turns)
}
