//! How the network's numbers are arranged and scaled, in the engine and in its trainer alike.

use crate::board::Symmetry;

/// The groups of channels: four corners clockwise from a1, then four edges clockwise from row 1.
pub(crate) const GROUPS: usize = 8;
pub(crate) const GROUP_WIDTH: usize = 8;
/// A slice of a row fills one cache line. A wider network has several.
pub(crate) const SLICE_CHANNELS: usize = GROUPS * GROUP_WIDTH;
/// One head for each number of empties.
pub(crate) const HEADS: usize = 64;
/// Each count of legal moves below this has its own weights. Higher counts share the last.
pub(crate) const MOBILITIES: usize = 24;

/// A number for each channel of a slice.
pub(crate) type Slice<T> = [[T; GROUP_WIDTH]; GROUPS];

/// All weights but the rows come in blocks of this many numbers. All corners share their weights,
/// and so do all edges, so a block has a number for each channel of one corner and one edge. In the
/// hidden layer, a block has a number for each of its units.
pub(crate) const BLOCK: usize = 2 * GROUP_WIDTH;
pub(crate) type Block<T> = [T; BLOCK];
/// A slice gives the hidden layer two blocks of features: the sums of its channels over the four
/// corners and over the four edges, and the same sums of their squares.
pub(crate) const FEATURE_BLOCKS: usize = 2;

/// Channels are clipped to between 0 and this before they are squared.
pub(crate) const CHANNEL_CEILING: i16 = 255;
/// A squared channel is shifted right by this many bits, to fit a 16-bit lane.
pub(crate) const SQUARE_SHIFT: i32 = 2;
/// A square is shifted right by this many more bits before four are added up into a feature.
pub(crate) const FEATURE_SHIFT: i32 = 1;
/// The input of a hidden unit loses this many bits before its bias is added.
pub(crate) const HIDDEN_SHIFT: i32 = 8;
/// The output is a fixed-point number with this many bits after the point.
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
    /// From the channels' clipped squares to the score.
    Square,
    /// From one sum of channels to the hidden units.
    HiddenLinear,
    /// From one sum of squares to the hidden units.
    HiddenSquare,
    HiddenBias,
    /// From the hidden units to the score.
    Output,
}

/// The group to which a symmetry moves a group's corner or edge.
#[inline(always)]
pub(crate) fn moved_group(symmetry: Symmetry, group: usize) -> usize {
    let (is_edge, place) = (group / 4, group % 4);
    let mirrored = if symmetry.is_mirrored() { 4 - is_edge - place } else { place };
    4 * is_edge + (mirrored + symmetry.quarter_turns()) % 4
}
