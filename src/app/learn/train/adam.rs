//! Adam (Kingma and Ba, 2015): each weight moves by its recent mean gradient, divided by that
//! gradient's usual size. It trains every weight that is not in a row.

use crate::eval::network::layout::{BLOCK, Block};

/// The shares of the two running means that each step keeps.
const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.995;
/// Slopes far below this move nothing.
const EPSILON: f32 = 1e-6;
/// Added to every gradient, so that the means never sink to subnormal numbers, which are slow.
const TRICKLE: f32 = 1e-15;

pub(super) struct Adam {
    means: Vec<Block<f32>>,
    squares: Vec<Block<f32>>,
    /// The bias correction: the share of each running mean that still comes from its initial zero.
    leftovers: [f32; 2],
}

impl Adam {
    pub fn new(blocks: usize) -> Adam {
        Adam {
            means: vec![[0.0; BLOCK]; blocks],
            squares: vec![[0.0; BLOCK]; blocks],
            leftovers: [1.0; 2],
        }
    }

    /// One step down the gradients, at a rate for each block.
    #[inline(always)]
    pub fn step(
        &mut self,
        weights: &mut [Block<f32>],
        gradients: &[Block<f32>],
        rate: impl Fn(usize) -> f32,
    ) {
        self.leftovers = [self.leftovers[0] * MEAN_MEMORY, self.leftovers[1] * SQUARE_MEMORY];
        let [for_mean, for_square] =
            self.leftovers.map(|left| if left < EPSILON { 0.0 } else { left });
        self.leftovers = [for_mean, for_square];
        let correction = (1.0 - for_square).sqrt() / (1.0 - for_mean);
        for (block, (weights, &gradients)) in weights.iter_mut().zip(gradients).enumerate() {
            let (mut means, mut squares, rate) =
                (self.means[block], self.squares[block], rate(block) * correction);
            for lane in 0..BLOCK {
                let gradient = gradients[lane] + TRICKLE;
                means[lane] = MEAN_MEMORY * means[lane] + (1.0 - MEAN_MEMORY) * gradient;
                squares[lane] =
                    SQUARE_MEMORY * squares[lane] + (1.0 - SQUARE_MEMORY) * gradient * gradient;
                weights[lane] -= rate * means[lane] / (squares[lane].sqrt() + EPSILON);
            }
            (self.means[block], self.squares[block]) = (means, squares);
        }
    }
}
