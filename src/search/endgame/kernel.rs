//! The steps of the solver that a kernel may replace with code for its own instruction set.

use super::last::{self, Two};
use crate::board::Square;
use crate::board::kernel::{Loaded, Portable};
use crate::eval::NetworkKernel;

/// A kernel with every operation that a search needs. All agree in every result and node count.
pub(crate) trait SearchKernel: NetworkKernel {
    /// See [`last::try_three`].
    #[inline(always)]
    fn try_three(
        self,
        board: Loaded<Self>,
        first: Square,
        others: Two,
        threshold: i32,
    ) -> Option<(i32, u64)> {
        last::try_three(self, board, first, others, threshold)
    }
}

impl SearchKernel for Portable {}

#[cfg(any(simd128, test))]
impl SearchKernel for crate::board::kernel::Simd128 {}

#[cfg(target_arch = "x86_64")]
impl SearchKernel for crate::board::kernel::Avx2 {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::{Cpu, Kernel, with_kernel};
    use crate::board::{Board, Move, Position, Side, squares};
    use crate::testing::{minimax, random_board, seeded};

    /// The true scores of the legal moves among `empties`, in that order.
    fn true_scores(board: Board, empties: [Square; 3]) -> Vec<i32> {
        let position = Position::from_board(board, Side::Black);
        let children = empties.into_iter().filter_map(|square| position.play(Move::Place(square)));
        children.map(|child| -minimax(child)).collect()
    }

    #[test]
    fn every_kernel_bounds_three_empties_as_minimax_says_and_all_agree() {
        let mut random = seeded(11);
        for _ in 0..3000 {
            let board = random_board(&mut random, 3);
            let empties: Vec<Square> = squares(board.empty_squares()).collect();
            let empties = [empties[1], empties[0], empties[2]];
            let (first, others) = (empties[0], (empties[1], empties[2]));
            let scores = true_scores(board, empties);
            for threshold in (-65..=65).step_by(2) {
                let found = last::try_three(
                    Portable,
                    Loaded::new(Portable, board),
                    first,
                    others,
                    threshold,
                );
                let is_right = match (found, scores.iter().position(|&score| score > threshold)) {
                    (None, _) => scores.is_empty(),
                    (Some((lower, tried)), Some(cut)) => {
                        tried == cut as u64 + 1 && (threshold..=scores[cut]).contains(&lower)
                    }
                    (Some((upper, tried)), None) => {
                        let bounds_all = scores.iter().all(|&score| score <= upper);
                        tried == scores.len() as u64 && upper < threshold && bounds_all
                    }
                };
                assert!(is_right, "{found:?} for {scores:?} at {threshold}: {board:x?}");
                for cpu in Cpu::supported() {
                    let result = with_kernel!(cpu, |kernel| kernel.enter(
                        #[inline(always)]
                        || kernel.try_three(Loaded::new(kernel, board), first, others, threshold)
                    ));
                    assert_eq!(result, found, "{cpu:?} {board:x?} {threshold}");
                }
            }
        }
    }
}
