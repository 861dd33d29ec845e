//! The horizon of the midgame search: static evaluations and the ply just above them.

use std::io;

use super::SearchKernel;
use super::margins::ODD_DEPTH_GAIN;
use super::window::{INFINITY, Window};
use super::worker::Worker;
use crate::board::{Bitboard, Board};
use crate::eval::{DISC, MAX_SCORE};
use crate::memory::LargeArray;

const CACHE_ENTRIES: usize = 1 << 16;
/// The best of several noisy evaluations tends to be the luckiest. The last ply therefore mixes in
/// so many percent of the position's own evaluation, whose error is a different one.
const OWN_PERCENT: i32 = 33;

/// Recent evaluations. Ordering, ProbCut and the next iteration all ask for the same positions.
pub(super) struct EvaluationCache {
    /// The upper 48 bits of a board's key, then its score.
    entries: LargeArray<u64>,
}

impl EvaluationCache {
    pub fn new() -> io::Result<EvaluationCache> {
        Ok(EvaluationCache { entries: LargeArray::zeroed(CACHE_ENTRIES)? })
    }
}

impl<K: SearchKernel> Worker<'_, K> {
    /// Starts to load what [`Worker::estimate`] will look up first.
    #[inline(always)]
    pub fn prefetch_estimate(&self, board: Board) {
        self.kernel
            .prefetch(&self.caches.evaluations.entries[board.key() as usize % CACHE_ENTRIES]);
    }

    /// The static score of any board. The caller counts the node.
    #[inline(always)]
    pub fn estimate(&mut self, board: Board) -> i32 {
        let key = board.key();
        let index = key as usize % CACHE_ENTRIES;
        let entry = self.caches.evaluations.entries[index];
        if entry >> 16 == key >> 16 {
            return i32::from(entry as i16);
        }
        let (kernel, weights) = (self.kernel, self.shared.weights);
        let score = kernel.enter(
            #[inline(always)]
            move || {
                // The evaluator learned only from positions in which the mover has a move.
                let (mut board, mut moves, mut sign) = (board, kernel.moves(board), 1);
                if moves == 0 {
                    (board, moves, sign) = (board.passed(), kernel.moves(board.passed()), -1);
                }
                sign * if moves == 0 {
                    board.final_margin() * DISC
                } else {
                    weights.evaluate(kernel, board, moves)
                }
            },
        );
        self.caches.evaluations.entries[index] = key & !0xffff | u64::from(score as u16);
        score
    }

    /// A search of one ply, which is too small to be worth the table.
    #[inline(always)]
    pub fn search_last_ply(&mut self, board: Board, mut moves: Bitboard, window: Window) -> i32 {
        let own = (self.estimate(board) + ODD_DEPTH_GAIN).min(MAX_SCORE - 1);
        let mut best = -INFINITY;
        while moves != 0 {
            let square = self.history.favourite(board, moves);
            moves ^= square.bit();
            self.nodes += 1;
            best = best.max(blend(own, -self.estimate(self.kernel.play(board, square))));
            self.history.record(board, square, best >= window.beta);
            if best >= window.beta {
                break;
            }
        }
        best
    }
}

/// The score of a move on the last ply. Only a finished game scores a wipe-out, so that stands.
#[inline(always)]
fn blend(own: i32, after_move: i32) -> i32 {
    if after_move.abs() == MAX_SCORE {
        return after_move;
    }
    (own * OWN_PERCENT + after_move * (100 - OWN_PERCENT)).div_euclid(100)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A cut at the first good enough move is sound only if a better move never blends to less.
    #[test]
    fn blending_keeps_the_order_of_moves_and_invents_no_wipe_out() {
        for own in [1 - MAX_SCORE, -1, 0, 250, MAX_SCORE - 1] {
            let scores: Vec<i32> =
                (-MAX_SCORE..=MAX_SCORE).map(|score| blend(own, score)).collect();
            assert!(scores.is_sorted());
            assert_eq!(scores.iter().filter(|score| score.abs() >= MAX_SCORE).count(), 2);
        }
        assert_eq!(blend(100, 200), 167);
    }
}
