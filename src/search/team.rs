//! What the threads of one search share: the split points on offer. `split` says how they are used.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};

use super::node::{Child, Node, NodeState};
use crate::util::threads::lock;

/// To a helper, each move started at a split point is worth this many more plies of depth.
const APPEAL_PER_MOVE: i32 = 2;
/// At most this many started moves count toward a split point's priority.
const MAX_APPEALING_MOVES: i32 = 4;

/// The rest of a node's moves, open to any thread.
pub(super) struct SplitPoint {
    pub node: Node,
    children: Vec<Child>,
    /// The node's moves that were searched before it split.
    moves_before: usize,
    state: Mutex<NodeState>,
    /// Moves that no thread has taken yet; a hint that needs no lock.
    moves_left: AtomicUsize,
    cut_off: AtomicBool,
    /// Threads at work here, besides the owner.
    pub helpers: AtomicUsize,
    parent: Option<Arc<SplitPoint>>,
}

impl SplitPoint {
    pub fn new(
        node: Node,
        state: NodeState,
        children: &[Child],
        parent: Option<Arc<SplitPoint>>,
    ) -> SplitPoint {
        SplitPoint {
            node,
            children: children.to_vec(),
            moves_before: state.started,
            state: Mutex::new(state),
            moves_left: children.len().into(),
            cut_off: false.into(),
            helpers: 0.into(),
            parent,
        }
    }

    pub fn state(&self) -> NodeState {
        *lock(&self.state)
    }

    fn with_ancestors(&self) -> impl Iterator<Item = &SplitPoint> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether this node or one above it has its answer, so that work here is wasted.
    #[inline(always)]
    pub fn is_cut_off(&self) -> bool {
        self.with_ancestors().any(|split| split.cut_off.load(Relaxed))
    }

    /// Takes the next move to search, together with the node's state from before it was taken.
    pub fn take(&self) -> Option<(&Child, NodeState)> {
        let mut state = lock(&self.state);
        let index = state.started - self.moves_before;
        let task = (self.children.get(index).filter(|_| !state.is_cut_off())?, *state);
        state.started += 1;
        self.moves_left.store(self.children.len() - index - 1, Relaxed);
        Some(task)
    }

    pub fn record(&self, child: &Child, score: i32) {
        let mut state = lock(&self.state);
        state.record(child.square, score);
        self.cut_off.store(state.is_cut_off(), Relaxed);
    }

    /// How much a helper would gain by joining. Large nodes keep it busy for long, and the more
    /// moves have failed to cut, the likelier it is that all the others must be searched too.
    fn priority(&self) -> i32 {
        let started = self.moves_before + self.children.len() - self.moves_left.load(Relaxed);
        self.node.depth() + APPEAL_PER_MOVE * (started as i32).min(MAX_APPEALING_MOVES)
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

    #[inline(always)]
    pub fn has_helpers(&self) -> bool {
        !self.offers.is_empty()
    }

    /// Opens a split point of this thread's to the others.
    pub fn offer(&self, thread: usize, split: &Arc<SplitPoint>) {
        lock(&self.offers[thread].0).push(Arc::clone(split));
    }

    /// Takes back this thread's latest offer.
    pub fn withdraw(&self, thread: usize) {
        lock(&self.offers[thread].0).pop();
    }

    pub fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }

    /// Tells the helpers that the search is over.
    pub fn dismiss(&self) {
        self.dismissed.store(true, Relaxed);
    }

    /// The most appealing split point with moves left, anywhere or only below `within`.
    pub fn best_offer(&self, within: Option<&SplitPoint>) -> Option<Arc<SplitPoint>> {
        let is_open = |split: &&Arc<SplitPoint>| {
            split.moves_left.load(Relaxed) > 0
                && !split.is_cut_off()
                && within
                    .is_none_or(|top| split.with_ancestors().any(|above| std::ptr::eq(above, top)))
        };
        let best_of = |offers: &Offers| {
            let offers = offers.0.try_lock().ok()?;
            offers.iter().filter(is_open).max_by_key(|split| split.priority()).cloned()
        };
        self.offers.iter().filter_map(best_of).max_by_key(|split| split.priority())
    }
}
