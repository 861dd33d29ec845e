//! The horizon of the midgame search: static evaluations and the ply just above them.

use std::io;

use super::window::{INFINITY, Window};
use super::worker::Worker;
use crate::board::{Bitboard, Board};
use crate::eval::{DISC, NetworkKernel};
use crate::memory::LargeArray;

const CACHE_ENTRIES: usize = 1 << 16;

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

impl<K: NetworkKernel> Worker<'_, K> {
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
        let mut best = -INFINITY;
        while moves != 0 {
            let square = self.history.favourite(board, moves);
            moves ^= square.bit();
            self.nodes += 1;
            best = best.max(-self.estimate(self.kernel.play(board, square)));
            self.history.record(board, square, best >= window.beta);
            if best >= window.beta {
                break;
            }
        }
        best
    }
}
