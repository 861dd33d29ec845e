//! A hash table of boards, which all threads of a search share and which forgets when it is full.
//!
//! A slot holds the whole board, so a hash collision can never falsify a result, and a sequence
//! lock keeps a reader from seeing half of a write.

use std::io;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use bytemuck::{Pod, Zeroable, cast};

use crate::board::Board;
use crate::board::kernel::Kernel;
use crate::util::memory::LargeArray;

/// When a slot must be replaced, its work counts this much less for each search since its own.
const WORK_LOST_PER_SEARCH: u32 = 2;
const CACHE_LINE_BYTES: usize = 64;

/// What a slot keeps of a board. Only its `head`, the first eight bytes, is read before a write.
pub(super) trait Content: Pod {
    /// The base-2 logarithm of the work that it would take to find this content again.
    fn work(head: u64) -> u32;

    /// What to write over the same board's content, if anything.
    fn replacing(self, head: u64) -> Option<Self>;
}

#[derive(Zeroable)]
#[repr(C)]
struct Slot<const WORDS: usize> {
    mover: AtomicU64,
    opponent: AtomicU64,
    /// Odd while a write is under way.
    sequence: AtomicU32,
    /// The search that wrote the slot.
    search: AtomicU32,
    content: [AtomicU64; WORDS],
}

#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket<const WORDS: usize>([Slot<WORDS>; 2]);

/// The table, for a content `C` of exactly `WORDS` times eight bytes.
pub(super) struct Slots<C, const WORDS: usize> {
    buckets: LargeArray<Bucket<WORDS>>,
    /// The number of the current search.
    search: u32,
    /// Slots written by a search before this one count as empty.
    first_valid_search: u32,
    content: PhantomData<C>,
}

impl<C: Content, const WORDS: usize> Slots<C, WORDS> {
    pub fn new(bytes: usize) -> io::Result<Self> {
        const { assert!(size_of::<C>() == size_of::<[u64; WORDS]>()) };
        let buckets = LargeArray::zeroed((bytes / size_of::<Bucket<WORDS>>()).max(1))?;
        Ok(Slots { buckets, search: 1, first_valid_search: 1, content: PhantomData })
    }

    /// How many boards it can hold.
    pub fn capacity(&self) -> usize {
        2 * self.buckets.len()
    }

    /// Touches every page, so that the system provides the memory now. Gigabytes can take seconds.
    pub fn claim_memory(&mut self) {
        const PAGE_BYTES: usize = 4096;
        let buckets_per_page = PAGE_BYTES / size_of::<Bucket<WORDS>>();
        for Bucket([slot, _]) in self.buckets.iter().step_by(buckets_per_page) {
            slot.sequence.store(0, Relaxed);
        }
    }

    /// Ages the existing slots, so that they are replaced sooner than those of the new search.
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

    pub fn boards(&self) -> impl Iterator<Item = Board> {
        let slots = self.buckets.iter().flat_map(|bucket| &bucket.0);
        slots.filter(|slot| slot.search.load(Relaxed) >= self.first_valid_search).map(|slot| {
            Board { mover: slot.mover.load(Relaxed), opponent: slot.opponent.load(Relaxed) }
        })
    }

    #[inline(always)]
    pub fn prefetch(&self, kernel: impl Kernel, board: Board) {
        let bucket: *const Bucket<WORDS> = self.bucket(board);
        for line in 0..size_of::<Bucket<WORDS>>() / CACHE_LINE_BYTES {
            kernel.prefetch(bucket.wrapping_byte_add(line * CACHE_LINE_BYTES));
        }
    }

    /// The board's content, unless it is missing or another thread is writing it just then.
    #[inline(always)]
    pub fn get(&self, board: Board) -> Option<C> {
        for slot in &self.bucket(board).0 {
            let sequence = slot.sequence.load(Acquire);
            if self.holds(slot, board) {
                let mut words = [0; WORDS];
                for (word, stored) in words.iter_mut().zip(&slot.content) {
                    *word = stored.load(Relaxed);
                }
                fence(Acquire);
                let is_whole = sequence % 2 == 0 && slot.sequence.load(Relaxed) == sequence;
                return if is_whole { Some(cast(words)) } else { None };
            }
        }
        None
    }

