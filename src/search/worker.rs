//! One thread's share of a search, and the checks that end it.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use super::SearchKernel;
use super::Stop;
use super::endgame::LeafCache;
use super::estimate::{Biases, EvaluationCache};
use super::history::History;
use super::split::{SplitPoint, Team};
use super::table::Table;
use crate::eval::Weights;

/// Nodes between looks at the clock: well under a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// Early nodes can be far slower, while the system provides the table's memory. So the interval
/// starts at this many nodes, and grows by one for every so many.
const FIRST_POLL_INTERVAL: u64 = 16;

/// The search was ended from outside. Nothing that it was working on may be stored or reported.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aborted;

/// What all threads of one search have in common.
pub(super) struct Shared<'a> {
    pub table: &'a Table,
    pub weights: Weights<'a>,
    pub biases: Biases,
    /// ProbCut's caution in the midgame, in hundredths of a standard deviation.
    pub midgame_sigmas: i32,
    pub team: Team,
    pub stop_condition: StopCondition<'a>,
}

/// Decides when the whole search must end. Once it has rung, it stays so.
pub(super) struct StopCondition<'a> {
    stop: &'a Stop,
    deadline: Option<Instant>,
    node_limit: u64,
    nodes: AtomicU64,
    /// Off until there is a result to return.
    is_enabled: AtomicBool,
    is_aborted: AtomicBool,
}

impl StopCondition<'_> {
    pub fn new(
        stop: &Stop,
        deadline: Option<Instant>,
        node_limit: Option<u64>,
    ) -> StopCondition<'_> {
        let node_limit = node_limit.unwrap_or(u64::MAX);
        StopCondition {
            stop,
            deadline,
            node_limit,
            nodes: 0.into(),
            is_enabled: false.into(),
            is_aborted: false.into(),
        }
    }

    pub fn enable(&self) {
        self.is_enabled.store(true, Relaxed);
    }

    /// Ends the search now, whatever the limits.
    pub fn abort(&self) {
        self.is_aborted.store(true, Relaxed);
    }

    /// The nodes of all threads, as far as they have reported them.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Counts new nodes, and returns how many more may pass before the next call.
    fn check(&self, new_nodes: u64) -> u64 {
        let nodes = self.nodes.fetch_add(new_nodes, Relaxed) + new_nodes;
        let is_due = nodes >= self.node_limit
            || self.stop.is_raised()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_due && self.is_enabled.load(Relaxed) {
            self.abort();
        }
        let interval = (nodes / FIRST_POLL_INTERVAL).clamp(FIRST_POLL_INTERVAL, POLL_INTERVAL);
        self.node_limit.saturating_sub(nodes).min(interval)
    }
}

/// A thread's private caches, which outlive the search.
pub(super) struct Caches {
    pub leaves: LeafCache,
    pub evaluations: EvaluationCache,
}

impl Caches {
    pub fn new() -> io::Result<Caches> {
        Ok(Caches { leaves: LeafCache::new()?, evaluations: EvaluationCache::new()? })
    }
}

/// The state of one thread. The search's steps are its methods, in the files beside this one.
pub(super) struct Worker<'a, K> {
    pub kernel: K,
    pub shared: &'a Shared<'a>,
    pub caches: &'a mut Caches,
    pub history: History,
    /// This thread's number in the team. The caller's thread is 0.
    pub thread: usize,
    /// The innermost split point that this thread is working for.
    pub split: Option<Arc<SplitPoint>>,
    pub nodes: u64,
    reported_nodes: u64,
    next_poll: u64,
}

impl<'a, K: SearchKernel> Worker<'a, K> {
    pub fn new(kernel: K, shared: &'a Shared<'a>, caches: &'a mut Caches, thread: usize) -> Self {
        Worker {
            kernel,
            shared,
            caches,
            history: History::new(),
            thread,
            split: None,
            nodes: 0,
            reported_nodes: 0,
            next_poll: 0,
        }
    }

    /// Fails if the search is over, or if another thread has made this one's work needless.
    #[inline(always)]
    pub fn check_abort(&mut self) -> Result<(), Aborted> {
        if self.nodes >= self.next_poll {
            self.poll();
        }
        let is_needless = self.split.as_deref().is_some_and(SplitPoint::is_cut_off);
        if is_needless || self.shared.stop_condition.is_aborted.load(Relaxed) {
            Err(Aborted)
        } else {
            Ok(())
        }
    }

    /// The nodes of all threads, but for those that others have not reported yet.
    pub fn team_nodes(&self) -> u64 {
        self.shared.stop_condition.nodes() + self.nodes - self.reported_nodes
    }

    /// Reports this thread's nodes and looks at the limits.
    #[cold]
    pub fn poll(&mut self) {
        self.next_poll =
            self.nodes + self.shared.stop_condition.check(self.nodes - self.reported_nodes);
        self.reported_nodes = self.nodes;
    }
}
