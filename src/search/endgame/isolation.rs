//! Empty squares that are cut off from the others.
//!
//! A move on such a square opens none for the opponent, so it is a move in hand.

use crate::board::{Bitboard, COLUMN_A, COLUMN_H, Square, with_neighbours};

static NEIGHBOURS: [Bitboard; 64] = {
    let (mut table, mut index) = ([0; 64], 0);
    while index < 64 {
        table[index] = with_neighbours(1 << index) ^ 1 << index;
        index += 1;
    }
    table
};

#[inline(always)]
pub(super) fn neighbours(square: Square) -> Bitboard {
    NEIGHBOURS[square.index()]
}

#[derive(Clone, Copy)]
pub(super) struct Isolation {
    /// The empties with no empty neighbour.
    pub lone: Bitboard,
    /// The empties with at most one empty neighbour.
    nearly_lone: Bitboard,
}

impl Isolation {
    #[inline(always)]
    pub fn of(empty: Bitboard) -> Isolation {
        let (left, right) = ((empty << 1) & !COLUMN_A, (empty >> 1) & !COLUMN_H);
        let (a_side, both_sides) = (left | right, left & right);
        // `one` and `two` mark where a square and its two sides hold at least one or two empties.
        let (one, two) = (a_side | empty, both_sides | a_side & empty);
        let (above, below) = (one << 8, one >> 8);
        let several = both_sides | two << 8 | two >> 8 | above & below | a_side & (above | below);
        Isolation { lone: empty & !(a_side | above | below), nearly_lone: empty & !several }
    }

    /// The lone squares once `square` is filled.
    #[inline(always)]
    pub fn lone_after(self, square: Square) -> Bitboard {
        self.lone & !square.bit() | self.nearly_lone & neighbours(square)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::squares;
    use crate::testing::{random_board, seeded};

    fn plainly_lone(empty: Bitboard) -> Bitboard {
        squares(empty).filter(|&it| neighbours(it) & empty == 0).map(Square::bit).sum()
    }

    #[test]
    fn lone_squares_have_no_empty_neighbour_before_or_after_a_move() {
        let mut random = seeded(45);
        for empties in (1..30).cycle().take(1000) {
            let empty = random_board(&mut random, empties).empty_squares();
            assert_eq!(Isolation::of(empty).lone, plainly_lone(empty), "{empty:x}");
            for square in squares(empty) {
                let expected = plainly_lone(empty ^ square.bit());
                assert_eq!(Isolation::of(empty).lone_after(square), expected, "{empty:x} {square}");
            }
        }
    }
}
