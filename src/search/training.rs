//! The searches behind learning: the measurements from which `outflank calibrate` fits its numbers,
//! and the [`Teacher`] whose scores become the labels of self-play.

use std::io;

use super::SearchKernel;
use super::draft::Draft;
use super::endgame::ranker::Candidate;
use super::node::{Node, Window, search_around};
use super::probcut::AGGRESSIVE_SIGMAS;
use super::stop::StopCondition;
use super::table::Table;
use super::team::Team;
use super::worker::{Caches, Shared, Worker};
use crate::board::{Board, Square, squares};
use crate::eval::{DISC, Weights};

/// ProbCut's caution while measuring. It is high, so that the margins in use hardly distort the
/// measurements from which new margins are fitted.
const CAUTIOUS_SIGMAS: i32 = 200;
const TABLE_BYTES: usize = 2 << 20;

/// What it took to find out whether one move is above a threshold.
#[derive(Clone, Copy)]
pub(crate) struct ProofCost {
    pub candidate: Candidate,
    /// The evaluator's score for the move, less the threshold.
    pub margin: i32,
    pub is_above: bool,
    pub nodes: u64,
}

/// A single-threaded search that starts afresh for every question.
pub(crate) struct TrainingSearch<'a, K> {
    pub kernel: K,
    pub weights: Weights<'a>,
    table: Table,
    caches: Caches,
}

impl<'a, K: SearchKernel> TrainingSearch<'a, K> {
    pub fn new(kernel: K, weights: Weights<'a>) -> io::Result<Self> {
        let tables = Table::new(TABLE_BYTES).and_then(|table| Ok((table, Caches::new()?)));
        let (table, caches) = tables.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot allocate the tables: {error}"))
        })?;
        Ok(TrainingSearch { kernel, weights, table, caches })
    }

    /// Proves whether the mover of `board` scores above `threshold`, an odd number of discs.
    /// Returns the positions in that proof whose mover was shown to be above its own threshold.
    pub fn cut_nodes(&mut self, board: Board, threshold: i32) -> Vec<Board> {
        self.with_worker(|worker| worker.search(board, Draft::Exact, around(threshold)).is_ok());
        self.caches
            .leaves
            .boards_with_lower_bounds()
            .chain(self.table.boards_with_best_moves())
            .collect()
    }

    /// Proves each move to be above or below `threshold`.
    pub fn proofs(&mut self, board: Board, threshold: i32) -> Vec<ProofCost> {
        let kernel = self.kernel;
        let prove = |square| {
            let child = kernel.play(board, square);
            self.with_worker(|worker| {
                let margin = -worker.estimate(child) - threshold * DISC;
                let candidate = Candidate { square, child, replies: kernel.moves(child) };
                let reply = worker.search(child, Draft::Exact, around(-threshold));
                ProofCost {
                    candidate,
                    margin,
                    is_above: reply.is_ok_and(|reply| -reply > threshold * DISC),
                    nodes: worker.nodes,
                }
            })
        };
        squares(kernel.moves(board)).map(prove).collect()
    }

    /// The scores at depths from 0 to `max_depth`, as far as they stop short of the game's end.
    pub fn scores_by_depth(&mut self, board: Board, max_depth: u8) -> Vec<i32> {
        let depths = (0..=max_depth).take_while(|&depth| i32::from(depth) < board.empties());
        self.with_worker(|worker| {
            depths
                .map_while(|depth| match depth {
                    0 => Some(worker.estimate(board)),
                    _ => worker.search(board, Draft::Plies(depth), Window::FULL).ok(),
                })
                .collect()
        })
    }

    pub fn exact_score(&mut self, board: Board) -> i32 {
        self.with_worker(|worker| worker.search(board, Draft::Exact, Window::FULL))
            .expect("nothing stops a measurement")
    }

    /// Runs `play` with a [`Teacher`] whose tables start empty and last for one game.
    pub fn with_teacher<R>(&mut self, play: impl FnOnce(Teacher<K>) -> R) -> R {
        self.with_caution(AGGRESSIVE_SIGMAS, |worker| play(Teacher(worker)))
    }

    fn with_worker<R>(&mut self, ask: impl FnOnce(&mut Worker<K>) -> R) -> R {
        self.with_caution(CAUTIOUS_SIGMAS, ask)
    }

    fn with_caution<R>(&mut self, midgame_sigmas: i32, ask: impl FnOnce(&mut Worker<K>) -> R) -> R {
        self.table.clear();
        self.caches.leaves.clear();
        let (stop, odometer) = Default::default();
        let stop_condition = StopCondition::new(&stop, None, None, &odometer);
        let shared = Shared {
            plan: None,
            table: &self.table,
            weights: self.weights,
            fitted: self.weights.fitted(),
            midgame_sigmas,
            team: Team::new(1),
            stop_condition,
            notebook: None,
            virtual_time: None,
        };
        ask(&mut Worker::new(self.kernel, &shared, &mut self.caches, 0))
    }
}

fn around(threshold: i32) -> Window {
    Window::above((threshold - 1) * DISC, Draft::Exact)
}

/// Searches the positions of one self-play game. The mover must have a move in each.
///
/// Self-play asks for millions of small searches in a row, each of a position that the one before
/// has already looked at. So there is no deepening: the table orders the moves, and the last score
/// places the window.
pub(crate) struct Teacher<'w, 'a, K>(pub(super) &'w mut Worker<'a, K>);

impl<K: SearchKernel> Teacher<'_, '_, K> {
    /// The mover's score without a search.
    pub fn static_score(&mut self, board: Board) -> i32 {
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
        let found = search_around(guess, draft, |window| {
            let searched = self.0.search_every_move(Node::new(board, draft, window));
            searched.map(|state| (state.best_score, state.best_move))
        });
        let (score, square) = found.expect("nothing stops a teacher");
        (square, score)
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use crate::board::kernel::{Kernel, Portable};
    use crate::board::{Move, Position, Side};
    use crate::eval::{DISC, Evaluator, MAX_SCORE};
    use crate::search::TrainingSearch;
    use crate::testing::{minimax, random_board, seeded};

    #[test]
    fn a_solved_move_and_its_score_are_right_whatever_the_guess() {
        let (evaluator, mut random) = (Evaluator::network(), seeded(31));
        let mut search = TrainingSearch::new(Portable, evaluator.weights()).unwrap();
        let boards: Vec<_> =
            (0..300).map(|round| random_board(&mut random, 1 + round % 8)).collect();
        for board in boards.into_iter().filter(|&board| Portable.moves(board) != 0) {
            let guess = random.random_range(-MAX_SCORE..=MAX_SCORE);
            let (square, score) = search.with_teacher(|mut teacher| teacher.solve(board, guess));
            let position = Position::from_board(board, Side::Black);
            assert_eq!(score, minimax(position) * DISC, "{board:x?}");
            assert_eq!(score, -minimax(position.play(Move::Place(square)).unwrap()) * DISC);
        }
    }
}
