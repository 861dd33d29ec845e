//! Owns the search's memory and threads, and sets them to work on a position.

use std::io;
use std::num::NonZeroUsize;
use std::time::Duration;

use super::clock::Budget;
use super::deepening::{self, Request};
use super::probcut::{AGGRESSIVE_SIGMAS, CAREFUL_SIGMAS};
use super::stop::StopCondition;
use super::table::Table;
use super::team::Team;
use super::worker::{Caches, Shared, Worker};
use super::{Analysis, Certainty, Limits, Pace, SearchKernel, Stop, split};
use crate::board::Position;
use crate::eval::{Score, Weights};
use crate::util::clock::Instant;
use crate::util::threads::Helpers;

pub(crate) struct Searcher {
    table: Table,
    /// One for each thread.
    caches: Vec<Caches>,
    /// All threads but the caller's.
    helpers: Option<Helpers>,
}

impl Searcher {
    /// A searcher that runs on its caller's thread alone.
    pub fn new(table_bytes: usize) -> io::Result<Searcher> {
        Ok(Searcher {
            table: Table::new(table_bytes)?,
            caches: vec![Caches::new()?],
            helpers: None,
        })
    }

    /// Starts as many helpers as it takes to have `threads` in all.
    pub fn with_threads(mut self, threads: NonZeroUsize) -> io::Result<Searcher> {
        if let Some(count) = NonZeroUsize::new(threads.get() - 1) {
            self.caches = (0..threads.get()).map(|_| Caches::new()).collect::<io::Result<_>>()?;
            self.helpers = Some(Helpers::start(count)?);
        }
        Ok(self)
    }

    pub fn claim_memory(&mut self) {
        self.table.claim_memory();
    }

    /// Forgets everything that could change a later result or its node count.
    pub fn clear(&mut self) {
        self.table.clear();
        self.caches.iter_mut().for_each(|caches| caches.leaves.clear());
    }

    /// Searches a position. Every search of one `Searcher` must use the same weights.
    pub fn search(
        &mut self,
        (kernel, weights): (impl SearchKernel, Weights),
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        pace: &mut Pace,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let (started, board) = (Instant::now(), position.board());
        let moves = kernel.moves(board);
        if moves == 0 && kernel.moves(board.passed()) == 0 {
            return finished_game(position, limits);
        }
        let budget = Budget::new(limits, board.empties(), moves.count_ones() > 1, pace);
        let after_pass = moves == 0;
        let board = if after_pass { board.passed() } else { board };
        let iterations = deepening::iterations(board.empties(), limits);
        let needs_help = iterations.iter().any(|&draft| split::is_large(board, draft));
        let request =
            Request { position: *position, board, after_pass, limits, iterations, budget, started };

        self.table.begin_search();
        let deadline = budget.maximum.and_then(|maximum| started.checked_add(maximum));
        let shared = &Shared {
            table: &self.table,
            weights,
            fitted: weights.fitted(),
            midgame_sigmas: if request.is_careful() { CAREFUL_SIGMAS } else { AGGRESSIVE_SIGMAS },
            team: Team::new(self.caches.len()),
            stop_condition: StopCondition::new(stop, deadline, limits.nodes),
        };
        let (own_caches, helper_caches) = self.caches.split_first_mut().expect("there is a thread");
        let mut worker = Worker::new(kernel, shared, own_caches, 0);
        let mut analysis = match &self.helpers {
            Some(helpers) if needs_help => {
                let tasks = helper_caches.iter_mut().zip(1..).map(|(caches, thread)| {
                    move || Worker::new(kernel, shared, caches, thread).help_until_dismissed()
                });
                helpers.run_beside(tasks, || {
                    let _dismissal = HelperGuard(shared);
                    worker.deepen(&request, progress)
                })
            }
            _ => worker.deepen(&request, progress),
        };
        worker.poll();
        (analysis.nodes, analysis.elapsed) = (shared.stop_condition.nodes(), started.elapsed());
        if let (Some(_), Some(allowed)) = (limits.clock, budget.maximum) {
            pace.record_search(board.empties(), analysis.nodes, analysis.elapsed, allowed);
        }
        analysis
    }
}

/// Sends the helper threads back to sleep, even in the middle of their work if the caller's thread
/// panics.
struct HelperGuard<'a>(&'a Shared<'a>);

impl Drop for HelperGuard<'_> {
    fn drop(&mut self) {
        self.0.stop_condition.abort();
        self.0.team.dismiss();
    }
}

fn finished_game(position: &Position, limits: &Limits) -> Analysis {
    let score = Score::from_discs(position.board().final_margin());
    Analysis {
        position: *position,
        score,
        certainty: Certainty::Exact,
        lines: Vec::new(),
        bounds: (score, score),
        depth: 0,
        nodes: 1,
        elapsed: Duration::ZERO,
        lists_moves: limits.multipv.is_some(),
    }
}
