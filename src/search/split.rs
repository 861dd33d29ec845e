//! Threads inside one search, by Young Brothers Wait (Feldmann, Monien, Mysliwietz and Vornberger).
//!
//! Once a large node's first move has failed to cut, its owner offers the other moves as a split
//! point and goes on searching them. Idle threads take moves from the largest point on offer.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::SearchKernel;
use super::children::Child;
use super::draft::Draft;
use super::node::{Node, NodeState};
use super::worker::{Aborted, StopCondition, Worker};
use crate::board::Board;

/// Smaller nodes are over before a helper has arrived.
const MIN_SPLIT_EMPTIES: i32 = 14;
const MIN_SPLIT_DEPTH: i32 = 5;
/// Each move that has failed to cut makes a node as appealing as this many more plies would...
const APPEAL_PER_MOVE: i32 = 2;
/// ...up to this many moves.
const MAX_APPEALING_MOVES: i32 = 4;
/// A thread that has found no work this many times in a row starts to take naps.
const EAGER_ATTEMPTS: u32 = 2000;
const NAP: Duration = Duration::from_micros(100);

/// Whether a search is large enough to be shared among threads.
#[inline(always)]
pub(super) fn is_large(board: Board, draft: Draft) -> bool {
    let min_depth = if draft.reaches_the_end() { MIN_SPLIT_EMPTIES } else { MIN_SPLIT_DEPTH };
    draft.depth(board.empties()) >= min_depth
}

/// The rest of a node's moves, open to any thread.
pub(super) struct SplitPoint {
    node: Node,
    children: Vec<Child>,
    /// The node's moves that were searched before it split.
    moves_before: usize,
    state: Mutex<NodeState>,
    /// Moves that no thread has taken yet; a hint that needs no lock.
    moves_left: AtomicUsize,
    cut_off: AtomicBool,
    /// Threads at work here, besides the owner.
    helpers: AtomicUsize,
    parent: Option<Arc<SplitPoint>>,
}

impl SplitPoint {
    fn with_ancestors(&self) -> impl Iterator<Item = &SplitPoint> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether this node or one above it has its answer, so that work here is wasted.
    #[inline(always)]
    pub fn is_cut_off(&self) -> bool {
        self.with_ancestors().any(|split| split.cut_off.load(Relaxed))
    }

    /// The next move to search, with the state as it stood before.
    fn take(&self) -> Option<(&Child, NodeState)> {
        let mut state = lock(&self.state);
        let index = state.started - self.moves_before;
        let task = (self.children.get(index).filter(|_| !state.is_cut_off())?, *state);
        state.started += 1;
        self.moves_left.store(self.children.len() - index - 1, Relaxed);
        Some(task)
    }

    fn record(&self, child: &Child, score: i32) {
        let mut state = lock(&self.state);
        state.record(child.square, score);
        self.cut_off.store(state.is_cut_off(), Relaxed);
    }

    /// Large nodes keep a helper busy for long. The more moves have failed to cut, the likelier
    /// it is that all the others must be searched too.
    fn appeal(&self) -> i32 {
        let started = self.moves_before + self.children.len() - self.moves_left.load(Relaxed);
        self.node.depth() + APPEAL_PER_MOVE * (started as i32).min(MAX_APPEALING_MOVES)
    }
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

/// The split points on offer, in one list for each thread so that owners do not contend.
pub(super) struct Team {
    offers: Vec<Offers>,
    dismissed: AtomicBool,
}

#[derive(Default)]
#[repr(align(128))]
struct Offers(Mutex<Vec<Arc<SplitPoint>>>);

impl Team {
    pub fn new(threads: usize) -> Team {
        let lists = if threads > 1 { threads } else { 0 };
        Team { offers: (0..lists).map(|_| Offers::default()).collect(), dismissed: false.into() }
    }

    /// Sends the helpers home.
    pub fn dismiss(&self) {
        self.dismissed.store(true, Relaxed);
    }

    /// The most appealing split point with moves left, anywhere or only below `within`.
    fn best_offer(&self, within: Option<&SplitPoint>) -> Option<Arc<SplitPoint>> {
        let is_open = |split: &&Arc<SplitPoint>| {
            split.moves_left.load(Relaxed) > 0
                && !split.is_cut_off()
                && within
                    .is_none_or(|top| split.with_ancestors().any(|above| std::ptr::eq(above, top)))
        };
        let best_of = |offers: &Offers| {
            let offers = offers.0.try_lock().ok()?;
            offers.iter().filter(is_open).max_by_key(|split| split.appeal()).cloned()
        };
        self.offers.iter().filter_map(best_of).max_by_key(|split| split.appeal())
    }
}

/// A poisoned lock means that another thread panicked, which the thread scope will report.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<K: SearchKernel> Worker<'_, K> {
    #[inline(always)]
    pub fn is_worth_splitting(&self, node: &Node, state: &NodeState, moves_left: usize) -> bool {
        !self.shared.team.offers.is_empty()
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
        let split = Arc::new(SplitPoint {
            node,
            children: children.to_vec(),
            moves_before: state.started,
            state: Mutex::new(state),
            moves_left: children.len().into(),
            cut_off: false.into(),
            helpers: 0.into(),
            parent: self.split.clone(),
        });
        let offers = &self.shared.team.offers[self.thread].0;
        lock(offers).push(Arc::clone(&split));
        self.work_at(&split);
        lock(offers).pop();

        // Work found below this point ends before its helpers do, so it cannot delay the result.
        self.help_while(Some(&split), || split.helpers.load(Acquire) > 0);

        // Whatever made a thread drop a move here, other than this node's own cut-off, still holds.
        self.check_abort()?;
        Ok(*lock(&split.state))
    }

    /// The life of a helper thread.
    pub fn help_until_dismissed(&mut self) {
        let team = &self.shared.team;
        self.help_while(None, || !team.dismissed.load(Relaxed));
    }

    fn help_while(&mut self, within: Option<&SplitPoint>, is_needed: impl Fn() -> bool) {
        let mut attempts = 0;
        while is_needed() {
            if let Some(split) = self.shared.team.best_offer(within) {
                let visit = Visit::begin(&split, &self.shared.stop_condition);
                self.work_at(&split);
                drop(visit);
                self.poll();
                attempts = 0;
            } else if attempts < EAGER_ATTEMPTS {
                attempts += 1;
                std::thread::yield_now();
            } else {
                std::thread::sleep(NAP);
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
