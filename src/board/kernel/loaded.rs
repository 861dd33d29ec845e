//! A board that stays in a kernel's registers from move to move.
//!
//! In the last plies each move must wait for the flips of the one before. Taking them from a vector
//! register to a plain one and back is a third of that wait.

use super::Kernel;
use crate::board::{Bitboard, Board, Square};

#[derive(Clone, Copy)]
pub(crate) struct Loaded<K: Kernel> {
    pub mover: K::Set,
    pub opponent: K::Set,
}

impl<K: Kernel> Loaded<K> {
    #[inline(always)]
    pub fn new(kernel: K, board: Board) -> Self {
        Loaded { mover: kernel.load(board.mover), opponent: kernel.load(board.opponent) }
    }

    #[inline(always)]
    pub fn board(self) -> Board {
        Board { mover: self.mover.into(), opponent: self.opponent.into() }
    }

    /// See [`Board::passed`].
    #[inline(always)]
    pub fn passed(self) -> Self {
        Loaded { mover: self.opponent, opponent: self.mover }
    }

    /// See [`Board::played`].
    #[inline(always)]
    pub fn played(self, kernel: K, square: Square, flips: K::Set) -> Self {
        // A vector is filled more quickly from memory than from the result of a shift.
        static BITS: [Bitboard; 64] = {
            let (mut bits, mut index) = ([0; 64], 0);
            while index < 64 {
                bits[index] = 1 << index;
                index += 1;
            }
            bits
        };
        let placed = self.mover ^ kernel.load(BITS[square.index()]);
        Loaded { mover: self.opponent ^ flips, opponent: placed ^ flips }
    }
}
