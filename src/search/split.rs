//! Threads inside one search, by Young Brothers Wait (Feldmann, Monien, Mysliwietz and Vornberger).
//!
//! Once a large node's first move has failed to cut, its owner offers the other moves as a split
//! point and goes on searching them. Idle threads take moves from the largest point on offer.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::SearchKernel;
use super::draft::Draft;
use super::node::{Child, Node, NodeState};
use super::stop::StopCondition;
use super::team::SplitPoint;
use super::worker::{Aborted, Worker};
use crate::board::Board;
use crate::util::threads::Backoff;

/// Below these empties, or this depth in the midgame, a node is over before a helper can arrive.
const MIN_SPLIT_EMPTIES: i32 = 14;
const MIN_SPLIT_DEPTH: i32 = 5;

/// Whether a search is large enough to be shared among threads.
#[inline(always)]
pub(super) fn is_large(board: Board, draft: Draft) -> bool {
    let min_depth = if draft.reaches_the_end() { MIN_SPLIT_EMPTIES } else { MIN_SPLIT_DEPTH };
    draft.depth(board.empties()) >= min_depth
}

/// A helper's stay at a split point. It begins before a move is taken, so that the owner waits for
/// every move's result, and it ends even if the helper panics.
struct Visit<'a> {
    split: &'a SplitPoint,
    stop_condition: &'a StopCondition<'a>,
}

impl<'a> Visit<'a> {
    fn begin(split: &'a SplitPoint, stop_condition: &'a StopCondition<'a>) -> Visit<'a> {
        split.helpers.fetch_add(1, Relaxed);
        Visit { split, stop_condition }
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        // The helper's move has no score, so the owner must not take its state for a result. Once
        // the search has unwound, the thread scope passes the panic on to the caller.
        if std::thread::panicking() {
            self.stop_condition.abort();
        }
        self.split.helpers.fetch_sub(1, Release);
    }
}

impl<K: SearchKernel> Worker<'_, K> {
    #[inline(always)]
    pub fn is_worth_splitting(&self, node: &Node, state: &NodeState, moves_left: usize) -> bool {
        self.shared.team.has_helpers()
            && state.started > 0
            && moves_left > 1
            && is_large(node.board, node.draft)
    }

    /// Searches the remaining children together with any threads that join.
    pub fn split(
        &mut self,
        node: Node,
        state: NodeState,
        children: &[Child],
    ) -> Result<NodeState, Aborted> {
        let split = Arc::new(SplitPoint::new(node, state, children, self.split.clone()));
        self.shared.team.offer(self.thread, &split);
        self.work_at(&split);
        self.shared.team.withdraw(self.thread);

        // The owner helps only below this point. Such work ends before this point's helpers do, so
        // it cannot delay the result.
        self.help_while(Some(&split), || split.helpers.load(Acquire) > 0);

        // If a thread dropped a move for any reason but this node's cut-off, this check fails too.
        self.check_abort()?;
        Ok(split.state())
    }

    /// The main loop of a helper thread, which works at split points until the search ends.
    pub fn help_until_dismissed(&mut self) {
        let team = &self.shared.team;
        self.help_while(None, || !team.is_dismissed());
    }

    fn help_while(&mut self, within: Option<&SplitPoint>, is_needed: impl Fn() -> bool) {
        let mut backoff = Backoff::default();
        while is_needed() {
            if let Some(split) = self.shared.team.best_offer(within) {
                let visit = Visit::begin(&split, &self.shared.stop_condition);
                self.work_at(&split);
                drop(visit);
                self.poll();
                backoff = Backoff::default();
            } else {
                backoff.wait();
                // Only the caller's thread may call the stop's callback, so it does so even while
                // it waits.
                if self.thread == 0 {
                    self.shared.stop_condition.ask_callback();
                }
            }
        }
    }

    fn work_at(&mut self, split: &Arc<SplitPoint>) {
        let outer = self.split.replace(Arc::clone(split));
        while let Some((child, state)) = split.take()
            && let Ok(score) = self.search_child(&split.node, child, &state)
        {
            split.record(child, score);
        }
        self.split = outer;
    }
}
