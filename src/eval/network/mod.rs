//! The pattern network.
//!
//! Pattern evaluation is Michael Buro's, from Logistello: a few squares are read as a number, which
//! looks up a learned weight. As in Neural Reversi, it here looks up a vector, and a head follows.
//!
//! Every pattern on the board picks a row of small weights, and the `rows` are added up. Each 64
//! channels of that sum are eight groups of eight: one group for each corner and one for each edge.
//! Turning or mirroring the board only moves the groups around, so one row serves all eight images
//! of a pattern, and symmetric positions get the same score. A `head` for each number of empties
//! then weighs every channel and its clipped square, and passes their sums through a hidden layer.
//!
//! The `architecture` says which patterns there are and how large each layer is. The weights `file`
//! states it, and a `kernel` works for any architecture.

mod architecture;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod file;
mod head;
mod kernel;
pub(crate) mod layout;
mod portable;
mod reader;
mod rows;
mod shapes;
#[cfg(any(simd128, test))]
mod simd128;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::OnceLock;

use bytemuck::cast;

use super::fitted::{Biases, Calibration, Fitted, StoredOrdering};
use super::{DISC, WeightsError};
use crate::board::{Bitboard, Board};
pub(crate) use architecture::{Architecture, MAX_SHAPES, MAX_SLICES, Precision};
pub(crate) use file::{MAGIC, Parameters};
use head::{Activations, Head};
use kernel::Line;
pub(crate) use kernel::NetworkKernel;
use layout::{MOBILITIES, OUTPUT_DISCS, OUTPUT_SHIFT};
pub(crate) use reader::PatternReader;
use rows::Rows;
pub(crate) use shapes::{ROTATIONS, Shape};

/// Weights laid out for fast evaluation.
pub(crate) struct Network {
    reader: PatternReader,
    rows: Rows,
    /// For each slice, the biases for each side's number of legal moves.
    mobility: Vec<[[Line; MOBILITIES]; 2]>,
    /// One head for each number of empties.
    heads: Vec<Head>,
    pub fitted: Fitted,
    /// Tells one network from another.
    pub checksum: u32,
}

impl Network {
    pub fn built_in() -> &'static Network {
        static NETWORK: OnceLock<Network> = OnceLock::new();
        NETWORK.get_or_init(|| {
            Network::new(&Parameters::built_in())
                .expect("the built-in weights are valid and need little memory")
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network, WeightsError> {
        Network::new(&Parameters::from_bytes(bytes)?)
    }

    pub fn new(parameters: &Parameters) -> Result<Network, WeightsError> {
        let Parameters { architecture, mobility, heads, .. } = parameters;
        let rows = Rows::new(parameters)?;
        let head = |(empties, blocks): (usize, &Vec<_>)| {
            Head::new(architecture, empties, blocks, rows.excess())
        };
        Ok(Network {
            reader: PatternReader::new(architecture.shapes()),
            mobility: mobility
                .iter()
                .map(|slice| slice.map(|side| side.map(head::spread)))
                .collect(),
            heads: heads.iter().enumerate().map(head).collect(),
            rows,
            fitted: completed(&parameters.calibration),
            checksum: parameters.checksum(),
        })
    }

    /// The expected margin of a mover whose legal moves are `moves`.
    #[inline(always)]
    pub fn evaluate(&self, kernel: impl NetworkKernel, board: Board, moves: Bitboard) -> i32 {
        let inputs = self.reader.read(kernel, board, moves);
        let head = &self.heads[inputs.empties];
        let lookups = self.rows.look_up(&inputs);
        self.rows.prefetch(kernel, head.phase, &lookups);
        let sums = self.rows.sum(kernel, &lookups, head.phase);
        let mut activations = Activations::new();
        let slices = sums.iter().zip(&head.slices).zip(&self.mobility);
        for (slice, ((&[even, odd], weights), mobility)) in slices.enumerate() {
            let mut bias = cast(weights.bias);
            for (side, moves) in mobility.iter().zip(inputs.mobility) {
                bias = kernel.add(bias, cast(side[moves]));
            }
            head.activate(
                kernel,
                slice,
                [kernel.add(even, bias), kernel.add(odd, bias)],
                &mut activations,
            );
        }
        let output = i64::from(head.finish(kernel, &activations));
        ((output * i64::from(OUTPUT_DISCS * DISC)) >> OUTPUT_SHIFT) as i32
    }
}

/// The search's numbers for an evaluator that brings none. The built-in network's numbers suit any
/// evaluator of similar accuracy, except for its static bias, which is set to zero here.
pub(crate) fn default_fitted() -> &'static Fitted {
    static DEFAULT: OnceLock<Fitted> = OnceLock::new();
    DEFAULT.get_or_init(|| match Parameters::built_in().calibration {
        Calibration {
            biases: Some(biases),
            margins: Some(margins),
            ordering: Some(StoredOrdering::Current(ordering)),
        } => Fitted { biases: Biases { of_static: [0; 65], ..biases }, margins, ordering },
        _ => unreachable!("the built-in network is calibrated"),
    })
}

/// The numbers of a weights file. Those that it lacks come from [`default_fitted`].
fn completed(calibration: &Calibration) -> Fitted {
    Fitted {
        biases: calibration.biases.unwrap_or_else(|| default_fitted().biases),
        margins: calibration.margins.unwrap_or_else(|| default_fitted().margins),
        ordering: match &calibration.ordering {
            Some(StoredOrdering::Current(tables)) => tables.clone(),
            _ => default_fitted().ordering.clone(),
        },
    }
}
