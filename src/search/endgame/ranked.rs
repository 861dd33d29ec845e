//! From 7 empties: moves are ranked by the likely cost of their proofs, and results are cached.

use arrayvec::ArrayVec;

use super::ranker::{Candidate, Ranker, Tier};
use super::{MAX_LEAF_EMPTIES, MAX_SHALLOW_EMPTIES, NO_MOVE, SearchKernel, stability_cut};
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Board, count, squares};
use crate::search::worker::Worker;

/// From here up, the fuller ranking saves more than it costs.
const MIN_FULL_EMPTIES: i32 = 9;
/// Room for every move, and as many 16-bit costs as fill a vector register.
const SLOTS: usize = 16;
const _: () = assert!(MAX_LEAF_EMPTIES as usize <= SLOTS);

impl<K: SearchKernel> Worker<'_, K> {
    /// Whether the mover, whose legal moves are `moves`, scores above `threshold`.
    #[inline(always)]
    pub(in crate::search) fn solve_leaf(
        &mut self,
        board: Board,
        moves: Bitboard,
        threshold: i32,
    ) -> i32 {
        if board.empties() > MAX_SHALLOW_EMPTIES {
            self.solve_ranked(board, moves, threshold)
        } else {
            self.solve_shallow(board, moves, threshold)
        }
    }

    fn solve_ranked(&mut self, board: Board, moves: Bitboard, threshold: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves == 0 {
                    let replies = self.kernel.moves(board.passed());
                    return if replies == 0 {
                        board.final_margin()
                    } else {
                        -self.solve_ranked(board.passed(), replies, -threshold)
                    };
                }
                if let Some(bound) = stability_cut(board, threshold) {
                    return bound;
                }

                // Few look-ups succeed, so the moves are ranked while the slot is on its way.
                self.caches.leaves.prefetch(self.kernel, board);
                let mut ranking = Ranking::new();
                if board.empties() < MIN_FULL_EMPTIES {
                    ranking.fill(self.kernel, self.ranker, board, moves, Tier::Light, threshold);
                } else {
                    ranking.fill(self.kernel, self.ranker, board, moves, Tier::Full, threshold);
                }
                if let Some(bound) = self.caches.leaves.get(board, threshold) {
                    return bound;
                }

                let mut best = NO_MOVE;
                for _ in 0..count(moves) {
                    let Candidate { child, replies, .. } = ranking.take_cheapest();
                    best = best.max(-self.solve_leaf(child, replies, -threshold));
                    if best > threshold {
                        break;
                    }
                }
                self.caches.leaves.put(board, threshold, best);
                best
            },
        )
    }
}

/// Moves to be taken cheapest first. The first usually cuts, so they are not sorted.
struct Ranking {
    candidates: ArrayVec<Candidate, SLOTS>,
    /// With the index in the low bits, the cheapest move is found without a branch.
    costs: [i16; SLOTS],
    cheapest: i16,
}

impl Ranking {
    #[inline(always)]
    fn new() -> Ranking {
        Ranking { candidates: ArrayVec::new(), costs: [i16::MAX; SLOTS], cheapest: i16::MAX }
    }

    /// Three short loops, since the CPU overlaps their rounds far better than those of a long one.
    #[inline(always)]
    fn fill(
        &mut self,
        kernel: impl Kernel,
        ranker: Ranker,
        board: Board,
        moves: Bitboard,
        tier: Tier,
        threshold: i32,
    ) {
        for square in squares(moves) {
            self.candidates.push(Candidate {
                square,
                child: kernel.play(board, square),
                replies: 0,
            });
        }
        for candidate in &mut self.candidates {
            candidate.replies = kernel.moves(candidate.child);
        }
        if self.candidates.len() == 1 {
            self.cheapest = 0;
            return;
        }
        let mut cheapest = i16::MAX;
        for (index, (candidate, cost)) in self.candidates.iter().zip(&mut self.costs).enumerate() {
            *cost = (ranker.cost(kernel, *candidate, tier, threshold) * SLOTS as i32 + index as i32)
                as i16;
            cheapest = cheapest.min(*cost);
        }
        self.cheapest = cheapest;
    }

    #[inline(always)]
    fn take_cheapest(&mut self) -> Candidate {
        if self.cheapest == i16::MAX {
            self.cheapest = self.costs.into_iter().fold(i16::MAX, i16::min);
        }
        let index = std::mem::replace(&mut self.cheapest, i16::MAX) as usize % SLOTS;
        self.costs[index] = i16::MAX;
        self.candidates[index]
    }
}
