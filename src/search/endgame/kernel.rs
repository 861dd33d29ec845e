//! The steps of the solver that an instruction set may do in a way of its own.

use super::last;
use crate::board::kernel::Portable;
use crate::board::{Board, Square};
use crate::eval::NetworkKernel;

/// All that a search needs of a CPU. All kernels agree in every result and node count.
pub(crate) trait SearchKernel: NetworkKernel {
    /// See [`last::try_three`].
    #[inline(always)]
    fn try_three(self, board: Board, squares: [Square; 3], threshold: i32) -> Option<(i32, u64)> {
        last::try_three(self, board, squares, threshold)
    }
}

impl SearchKernel for Portable {}

#[cfg(target_arch = "x86_64")]
impl SearchKernel for crate::board::kernel::Avx2 {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::{Cpu, Kernel, with_kernel};
    use crate::board::squares;
    use crate::testing::{random_board, seeded};

    #[test]
    fn kernels_agree_on_three_empties_at_every_threshold() {
        let mut random = seeded(11);
        for _ in 0..3000 {
            let board = random_board(&mut random, 3);
            let empties: Vec<Square> = squares(board.empty_squares()).collect();
            let empties = [empties[1], empties[0], empties[2]];
            for cpu in Cpu::supported() {
                for threshold in (-65..=65).step_by(2) {
                    let result = with_kernel!(cpu, |kernel| kernel.enter(
                        #[inline(always)]
                        || kernel.try_three(board, empties, threshold)
                    ));
                    let expected = last::try_three(Portable, board, empties, threshold);
                    assert_eq!(result, expected, "{cpu:?} {board:x?} {threshold}");
                }
            }
        }
    }
}
