//! The last two empties, solved by arithmetic.
//!
//! Whether a move is legal or cuts is close to a coin toss here, and a mispredicted branch costs
//! more than the work that it would skip. So both orders are played out in full, without branches.

use std::hint::select_unpredictable;

use super::NO_MOVE;
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Board, Square, count};

/// The exact score of a board with two empties.
#[inline(always)]
pub(super) fn solve_two(kernel: impl Kernel, mut board: Board) -> i32 {
    let empty = board.empty_squares();
    let (first, second) = (Square::first_of(empty), Square::first_of(empty & (empty - 1)));
    for sign in [1, -1] {
        let (first_flips, second_flips) = (kernel.flips(board, first), kernel.flips(board, second));
        if first_flips | second_flips != 0 {
            let first_score = score_of_move(kernel, board, first_flips, second);
            return sign * first_score.max(score_of_move(kernel, board, second_flips, first));
        }
        board = board.passed();
    }
    board.final_margin()
}

/// The score of the move that turns over `flips` and leaves only `last` empty.
#[inline(always)]
fn score_of_move(kernel: impl Kernel, board: Board, flips: Bitboard, last: Square) -> i32 {
    let score = -solve_one(kernel, board.opponent ^ flips, last);
    select_unpredictable(flips == 0, NO_MOVE, score)
}

/// The exact score with one empty square. No move is made: counting its flips is enough.
#[inline(always)]
pub(super) fn solve_one(kernel: impl Kernel, mover: Bitboard, square: Square) -> i32 {
    let lead = 2 * count(mover) - 63;
    let [own_flips, their_flips] = kernel.last_flip_counts(mover, square);
    let mover_gets_the_square = (own_flips > 0) | (their_flips == 0) & (lead > 0);
    lead + select_unpredictable(mover_gets_the_square, 1 + 2 * own_flips, -1 - 2 * their_flips)
}
