//! A head in floating point: its output, and that output's gradients by backpropagation.

use std::array::from_fn;

use bytemuck::cast;
use rand::Rng;

use super::scale::CEILING;
use crate::eval::network::layout::{
    BLOCK, Block, FEATURE_BLOCKS, GROUP_WIDTH, GROUPS, Role, Slice,
};
use crate::eval::network::{Architecture, MAX_SLICES};
use crate::util::random::Random;

pub(super) type Channels = [Slice<f32>; MAX_SLICES];
/// For each slice: the sums of its channels over the corners and over the edges, then the sums of
/// their clipped squares.
type Features = [[Block<f32>; FEATURE_BLOCKS]; MAX_SLICES];

/// Where a head's blocks lie; see [`Architecture::head_roles`].
#[derive(Clone, Copy)]
pub(super) struct HeadLayout {
    pub slices: usize,
    hidden_stride: usize,
}

/// What a forward pass leaves for the backward one.
pub(super) struct Pass {
    pub output: f32,
    features: Features,
    /// The hidden units' activations.
    hidden: arrayvec::ArrayVec<Block<f32>, 4>,
}

impl HeadLayout {
    pub fn of(architecture: &Architecture) -> HeadLayout {
        HeadLayout { slices: architecture.slices(), hidden_stride: architecture.hidden_stride() }
    }

    /// The block that takes one block of a slice's features straight to the output.
    #[inline(always)]
    fn direct(self, slice: usize, kind: usize) -> usize {
        (1 + kind) * self.slices + slice
    }

    #[inline(always)]
    fn first_hidden(self) -> usize {
        (1 + FEATURE_BLOCKS) * self.slices
    }

    /// The output for channels that already include their biases.
    #[inline(always)]
    pub fn forward(self, weights: &[Block<f32>], channels: &Channels) -> Pass {
        let mut pass =
            Pass { output: 0.0, features: Features::default(), hidden: Default::default() };
        let mut outputs = [0.0; BLOCK];
        for (slice, features) in pass.features.iter_mut().enumerate().take(self.slices) {
            *features = [
                pooled(&channels[slice], |it| it),
                pooled(&channels[slice], |it| clipped(it) * clipped(it)),
            ];
            for (kind, features) in features.iter().enumerate() {
                add_products(&mut outputs, features, &weights[self.direct(slice, kind)]);
            }
        }
        let features = pass.features[..self.slices].as_flattened().as_flattened();
        for units in weights[self.first_hidden()..].chunks_exact(self.hidden_stride) {
            let (inputs, [bias, output]) = units.split_last_chunk().expect("there are blocks");
            // Two separate sums run in parallel, whereas in one sum each addition waits for the
            // last.
            let mut sums = [*bias, [0.0; BLOCK]];
            for (weights, features) in
                inputs.as_chunks::<2>().0.iter().zip(features.as_chunks::<2>().0)
            {
                add_scaled(&mut sums[0], &weights[0], features[0]);
                add_scaled(&mut sums[1], &weights[1], features[1]);
            }
            let activations = from_fn(|unit| positive(sums[0][unit] + sums[1][unit]));
            add_products(&mut outputs, &activations, output);
            pass.hidden.push(activations);
        }
        pass.output = total(outputs);
        pass
    }

