//! The transposition table: the bounds and best moves that the depth-first search has found.

use bytemuck::{Pod, Zeroable, cast};

use super::draft::{Draft, Selectivity};
use super::node::Window;
use super::slots::{Content, Slots};
use crate::board::{Board, Square};
use crate::eval::MAX_SCORE;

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

    /// Whether it is from a search to the end of the game.
    pub fn reaches_the_end(self) -> bool {
        self.rank >= Draft::Selective(Selectivity::LOWEST).rank()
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

impl Content for Entry {
    #[inline(always)]
    fn work(head: u64) -> u32 {
        cast::<_, Entry>(head).work.into()
    }

    #[inline(always)]
    fn replacing(self, head: u64) -> Option<Entry> {
        Some(cast::<_, Entry>(head).merged(self))
    }
}

pub(super) type Table = Slots<Entry, 1>;

impl Table {
    pub fn boards_with_best_moves(&self) -> impl Iterator<Item = Board> {
        self.boards().filter(|&board| {
            self.get(board).and_then(|entry| entry.best_move_by(Draft::Exact)).is_some()
        })
    }
}

#[cfg(test)]
mod tests {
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
}
