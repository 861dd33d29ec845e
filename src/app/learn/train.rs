//! Training the network: stochastic gradient descent, one position at a time.

use std::io;

use rand::seq::SliceRandom;

use super::model::{Model, Resolved};
use super::samples::{Sample, Samples};
use crate::board::Symmetry;
use crate::board::kernel::{Cpu, Kernel, with_kernel};
use crate::eval::network::{Network, Parameters, PatternReader};
use crate::eval::{DISC, NetworkKernel};
use crate::util::random::stream;

/// The rate is adjusted, and progress reported, after this many positions.
const BATCH: usize = 1 << 14;
/// A row counts as common if this share of positions uses it, going by so many positions.
const COMMON_SHARE: f32 = 0.001;
const SURVEYED_POSITIONS: usize = 500_000;

#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub epochs: u32,
    /// At the start; it falls in a straight line to zero.
    pub rate: f32,
    pub seed: u64,
}

/// Errors in discs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Errors {
    count: u64,
    absolute: f64,
    squared: f64,
}

impl Errors {
    #[inline(always)]
    fn add(&mut self, error: f32) {
        self.count += 1;
        self.absolute += f64::from(error.abs());
        self.squared += f64::from(error * error);
    }

    pub fn mean(self) -> f64 {
        self.absolute / self.count as f64
    }

    pub fn root_mean_square(self) -> f64 {
        (self.squared / self.count as f64).sqrt()
    }
}

pub(crate) struct Trainer {
    model: Model,
    reader: PatternReader,
    samples: Samples,
    plan: Plan,
}

impl Trainer {
    /// Starts from `start`, or from nothing.
    pub fn new(samples: Samples, start: Option<&Parameters>, plan: Plan) -> io::Result<Trainer> {
        let model = match start {
            Some(parameters) => Model::from_parameters(parameters)?,
            None => Model::untrained(&mut stream(plan.seed, u64::MAX))?,
        };
        let mut trainer = Trainer { model, reader: PatternReader::new(), samples, plan };
        with_kernel!(Cpu::detect(), |kernel| kernel.enter(
            #[inline(always)]
            || trainer.slow_down_common_rows(kernel)
        ));
        Ok(trainer)
    }

    /// A common row is corrected so often that at the full rate it would mostly add noise.
    #[inline(always)]
    fn slow_down_common_rows(&mut self, kernel: impl NetworkKernel) {
        let mut uses = vec![0_u32; self.model.row_rates.len()];
        let surveyed = self
            .samples
            .training
            .iter()
            .step_by(self.samples.training.len() / SURVEYED_POSITIONS + 1);
        let positions = surveyed.len() as f32;
        for &sample in surveyed {
            Model::rows_of(&self.resolve(kernel, sample, 0)).for_each(|row| uses[row] += 1);
        }
        for (rate, uses) in self.model.row_rates.iter_mut().zip(uses) {
            *rate = (1.0 + uses as f32 / positions / COMMON_SHARE).sqrt().recip();
        }
    }

    /// Learns from every training position once, as epoch number `epoch` (from 0) of the plan.
    pub fn run_epoch(&mut self, epoch: u32, mut on_positions: impl FnMut(usize)) -> Errors {
        let mut training = std::mem::take(&mut self.samples.training);
        training.shuffle(&mut stream(self.plan.seed, epoch.into()));
        let mut errors = Errors::default();
        let (cpu, batches) = (Cpu::detect(), training.len().div_ceil(BATCH));
        for (index, batch) in training.chunks(BATCH).enumerate() {
            let done = (epoch as f32 + index as f32 / batches as f32) / self.plan.epochs as f32;
            let rate = self.plan.rate * (1.0 - done);
            with_kernel!(cpu, |kernel| kernel.enter(
                #[inline(always)]
                || self.learn_batch(kernel, batch, rate, &mut errors)
            ));
            on_positions(batch.len());
        }
        self.samples.training = training;
        errors
    }

    #[inline(always)]
    fn learn_batch(
        &mut self,
        kernel: impl NetworkKernel,
        batch: &[Sample],
        rate: f32,
        errors: &mut Errors,
    ) {
        // The next position's rows load from memory while this one is learned.
        let mut upcoming = self.resolve(kernel, batch[0], 0);
        for (index, sample) in batch.iter().enumerate() {
            let next = self.resolve(kernel, *batch.get(index + 1).unwrap_or(sample), index);
            errors.add(self.model.learn(
                &std::mem::replace(&mut upcoming, next),
                sample.discs(),
                rate,
            ));
        }
    }

    /// Every other position is mirrored, so that rows which are their own image learn to be so.
    #[inline(always)]
    fn resolve(&self, kernel: impl NetworkKernel, sample: Sample, index: usize) -> Resolved {
        let board = Symmetry::new(index % 2 == 1, 0).board(sample.board);
        self.model.resolve(kernel, &self.reader.read(kernel, board, kernel.moves(board)))
    }

    pub fn parameters(&self, epochs: u32) -> Parameters<'static> {
        self.model.to_parameters(epochs)
    }

    /// The error on the held-out games, by the integer network that the engine would run.
    pub fn held_out_errors(&self, parameters: &Parameters) -> io::Result<Errors> {
        let network = Network::new(parameters)?;
        Ok(with_kernel!(Cpu::detect(), |kernel| errors_of(
            kernel,
            &network,
            &self.samples.held_out
        )))
    }
}

fn errors_of(kernel: impl NetworkKernel, network: &Network, samples: &[Sample]) -> Errors {
    kernel.enter(
        #[inline(always)]
        || {
            let mut errors = Errors::default();
            for sample in samples {
                let score = network.evaluate(kernel, sample.board, kernel.moves(sample.board));
                errors.add(score as f32 / DISC as f32 - sample.discs());
            }
            errors
        },
    )
}
