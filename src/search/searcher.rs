//! Owns the search's memory, and starts and ends its threads.

use std::io;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use super::SearchKernel;
use super::clock::Budget;
use super::deepening::Request;
use super::probcut::MIDGAME_SIGMAS;
use super::split::Team;
use super::table::Table;
use super::worker::{Alarm, Caches, Shared, Worker};
use super::{Analysis, Certainty, Limits, Stop};
use crate::board::Board;
use crate::eval::{Score, Weights};

/// Helper threads start once a search has done this many nodes; smaller ones would only wait.
const NODES_BEFORE_HELPERS: u64 = 1000;

pub(crate) struct Searcher {
    table: Table,
    /// One for each thread.
    caches: Vec<Caches>,
}

impl Searcher {
    pub fn new(table_bytes: usize, threads: NonZeroUsize) -> io::Result<Searcher> {
        let caches = (0..threads.get()).map(|_| Caches::new()).collect::<io::Result<_>>()?;
        Ok(Searcher { table: Table::new(table_bytes)?, caches })
    }

    pub fn claim_memory(&mut self) {
        self.table.claim_memory();
    }

    /// Forgets everything that could change a later result or its node count.
    pub fn clear(&mut self) {
        self.table.clear();
        self.caches.iter_mut().for_each(|caches| caches.leaves.clear());
    }

    /// Searches a board. Every search of one `Searcher` must use the same weights.
    pub fn search(
        &mut self,
        (kernel, weights): (impl SearchKernel, Weights),
        board: Board,
        limits: &Limits,
        stop: &Stop,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let started = Instant::now();
        let moves = kernel.moves(board);
        if moves == 0 && kernel.moves(board.passed()) == 0 {
            return finished_game(board);
        }
        let budget = Budget::new(limits, board.empties(), moves.count_ones() > 1);
        let after_pass = moves == 0;
        let board = if after_pass { board.passed() } else { board };
        let request = Request { board, after_pass, limits, budget, started };

        self.table.begin_search();
        let deadline = budget.maximum.and_then(|maximum| started.checked_add(maximum));
        let shared = &Shared {
            table: &self.table,
            weights,
            midgame_sigmas: MIDGAME_SIGMAS,
            team: Team::new(self.caches.len()),
            alarm: Alarm::new(stop, deadline, limits.nodes),
        };
        let (own_caches, helper_caches) = self.caches.split_first_mut().expect("there is a thread");
        let mut waiting_helpers = helper_caches.iter_mut().zip(1..);

        let mut analysis = std::thread::scope(|scope| {
            let _dismissal = Dismissal(&shared.team);
            let mut worker = Worker::new(kernel, shared, own_caches, 0);
            let analysis = worker.deepen(&request, |analysis| {
                progress(analysis);
                while analysis.nodes >= NODES_BEFORE_HELPERS
                    && !analysis.is_exact()
                    && let Some((caches, seat)) = waiting_helpers.next()
                {
                    let help =
                        move || Worker::new(kernel, shared, caches, seat).help_until_dismissed();
                    if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, help) {
                        log::warn!("searching without thread {seat}: {error}");
                    }
                }
            });
            worker.poll();
            analysis
        });
        (analysis.nodes, analysis.elapsed) = (shared.alarm.nodes(), started.elapsed());
        analysis
    }
}

/// Ends the helper threads even if the caller's progress callback panics.
struct Dismissal<'a>(&'a Team);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.dismiss();
    }
}

fn finished_game(board: Board) -> Analysis {
    let score = Score::from_discs(board.final_margin());
    Analysis {
        score,
        certainty: Certainty::Exact,
        lines: Vec::new(),
        bounds: (score, score),
        depth: 0,
        nodes: 1,
        elapsed: Duration::ZERO,
    }
}
