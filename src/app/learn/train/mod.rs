//! Training the network, by stochastic gradient descent on all cores.
//!
//! A batch takes two steps. First each head works through its own positions (`head_batch`), and
//! then each shape's `rows` take the steps that the heads have asked for. Within a step no two
//! tasks write to the same weight, and every sum has a fixed order, so the result depends on the
//! seed alone, and neither on the number of threads nor on the CPU.

mod adam;
mod errors;
mod head;
mod head_batch;
mod model;
mod rows;
mod scale;
#[cfg(test)]
mod tests;

use std::io;

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::corpus::{Corpus, CorpusError};
use super::samples::Sample;
use crate::board::kernel::{Cpu, Kernel, with_kernel};
use crate::eval::NetworkKernel;
use crate::eval::fitted::Calibration;
use crate::eval::network::layout::{HEADS, MOBILITIES, Role};
use crate::eval::network::{Architecture, Parameters, Precision};
use crate::util::random::{Random, stream};
use adam::Adam;
pub(crate) use errors::Errors;
use head_batch::HeadBatch;
use model::{Body, Mobility, Model};
use rows::Quantisation;

/// The positions in a batch. It is smaller where an epoch would otherwise have under `MIN_BATCHES`.
const BATCH: usize = 2048;
const MIN_BATCHES: u64 = 200;
/// The rate rises from zero over this share of the run, and then falls to zero in a straight line.
const WARM_UP: f32 = 0.01;
/// From this share of the run on, training is quantisation-aware: rows are rounded as they will be
/// stored.
const ROUNDED_FROM: f32 = 0.9;
/// How often rows are used is counted in a sample of this many positions.
const SURVEYED_POSITIONS: usize = 1_000_000;
/// A row is common if this share of the positions use it. Commoner ones learn more slowly, as in
/// Adagrad, since they get more steps.
const COMMON_SHARE: f32 = 0.001;
/// The steps of one batch add up without seeing each other, so a row that this many of a batch's
/// positions use gets half the rate.
const CROWD: f32 = 64.0;
/// The greatest random weight that a common row starts with.
const NOISE: f32 = 0.06;
/// Weight decay: in one epoch, a rare row shrinks by a share of this many times the learning rate.
const DECAY: f32 = 12.0;
/// An epoch of fewer positions decays less, in proportion. From so little data the rows could not
/// learn again what they would lose.
const FULL_DECAY_POSITIONS: u64 = 32_000_000;
/// Rows decay once in this many batches.
const BATCHES_PER_DECAY: usize = 512;
/// The rows of the next positions load from memory while one takes its step.
const PREFETCH_DISTANCE: usize = 6;

