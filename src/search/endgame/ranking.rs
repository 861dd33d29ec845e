//! The moves of a small endgame, to be taken cheapest first.
//!
//! Each step is a short loop of its own, since the CPU overlaps their rounds far better than those
//! of a long one.

use arrayvec::ArrayVec;

use super::MAX_LEAF_EMPTIES;
use super::ranker::Candidate;
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Board, squares};

/// Room for every move, and as many 16-bit costs as fill a vector register.
const SLOTS: usize = 16;
const _: () = assert!(MAX_LEAF_EMPTIES as usize <= SLOTS);

/// The first move usually cuts, so they are not sorted.
pub(super) struct Ranking {
    candidates: ArrayVec<Candidate, SLOTS>,
    /// With the index in the low bits, the cheapest move is found without a branch.
    costs: [i16; SLOTS],
    cheapest: i16,
}

impl Ranking {
    #[inline(always)]
    pub fn new() -> Ranking {
        Ranking { candidates: ArrayVec::new(), costs: [i16::MAX; SLOTS], cheapest: i16::MAX }
    }

    #[inline(always)]
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Adds the moves, as yet without their replies.
    #[inline(always)]
    pub fn play(&mut self, kernel: impl Kernel, board: Board, moves: Bitboard) {
        for square in squares(moves) {
            let child = kernel.play(board, square);
            self.candidates.push(Candidate { square, child, replies: 0 });
        }
    }

    #[inline(always)]
    pub fn find_replies(&mut self, kernel: impl Kernel) {
        for candidate in &mut self.candidates {
            candidate.replies = kernel.moves(candidate.child);
        }
    }

    /// Costs must lie within ±2,047, which leaves room for the index.
    #[inline(always)]
    pub fn rank(&mut self, cost_of: impl Fn(Candidate) -> i32) {
        if self.candidates.len() == 1 {
            self.cheapest = 0;
            return;
        }
        let mut cheapest = i16::MAX;
        for (index, (&candidate, cost)) in self.candidates.iter().zip(&mut self.costs).enumerate() {
            *cost = (cost_of(candidate) * SLOTS as i32 + index as i32) as i16;
            cheapest = cheapest.min(*cost);
        }
        self.cheapest = cheapest;
    }

    #[inline(always)]
    pub fn take_cheapest(&mut self) -> Candidate {
        if self.cheapest == i16::MAX {
            self.cheapest = self.costs.into_iter().fold(i16::MAX, i16::min);
        }
        let index = std::mem::replace(&mut self.cheapest, i16::MAX) as usize % SLOTS;
        self.costs[index] = i16::MAX;
        self.candidates[index]
    }
}
