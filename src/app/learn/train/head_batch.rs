//! One head's share of a batch: the positions with its number of empties.
//!
//! The head learns from them at once. The steps for the shared first layer are only recorded here
//! and taken later, so that all heads can work side by side.

use std::array::from_fn;

use bytemuck::Zeroable;

use super::adam::Adam;
use super::errors::Errors;
use super::head::{HeadLayout, add_scaled, pooled, total};
use super::model::{Body, Mobility, Resolved};
use super::rows::{Fractions, STEP_ONE};
use crate::app::learn::samples::Sample;
use crate::board::Symmetry;
use crate::eval::NetworkKernel;
use crate::eval::network::layout::{BLOCK, Block, GROUP_WIDTH, OUTPUT_DISCS, Role};
use crate::eval::network::{Architecture, MAX_SLICES};

/// Errors are clipped at 8 discs, as in the Huber loss, so that a few blunders in the games do not
/// steer the weights.
const MAX_ERROR: f32 = 8.0 / OUTPUT_DISCS as f32;
/// The decay of the running mean of a channel's squared gradient, for each batch.
const GRADIENT_MEMORY: f32 = 0.9;
/// No channel counts as having less than this share of the mean squared gradient, which limits its
/// gain.
const GRADIENT_FLOOR: f32 = 0.05;
/// The share of a position's error that one rare row takes off, at a learning rate of 1.
const ROW_RATE: f32 = 0.25;

/// The rate of each kind of weight, at a learning rate of 1.
pub(super) fn rate_of(role: Role) -> f32 {
    match role {
        Role::Bias | Role::HiddenLinear | Role::HiddenSquare | Role::HiddenBias => 0.02,
        Role::Linear | Role::Square => 0.002,
        Role::Output => 0.005,
    }
}

pub(super) struct HeadBatch {
    pub samples: Vec<Sample>,
    pub positions: Vec<Resolved>,
    /// For each position and slice, how its channels should move.
    pub steps: Vec<Fractions>,
    pub mobility_gradients: Mobility,
    pub errors: Errors,
    layout: HeadLayout,
    rates: Vec<f32>,
    gradients: Vec<Block<f32>>,
    adam: Adam,
    /// For each slice, the recent mean of the squared gradients of the output in its channels.
    squared_gradients: Option<[Block<f32>; MAX_SLICES]>,
}

impl HeadBatch {
    pub fn new(architecture: &Architecture) -> HeadBatch {
        let rates: Vec<f32> = architecture.head_roles().into_iter().map(rate_of).collect();
        HeadBatch {
            samples: Vec::new(),
            positions: Vec::new(),
            steps: Vec::new(),
            mobility_gradients: vec![Zeroable::zeroed(); architecture.slices()],
            errors: Errors::default(),
            layout: HeadLayout::of(architecture),
            gradients: vec![[0.0; BLOCK]; rates.len()],
            adam: Adam::new(rates.len()),
            rates,
            squared_gradients: None,
        }
    }

    /// Works through the samples, and takes them off the list.
    #[inline(always)]
    pub fn learn(
        &mut self,
        kernel: impl NetworkKernel,
        body: &Body,
        head: &mut [Block<f32>],
        rate: f32,
    ) {
        self.positions.clear();
        self.steps.clear();
        if self.samples.is_empty() {
            return;
        }
        // Every other position is mirrored, so that rows which are their own image learn to be so.
        for (index, sample) in self.samples.iter().enumerate() {
            self.positions
                .push(body.resolve(kernel, Symmetry::new(index % 2 == 1, 0).board(sample.board)));
        }
        self.gradients.fill([0.0; BLOCK]);
        self.mobility_gradients.fill(Zeroable::zeroed());
        let (transposed, gains) = (self.layout.transpose(head), self.gains(rate));
        let mut squared_gradients = [[0.0; BLOCK]; MAX_SLICES];

        for (index, (position, sample)) in self.positions.iter().zip(&self.samples).enumerate() {
            if let Some(next) = self.positions.get(index + 1) {
                body.prefetch(kernel, next);
            }
            let channels = body.channels(kernel, head, position);
            let pass = self.layout.forward(head, &channels);
            let error = pass.output - sample.target() / OUTPUT_DISCS as f32;
            self.errors.add(error * OUTPUT_DISCS as f32);
            let error = error.clamp(-MAX_ERROR, MAX_ERROR);
            let gradients = self.layout.backward(
                (head, &transposed),
                (&channels, &pass),
                error,
                &mut self.gradients,
            );
            for (slice, gradients) in gradients.iter().enumerate().take(self.layout.slices) {
                let of_bias = pooled(gradients, |gradient| gradient);
                add_scaled(&mut self.gradients[slice], &of_bias, error);
                for (side, moves) in
                    self.mobility_gradients[slice].iter_mut().zip(position.mobility)
                {
                    add_scaled(&mut side[usize::from(moves)], &of_bias, error);
                }
                add_scaled(
                    &mut squared_gradients[slice],
                    &pooled(gradients, |gradient| gradient * gradient),
                    1.0,
                );
                let gains = gains[slice].as_chunks::<GROUP_WIDTH>().0;
                self.steps.push(Fractions::of(from_fn(|group| {
                    from_fn(|lane| {
                        rounded(-error * gains[group / 4][lane] * gradients[group][lane])
                    })
                })));
            }
        }

        let count = self.samples.len() as f32;
        let means = squared_gradients.map(|sums| sums.map(|sum| sum / count));
        let recent = self.squared_gradients.get_or_insert(means);
        for (recent, mean) in recent.as_flattened_mut().iter_mut().zip(means.as_flattened()) {
            *recent = GRADIENT_MEMORY * *recent + (1.0 - GRADIENT_MEMORY) * mean;
        }
        self.adam.step(head, &self.gradients, |block| rate * self.rates[block]);
        self.samples.clear();
    }

    /// What turns the gradient of a position's error in a channel into that channel's step. As in
    /// RMSprop, a channel with small gradients gets a large gain. Together the gains are such that
    /// a row at the full rate takes the same share off the error, however large the head's weights.
    fn gains(&self, rate: f32) -> [Block<f32>; MAX_SLICES] {
        let Some(squares) = self.squared_gradients else { return Zeroable::zeroed() };
        let floor = GRADIENT_FLOOR * squares.into_iter().map(total).sum::<f32>()
            / (BLOCK * self.layout.slices) as f32;
        let shares = squares
            .map(|block| block.map(|square| (square + floor + f32::MIN_POSITIVE).sqrt().recip()));
        let effect: f32 = shares
            .as_flattened()
            .iter()
            .zip(squares.as_flattened())
            .map(|(share, square)| share * square)
            .sum();
        let gain = rate * ROW_RATE * STEP_ONE / effect.max(f32::EPSILON);
        shares.map(|block| block.map(|share| share * gain))
    }
}

/// The nearest 16-bit number. `as` would handle every lane on its own, so this adds a number so
/// large that the sum has no fraction, and reads the low bits.
#[inline(always)]
fn rounded(value: f32) -> i16 {
    const LIMIT: f32 = i16::MAX as f32;
    const NO_FRACTION: f32 = 1.5 * (1 << (f32::MANTISSA_DIGITS - 1)) as f32;
    let value = if value < LIMIT { value } else { LIMIT };
    let value = if value > -LIMIT { value } else { -LIMIT };
    (value + NO_FRACTION).to_bits() as i16
}