    /// Stores a board's content, unless another thread is writing the same slot just then.
    #[inline(always)]
    pub fn put(&self, board: Board, content: C) {
        let [first, second] = &self.bucket(board).0;
        let prefers_first = self.holds(first, board)
            || !self.holds(second, board) && self.worth(first) <= self.worth(second);
        let slot = if prefers_first { first } else { second };

        let sequence = slot.sequence.load(Relaxed) & !1;
        if slot.sequence.compare_exchange(sequence, sequence + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let content = if self.holds(slot, board) {
            content.replacing(slot.content[0].load(Relaxed))
        } else {
            Some(content)
        };
        if let Some(content) = content {
            slot.mover.store(board.mover, Relaxed);
            slot.opponent.store(board.opponent, Relaxed);
            for (stored, word) in slot.content.iter().zip(cast::<_, [u64; WORDS]>(content)) {
                stored.store(word, Relaxed);
            }
        }
        slot.search.store(self.search, Relaxed);
        slot.sequence.store(sequence.wrapping_add(2), Release);
    }

    #[inline(always)]
    fn bucket(&self, board: Board) -> &Bucket<WORDS> {
        let index = (u128::from(board.key()) * self.buckets.len() as u128) >> 64;
        &self.buckets[index as usize]
    }

    #[inline(always)]
    fn holds(&self, slot: &Slot<WORDS>, board: Board) -> bool {
        slot.mover.load(Relaxed) == board.mover
            && slot.opponent.load(Relaxed) == board.opponent
            && slot.search.load(Relaxed) >= self.first_valid_search
    }

    /// How much it would hurt to lose a slot's content.
    #[inline(always)]
    fn worth(&self, slot: &Slot<WORDS>) -> i64 {
        let search = slot.search.load(Relaxed);
        if search < self.first_valid_search {
            return i64::MIN;
        }
        i64::from(C::work(slot.content[0].load(Relaxed)))
            - i64::from(self.search - search) * i64::from(WORK_LOST_PER_SEARCH)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: Board = Board { mover: 1, opponent: 2 };

    /// Its first number is its work, and only more work replaces it.
    type Numbers = [u64; 13];

    impl Content for Numbers {
        fn work(head: u64) -> u32 {
            head as u32
        }

        fn replacing(self, head: u64) -> Option<Numbers> {
            (self[0] > head).then_some(self)
        }
    }

    fn one_bucket() -> Slots<Numbers, 13> {
        Slots::new(0).unwrap()
    }

    #[test]
    fn a_full_bucket_loses_the_least_work_and_old_work_counts_less() {
        let (mut slots, board) = (one_bucket(), |mover| Board { mover, ..BOARD });
        let kept = |slots: &Slots<Numbers, 13>| [4, 8, 16].map(|it| slots.get(board(it)));
        for (mover, work) in [(4, 5), (8, 3), (16, 1), (4, 2)] {
            slots.put(board(mover), [work; 13]);
        }
        assert_eq!(kept(&slots), [Some([5; 13]), None, Some([1; 13])]);
        (0..2).for_each(|_| slots.begin_search());
        slots.put(board(16), [2; 13]);
        slots.put(board(8), [0; 13]);
        assert_eq!(kept(&slots), [None, Some([0; 13]), Some([2; 13])]);
    }

    #[test]
    fn clearing_forgets_even_when_the_counter_wraps() {
        let mut slots = one_bucket();
        slots.search = u32::MAX - 2;
        for _ in 0..5 {
            slots.put(BOARD, [0; 13]);
            assert!(slots.get(BOARD).is_some());
            slots.clear();
            assert_eq!(slots.get(BOARD), None);
        }
    }

    #[test]
    fn threads_that_fight_over_one_bucket_never_read_a_mixed_content() {
        let slots = one_bucket();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for round in 0..100_000 {
                        let board = |mover| Board { mover, opponent: 1 << 40 };
                        slots.put(board(round % 5), [round % 5; 13]);
                        let found = slots.get(board(round % 3));
                        assert!(found.is_none_or(|found| found == [round % 3; 13]));
                    }
                });
            }
        });
    }
}
