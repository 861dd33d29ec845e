//! Fitting the search's own numbers to an evaluator, by measuring positions from self-play.

use std::io;

use rand::seq::SliceRandom;

use super::samples::Sample;
use super::{biases, margins, ordering};
use crate::board::kernel::{Cpu, with_kernel};
use crate::eval::Evaluator;
use crate::search::Gauge;
use crate::util::random::{Random, stream};

/// What is fitted. Each has a module of that name.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Biases,
    Margins,
    Ordering,
}

/// The positions that are to be measured for one subject.
pub(crate) struct Calibration {
    subject: Subject,
    chosen: Vec<Sample>,
    random: Random,
}

impl Calibration {
    /// Draws up to `positions` of the samples that suit the subject, unless that leaves none.
    pub fn new(
        subject: Subject,
        mut samples: Vec<Sample>,
        positions: usize,
    ) -> Option<Calibration> {
        samples.retain(|&sample| match subject {
            Subject::Biases => biases::is_suitable(sample),
            Subject::Margins => margins::is_suitable(sample),
            Subject::Ordering => sample.empties() == ordering::ROOT_EMPTIES,
        });
        let mut random = stream(0, 0);
        let chosen = samples.partial_shuffle(&mut random, positions).0.to_vec();
        (!chosen.is_empty()).then_some(Calibration { subject, chosen, random })
    }

    pub fn positions(&self) -> usize {
        self.chosen.len()
    }

    /// Measures the positions, and returns the contents of the file that the next build takes in.
    pub fn fit(self, evaluator: &Evaluator, on_position: impl Fn()) -> io::Result<Vec<u8>> {
        let Calibration { subject, chosen, mut random } = self;
        let (chosen, random) = (chosen.into_iter().inspect(|_| on_position()), &mut random);
        Ok(with_kernel!(Cpu::detect(), |kernel| {
            let gauge = &mut Gauge::new(kernel, evaluator.weights())?;
            match subject {
                Subject::Biases => biases::fit(gauge, chosen, evaluator.checksum()).into_bytes(),
                Subject::Margins => margins::fit(gauge, chosen, random).into_bytes(),
                Subject::Ordering => {
                    let examples = chosen.flat_map(|root| ordering::examples(gauge, root, random));
                    ordering::fit(kernel, &mut examples.collect::<Vec<_>>(), random)
                }
            }
        }))
    }
}
