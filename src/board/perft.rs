//! Counting the game tree, which checks move generation against published numbers.

use super::kernel::Kernel;
use super::{Board, squares};

/// The number of leaves `depth` plies down. A pass is a ply, and a finished game is a leaf.
pub(crate) fn perft<K: Kernel>(kernel: K, board: Board, depth: u32) -> u64 {
    kernel.enter(
        #[inline(always)]
        || {
            let moves = kernel.moves(board);
            match depth {
                0 => 1,
                1 => u64::from(moves.count_ones().max(1)),
                _ if moves != 0 => {
                    let mut leaves = 0;
                    for square in squares(moves) {
                        leaves += perft(kernel, kernel.play(board, square), depth - 1);
                    }
                    leaves
                }
                _ if kernel.moves(board.passed()) == 0 => 1,
                _ => perft(kernel, board.passed(), depth - 1),
            }
        },
    )
}
