//! One thread's share of a search, and its node counts.

use std::sync::Arc;
use std::{io, mem};

use super::SearchKernel;
use super::best_first::Plan;
use super::endgame::LeafCache;
use super::endgame::ranker::Ranker;
use super::evaluation_cache::EvaluationCache;
use super::history::History;
use super::notebook::{Contradiction, Notebook};
use super::stop::StopCondition;
use super::table::Table;
use super::team::{SplitPoint, Team};
use super::virtual_time::{HEAVY_NODE_TICKS, VirtualTime};
use crate::eval::Weights;
use crate::eval::fitted::Fitted;

/// The search was ended from outside. Nothing that it was working on may be stored or reported.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aborted;

/// What all threads of one search have in common.
pub(super) struct Shared<'a> {
    pub table: &'a Table,
    /// Set if the search is to be best first.
    pub plan: Option<&'a Plan<'a>>,
    pub weights: Weights<'a>,
    pub fitted: &'a Fitted,
    /// ProbCut's caution in the midgame, in hundredths of a standard deviation.
    pub midgame_sigmas: i32,
    pub team: Team,
    pub stop_condition: StopCondition<'a>,
    /// Where a long solve keeps its large results.
    pub notebook: Option<&'a Notebook>,
    /// The clocks by which the threads take turns, if the search is a simulation.
    pub virtual_time: Option<&'a VirtualTime>,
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
    pub ranker: Ranker<'a>,
    pub history: History,
    /// This thread's number in the team. The caller's thread is 0.
    pub thread: usize,
    /// The innermost split point that this thread is working for.
    pub split: Option<Arc<SplitPoint>>,
    pub nodes: u64,
    /// The nodes that use the table or the network, and so take much longer than the others, and that
    /// virtual time does not know of yet.
    heavy_nodes: u32,
    /// All nodes that virtual time knows of.
    charged_nodes: u64,
    tally: Tally,
    reported_nodes: u64,
    next_poll: u64,
}

impl<'a, K: SearchKernel> Worker<'a, K> {
    pub fn new(kernel: K, shared: &'a Shared<'a>, caches: &'a mut Caches, thread: usize) -> Self {
        Worker {
            kernel,
            shared,
            caches,
            ranker: Ranker::new(&shared.fitted.ordering),
            history: History::new(),
            thread,
            split: None,
            nodes: 0,
            heavy_nodes: 0,
            charged_nodes: 0,
            tally: Tally::default(),
            reported_nodes: 0,
            next_poll: 0,
        }
    }

    #[inline(always)]
    pub fn count_nodes(&mut self, part: Part, nodes: u64) {
        self.nodes += nodes;
        if matches!(part, Part::Upper | Part::Evaluated) {
            self.heavy_nodes = self.heavy_nodes.wrapping_add(nodes as u32);
        }
        self.tally.add(part, nodes);
    }

    /// In a simulation, charges this thread for its nodes and for `ticks` more, and waits until no
    /// thread is behind it. It must come before anything that another thread can see.
    pub fn keep_time(&mut self, ticks: u64) {
        if let Some(time) = self.shared.virtual_time {
            let nodes = self.nodes - mem::replace(&mut self.charged_nodes, self.nodes);
            let heavy_nodes = u64::from(mem::take(&mut self.heavy_nodes));
            time.work(self.thread, ticks + nodes + (HEAVY_NODE_TICKS - 1) * heavy_nodes);
        }
    }

    /// Fails if the search is over, or if another thread has made this one's work needless.
    #[inline(always)]
    pub fn check_abort(&mut self) -> Result<(), Aborted> {
        if self.nodes >= self.next_poll {
            self.poll();
        }
        let is_needless = self.split.as_deref().is_some_and(SplitPoint::is_cut_off);
        if is_needless || self.shared.stop_condition.is_aborted() { Err(Aborted) } else { Ok(()) }
    }

    /// Ends the whole search, since what it rests on cannot be true. The notebook keeps the cause.
    #[cold]
    pub fn give_up(&self, _: Contradiction) -> Aborted {
        self.shared.stop_condition.abort();
        Aborted
    }

    /// The nodes of all threads, except those that other threads have not reported yet.
    pub fn team_nodes(&self) -> u64 {
        self.shared.stop_condition.nodes() + self.nodes - self.reported_nodes
    }

    /// Reports this thread's nodes and looks at the limits.
    #[cold]
    pub fn poll(&mut self) {
        self.keep_time(0);
        if self.thread == 0 {
            self.shared.stop_condition.ask_callback();
        }
        self.next_poll =
            self.nodes + self.shared.stop_condition.check(self.nodes - self.reported_nodes);
        self.reported_nodes = self.nodes;
    }
}

/// What kind of node is counted.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    /// A node of `pvs`, in the midgame or above the solver's leaves.
    Upper,
    /// A position that is only evaluated.
    Evaluated,
    /// A node of `endgame::ranked`.
    Ranked,
    /// A node with five empties.
    Five,
    /// A node with two to four empties. The last empty square is never counted.
    LastFour,
}

impl Part {
    const ALL: [Part; 5] = [Part::Upper, Part::Evaluated, Part::Ranked, Part::Five, Part::LastFour];
}

/// One thread's node counts by the part of the search, for `scripts/profile_tiers.py`. Without the
/// feature `tally`, they compile to nothing.
#[derive(Default)]
pub(super) struct Tally([u64; Part::ALL.len()]);

impl Tally {
    #[inline(always)]
    pub fn add(&mut self, part: Part, nodes: u64) {
        if cfg!(feature = "tally") {
            self.0[part as usize] += nodes;
        }
    }
}

#[cfg(feature = "tally")]
impl Drop for Tally {
    fn drop(&mut self) {
        for (part, nodes) in Part::ALL.into_iter().zip(self.0) {
            log::info!("{part:?}: {nodes} nodes");
        }
    }
}
