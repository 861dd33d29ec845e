//! Threads inside one search, by Young Brothers Wait (Feldmann, Monien, Mysliwietz and Vornberger).
//!
//! Once a large node's first move has failed to cut, its owner offers the other moves as a split
//! point and goes on searching them. Idle threads take moves from the best point on offer. The
//! `risk` of a cut decides where they need not wait for the first move, and where for more.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::SearchKernel;
use super::draft::Draft;
use super::node::{Child, Node, NodeState};
use super::risk::Risk;
use super::stop::StopCondition;
use super::team::SplitPoint;
use super::virtual_time::{JOIN_TICKS, OFFER_TICKS};
use super::worker::{Aborted, Worker};
use crate::board::Board;
use crate::util::threads::Backoff;

/// Below these empties, or this depth in the midgame, a node is over before a helper can arrive,
/// and its moves gain more from sharing one thread's cache.
const MIN_SPLIT_EMPTIES: i32 = 15;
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
    pub fn is_worth_splitting(&self, node: &Node, state: &NodeState, left: &[Child]) -> bool {
        self.shared.team.has_helpers()
            && left.len() > 1
            && is_large(node.board, node.draft)
            && (state.started > 0 || Risk::of(node, &left[0], 0).is_negligible())
    }

    /// Searches the remaining children together with any threads that join.
    pub fn split(
        &mut self,
        node: Node,
        state: NodeState,
        children: &[Child],
    ) -> Result<NodeState, Aborted> {
        let (team, parent) = (&self.shared.team, self.split.clone());
        let split = Arc::new(SplitPoint::new(node, state, children, self.thread, parent));
        self.keep_time(OFFER_TICKS);
        team.offer(&split);
        self.work_at(&split);

        // The owner helps only here and below. Such work ends before this point's helpers do, so it
        // cannot delay the result. A move that is held back goes to whoever ends the risky one, so
        // once all have been taken and the last helper has left, every move has its score.
        let stop_condition = &self.shared.stop_condition;
        let is_needless = || split.is_cut_off() || stop_condition.is_aborted();
        self.help_while(Some(&split), || {
            split.has_moves_left() && !is_needless() || split.helpers.load(Acquire) > 0
        });
        team.withdraw(&split);

        // If a thread dropped a move for any reason but this node's cut-off, this check fails too.
        self.check_abort()?;
        Ok(split.state())
    }

    /// The main loop of a helper thread, which works at split points until the search ends.
    pub fn help_until_dismissed(&mut self) {
        let _presence = self.shared.virtual_time.map(|time| time.enter(self.thread));
        self.help_best_first();
        let team = &self.shared.team;
        self.help_while(None, || !team.is_dismissed());
    }

    fn help_while(&mut self, within: Option<&SplitPoint>, is_needed: impl Fn() -> bool) {
        let mut backoff = Backoff::default();
        while is_needed() {
            if let Some(split) = self.shared.team.best_offer(within) {
                let visit = Visit::begin(&split, &self.shared.stop_condition);
                self.keep_time(JOIN_TICKS);
                self.work_at(&split);
                self.poll();
                drop(visit);
                backoff = Backoff::default();
            } else {
                match self.shared.virtual_time {
                    Some(time) => time.idle(self.thread),
                    None => backoff.wait(),
                }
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
        let team = &self.shared.team;
        while let Some(task) = team.take(split)
            && let Ok(score) = self.search_child(&split.node, &task.child, &task.state)
        {
            self.keep_time(0);
            team.record(split, task, score);
        }
        self.split = outer;
    }
}
