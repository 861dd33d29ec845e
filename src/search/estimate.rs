//! The horizon of the midgame search: static evaluations and the ply just above them.

use super::SearchKernel;
use super::evaluation_cache::StaticEval;
use super::node::{INFINITY, Window, clamp_estimate};
use super::worker::{Part, Worker};
use crate::board::{Bitboard, Board};
use crate::eval::fitted::Fitted;
use crate::eval::{DISC, Weights};

/// The best of several noisy evaluations tends to be the luckiest. The last ply therefore mixes in
/// this percentage of the position's own evaluation, which has a different error.
pub(crate) const OWN_PERCENT: i32 = 33;

impl<K: SearchKernel> Worker<'_, K> {
    /// Starts to load what [`Worker::estimate`] will look up first.
    #[inline(always)]
    pub fn prefetch_estimate(&self, board: Board) {
        self.caches.evaluations.prefetch(self.kernel, board);
    }

    /// The static score of any board. The caller counts the node.
    #[inline(always)]
    pub fn estimate(&mut self, board: Board) -> i32 {
        self.evaluate(board).score
    }

    #[inline(always)]
    fn evaluate(&mut self, board: Board) -> StaticEval {
        if let Some(value) = self.caches.evaluations.get(board) {
            return value;
        }
        let (kernel, weights, fitted) = (self.kernel, self.shared.weights, self.shared.fitted);
        let value = kernel.enter(
            #[inline(always)]
            move || static_eval(kernel, weights, fitted, board),
        );
        self.caches.evaluations.put(board, value);
        value
    }

    /// Searches the last ply. Such a search is too small to be worth a place in the table.
    #[inline(always)]
    pub fn search_last_ply(&mut self, board: Board, mut moves: Bitboard, window: Window) -> i32 {
        let (own, bias) = (self.estimate(board), self.last_ply_bias(board.empties()));
        let mut best = -INFINITY;
        while moves != 0 {
            let square = self.history.best_move(board, moves);
            moves ^= square.bit();
            self.count_nodes(Part::Evaluated, 1);
            best =
                best.max(last_ply_score(own, self.evaluate(self.kernel.play(board, square)), bias));
            self.history.record(board, square, best >= window.beta);
            if best >= window.beta {
                break;
            }
        }
        best
    }

    /// The score of a board after a root move, in a search of depth 1. It is not blended with the
    /// root's own evaluation, which would only shrink the differences between the root's moves.
    pub fn score_horizon(&mut self, board: Board) -> i32 {
        self.count_nodes(Part::Evaluated, 1);
        let StaticEval { score, is_final } = self.evaluate(board);
        let bias = self.last_ply_bias(board.empties() + 1);
        if is_final { score } else { clamp_estimate(score + bias) }
    }

    #[inline(always)]
    fn last_ply_bias(&self, empties: i32) -> i32 {
        self.shared.fitted.biases.of_last_ply[empties as usize].into()
    }
}

/// The score that a search gives a board at its horizon.
#[inline(always)]
pub(crate) fn static_score(kernel: impl SearchKernel, weights: Weights, board: Board) -> i32 {
    static_eval(kernel, weights, weights.fitted(), board).score
}

#[inline(always)]
fn static_eval(
    kernel: impl SearchKernel,
    weights: Weights,
    fitted: &Fitted,
    board: Board,
) -> StaticEval {
    // The evaluator learned only from positions in which the mover has a move.
    let (mut turn, mut moves, mut sign) = (board, kernel.moves(board), 1);
    if moves == 0 {
        (turn, moves, sign) = (board.passed(), kernel.moves(board.passed()), -1);
    }
    if moves == 0 {
        return StaticEval { score: board.final_margin() * DISC, is_final: true };
    }
    let bias = fitted.biases.of_static[board.empties() as usize];
    let score = weights.evaluate(kernel, turn, moves) - i32::from(bias);
    StaticEval { score: sign * clamp_estimate(score), is_final: false }
}

/// The score of a move on the last ply. The result of a finished game stands as it is.
#[inline(always)]
fn last_ply_score(own: i32, child: StaticEval, bias: i32) -> i32 {
    if child.is_final {
        return -child.score;
    }
    let blend = (own * OWN_PERCENT - child.score * (100 - OWN_PERCENT)).div_euclid(100);
    clamp_estimate(blend - bias)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::MAX_SCORE;

    /// A cut at the first good enough move is sound only if a better move never blends to less.
    #[test]
    fn the_last_ply_keeps_the_order_of_moves_and_invents_no_wipe_out() {
        let after = |score: i32, is_final| StaticEval { score: -score, is_final };
        for (own, bias) in [(1 - MAX_SCORE, 80), (-1, 0), (250, 30), (MAX_SCORE - 1, -80)] {
            let scores: Vec<i32> = (1 - MAX_SCORE..MAX_SCORE)
                .map(|score| last_ply_score(own, after(score, false), bias))
                .collect();
            assert!(scores.is_sorted());
            assert!(scores.iter().all(|score| score.abs() < MAX_SCORE));
            assert_eq!(last_ply_score(own, after(5000, true), bias), 5000);
        }
        assert_eq!(last_ply_score(100, after(200, false), 7), 160);
    }
}
