//! The pattern network.
//!
//! Pattern evaluation is Michael Buro's, from Logistello: a few squares are read as a number in
//! base 3, which looks up a learned weight. As in Neural Reversi, it here looks up a vector, and a
//! head follows.
//!
//! Every pattern on the board picks a row of 64 small weights, and the rows are added up. The 64
//! channels are eight groups of eight: one group for each corner and one for each edge. Turning
//! or mirroring the board only moves the groups around, so one row serves all eight images of a
//! pattern, and symmetric positions get the same score. A head for each number of empties then
//! weighs every channel and its clipped square.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod file;
mod inputs;
mod kernel;
mod layout;
mod portable;
mod reader;
mod shapes;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use super::{DISC, WeightsError};
use crate::board::{Bitboard, Board};
use crate::util::memory::LargeArray;
pub(crate) use file::{MAGIC, Parameters};
pub(crate) use inputs::{Inputs, MOBILITIES};
pub(crate) use kernel::NetworkKernel;
use layout::ROW_OFFSET;
pub(crate) use layout::{
    CHANNEL_CEILING, CHANNEL_SCALE, GROUP_WIDTH, GROUPS, HEADS, Head, OUTPUT_DISCS, OUTPUT_SHIFT,
    PADDED_ROWS, Row, SQUARE_SHIFT, Tied, folds, moved_group,
};
pub(crate) use reader::PatternReader;
pub(crate) use shapes::{FIRST_ROWS, ROTATIONS, SHAPE_COUNT, SHAPES};

static BUILT_IN: &[u8] = include_bytes!("../../../assets/network.weights");

/// Weights laid out for fast evaluation.
pub(crate) struct Network {
    reader: PatternReader,
    rows: LargeArray<Row>,
    mobility: [[Tied<i16>; MOBILITIES]; 2],
    heads: [Head; HEADS],
    /// Of all the weights.
    pub checksum: u32,
}

impl Network {
    pub fn built_in() -> &'static Network {
        static NETWORK: OnceLock<Network> = OnceLock::new();
        NETWORK.get_or_init(|| {
            Network::from_bytes(BUILT_IN)
                .expect("the built-in weights are valid and need little memory")
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network, WeightsError> {
        Ok(Network::new(&Parameters::from_bytes(bytes)?)?)
    }

    /// Unfolds the stored rows, so that a pattern and its mirror image each have their own.
    pub fn new(parameters: &Parameters) -> std::io::Result<Network> {
        let mut rows = LargeArray::<Row>::zeroed(PADDED_ROWS)?;
        for (fold, stored) in folds().zip(parameters.rows.iter()) {
            let row = stored.map(|group| group.map(|weight| weight as u8 ^ ROW_OFFSET));
            rows[fold.mirrored_row] =
                Row(std::array::from_fn(|group| row[moved_group(fold.mirror, group)]));
            rows[fold.row] = Row(row);
        }
        let Parameters { mobility, heads, .. } = *parameters;
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(bytemuck::cast_slice(&mobility));
        hasher.update(bytemuck::cast_slice(&heads));
        hasher.update(bytemuck::cast_slice(&parameters.rows));
        let checksum = hasher.finalize();
        Ok(Network { reader: PatternReader::new(), rows, mobility, heads, checksum })
    }

    /// The expected margin of a mover whose legal moves are `moves`.
    #[inline(always)]
    pub fn evaluate(&self, kernel: impl NetworkKernel, board: Board, moves: Bitboard) -> i32 {
        let inputs = self.reader.read(kernel, board, moves);
        let head = &self.heads[inputs.empties];
        let mut bias = bytemuck::cast(head.bias);
        for side in 0..2 {
            bias = kernel.add(bias, bytemuck::cast(self.mobility[side][inputs.mobility[side]]));
        }
        let rows = self.rows.first_chunk().expect("the table has its padded size");
        let output = i64::from(kernel.infer(rows, &inputs, &bytemuck::cast(bias), head));
        ((output * i64::from(OUTPUT_DISCS * DISC)) >> OUTPUT_SHIFT) as i32
    }
}
