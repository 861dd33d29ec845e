//! Measurements of the search itself, from which `outflank calibrate` fits its numbers.

use std::io;

use super::SearchKernel;
use super::Stop;
use super::draft::Draft;
use super::endgame::ranker::Candidate;
use super::probcut::BRISK_SIGMAS;
use super::stop_condition::StopCondition;
use super::table::Table;
use super::teacher::Teacher;
use super::team::Team;
use super::window::Window;
use super::worker::{Caches, Shared, Worker};
use crate::board::{Board, squares};
use crate::eval::{DISC, Weights};

/// Wide enough that the margins in use hardly bend the measurements for the next ones.
const CAUTIOUS_SIGMAS: i32 = 200;
const TABLE_BYTES: usize = 2 << 20;

/// What it took to find out whether one move is above a threshold.
#[derive(Clone, Copy)]
pub(crate) struct Proof {
    pub candidate: Candidate,
    /// The evaluator's score for the move, less the threshold.
    pub margin: i32,
    pub is_above: bool,
    pub nodes: u64,
}

/// A single-threaded search that starts afresh for every question.
pub(crate) struct Gauge<'a, K> {
    pub kernel: K,
    pub weights: Weights<'a>,
    table: Table,
    caches: Caches,
}

impl<'a, K: SearchKernel> Gauge<'a, K> {
    pub fn new(kernel: K, weights: Weights<'a>) -> io::Result<Self> {
        let tables = Table::new(TABLE_BYTES).and_then(|table| Ok((table, Caches::new()?)));
        let (table, caches) = tables.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot allocate the tables: {error}"))
        })?;
        Ok(Gauge { kernel, weights, table, caches })
    }

    /// The positions in which the mover was shown to be above the threshold, during the proof of
    /// whether the mover of `board` is above `threshold`. The threshold is an odd number of discs.
    pub fn cut_nodes(&mut self, board: Board, threshold: i32) -> Vec<Board> {
        self.with_worker(|worker| worker.search(board, Draft::Exact, around(threshold)).is_ok());
        self.caches
            .leaves
            .boards_with_lower_bounds()
            .chain(self.table.boards_with_best_moves())
            .collect()
    }

    /// Proves each move to be above or below `threshold`.
    pub fn proofs(&mut self, board: Board, threshold: i32) -> Vec<Proof> {
        let kernel = self.kernel;
        let prove = |square| {
            let child = kernel.play(board, square);
            self.with_worker(|worker| {
                let margin = -worker.estimate(child) - threshold * DISC;
                let candidate = Candidate { square, child, replies: kernel.moves(child) };
                let reply = worker.search(child, Draft::Exact, around(-threshold));
                Proof {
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

    /// Lends a teacher for one game.
    pub fn with_teacher<R>(&mut self, play: impl FnOnce(Teacher<K>) -> R) -> R {
        self.with_caution(BRISK_SIGMAS, |worker| play(Teacher(worker)))
    }

    fn with_worker<R>(&mut self, ask: impl FnOnce(&mut Worker<K>) -> R) -> R {
        self.with_caution(CAUTIOUS_SIGMAS, ask)
    }

    fn with_caution<R>(&mut self, midgame_sigmas: i32, ask: impl FnOnce(&mut Worker<K>) -> R) -> R {
        self.table.clear();
        self.caches.leaves.clear();
        let stop = Stop::default();
        let stop_condition = StopCondition::new(&stop, None, None);
        let shared = Shared {
            table: &self.table,
            weights: self.weights,
            fitted: self.weights.fitted(),
            midgame_sigmas,
            team: Team::new(1),
            stop_condition,
        };
        ask(&mut Worker::new(self.kernel, &shared, &mut self.caches, 0))
    }
}

fn around(threshold: i32) -> Window {
    Window::above((threshold - 1) * DISC, Draft::Exact)
}
