//! Which of the fitted `biases` a search takes out of its estimates.

use super::biases::{CHECKSUM, LAST_PLY_BIAS, STATIC_BIAS};
use crate::eval::Weights;

/// The systematic errors that are taken out of every estimate, in hundredths of a disc by empties.
/// Left in, they make scores see-saw from one depth to the next.
#[derive(Clone, Copy)]
pub(crate) struct Biases {
    /// By how much the evaluator overrates the side to move.
    pub of_static: &'static [i32; 65],
    /// By how much the last ply overrates the side that plays it, even after the blend.
    pub of_last_ply: &'static [i32; 65],
}

impl Biases {
    /// The static bias belongs to the weights that it was measured on, and says nothing of others.
    pub(super) fn of(weights: Weights) -> Biases {
        let of_static = if weights.checksum() == CHECKSUM { &STATIC_BIAS } else { &[0; 65] };
        Biases { of_static, of_last_ply: &LAST_PLY_BIAS }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Evaluator;

    #[test]
    fn the_static_bias_is_that_of_the_built_in_network_alone() {
        let of_static = |evaluator: Evaluator| Biases::of(evaluator.weights()).of_static;
        assert_eq!(of_static(Evaluator::network()), &STATIC_BIAS, "run `outflank calibrate bias`");
        assert_eq!(of_static(Evaluator::classic()), &[0; 65]);
    }
}
