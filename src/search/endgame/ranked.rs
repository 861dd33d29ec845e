//! From 7 empties: moves are ranked by the likely cost of their proofs, and results are cached.

use super::ranker::{Candidate, Tier};
use super::{MAX_LEAF_EMPTIES, MAX_SHALLOW_EMPTIES, NO_MOVE, stability_cut};
use crate::board::{Bitboard, Board, count, squares};
use crate::eval::{DISC, NetworkKernel};
use crate::search::worker::Worker;

/// Room for every move, and as many 16-bit costs as fill a vector register.
const SLOTS: usize = 16;
const _: () = assert!(MAX_LEAF_EMPTIES as usize <= SLOTS);

impl<K: NetworkKernel> Worker<'_, K> {
    pub(super) fn solve_ranked(&mut self, board: Board, moves: Bitboard, bar: i32) -> i32 {
        self.kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if moves == 0 {
                    let replies = self.kernel.moves(board.passed());
                    return if replies == 0 {
                        board.final_margin()
                    } else {
                        -self.solve_ranked(board.passed(), replies, -bar)
                    };
                }
                if let Some(bound) = self.caches.leaves.get(board, bar) {
                    return bound;
                }
                if let Some(bound) = stability_cut(board, bar) {
                    return bound;
                }
                let score = self.best_ranked_move(board, moves, bar);
                self.caches.leaves.put(board, bar, score);
                score
            },
        )
    }

    #[inline(always)]
    fn best_ranked_move(&mut self, board: Board, moves: Bitboard, bar: i32) -> i32 {
        let tier = Tier::of(board.empties());
        let children_are_cached = board.empties() > MAX_SHALLOW_EMPTIES + 1;
        let mut children = [(board, 0); SLOTS];
        let mut costs = [i16::MAX; SLOTS];
        for (index, square) in squares(moves).enumerate() {
            let child = self.kernel.play(board, square);
            if children_are_cached {
                self.caches.leaves.prefetch(self.kernel, child);
            }
            let replies = self.kernel.moves(child);
            let margin = if tier == Tier::Evaluated {
                self.nodes += 1;
                -self.estimate(child) - bar * DISC
            } else {
                0
            };
            let cost = Candidate { square, child, replies, margin }.cost(self.kernel, tier, bar);
            children[index % SLOTS] = (child, replies);
            // With the index in the low bits, the cheapest move is found without a branch.
            costs[index % SLOTS] = (cost * SLOTS as i32 + index as i32) as i16;
        }

        let mut best = NO_MOVE;
        let mut left = count(moves);
        loop {
            let index = costs.into_iter().fold(i16::MAX, i16::min) as usize % SLOTS;
            costs[index] = i16::MAX;
            left -= 1;
            let (child, replies) = children[index];
            best = best.max(-self.solve_leaf(child, replies, -bar));
            if (best > bar) | (left == 0) {
                return best;
            }
        }
    }
}
