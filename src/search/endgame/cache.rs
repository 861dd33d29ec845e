//! The leaf cache: a small transposition table for the solver's ranked tier.
//!
//! Each thread has its own, so it needs no locks, and a new entry always replaces the old.
//! Okuhara's Edax-AVX, Egaroucid and Neural Reversi all keep one.

use std::io;

use bytemuck::Zeroable;

use super::MAX_LEAF_EMPTIES;
use crate::board::Board;
use crate::board::kernel::Kernel;
use crate::util::memory::LargeArray;

/// Each number of empties has its own slots: 2 to the power of that number and this. Small endgames
/// recur only close by, and so few slots keep to the CPU's cache.
const EXTRA_BITS: i32 = 3;
const SLOTS: usize = 2 << (MAX_LEAF_EMPTIES + EXTRA_BITS);

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    mover: u64,
    opponent: u64,
    /// The slot counts as empty unless this is the cache's.
    epoch: u32,
    lower: i8,
    upper: i8,
}

pub(in crate::search) struct LeafCache {
    slots: LargeArray<Slot>,
    epoch: u32,
}

impl LeafCache {
    pub fn new() -> io::Result<LeafCache> {
        Ok(LeafCache { slots: LargeArray::zeroed(SLOTS)?, epoch: 1 })
    }

    /// Forgets everything, almost always without touching the memory.
    pub fn clear(&mut self) {
        if self.epoch == u32::MAX {
            self.slots.fill(Slot::zeroed());
            self.epoch = 0;
        }
        self.epoch += 1;
    }

    pub fn boards_with_lower_bounds(&self) -> impl Iterator<Item = Board> {
        let slots = self.slots.iter().filter(|slot| slot.epoch == self.epoch && slot.lower > -64);
        slots.map(|slot| Board { mover: slot.mover, opponent: slot.opponent })
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, kernel: impl Kernel, board: Board) {
        kernel.prefetch(&self.slots[index(board)]);
    }

    /// A bound that answers whether the score is above `threshold`.
    #[inline(always)]
    pub(super) fn get(&self, board: Board, threshold: i32) -> Option<i32> {
        let slot = &self.slots[index(board)];
        let (lower, upper) = (i32::from(slot.lower), i32::from(slot.upper));
        if !slot.holds(board, self.epoch) {
            None
        } else if lower > threshold {
            Some(lower)
        } else {
            (upper < threshold).then_some(upper)
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, board: Board, threshold: i32, score: i32) {
        let (Board { mover, opponent }, epoch) = (board, self.epoch);
        let slot = &mut self.slots[index(board)];
        if !slot.holds(board, epoch) {
            *slot = Slot { mover, opponent, epoch, lower: -64, upper: 64 };
        }
        *if score > threshold { &mut slot.lower } else { &mut slot.upper } = score as i8;
    }
}

impl Slot {
    #[inline(always)]
    fn holds(&self, board: Board, epoch: u32) -> bool {
        (self.mover == board.mover) & (self.opponent == board.opponent) & (self.epoch == epoch)
    }
}

#[inline(always)]
fn index(board: Board) -> usize {
    let size = 1 << (board.empties() + EXTRA_BITS);
    size | board.key() as usize & (size - 1)
}
