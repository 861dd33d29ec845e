//! Owns the search's memory and threads, and sets them to work on a position.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::best_first::{self, Plan, Tree};
use super::deepening::{ALWAYS_SOLVED_EMPTIES, Request};
use super::probcut::{AGGRESSIVE_SIGMAS, CAREFUL_SIGMAS};
use super::stop::StopCondition;
use super::table::Table;
use super::team::Team;
use super::virtual_time::VirtualTime;
use super::worker::{Caches, Shared, Worker};
use super::{Analysis, Certainty, Claim, Goal, Limits, Notebook, Pace, SearchKernel, Stop, split};
use crate::board::Position;
use crate::eval::{Score, Weights};
use crate::util::threads::Helpers;

pub(crate) struct Searcher {
    table: Table,
    /// Without one, every search is depth first.
    tree: Option<Tree>,
    /// One for each thread.
    caches: Vec<Caches>,
    /// All threads but the caller's.
    helpers: Option<Helpers>,
    odometer: Arc<AtomicU64>,
}

/// What one search works with.
pub(crate) struct Means<'a, K> {
    pub kernel: K,
    pub weights: Weights<'a>,
    pub notebook: Option<&'a Notebook>,
    pub stop: &'a Stop,
    /// If there is one, the threads take turns by it. It must have a clock for each of them.
    pub virtual_time: Option<&'a VirtualTime>,
}

impl Searcher {
    /// A searcher that runs on its caller's thread alone.
    pub fn new(table_bytes: usize) -> io::Result<Searcher> {
        Ok(Searcher {
            table: Table::new(table_bytes)?,
            tree: None,
            caches: vec![Caches::new()?],
            helpers: None,
            odometer: Arc::default(),
        })
    }

    /// Lets it search best first, in a tree of this size.
    pub fn with_tree(self, bytes: usize) -> io::Result<Searcher> {
        Ok(Searcher { tree: Some(Tree::new(bytes)?), ..self })
    }

    /// Starts as many helpers as it takes to have `threads` in all.
    pub fn with_threads(mut self, threads: NonZeroUsize) -> io::Result<Searcher> {
        if let Some(count) = NonZeroUsize::new(threads.get() - 1) {
            self.caches = (0..threads.get()).map(|_| Caches::new()).collect::<io::Result<_>>()?;
            self.helpers = Some(Helpers::start(count)?);
        }
        Ok(self)
    }

    pub fn threads(&self) -> usize {
        self.caches.len()
    }

    /// The most nodes that a search can be given and still be best first.
    pub fn most_best_first_nodes(&self) -> f64 {
        self.tree.as_ref().map_or(0.0, best_first::most_nodes)
    }

    /// Whether a search of the position within these limits would begin best first.
    pub fn is_best_first(
        &self,
        weights: Weights,
        position: &Position,
        limits: &Limits,
        pace: &Pace,
    ) -> bool {
        let plan = |tree| {
            Plan::new(
                &Request::new(position, limits, pace),
                weights,
                self.threads(),
                tree,
                &self.table,
            )
        };
        !position.is_over() && self.tree.as_ref().and_then(plan).is_some()
    }

    pub fn claim_memory(&mut self) {
        self.table.claim_memory();
        self.tree.iter_mut().for_each(Tree::claim_memory);
    }

    /// Forgets everything that could change a later result or its node count.
    pub fn clear(&mut self) {
        self.table.clear();
        self.tree.iter_mut().for_each(Tree::clear);
        self.caches.iter_mut().for_each(|caches| caches.leaves.clear());
    }

    /// The nodes of the search that is under way, or of the last one. Any thread may read it.
    pub fn odometer(&self) -> &Arc<AtomicU64> {
        &self.odometer
    }

    /// Searches a position. Every search of one `Searcher` must use the same weights.
    pub fn search<K: SearchKernel>(
        &mut self,
        means: Means<K>,
        position: &Position,
        limits: &Limits,
        pace: &mut Pace,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        if position.is_over() {
            return finished_game(position, limits);
        }
        let request = Request::new(position, limits, pace);
        let mut analysis = self.run(means, &request, |worker| worker.answer(&request, progress));
        (analysis.nodes, analysis.elapsed) =
            (self.odometer.load(Relaxed), request.started.elapsed());
        if let (Some(_), Some(allowed)) = (limits.clock, request.budget.maximum) {
            pace.record_search(request.board.empties(), analysis.nodes, analysis.elapsed, allowed);
        }
        analysis
    }

    /// Up to `count` claims that would complete a proof, unless the planning was stopped, and the
    /// nodes that it took. `means` must have a notebook.
    pub fn plan<K: SearchKernel>(
        &mut self,
        means: Means<K>,
        position: &Position,
        limits: &Limits,
        count: NonZeroUsize,
    ) -> (Option<Vec<Claim>>, u64) {
        if position.empties() <= ALWAYS_SOLVED_EMPTIES || position.is_over() {
            return (Some(Vec::new()), 0);
        }
        let limits = Limits { depth: None, clock: None, ..*limits };
        let limits = if limits.goal == Goal::BestMove {
            Limits { goal: Goal::Exact, ..limits }
        } else {
            limits
        };
        let (request, level) = Request::new(position, &limits, &Pace::default()).guessing();
        let claims = self.run(means, &request, |worker| worker.plan(&request, level, count));
        (claims.ok(), self.odometer.load(Relaxed))
    }

    /// Does `work` on the caller's thread, while the other threads help.
    fn run<K: SearchKernel, R>(
        &mut self,
        Means { kernel, weights, notebook, stop, virtual_time }: Means<K>,
        request: &Request,
        work: impl FnOnce(&mut Worker<K>) -> R,
    ) -> R {
        let Request { board, ref iterations, budget, started, limits, .. } = *request;
        let needs_help =
            virtual_time.is_some() || iterations.iter().any(|&draft| split::is_large(board, draft));
        self.table.begin_search();
        self.tree.iter_mut().for_each(Tree::begin_search);
        // The best-first search keeps neither notes nor virtual time.
        let may_grow = notebook.is_none() && virtual_time.is_none();
        let plan = self
            .tree
            .as_ref()
            .filter(|_| may_grow)
            .and_then(|tree| Plan::new(request, weights, self.threads(), tree, &self.table));
        let deadline = budget.maximum.and_then(|maximum| started.checked_add(maximum));
        let shared = &Shared {
            table: &self.table,
            plan: plan.as_ref(),
            weights,
            fitted: weights.fitted(),
            midgame_sigmas: if request.is_careful() { CAREFUL_SIGMAS } else { AGGRESSIVE_SIGMAS },
            team: Team::new(self.caches.len()),
            stop_condition: StopCondition::new(stop, deadline, limits.nodes, &self.odometer),
            notebook,
            virtual_time,
        };
        let (own_caches, helper_caches) = self.caches.split_first_mut().expect("there is a thread");
        let mut worker = Worker::new(kernel, shared, own_caches, 0);
        let own_work = || {
            let _presence = virtual_time.map(|time| time.enter(0));
            let _dismissal = HelperGuard(shared);
            let result = work(&mut worker);
            worker.poll();
            result
        };
        match &self.helpers {
            Some(helpers) if needs_help => {
                let tasks = helper_caches.iter_mut().zip(1..).map(|(caches, thread)| {
                    move || Worker::new(kernel, shared, caches, thread).help_until_dismissed()
                });
                helpers.run_beside(tasks, own_work)
            }
            _ => own_work(),
        }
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
        expectation: None,
    }
}
