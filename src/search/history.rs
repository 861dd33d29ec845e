//! The history heuristic (Jonathan Schaeffer): moves are ordered by how often a move on the same
//! square has lately caused a cut-off. That costs no evaluation, so it suits the last plies.

use crate::board::{Bitboard, Board, Square, squares};

/// The value of a square on which every move has cut.
const ALWAYS_CUTS: i32 = 1 << 14;
/// Each move pulls its square's value 1 / 2^`MEMORY_SHIFT` of the way toward its own outcome.
const MEMORY_SHIFT: i32 = 4;

/// For each side and square, how often a move there has lately been good enough.
pub(super) struct History([[i32; 64]; 2]);

impl History {
    pub fn new() -> History {
        History([[ALWAYS_CUTS / 4; 64]; 2])
    }

    /// The most promising of some moves.
    #[inline(always)]
    pub fn best_move(&self, board: Board, moves: Bitboard) -> Square {
        let values = &self.0[side(board)];
        // With the square in the low bits, finding the best needs no branch.
        let mut best = 0;
        for square in squares(moves) {
            best = best.max(values[square.index()] << 6 | square.index() as i32);
        }
        Square::first_of(1 << (best & 63))
    }

    /// `worth`, scaled by the share of recent moves on this square that have cut.
    #[inline(always)]
    pub fn bonus(&self, board: Board, square: Square, worth: i32) -> i32 {
        self.0[side(board)][square.index()] * worth / ALWAYS_CUTS
    }

    #[inline(always)]
    pub fn record(&mut self, board: Board, square: Square, has_cut: bool) {
        let value = &mut self.0[side(board)][square.index()];
        *value += (i32::from(has_cut) * ALWAYS_CUTS - *value) >> MEMORY_SHIFT;
    }
}

/// The player's index, by the parity of the empties. A pass swaps the two players' indices.
#[inline(always)]
fn side(board: Board) -> usize {
    board.empties() as usize % 2
}
