//! Fitting the search's own numbers to an evaluator, by measuring positions from self-play.

use std::io;
use std::num::NonZeroUsize;

use super::samples::Sample;
use super::{biases, margins, ordering};
use crate::board::kernel::{Cpu, with_kernel};
use crate::eval::Weights;
use crate::eval::fitted::{Calibration, StoredOrdering};
use crate::search::{SearchKernel, TrainingSearch};
use crate::util::parallel;
use crate::util::random::stream;

/// Only the choice of positions is random, and a fixed seed makes a calibration repeatable.
pub(crate) const SEED: u64 = 0;

/// What is fitted. Each has a module of that name.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Biases,
    Margins,
    Ordering,
}

impl Subject {
    pub fn is_suitable(self, sample: Sample) -> bool {
        match self {
            Subject::Biases => biases::is_suitable(sample),
            Subject::Margins => margins::is_suitable(sample),
            Subject::Ordering => sample.empties() == ordering::ROOT_EMPTIES,
        }
    }

    /// Measures suitable samples, and replaces this subject's part of the calibration. The result
    /// is the same for any number of jobs.
    pub fn fit(
        self,
        calibration: &mut Calibration,
        (weights, samples): (Weights, &[Sample]),
        jobs: NonZeroUsize,
        on_position: impl Fn() + Sync,
    ) -> io::Result<()> {
        let random = |index: usize| stream(SEED, index as u64);
        with_kernel!(Cpu::detect(), |kernel| {
            let searches = (0..jobs.get())
                .map(|_| TrainingSearch::new(kernel, weights))
                .collect::<io::Result<_>>()?;
            let mut bench = Bench { searches, samples, on_position: &on_position };
            match self {
                Subject::Biases => {
                    let measured =
                        bench.measure(|search, sample, _| [biases::measure(search, sample)])?;
                    calibration.biases = Some(biases::fit(&measured, &weights.fitted().biases));
                }
                Subject::Margins => {
                    let observed = bench.measure(|search, sample, index| {
                        margins::measure(search, sample, index, &mut random(index))
                    })?;
                    calibration.margins = Some(margins::fit(&observed));
                }
                Subject::Ordering => {
                    let mut examples = bench.measure(|search, root, index| {
                        ordering::examples(search, root, &mut random(index))
                    })?;
                    let tables = ordering::fit(kernel, &mut examples, &mut random(samples.len()));
                    calibration.ordering = Some(StoredOrdering::Current(tables));
                }
            }
        });
        Ok(())
    }
}

/// The samples, and a search for each job.
struct Bench<'a, K> {
    searches: Vec<TrainingSearch<'a, K>>,
    samples: &'a [Sample],
    on_position: &'a (dyn Fn() + Sync),
}

impl<K: SearchKernel> Bench<'_, K> {
    /// The findings of all samples, in their order.
    fn measure<Findings: IntoIterator + Send>(
        &mut self,
        measure: impl Fn(&mut TrainingSearch<K>, Sample, usize) -> Findings + Sync,
    ) -> io::Result<Vec<Findings::Item>> {
        let Bench { searches, samples, on_position } = self;
        let findings = parallel::map_with(samples.len(), searches, |search, index| {
            on_position();
            measure(search, samples[index], index)
        })?;
        Ok(findings.into_iter().flatten().collect())
    }
}
