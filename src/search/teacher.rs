//! The search behind self-play, whose scores become a network's labels.
//!
//! It asks for millions of small searches in a row, each of a position that the one before has
//! already looked at. So there is no deepening: the table orders the moves, and the last score
//! places the window.

use super::SearchKernel;
use super::draft::Draft;
use super::node::{Node, NodeState};
use super::window::{INFINITY, Window, nearest_score};
use super::worker::Worker;
use crate::board::{Board, Square};
use crate::eval::DISC;

/// The first window reaches so far to either side of the guess. It is an even number of discs.
const ASPIRATION: i32 = 2 * DISC;

/// Searches the positions of one game. The mover must have a move in each.
pub(crate) struct Teacher<'w, 'a, K>(pub(super) &'w mut Worker<'a, K>);

impl<K: SearchKernel> Teacher<'_, '_, K> {
    /// The mover's score without a search.
    pub fn glance(&mut self, board: Board) -> i32 {
        self.0.estimate(board)
    }

    /// The best move and its score at a depth that is less than the empties.
    pub fn estimate(&mut self, board: Board, depth: u8, guess: i32) -> (Square, i32) {
        self.best_move(board, Draft::Plies(depth), guess)
    }

    /// A best move and its exact score.
    pub fn solve(&mut self, board: Board, guess: i32) -> (Square, i32) {
        self.best_move(board, Draft::Exact, guess)
    }

    fn best_move(&mut self, board: Board, draft: Draft, guess: i32) -> (Square, i32) {
        let (guess, mut reach) = (nearest_score(guess, draft), ASPIRATION);
        let (mut alpha, mut beta) = (guess - reach, guess + reach);
        loop {
            let window = Window { alpha: alpha.max(-INFINITY), beta: beta.min(INFINITY) };
            let NodeState { best_move, best_score, .. } = self.search(board, draft, window);
            reach *= 2;
            if best_score <= window.alpha {
                alpha = best_score - reach;
            } else if best_score >= window.beta {
                beta = best_score + reach;
            } else {
                return (best_move, best_score);
            }
        }
    }

    fn search(&mut self, board: Board, draft: Draft, window: Window) -> NodeState {
        let worker = &mut *self.0;
        let node = Node::new(board, draft, window);
        let searched = worker.kernel.enter(
            #[inline(always)]
            move || {
                worker.search_moves(
                    node,
                    worker.kernel.moves(board),
                    worker.shared.table.get(board),
                )
            },
        );
        searched.expect("nothing stops a teacher")
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use crate::board::kernel::{Kernel, Portable};
    use crate::board::{Move, Position, Side};
    use crate::eval::{DISC, Evaluator, MAX_SCORE};
    use crate::search::Gauge;
    use crate::testing::{minimax, random_board, seeded};

    #[test]
    fn a_solved_move_and_its_score_are_right_whatever_the_guess() {
        let (evaluator, mut random) = (Evaluator::network(), seeded(31));
        let mut gauge = Gauge::new(Portable, evaluator.weights()).unwrap();
        let boards: Vec<_> =
            (0..300).map(|round| random_board(&mut random, 1 + round % 8)).collect();
        for board in boards.into_iter().filter(|&board| Portable.moves(board) != 0) {
            let guess = random.random_range(-MAX_SCORE..=MAX_SCORE);
            let (square, score) = gauge.with_teacher(|mut teacher| teacher.solve(board, guess));
            let position = Position::from_board(board, Side::Black);
            assert_eq!(score, minimax(position) * DISC, "{board:x?}");
            assert_eq!(score, -minimax(position.play(Move::Place(square)).unwrap()) * DISC);
        }
    }
}
