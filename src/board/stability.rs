//! Discs that can never be flipped again.

use super::{BORDER, Bitboard, Board, COLUMN_A, COLUMN_H, OUTER_ROWS, SIDE_COLUMNS};

impl Board {
    /// Some of the opponent's stable discs: those that, along each of their four lines, lie in a
    /// full line or touch the border or a stable disc of their own colour.
    #[inline(always)]
    pub fn stable_opponent_discs(self) -> Bitboard {
        let empty = self.empty_squares();
        let row = !spread_along(empty, 1, COLUMN_A, COLUMN_H) | SIDE_COLUMNS;
        let column = !spread_along(empty, 8, 0, 0) | OUTER_ROWS;
        let diagonal = !spread_along(empty, 9, COLUMN_A, COLUMN_H) | BORDER;
        let antidiagonal = !spread_along(empty, 7, COLUMN_H, COLUMN_A) | BORDER;

        let mut stable = self.opponent & row & column & diagonal & antidiagonal;
        loop {
            // A shift that wraps lands on a side column, where these directions are safe anyway.
            let beside = |step: u32| stable << step | stable >> step;
            let grown = self.opponent
                & (row | beside(1))
                & (column | beside(8))
                & (diagonal | beside(9))
                & (antidiagonal | beside(7));
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }
}

/// Every square that shares a line with one of `set`. A step up that lands in `wraps_up`, or a
/// step down that lands in `wraps_down`, has left the board.
#[inline(always)]
fn spread_along(set: Bitboard, step: u32, wraps_up: Bitboard, wraps_down: Bitboard) -> Bitboard {
    let (mut up, mut down) = (set, set);
    let (mut open_up, mut open_down) = (!wraps_up, !wraps_down);
    for distance in [step, 2 * step, 4 * step] {
        up |= open_up & up << distance;
        down |= open_down & down >> distance;
        open_up &= open_up << distance;
        open_down &= open_down >> distance;
    }
    up | down
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::{Kernel, Portable};
    use crate::board::squares;
    use crate::testing::{random_board, seeded};

    /// The discs that some order of moves, by either side, turns over.
    fn ever_flipped(board: Board) -> Bitboard {
        let mut flipped = 0;
        for board in [board, board.passed()] {
            for square in squares(Portable.moves(board)) {
                flipped |=
                    Portable.flips(board, square) | ever_flipped(Portable.play(board, square));
            }
        }
        flipped
    }

    #[test]
    fn stable_discs_are_never_flipped() {
        let mut random = seeded(4);
        let mut found = 0;
        for _ in 0..500 {
            let board = random_board(&mut random, 5);
            let stable = board.stable_opponent_discs();
            assert_eq!(stable & (ever_flipped(board) | !board.opponent), 0, "{board:x?}");
            found += stable.count_ones();
        }
        assert!(found > 5000, "only {found} stable discs found");
    }

    #[test]
    fn stability_spreads_from_a_corner_and_stops_at_a_gap() {
        let board = Board { mover: 0, opponent: 0x0317 };
        assert_eq!(board.stable_opponent_discs(), 0x0307);
    }
}
