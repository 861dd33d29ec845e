//! How the network's numbers are arranged and scaled, in the engine and in its trainer alike.

use crate::board::Symmetry;

/// Four corners clockwise from a1, then four edges clockwise from row 1.
pub(crate) const GROUPS: usize = 8;
pub(crate) const GROUP_WIDTH: usize = 8;
/// A slice of a row fills one cache line. A wider network has several.
pub(crate) const SLICE_CHANNELS: usize = GROUPS * GROUP_WIDTH;
/// One head for each number of empties.
pub(crate) const HEADS: usize = 64;
/// Counts of legal moves are told apart up to one below this.
pub(crate) const MOBILITIES: usize = 24;

/// A number for each channel of a slice.
pub(crate) type Slice<T> = [[T; GROUP_WIDTH]; GROUPS];

/// All weights but the rows come in blocks. All corners share their weights, and so do all edges,
/// so a block holds a number for each channel of a corner and of an edge; or else one for each of
/// so many hidden units.
pub(crate) const BLOCK: usize = 2 * GROUP_WIDTH;
pub(crate) type Block<T> = [T; BLOCK];
/// A slice gives the hidden layer two blocks of features: the sums of its channels over the four
/// corners and over the four edges, and the same sums of their squares.
pub(crate) const FEATURE_BLOCKS: usize = 2;

/// Channels are clipped to between 0 and this before they are squared.
pub(crate) const CHANNEL_CEILING: i16 = 255;
/// Squares lose this many bits, to fit 16-bit lanes...
pub(crate) const SQUARE_SHIFT: i32 = 2;
/// ...and this many more where four are added up.
pub(crate) const FEATURE_SHIFT: i32 = 1;
/// The input of a hidden unit loses this many bits before its bias is added.
pub(crate) const HIDDEN_SHIFT: i32 = 8;
/// An output of 1.0 is 2 to this power as an integer.
pub(crate) const OUTPUT_SHIFT: i32 = 20;
/// An output of 1.0 is this many discs.
pub(crate) const OUTPUT_DISCS: i32 = 16;

/// What a block of a head is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Added to the channels.
    Bias,
    /// From the channels to the score.
    Linear,
    /// From their clipped squares to the score.
    Square,
    /// From one sum of channels to the hidden units.
    HiddenLinear,
    /// From one sum of squares to the hidden units.
    HiddenSquare,
    HiddenBias,
    /// From the hidden units to the score.
    Output,
}

/// Where a symmetry takes a group's corner or edge.
#[inline(always)]
pub(crate) fn moved_group(symmetry: Symmetry, group: usize) -> usize {
    let (is_edge, place) = (group / 4, group % 4);
    let mirrored = if symmetry.is_mirrored() { 4 - is_edge - place } else { place };
    4 * is_edge + (mirrored + symmetry.quarter_turns()) % 4
}