    /// Adds `error` times the output's gradient in every weight but the channels' biases to
    /// `gradients`, and returns the output's gradient in every channel. `transposed` is
    /// [`HeadLayout::transpose`] of the weights.
    #[inline(always)]
    pub fn backward(
        self,
        (weights, transposed): (&[Block<f32>], &[Block<Features>]),
        (channels, pass): (&Channels, &Pass),
        error: f32,
        gradients: &mut [Block<f32>],
    ) -> Channels {
        let mut of_features = Features::default();
        for slice in 0..self.slices {
            for kind in 0..FEATURE_BLOCKS {
                of_features[slice][kind] = weights[self.direct(slice, kind)];
                add_scaled(
                    &mut gradients[self.direct(slice, kind)],
                    &pass.features[slice][kind],
                    error,
                );
            }
        }
        let features = pass.features[..self.slices].as_flattened().as_flattened();
        for (index, (activations, by_unit)) in pass.hidden.iter().zip(transposed).enumerate() {
            let units = self.first_hidden() + index * self.hidden_stride..;
            let output = weights[units.start + self.hidden_stride - 1];
            let of_units: Block<f32> =
                from_fn(|unit| if activations[unit] > 0.0 { output[unit] } else { 0.0 });
            let (inputs, [of_bias, of_output]) = gradients[units][..self.hidden_stride]
                .split_last_chunk_mut()
                .expect("there are blocks");
            add_scaled(of_output, activations, error);
            add_scaled(of_bias, &of_units, error);
            for (gradients, feature) in inputs.iter_mut().zip(features) {
                add_scaled(gradients, &of_units, error * feature);
            }
            for (slice, of_features) in of_features.iter_mut().enumerate().take(self.slices) {
                for (weights, &gradient) in by_unit.iter().zip(&of_units) {
                    add_scaled(&mut of_features[0], &weights[slice][0], gradient);
                    add_scaled(&mut of_features[1], &weights[slice][1], gradient);
                }
            }
        }

        let mut of_channels = Channels::default();
        for slice in 0..self.slices {
            let [linear, square]: [[[f32; GROUP_WIDTH]; 2]; 2] = cast(of_features[slice]);
            for group in 0..GROUPS {
                let (channels, kind) = (channels[slice][group], group / 4);
                of_channels[slice][group] = from_fn(|lane| {
                    let active =
                        if channels[lane] < CEILING { positive(channels[lane]) } else { 0.0 };
                    linear[kind][lane] + 2.0 * square[kind][lane] * active
                });
            }
        }
        of_channels
    }

    /// The hidden layer's input weights unit by unit, which is how the backward pass reads them.
    pub fn transpose(self, weights: &[Block<f32>]) -> Vec<Block<Features>> {
        let by_unit = |units: &[Block<f32>]| {
            let mut transposed = [Features::default(); BLOCK];
            for (feature, weights) in units[..self.hidden_stride - 2].iter().enumerate() {
                for (features, &weight) in transposed.iter_mut().zip(weights) {
                    features.as_flattened_mut().as_flattened_mut()[feature] = weight;
                }
            }
            transposed
        };
        weights[self.first_hidden()..].chunks_exact(self.hidden_stride).map(by_unit).collect()
    }
}

/// An untrained block. The squares' signs alternate, so that channels take on different jobs.
pub(super) fn untrained(role: Role, random: &mut Random) -> Block<f32> {
    let range = match role {
        Role::Bias => 0.0..0.6,
        Role::Linear => -0.003..0.003,
        Role::Square => 0.014..0.026,
        Role::HiddenLinear | Role::HiddenSquare => -0.1..0.1,
        Role::HiddenBias => -0.3..0.3,
        Role::Output => -0.02..0.02,
    };
    let sign = |lane: usize| if role == Role::Square && lane % 2 == 1 { -1.0 } else { 1.0 };
    from_fn(|lane| sign(lane) * random.random_range(range.clone()))
}

/// The sums of a function of the channels over the corners, and over the edges.
#[inline(always)]
pub(super) fn pooled(channels: &Slice<f32>, of: impl Fn(f32) -> f32) -> Block<f32> {
    let mut sums = [[0.0; GROUP_WIDTH]; 2];
    for (group, channels) in channels.iter().enumerate() {
        sums[group / 4] = from_fn(|lane| sums[group / 4][lane] + of(channels[lane]));
    }
    cast(sums)
}

/// Unlike `max`, this compiles to one vector instruction.
#[inline(always)]
fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

#[inline(always)]
fn clipped(channel: f32) -> f32 {
    positive(if channel < CEILING { channel } else { CEILING })
}

/// Adds up a block by halves, which takes few vector instructions.
#[inline(always)]
pub(super) fn total(block: Block<f32>) -> f32 {
    let quarters: [f32; 4] =
        from_fn(|lane| (block[lane] + block[lane + 8]) + (block[lane + 4] + block[lane + 12]));
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut Block<f32>, values: &Block<f32>, factor: f32) {
    *sums = from_fn(|lane| sums[lane] + values[lane] * factor);
}

#[inline(always)]
fn add_products(sums: &mut Block<f32>, left: &Block<f32>, right: &Block<f32>) {
    *sums = from_fn(|lane| sums[lane] + left[lane] * right[lane]);
}