#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub epochs: u32,
    /// The learning rate at the start.
    pub rate: f32,
    pub seed: u64,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum TrainingError {
    #[error("cannot allocate the network: {0}")]
    Memory(#[from] io::Error),
    #[error(transparent)]
    Corpus(#[from] CorpusError),
}

pub(crate) struct Trainer {
    model: Model,
    /// By empties.
    head_batches: Vec<HeadBatch>,
    mobility_adam: Adam,
    /// The margins and the ordering of the network that the run began from, if it had any.
    calibration: Calibration,
    corpus: Corpus,
    plan: Plan,
    batch: usize,
}

impl Trainer {
    /// A network of this architecture, which inherits what it can from `parent`.
    pub fn new(
        mut corpus: Corpus,
        mut architecture: Architecture,
        parent: Option<&Parameters>,
        plan: Plan,
    ) -> Result<Trainer, TrainingError> {
        architecture.precision = Precision::SixBits;
        let random = &mut stream(plan.seed, u64::MAX);
        let head_batches = (0..HEADS).map(|_| HeadBatch::new(&architecture)).collect();
        let mobility_adam = Adam::new(architecture.slices() * 2 * MOBILITIES);
        let mut model = Model::untrained(architecture, random)?;
        let mut calibration = Calibration::default();
        if let Some(parent) = parent {
            model.inherit(parent);
            calibration = Calibration { biases: None, ..parent.calibration.clone() };
        }
        let batch = BATCH.min((corpus.positions / MIN_BATCHES).max(1) as usize);
        let survey = corpus.draw(SURVEYED_POSITIONS, random, |_| true)?;
        prepare_rows(&mut model.body, &survey, batch, random);
        Ok(Trainer { model, head_batches, mobility_adam, calibration, corpus, plan, batch })
    }

    /// Learns from every training position once, as epoch number `epoch` (from 0) of the plan.
    pub fn run_epoch(
        &mut self,
        epoch: u32,
        mut on_positions: impl FnMut(usize),
    ) -> Result<Errors, CorpusError> {
        let (cpu, random) = (Cpu::detect(), &mut stream(self.plan.seed, epoch.into()));
        let (mut learned, mut batches) = (0, 0);
        for load in self.corpus.deal(random) {
            for batch in self.corpus.load(&load, random)?.chunks(self.batch) {
                let of_epoch = (learned as f64 / self.corpus.positions as f64) as f32;
                let done = (epoch as f32 + of_epoch) / self.plan.epochs as f32;
                let rate = self.plan.rate * (done / WARM_UP).min(1.0 - done);
                self.model.body.quantisation =
                    if done < ROUNDED_FROM { Quantisation::Off } else { Quantisation::AsStored };
                with_kernel!(cpu, |kernel| self.learn_batch(kernel, batch, rate));
                (learned, batches) = (learned + batch.len(), batches + 1);
                if batches % BATCHES_PER_DECAY == 0 {
                    let share = decay(rate, BATCHES_PER_DECAY * self.batch, self.corpus.positions);
                    self.model.body.rows.par_iter_mut().for_each(|rows| rows.shrink(share));
                }
                on_positions(batch.len());
            }
        }
        let errors =
            self.head_batches.iter_mut().map(|head_batch| std::mem::take(&mut head_batch.errors));
        Ok(errors.fold(Errors::default(), Errors::and))
    }

    fn learn_batch(&mut self, kernel: impl NetworkKernel, batch: &[Sample], rate: f32) {
        let Trainer { model: Model { body, heads }, head_batches, mobility_adam, .. } = self;
        for &sample in batch {
            head_batches[sample.empties() as usize].samples.push(sample);
        }
        head_batches.par_iter_mut().zip(heads).with_max_len(1).for_each(|(head_batch, head)| {
            kernel.enter(
                #[inline(always)]
                || head_batch.learn(kernel, body, head, rate),
            );
        });

        let slices = body.architecture.slices();
        let move_rows = || {
            body.rows.par_iter_mut().enumerate().with_max_len(1).for_each(|(shape, rows)| {
                kernel.enter(
                    #[inline(always)]
                    || {
                        let mut turn = 0;
                        for HeadBatch { positions, steps, .. } in head_batches.iter() {
                            for (index, (position, steps)) in
                                positions.iter().zip(steps.chunks_exact(slices)).enumerate()
                            {
                                if let Some(later) = positions.get(index + PREFETCH_DISTANCE) {
                                    rows.prefetch(kernel, later.lookups[shape]);
                                }
                                for (slice, step) in steps.iter().enumerate() {
                                    rows.take_step(
                                        kernel,
                                        step,
                                        position.lookups[shape],
                                        slice,
                                        turn,
                                    );
                                }
                                turn += 1;
                            }
                        }
                    },
                );
            });
        };
        rayon::join(move_rows, || {
            learn_mobility(&mut body.mobility, mobility_adam, head_batches, rate)
        });
    }

    pub fn parameters(&self, epochs: u32) -> Parameters<'static> {
        self.model.to_parameters(epochs, self.calibration.clone())
    }
}

/// The share that a rare row loses while `learned` of an epoch's `of_epoch` positions are learned.
fn decay(rate: f32, learned: usize, of_epoch: u64) -> f32 {
    DECAY * rate * learned as f32 / of_epoch.max(FULL_DECAY_POSITIONS) as f32
}

/// Gives each row a rate and some noise, by how often the survey's positions use it.
fn prepare_rows(body: &mut Body, survey: &[Sample], batch: usize, random: &mut Random) {
    let mut uses: Vec<Vec<u32>> = body.rows.iter().map(|rows| vec![0; rows.rows()]).collect();
    with_kernel!(Cpu::detect(), |kernel| kernel.enter(
        #[inline(always)]
        || for sample in survey {
            for (uses, lookups) in uses.iter_mut().zip(body.resolve(kernel, sample.board).lookups) {
                lookups.iter().for_each(|lookup| uses[lookup.row()] += 1);
            }
        }
    ));
    for (rows, uses) in body.rows.iter_mut().zip(uses) {
        let share = |row: usize| uses[row] as f32 / survey.len() as f32;
        let commonness = |row| share(row) / COMMON_SHARE;
        let crowding = |row| share(row) * batch as f32 / CROWD;
        rows.set_rates(
            (0..uses.len())
                .map(|row| ((1.0 + commonness(row)).sqrt() * (1.0 + crowding(row))).recip()),
        );
        rows.break_symmetry(|row| NOISE * commonness(row).min(1.0), random);
    }
}

fn learn_mobility(mobility: &mut Mobility, adam: &mut Adam, head_batches: &[HeadBatch], rate: f32) {
    let mut sums: Mobility = vec![Zeroable::zeroed(); mobility.len()];
    let sums = sums.as_flattened_mut().as_flattened_mut();
    for head_batch in head_batches.iter().filter(|head_batch| !head_batch.positions.is_empty()) {
        for (sum, gradients) in
            sums.iter_mut().zip(head_batch.mobility_gradients.as_flattened().as_flattened())
        {
            head::add_scaled(sum, gradients, 1.0);
        }
    }
    adam.step(mobility.as_flattened_mut().as_flattened_mut(), sums, |_| {
        rate * head_batch::rate_of(Role::Bias)
    });
}
