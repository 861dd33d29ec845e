//! The pattern network.
//!
//! Pattern evaluation is Michael Buro's, from Logistello: a few squares are read as a number in base
//! 3, which looks up a learned weight. Here it looks up a vector, and a small head follows.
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
mod portable;
mod shapes;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

use super::{DISC, WeightsError};
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Board, Symmetry};
use crate::util::memory::LargeArray;
pub(crate) use file::{MAGIC, Parameters};
pub(crate) use inputs::{Inputs, MOBILITIES, PatternReader};
pub(crate) use shapes::{FIRST_ROWS, ROTATIONS, SHAPE_COUNT, SHAPES};

/// Four corners clockwise from a1, then four edges clockwise from row 1.
pub(crate) const GROUPS: usize = 8;
pub(crate) const GROUP_WIDTH: usize = 8;
/// One head for each number of empties.
pub(crate) const HEADS: usize = 64;

/// A channel value of 1.0 as an integer.
pub(crate) const CHANNEL_SCALE: i32 = 64;
/// Channels are clipped to between 0 and this before they are squared.
pub(crate) const CHANNEL_CEILING: i16 = 255;
/// Squares lose this many bits, to fit 16-bit lanes.
pub(crate) const SQUARE_SHIFT: i32 = 2;
/// An output of 1.0 is 2 to this power as an integer.
pub(crate) const OUTPUT_SHIFT: i32 = 20;
/// An output of 1.0 is this many discs.
pub(crate) const OUTPUT_DISCS: i32 = 16;

/// Row weights are stored with this added, so that they can be summed as unsigned bytes.
const ROW_OFFSET: u8 = 128;
/// What the offsets of all of a board's rows add up to.
#[cfg(target_arch = "x86_64")]
const SUMMED_OFFSETS: i16 = (ROTATIONS * SHAPE_COUNT) as i16 * ROW_OFFSET as i16;
/// Room for any 16-bit pattern after the last shape's first row spares every bounds check.
pub(crate) const PADDED_ROWS: usize = FIRST_ROWS[SHAPE_COUNT - 1] + (1 << 16);

/// The weights of one pattern, plus [`ROW_OFFSET`]. Fills one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row([[u8; GROUP_WIDTH]; GROUPS]);

/// A number for each channel of a corner, then for each channel of an edge.
pub(crate) type Tied<T> = [[T; GROUP_WIDTH]; 2];

/// Turns the channels into a score. All corners share their weights, and so do all edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    /// Added to the channels.
    pub bias: Tied<i16>,
    pub linear: Tied<i16>,
    pub square: Tied<i16>,
}

/// The arithmetic of the network, once for each instruction set. All kernels agree to the bit.
pub(crate) trait NetworkKernel: Kernel {
    /// Sixteen 16-bit numbers.
    type Lanes: Pod;

    /// Lane by lane; sums wrap.
    fn add(self, left: Self::Lanes, right: Self::Lanes) -> Self::Lanes;

    /// Adds the rows of all patterns to `bias`, and applies the head's weights. Sums wrap.
    fn infer(
        self,
        rows: &[Row; PADDED_ROWS],
        inputs: &Inputs,
        bias: &Tied<i16>,
        head: &Head,
    ) -> i32;

    /// Prefetches retire at once, so all the cache misses overlap. Loads would fill the CPU's
    /// queues first. Were this loop or the sum's unrolled, the compiler would spill to the stack.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn prefetch_rows(self, rows: &[Row; PADDED_ROWS], inputs: &Inputs) {
        for turns in (0..std::hint::black_box(ROTATIONS)).rev() {
            for shape in 0..SHAPE_COUNT {
                self.prefetch(&rows[FIRST_ROWS[shape] + inputs.pattern(shape, turns)]);
            }
        }
    }
}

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
            Network::from_bytes(include_bytes!("../../../assets/network.weights"))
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

/// Where a symmetry takes a group's corner or edge.
#[inline(always)]
pub(crate) fn moved_group(symmetry: Symmetry, group: usize) -> usize {
    let (is_edge, place) = (group / 4, group % 4);
    let mirrored = if symmetry.is_mirrored() { 4 - is_edge - place } else { place };
    4 * is_edge + (mirrored + symmetry.quarter_turns()) % 4
}

/// A stored row, and the two entries of the full table that it stands for.
pub(crate) struct Fold {
    pub row: usize,
    /// Equal to `row` if the pattern is its own mirror image.
    pub mirrored_row: usize,
    pub mirror: Symmetry,
}

/// The rows that are stored and trained, in the order of the weights file.
pub(crate) fn folds() -> impl Iterator<Item = Fold> {
    SHAPES.into_iter().zip(FIRST_ROWS).flat_map(|(shape, first_row)| {
        let pairs = shape.mirrored_patterns().into_iter().map(usize::from).enumerate();
        pairs.filter(|(pattern, mirrored)| pattern <= mirrored).map(move |(pattern, mirrored)| {
            Fold {
                row: first_row + pattern,
                mirrored_row: first_row + mirrored,
                mirror: shape.mirror,
            }
        })
    })
}
