//! When a search must end: at its deadline, at its node limit, or on a [`Stop`].

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::Stop;
use crate::util::clock::Instant;

/// Nodes between looks at the clock: well under a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// Early nodes can be far slower, while the system provides the table's memory. So the interval
/// starts at this many nodes, and grows by one for every so many.
const FIRST_POLL_INTERVAL: u64 = 16;

/// The limits of one search, which all of its threads poll. Once aborted, it stays so.
pub(super) struct StopCondition<'a> {
    stop: &'a Stop,
    deadline: Option<Instant>,
    node_limit: u64,
    nodes: AtomicU64,
    /// False until there is a result to return.
    is_enabled: AtomicBool,
    is_aborted: AtomicBool,
}

impl StopCondition<'_> {
    pub fn new(stop: &Stop, deadline: Option<Instant>, nodes: Option<u64>) -> StopCondition<'_> {
        StopCondition {
            stop,
            deadline,
            node_limit: nodes.unwrap_or(u64::MAX),
            nodes: 0.into(),
            is_enabled: false.into(),
            is_aborted: false.into(),
        }
    }

    /// Lets the limits end the search from now on.
    pub fn enable(&self) {
        self.is_enabled.store(true, Relaxed);
    }

    /// Ends the search now, whatever the limits.
    pub fn abort(&self) {
        self.is_aborted.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_aborted(&self) -> bool {
        self.is_aborted.load(Relaxed)
    }

    /// Gives the callback of [`Stop::when`] a chance to raise the stop.
    pub fn ask_callback(&self) {
        self.stop.poll();
    }

    /// The nodes of all threads, as far as they have reported them.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Counts new nodes, aborts if a limit is reached, and returns how many more nodes may pass
    /// before the next call.
    pub fn check(&self, new_nodes: u64) -> u64 {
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
