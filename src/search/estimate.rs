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
    /// A board's [`tag`], with its score in the low 16 bits.
    entries: LargeArray<u64>,
}

impl EvaluationCache {
    pub fn new() -> io::Result<EvaluationCache> {
        Ok(EvaluationCache { entries: LargeArray::zeroed(CACHE_ENTRIES)? })
    }

    #[inline(always)]
    fn get(&self, board: Board) -> Option<i32> {
        let entry = self.entries[index(board)];
        (entry & !0xffff == tag(board)).then_some((entry as i16).into())
    }

    #[inline(always)]
    fn put(&mut self, board: Board, score: i32) {
        self.entries[index(board)] = tag(board) | u64::from(score as u16);
    }
}

#[inline(always)]
fn index(board: Board) -> usize {
    board.key() as usize % CACHE_ENTRIES
}

/// The key alone would not do: it can be the same for boards that differ only in rows 4 and 8.
#[inline(always)]
fn tag(board: Board) -> u64 {
    (board.key() ^ board.mover) & !0xffff
}

impl<K: SearchKernel> Worker<'_, K> {
    /// Starts to load what [`Worker::estimate`] will look up first.
    #[inline(always)]
    pub fn prefetch_estimate(&self, board: Board) {
        self.kernel.prefetch(&self.caches.evaluations.entries[index(board)]);
    }

    /// The static score of any board. The caller counts the node.
    #[inline(always)]
    pub fn estimate(&mut self, board: Board) -> i32 {
        if let Some(score) = self.caches.evaluations.get(board) {
            return score;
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
        self.caches.evaluations.put(board, score);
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

    #[test]
    fn boards_with_the_same_key_do_not_share_an_evaluation() {
        let board = Board { mover: 0x0810_0000_0000, opponent: 0x1008_0000_0000 };
        let with_h8_and_h4 =
            Board { mover: board.mover | 1 << 63, opponent: board.opponent | 1 << 31 };
        assert_eq!(board.key(), with_h8_and_h4.key());
        let mut cache = EvaluationCache::new().unwrap();
        cache.put(board, -250);
        assert_eq!((cache.get(board), cache.get(with_h8_and_h4)), (Some(-250), None));
    }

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
