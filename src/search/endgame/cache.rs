//! The leaf cache: a small transposition table for the solver's ranked tier.
//!
//! Each thread has its own, so it needs no locks, and a new entry always replaces the old.
//! Okuhara's Edax-AVX, Egaroucid and Neural Reversi all keep one. A larger cache, or keys that
//! match recoloured boards, save only about what they cost.

use std::hint::select_unpredictable;
use std::io;

use bytemuck::Zeroable;

use super::MAX_LEAF_EMPTIES;
use crate::board::Board;
use crate::util::memory::LargeArray;

/// Boards with `n` empties have their own 2^(`n` + `EXTRA_BITS`) slots. Small endgames recur only
/// close by in the tree, so few slots are enough, and they fit in the CPU's cache.
const EXTRA_BITS: i32 = 3;
const SLOTS: usize = 2 << (MAX_LEAF_EMPTIES + EXTRA_BITS);

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    mover: u64,
    opponent: u64,
    /// The slot counts as empty unless this equals the cache's epoch.
    epoch: u32,
    lower: i8,
    upper: i8,
}

#[derive(Zeroable)]
struct Storage {
    /// One byte of the key of each slot's board. Most look-ups miss, and a tag shows the miss
    /// without loading the much larger slot.
    tags: [u8; SLOTS],
    slots: [Slot; SLOTS],
}

/// A board's slot in the cache, and its tag.
#[derive(Clone, Copy)]
struct Place {
    index: usize,
    tag: u8,
}

pub(in crate::search) struct LeafCache {
    storage: LargeArray<Storage>,
    epoch: u32,
}

impl LeafCache {
    pub fn new() -> io::Result<LeafCache> {
        Ok(LeafCache { storage: LargeArray::zeroed(1)?, epoch: 1 })
    }

    /// Forgets everything, almost always without touching the memory.
    pub fn clear(&mut self) {
        if self.epoch == u32::MAX {
            self.storage[0].slots.fill(Slot::zeroed());
            self.epoch = 0;
        }
        self.epoch += 1;
    }

    pub fn boards_with_lower_bounds(&self) -> impl Iterator<Item = Board> {
        let slots = self.storage[0].slots.iter();
        let slots = slots.filter(|slot| slot.epoch == self.epoch && slot.lower > -64);
        slots.map(|slot| Board { mover: slot.mover, opponent: slot.opponent })
    }

    /// A cached bound that shows whether the board's score is above `threshold`, if there is one.
    #[inline(always)]
    pub(super) fn get(&self, board: Board, empties: i32, threshold: i32) -> Option<i32> {
        let (Storage { tags, slots }, Place { index, tag }) =
            (&self.storage[0], place(board, empties));
        if tags[index] != tag || !slots[index].holds(board, self.epoch) {
            return None;
        }
        let (lower, upper) = (i32::from(slots[index].lower), i32::from(slots[index].upper));
        if lower > threshold { Some(lower) } else { (upper < threshold).then_some(upper) }
    }

    /// The score of the move that has led to `child`, if it is known to be above `threshold`.
    #[inline(always)]
    pub fn cut_by(&self, child: Board, empties: i32, threshold: i32) -> Option<i32> {
        let score = -self.get(child, empties, -threshold)?;
        (score > threshold).then_some(score)
    }

    /// Keeps the result of asking whether a board's score is above `threshold`.
    #[inline(always)]
    pub(super) fn put(&mut self, board: Board, empties: i32, threshold: i32, score: i32) {
        let (Board { mover, opponent }, epoch) = (board, self.epoch);
        let (Storage { tags, slots }, Place { index, tag }) =
            (&mut self.storage[0], place(board, empties));
        let slot = &mut slots[index];
        if tags[index] != tag || !slot.holds(board, epoch) {
            (tags[index], *slot) = (tag, Slot { mover, opponent, epoch, lower: -64, upper: 64 });
        }
        let is_above = score > threshold;
        (slot.lower, slot.upper) =
            select_unpredictable(is_above, (score as i8, slot.upper), (slot.lower, score as i8));
    }
}

impl Slot {
    #[inline(always)]
    fn holds(&self, board: Board, epoch: u32) -> bool {
        (self.mover == board.mover) & (self.opponent == board.opponent) & (self.epoch == epoch)
    }
}

#[inline(always)]
fn place(board: Board, empties: i32) -> Place {
    let (size, key) = (1 << (empties + EXTRA_BITS), board.key());
    Place { index: (size | key as usize & (size - 1)) % SLOTS, tag: (key >> 56) as u8 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{random_board, seeded};

    const EMPTIES: i32 = 6;

    #[test]
    fn both_bounds_of_a_board_are_kept_until_a_clear() {
        let (mut cache, board) = (LeafCache::new().unwrap(), random_board(&mut seeded(43), 6));
        cache.put(board, EMPTIES, 1, 4);
        cache.put(board, EMPTIES, 11, 8);
        let answers = |cache: &LeafCache| [3, 5, 7, 9].map(|it| cache.get(board, EMPTIES, it));
        assert_eq!(answers(&cache), [Some(4), None, None, Some(8)]);
        cache.clear();
        assert_eq!(answers(&cache), [None; 4]);
    }

    #[test]
    fn a_board_with_the_same_slot_and_tag_as_another_gets_none_of_its_bounds() {
        let (mut cache, mut random) = (LeafCache::new().unwrap(), seeded(44));
        let mut by_place = std::collections::HashMap::new();
        let (first, second) = std::iter::repeat_with(|| random_board(&mut random, 6))
            .find_map(|board| {
                let Place { index, tag } = place(board, EMPTIES);
                Some((by_place.insert((index, tag), board)?, board))
            })
            .unwrap();
        cache.put(first, EMPTIES, 1, 4);
        assert_eq!(cache.get(second, EMPTIES, 1), None);
        cache.put(second, EMPTIES, 11, 8);
        assert_eq!([1, 9].map(|it| cache.get(second, EMPTIES, it)), [None, Some(8)]);
    }
}
