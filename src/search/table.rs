//! The transposition table, shared by all threads of a search.
//!
//! A slot holds the whole board, so a hash collision can never falsify a result, and a sequence
//! lock keeps a reader from seeing half of a write.

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use bytemuck::{Pod, Zeroable};

use super::draft::Draft;
use super::node::Window;
use crate::board::kernel::Kernel;
use crate::board::{Board, Square};
use crate::eval::MAX_SCORE;
use crate::util::memory::LargeArray;

/// When an entry must be replaced, its `work` counts this much less for each search since its own.
const WORK_LOST_PER_SEARCH: u32 = 2;
const NO_MOVE: u8 = 64;

/// What is known of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    lower: i16,
    upper: i16,
    /// [`Draft::rank`] of the search that found the bounds.
    rank: u8,
    best_move: u8,
    /// The base-2 logarithm of the nodes that the search took.
    work: u16,
}

impl Entry {
    /// The result of searching `nodes` nodes with `window`.
    #[inline(always)]
    pub fn new(draft: Draft, window: Window, score: i32, best_move: Square, nodes: u64) -> Entry {
        let (lower, upper) = window.bounds_shown_by(score);
        // No estimate reaches a wipe-out, so a search of any draft that finds one has proven it.
        let is_wipe_out = lower == MAX_SCORE || upper == -MAX_SCORE;
        Entry {
            lower: lower as i16,
            upper: upper as i16,
            rank: if is_wipe_out { Draft::Exact } else { draft }.rank(),
            // When every move fails low, none has shown that it is the best.
            best_move: if score > window.alpha { best_move.index() as u8 } else { NO_MOVE },
            work: (nodes | 1).ilog2() as u16,
        }
    }

    #[inline(always)]
    pub fn best_move(self) -> Option<Square> {
        Square::from_index(self.best_move.into())
    }

    /// The move by which the mover is proven to take every disc, if there is one.
    pub fn wipe_out_move(self) -> Option<Square> {
        self.best_move().filter(|_| i32::from(self.lower) == MAX_SCORE)
    }

    /// The best move, if the position has had a search of at least this draft.
    #[inline(always)]
    pub fn best_move_by(self, draft: Draft) -> Option<Square> {
        self.best_move().filter(|_| self.rank >= draft.rank())
    }

    /// The score to return, if this entry's draft and bounds make a search with `window` needless.
    #[inline(always)]
    pub fn settles(self, draft: Draft, window: Window) -> Option<i32> {
        if self.rank < draft.rank() {
            return None;
        }
        window.settled_by(self.lower.into(), self.upper.into())
    }

    /// Combines this entry with a `newer` result for the same position.
    #[inline(always)]
    fn merged(self, mut newer: Entry) -> Entry {
        // Nothing adds to a wipe-out, and its move must stay the one that proves it.
        if newer.rank < self.rank || i32::from(self.lower) == MAX_SCORE {
            return if self.best_move == NO_MOVE {
                Entry { best_move: newer.best_move, ..self }
            } else {
                self
            };
        }
        // Selective searches can contradict each other; the newer one then stands alone.
        if newer.rank == self.rank && newer.lower <= self.upper && self.lower <= newer.upper {
            newer.lower = newer.lower.max(self.lower);
            newer.upper = newer.upper.min(self.upper);
        }
        if newer.best_move == NO_MOVE {
            newer.best_move = self.best_move;
        }
        newer.work = newer.work.max(self.work);
        newer
    }
}

#[derive(Zeroable)]
struct Slot {
    mover: AtomicU64,
    opponent: AtomicU64,
    entry: AtomicU64,
    /// Odd while a write is under way.
    sequence: AtomicU32,
    /// The search that wrote the slot.
    search: AtomicU32,
}

#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([Slot; 2]);

pub(super) struct Table {
    buckets: LargeArray<Bucket>,
    /// The number of the current search.
    search: u32,
    /// Slots written by a search before this one count as empty.
    first_valid_search: u32,
}

impl Table {
    pub fn new(bytes: usize) -> io::Result<Table> {
        let buckets = LargeArray::zeroed((bytes / size_of::<Bucket>()).max(1))?;
        Ok(Table { buckets, search: 1, first_valid_search: 1 })
    }

    /// Touches every page, so that the system provides the memory now. Gigabytes can take seconds.
    pub fn claim_memory(&mut self) {
        const PAGE_BYTES: usize = 4096;
        for Bucket([slot, _]) in self.buckets.iter().step_by(PAGE_BYTES / size_of::<Bucket>()) {
            slot.sequence.store(0, Relaxed);
        }
    }

    /// Ages the existing entries, so that they are replaced sooner than those of the new search.
    pub fn begin_search(&mut self) {
        if self.search == u32::MAX {
            self.buckets.fill_with(Bucket::zeroed);
            (self.search, self.first_valid_search) = (0, 1);
        }
        self.search += 1;
    }

    /// Forgets everything, without touching the memory.
    pub fn clear(&mut self) {
        self.begin_search();
        self.first_valid_search = self.search;
    }

