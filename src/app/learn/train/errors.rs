//! How far a network's scores lie from their labels.

use crate::app::learn::samples::Sample;
use crate::board::kernel::{Cpu, Kernel, with_kernel};
use crate::eval::DISC;
use crate::eval::network::Network;

/// Sums of errors, in discs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Errors {
    pub count: u64,
    absolute: f64,
    squared: f64,
}

impl Errors {
    /// The errors of the integer network that the engine runs.
    pub fn of<'a>(network: &Network, samples: impl Iterator<Item = &'a Sample>) -> Errors {
        let mut errors = Errors::default();
        with_kernel!(Cpu::detect(), |kernel| kernel.enter(
            #[inline(always)]
            || for sample in samples {
                let score = network.evaluate(kernel, sample.board, kernel.moves(sample.board));
                errors.add(score as f32 / DISC as f32 - sample.discs());
            }
        ));
        errors
    }

    #[inline(always)]
    pub(super) fn add(&mut self, error: f32) {
        self.count += 1;
        self.absolute += f64::from(error.abs());
        self.squared += f64::from(error * error);
    }

    pub(super) fn and(self, other: Errors) -> Errors {
        Errors {
            count: self.count + other.count,
            absolute: self.absolute + other.absolute,
            squared: self.squared + other.squared,
        }
    }

    pub fn mean(self) -> f64 {
        self.absolute / self.count as f64
    }

    pub fn root_mean_square(self) -> f64 {
        (self.squared / self.count as f64).sqrt()
    }
}
