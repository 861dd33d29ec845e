//! From 7 empties: moves are ranked by the replies that they leave, and results are cached.

use super::ranker::{Candidate, Tier};
use super::{MAX_LEAF_EMPTIES, MAX_SHALLOW_EMPTIES, NO_MOVE, stability_cut};
use crate::board::{Bitboard, Board, CORNERS, Square, count, squares, with_neighbours};
use crate::eval::{DISC, NetworkKernel};
use crate::search::worker::Worker;

#[inline(always)]
pub(in crate::search) fn square_value(square: Square) -> i32 {
    i32::from(CORNERS >> square.index() & 1 != 0)
}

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
        const SLOTS: usize = MAX_LEAF_EMPTIES as usize + 1;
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
            let cost = Candidate { square, child, replies, margin }.cost(
                self.kernel,
                self.ranks,
                tier,
                bar,
            );
            children[index % SLOTS] = (child, replies);
            costs[index % SLOTS] = (cost * SLOTS as i32 + index as i32) as i16;
        }
        if board.empties() >= knob!(LETC, 99) {
            for &(child, _) in &children[..count(moves) as usize] {
                if let Some(reply) = self.caches.leaves.get(child, -bar)
                    && -reply > bar
                {
                    return -reply;
                }
            }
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
