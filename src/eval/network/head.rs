//! The layers after the rows, which turn the channels into a score.

use std::hint::black_box;

use bytemuck::{Zeroable, cast};

use super::architecture::{Architecture, MAX_SLICES};
use super::kernel::{Line, NetworkKernel};
use super::layout::{
    BLOCK, Block, CHANNEL_CEILING, FEATURE_BLOCKS, FEATURE_SHIFT, GROUP_WIDTH, HIDDEN_SHIFT,
    SQUARE_SHIFT,
};

const FEATURE_PAIRS: usize = FEATURE_BLOCKS * BLOCK / 2;

/// The weights for one number of empties.
pub(super) struct Head {
    /// The phase whose rows feed this head.
    pub phase: usize,
    pub slices: Vec<SliceWeights>,
    hidden: Vec<HiddenUnits>,
}

/// A head's weights for one slice, with each block [`spread`] over a vector.
pub(super) struct SliceWeights {
    pub bias: Line,
    linear: Line,
    square: Line,
}

/// A block of hidden units.
struct HiddenUnits {
    /// For each slice and each pair of its features, the pair's two weights in every unit.
    inputs: Vec<[Line; FEATURE_PAIRS]>,
    bias: Block<i32>,
    output: Block<i32>,
}

/// The running results of the slices that have been activated so far.
pub(super) struct Activations<K: NetworkKernel> {
    /// The parts of the score, in 32-bit lanes.
    output: K::Vector,
    /// For each slice, its 16-bit features, packed in pairs.
    features: [[u32; FEATURE_PAIRS]; MAX_SLICES],
}

impl<K: NetworkKernel> Activations<K> {
    #[inline(always)]
    pub fn new() -> Self {
        Activations { output: Zeroable::zeroed(), features: Zeroable::zeroed() }
    }
}

impl Head {
    /// Builds a head from its blocks in the weights file. `excess` is taken off every channel.
    pub fn new(
        architecture: &Architecture,
        empties: usize,
        blocks: &[Block<i16>],
        excess: i16,
    ) -> Head {
        let slices = architecture.slices();
        let (direct, hidden) = blocks.split_at(3 * slices);
        let slice_weights = |slice: usize| SliceWeights {
            bias: spread(direct[slice].map(|bias| bias.wrapping_sub(excess))),
            linear: spread(direct[slices + slice]),
            square: spread(direct[2 * slices + slice]),
        };
        let hidden_units = |blocks: &[Block<i16>]| {
            let ([bias, output], inputs) =
                blocks.as_chunks().0.split_last().expect("there are blocks");
            let paired = |[first, second]: &[Block<i16>; 2]| {
                cast::<Block<[i16; 2]>, _>(std::array::from_fn(|unit| [first[unit], second[unit]]))
            };
            HiddenUnits {
                inputs: inputs
                    .as_chunks()
                    .0
                    .iter()
                    .map(|slice| slice.each_ref().map(paired))
                    .collect(),
                bias: bias.map(i32::from),
                output: output.map(i32::from),
            }
        };
        Head {
            phase: architecture.phase(empties),
            slices: (0..slices).map(slice_weights).collect(),
            hidden: hidden.chunks(architecture.hidden_stride()).map(hidden_units).collect(),
        }
    }

    /// Adds one slice's channels to the score, and keeps their features for the hidden layer.
    #[inline(always)]
    pub fn activate<K: NetworkKernel>(
        &self,
        kernel: K,
        slice: usize,
        channels: [K::Vector; 2],
        activations: &mut Activations<K>,
    ) {
        let SliceWeights { linear, square, .. } = self.slices[slice];
        let (mut sums, mut squared_sums) = (K::Vector::zeroed(), K::Vector::zeroed());
        for channels in channels {
            let clipped =
                kernel.min(kernel.max(channels, Zeroable::zeroed()), cast([CHANNEL_CEILING; 32]));
            let squares = kernel.shift_right(kernel.multiply(clipped, clipped), SQUARE_SHIFT);
            let weighed = kernel.add_wide(
                kernel.dot_pairs(channels, cast(linear)),
                kernel.dot_pairs(squares, cast(square)),
            );
            activations.output = kernel.add_wide(activations.output, weighed);
            sums = kernel.add(sums, channels);
            squared_sums = kernel.add(squared_sums, kernel.shift_right(squares, FEATURE_SHIFT));
        }
        activations.features[slice] = cast([pooled(kernel, sums), pooled(kernel, squared_sums)]);
    }

    /// Runs the hidden layer, and returns the score in the network's fixed-point output units.
    #[inline(always)]
    pub fn finish<K: NetworkKernel>(&self, kernel: K, activations: &Activations<K>) -> i32 {
        let mut output: Block<i32> = cast(activations.output);
        for units in &self.hidden {
            let mut sums = K::Vector::zeroed();
            // Without `black_box`, the compiler would broadcast every feature before this loop.
            let features = black_box(&activations.features);
            for (weights, pairs) in units.inputs.iter().zip(features) {
                for (&weights, &pair) in weights.iter().zip(pairs) {
                    sums =
                        kernel.add_wide(sums, kernel.dot_pairs(cast([pair; BLOCK]), cast(weights)));
                }
            }
            let sums: Block<i32> = cast(sums);
            for unit in 0..BLOCK {
                let activation = ((sums[unit] >> HIDDEN_SHIFT) + units.bias[unit]).max(0);
                output[unit] =
                    output[unit].wrapping_add(activation.wrapping_mul(units.output[unit]));
            }
        }
        output.into_iter().fold(0, i32::wrapping_add)
    }
}

/// Lays a block out to match the channels in a vector: two corners, then two edges.
pub(super) fn spread(block: Block<i16>) -> Line {
    let [corner, edge]: [[i16; GROUP_WIDTH]; 2] = cast(block);
    cast([corner, corner, edge, edge])
}

/// The sum of a vector's two corners, and that of its two edges.
#[inline(always)]
fn pooled<K: NetworkKernel>(kernel: K, vector: K::Vector) -> Block<i16> {
    let half_turned = kernel.turn(kernel.turn(vector));
    let [corners, _, edges, _]: [u128; 4] = cast(kernel.add(vector, half_turned));
    cast([corners, edges])
}
