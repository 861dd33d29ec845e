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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::board::kernel::{Cpu, with_kernel};

    /// The first passes and finished games come at depths 9 and 10.
    const PUBLISHED: [u64; 11] =
        [1, 4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288, 24_571_284];

    #[test]
    fn every_kernel_counts_the_published_numbers() {
        let start = Position::START.board();
        for cpu in Cpu::supported() {
            let count = |depth| with_kernel!(cpu, |kernel| perft(kernel, start, depth as u32));
            assert_eq!(std::array::from_fn(count), PUBLISHED, "{cpu:?}");
        }
    }
}
