//! The network's inputs.

use super::shapes::{ROTATIONS, SHAPE_COUNT};

/// Counts of legal moves are told apart up to one below this.
pub(crate) const MOBILITIES: usize = 24;

/// All that the network knows of a position.
#[derive(Clone, Copy)]
pub(crate) struct Inputs {
    /// For each of [`super::SHAPES`], its pattern by the number of quarter turns.
    pub(super) patterns: [[u16; ROTATIONS]; SHAPE_COUNT],
    /// The number of legal moves of the mover and of the opponent, below [`MOBILITIES`].
    pub mobility: [usize; 2],
    /// Below 64.
    pub empties: usize,
}

impl Inputs {
    /// The pattern in one of [`super::SHAPES`], turned by so many quarter turns.
    #[inline(always)]
    pub fn pattern(&self, shape: usize, turns: usize) -> usize {
        self.patterns[shape][turns % ROTATIONS].into()
    }
}
