//! The last three empties, solved by arithmetic.
//!
//! Whether a move is legal is close to a coin toss here, and a mispredicted branch costs more than
//! the work that it would skip. So legality selects between values, and only a cut-off branches.

use std::hint::select_unpredictable;

use super::NO_MOVE;
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Board, Square, count};

/// Whether the mover of a board with these three empties scores above `threshold`, and how many
/// moves it tried; `None` if it must pass.
#[inline(always)]
pub(super) fn try_three(
    kernel: impl Kernel,
    board: Board,
    squares @ [first, second, third]: [Square; 3],
    threshold: i32,
) -> Option<(i32, u64)> {
    let others = [[second, third], [first, third], [first, second]];
    let flips =
        [kernel.flips(board, first), kernel.flips(board, second), kernel.flips(board, third)];
    let is_legal = |index: usize| u64::from(flips[index] != 0) << index;
    let mut untried = is_legal(0) | is_legal(1) | is_legal(2);
    if untried == 0 {
        return None;
    }
    let (mut best, mut tried) = (NO_MOVE, 0);
    while untried != 0 {
        let index = (untried | 0b100).trailing_zeros() as usize;
        tried += 1;
        let child = board.played(squares[index], flips[index]);
        best = best.max(-solve_two(kernel, child, others[index], -threshold));
        untried = select_unpredictable(best > threshold, 0, untried & (untried - 1));
    }
    Some((best, tried))
}

/// Whether the mover of a board with these two empties scores above `threshold`.
#[inline(always)]
pub(super) fn solve_two(
    kernel: impl Kernel,
    mut board: Board,
    [first, second]: [Square; 2],
    mut threshold: i32,
) -> i32 {
    for sign in [1, -1] {
        let (first_flips, second_flips) = (kernel.flips(board, first), kernel.flips(board, second));
        if first_flips | second_flips != 0 {
            let (flips, last) = select_unpredictable(
                first_flips != 0,
                (first_flips, second),
                (second_flips, first),
            );
            let score = -solve_one(kernel, board.opponent ^ flips, last);
            if score > threshold {
                return sign * score;
            }
            let other = -solve_one(kernel, board.opponent ^ second_flips, first);
            return sign * score.max(select_unpredictable(second_flips == 0, NO_MOVE, other));
        }
        (board, threshold) = (board.passed(), -threshold);
    }
    board.final_margin()
}

/// The exact score with one empty square. No move is made: counting its flips is enough.
#[inline(always)]
pub(super) fn solve_one(kernel: impl Kernel, mover: Bitboard, square: Square) -> i32 {
    let lead = 2 * count(mover) - 63;
    let [own_flips, their_flips] = kernel.last_flip_counts(mover, square);
    let mover_gets_the_square = (own_flips > 0) | (their_flips == 0) & (lead > 0);
    lead + select_unpredictable(mover_gets_the_square, 1 + 2 * own_flips, -1 - 2 * their_flips)
}
