//! How the network's numbers are arranged and scaled, in the engine and in its trainer alike.

use bytemuck::{Pod, Zeroable};

use super::shapes::{FIRST_ROWS, SHAPE_COUNT, SHAPES};
use crate::board::Symmetry;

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
pub(super) const ROW_OFFSET: u8 = 128;
/// What the offsets of all of a board's rows add up to.
#[cfg(target_arch = "x86_64")]
pub(super) const SUMMED_OFFSETS: i16 = (super::ROTATIONS * SHAPE_COUNT) as i16 * ROW_OFFSET as i16;
/// Room for any 16-bit pattern after the last shape's first row spares every bounds check.
pub(crate) const PADDED_ROWS: usize = FIRST_ROWS[SHAPE_COUNT - 1] + (1 << 16);

/// The weights of one pattern, plus [`ROW_OFFSET`]. Fills one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub(super) [[u8; GROUP_WIDTH]; GROUPS]);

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