    pub fn boards_with_best_moves(&self) -> impl Iterator<Item = Board> {
        let slots = self.buckets.iter().flat_map(|bucket| &bucket.0);
        let boards =
            slots.filter(|slot| slot.search.load(Relaxed) >= self.first_valid_search).map(|slot| {
                Board { mover: slot.mover.load(Relaxed), opponent: slot.opponent.load(Relaxed) }
            });
        boards.filter(|&board| {
            self.get(board).and_then(|entry| entry.best_move_by(Draft::Exact)).is_some()
        })
    }

    #[inline(always)]
    pub fn prefetch(&self, kernel: impl Kernel, board: Board) {
        kernel.prefetch(self.bucket(board));
    }

    #[inline(always)]
    pub fn get(&self, board: Board) -> Option<Entry> {
        for slot in &self.bucket(board).0 {
            let sequence = slot.sequence.load(Acquire);
            if self.holds(slot, board) {
                let entry = slot.entry.load(Relaxed);
                fence(Acquire);
                let is_whole = sequence % 2 == 0 && slot.sequence.load(Relaxed) == sequence;
                return is_whole.then(|| bytemuck::cast(entry));
            }
        }
        None
    }

    /// Stores a result, unless another thread is writing the same slot just then.
    #[inline(always)]
    pub fn put(&self, board: Board, mut entry: Entry) {
        let [first, second] = &self.bucket(board).0;
        let prefers_first = self.holds(first, board)
            || !self.holds(second, board) && self.worth(first) <= self.worth(second);
        let slot = if prefers_first { first } else { second };

        let sequence = slot.sequence.load(Relaxed) & !1;
        if slot.sequence.compare_exchange(sequence, sequence + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        if self.holds(slot, board) {
            entry = bytemuck::cast::<_, Entry>(slot.entry.load(Relaxed)).merged(entry);
        }
        slot.mover.store(board.mover, Relaxed);
        slot.opponent.store(board.opponent, Relaxed);
        slot.entry.store(bytemuck::cast(entry), Relaxed);
        slot.search.store(self.search, Relaxed);
        slot.sequence.store(sequence.wrapping_add(2), Release);
    }

    #[inline(always)]
    fn bucket(&self, board: Board) -> &Bucket {
        let index = (u128::from(board.key()) * self.buckets.len() as u128) >> 64;
        &self.buckets[index as usize]
    }

    #[inline(always)]
    fn holds(&self, slot: &Slot, board: Board) -> bool {
        slot.mover.load(Relaxed) == board.mover
            && slot.opponent.load(Relaxed) == board.opponent
            && slot.search.load(Relaxed) >= self.first_valid_search
    }

    /// How much it would hurt to lose a slot's entry.
    #[inline(always)]
    fn worth(&self, slot: &Slot) -> i64 {
        let search = slot.search.load(Relaxed);
        if search < self.first_valid_search {
            return i64::MIN;
        }
        let entry: Entry = bytemuck::cast(slot.entry.load(Relaxed));
        i64::from(entry.work) - i64::from(self.search - search) * i64::from(WORK_LOST_PER_SEARCH)
    }
}

#[cfg(test)]
mod tests {
    use super::super::draft::Selectivity;
    use super::*;

    const BOARD: Board = Board { mover: 1, opponent: 2 };

    fn entry(draft: Draft, score: i32) -> Entry {
        Entry::new(draft, Window::FULL, score, Square::first_of(4), 1)
    }

    #[test]
    fn a_selective_result_never_settles_or_replaces_an_exact_one() {
        let table = Table::new(1 << 10).unwrap();
        let selective = Draft::Selective(*Selectivity::ALL.last().unwrap());
        table.put(BOARD, entry(selective, 400));
        assert_eq!(table.get(BOARD).unwrap().settles(Draft::Exact, Window::FULL), None);

        let above_zero = Window::above(0, Draft::Exact);
        table.put(BOARD, Entry::new(Draft::Exact, above_zero, 200, Square::first_of(4), 1));
        table.put(BOARD, entry(selective, 600));
        let stored = table.get(BOARD).unwrap();
        assert_eq!(stored.settles(Draft::Exact, above_zero), Some(200));
        assert_eq!(stored.settles(Draft::Exact, Window::above(400, Draft::Exact)), None);
    }

    #[test]
    fn clearing_forgets_even_when_the_counter_wraps() {
        let mut table = Table::new(1 << 10).unwrap();
        table.search = u32::MAX - 2;
        for _ in 0..5 {
            table.put(BOARD, entry(Draft::Exact, 0));
            assert!(table.get(BOARD).is_some());
            table.clear();
            assert_eq!(table.get(BOARD), None);
        }
    }

    #[test]
    fn threads_that_fight_over_one_bucket_never_read_a_mixed_entry() {
        let table = Table::new(0).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for round in 0..100_000 {
                        let board = |score: i32| Board { mover: score as u64, opponent: 1 << 40 };
                        table.put(board(round % 5), entry(Draft::Exact, round % 5));
                        let found = table.get(board(round % 3));
                        assert!(found.is_none_or(|found| found == entry(Draft::Exact, round % 3)));
                    }
                });
            }
        });
    }
}
