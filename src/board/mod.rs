//! The rules of Othello: squares, boards, positions, symmetry and stability.

pub(crate) mod kernel;
mod perft;
mod position;
mod square;
mod stability;
mod symmetry;

pub(crate) use perft::perft;
pub use position::{Move, Position, Side};
pub use square::Square;
pub(crate) use square::{
    BORDER, Bitboard, COLUMN_A, COLUMN_H, CORNERS, OUTER_ROWS, SIDE_COLUMNS, count, squares,
    weighted_count, with_neighbours,
};
pub(crate) use symmetry::Symmetry;

/// The discs as the side to move sees them. Search needs no colours; [`Position`] adds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Board {
    pub mover: Bitboard,
    pub opponent: Bitboard,
}

impl Board {
    #[inline(always)]
    pub const fn empty_squares(self) -> Bitboard {
        !(self.mover | self.opponent)
    }

    /// The number of empty squares.
    #[inline(always)]
    pub const fn empties(self) -> i32 {
        count(self.empty_squares())
    }

    /// The board after a pass.
    #[inline(always)]
    pub const fn passed(self) -> Board {
        Board { mover: self.opponent, opponent: self.mover }
    }

    /// The board after a move on `square` that turns over `flips`.
    #[inline(always)]
    pub const fn played(self, square: Square, flips: Bitboard) -> Board {
        Board { mover: self.opponent ^ flips, opponent: self.mover ^ flips ^ square.bit() }
    }

    /// The mover's margin if the game ends here. Empty squares go to the winner.
    #[inline(always)]
    pub const fn final_margin(self) -> i32 {
        let lead = count(self.mover) - count(self.opponent);
        lead + lead.signum() * self.empties()
    }

    /// A hash whose bits are all usable as a table index. It does not identify the board.
    #[inline(always)]
    pub const fn key(self) -> u64 {
        // Any two odd numbers with well-mixed bits serve; these come from the golden ratio and pi.
        let mixed = self.mover.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ self.opponent;
        let wide = mixed as u128 * 0x243f_6a88_85a3_08d3;
        (wide >> 64) as u64 ^ wide as u64
    }
}
