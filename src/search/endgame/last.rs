//! The last three empties, where trying a square is cheaper than generating moves.

use std::hint::select_unpredictable;

use super::NO_MOVE;
use crate::board::kernel::{Kernel, Loaded};
use crate::board::{Square, count};

/// Two empties, in the order in which they are tried. The compiler would pack an array of squares
/// into one number, and unpack it for every use.
pub(super) type Two = (Square, Square);

/// Searches a board with these three empties. Returns a bound that shows whether the mover scores
/// above `threshold`, and the number of moves tried; `None` if the mover must pass.
#[inline(always)]
pub(super) fn try_three<K: Kernel>(
    kernel: K,
    board: Loaded<K>,
    first: Square,
    (second, third): Two,
    threshold: i32,
) -> Option<(i32, u64)> {
    let mut best = (NO_MOVE, 0);
    // This is unrolled by hand, because the compiler would keep a loop and its squares in memory.
    let _ = cuts(kernel, board, first, (second, third), threshold, &mut best)
        || cuts(kernel, board, second, (first, third), threshold, &mut best)
        || cuts(kernel, board, third, (first, second), threshold, &mut best);
    (best.1 > 0).then_some(best)
}

/// Whether a move on `square`, one of three empties, scores above `threshold`. A legal move also
/// updates the best score and the number of moves tried.
#[inline(always)]
fn cuts<K: Kernel>(
    kernel: K,
    board: Loaded<K>,
    square: Square,
    others: Two,
    threshold: i32,
    (best, tried): &mut (i32, u64),
) -> bool {
    let flips = kernel.loaded_flips(board, square);
    if flips.into() == 0 {
        return false;
    }
    let score = -solve_two(kernel, board.played(kernel, square, flips), others, -threshold);
    (*best, *tried) = (score.max(*best), *tried + 1);
    score > threshold
}

/// A bound that shows whether the mover scores above `threshold`, with these two empties left.
#[inline(always)]
pub(super) fn solve_two<K: Kernel>(kernel: K, board: Loaded<K>, two: Two, threshold: i32) -> i32 {
    if let Some(score) = try_two(kernel, board, two, threshold) {
        score
    } else if let Some(reply) = try_two(kernel, board.passed(), two, -threshold) {
        -reply
    } else {
        board.board().final_margin()
    }
}

/// Like [`solve_two`], but returns `None` if the mover must pass.
#[inline(always)]
fn try_two<K: Kernel>(kernel: K, board: Loaded<K>, two: Two, threshold: i32) -> Option<i32> {
    let (first, second) = two;
    let Some(score) = score_of(kernel, board, first, second) else {
        return score_of(kernel, board, second, first);
    };
    if score > threshold {
        return Some(score);
    }
    Some(score.max(score_of(kernel, board, second, first).unwrap_or(NO_MOVE)))
}

/// The exact score of a move that leaves only the `last` square, if it is legal.
#[inline(always)]
fn score_of<K: Kernel>(kernel: K, board: Loaded<K>, square: Square, last: Square) -> Option<i32> {
    let flips = kernel.loaded_flips(board, square);
    if flips.into() == 0 { None } else { Some(-solve_one(kernel, board.opponent ^ flips, last)) }
}

/// The exact score with one empty square. No move is made: counting its flips is enough.
#[inline(always)]
pub(super) fn solve_one<K: Kernel>(kernel: K, mover: K::Set, square: Square) -> i32 {
    let discs = count(mover.into());
    let (own_flips, their_flips) = kernel.last_flip_counts(mover, square);
    // If neither side can move, a mover with 32 discs or more gets the square.
    let after_a_pass = i32::from(their_flips < discs / 32) - their_flips;
    2 * (discs + select_unpredictable(own_flips > 0, own_flips + 1, after_a_pass)) - 64
}
