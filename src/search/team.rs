//! What the threads of one search share: the split points on offer. `split` says how they are used.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::{Arc, Mutex};

use super::node::{Child, Node, NodeState};
use super::risk::Risk;
use crate::util::threads::lock;

/// The priority of a split point that has no move to give.
const CLOSED: i32 = i32::MIN;

/// Has its cache lines to itself, so that writes to its neighbours do not slow down its readers.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

/// The rest of a node's moves, open to any thread.
pub(super) struct SplitPoint {
    pub node: Node,
    children: Vec<Child>,
    /// The node's moves that were searched before it split.
    moves_before: usize,
    /// The thread whose list has this point.
    owner: usize,
    progress: Mutex<Progress>,
    /// How much a helper would gain by joining; a hint that needs no lock.
    priority: AtomicI32,
    /// Threads at work here, besides the owner.
    pub helpers: AtomicUsize,
    /// Every node of every search below reads this.
    lineage: Apart<Lineage>,
}

struct Progress {
    state: NodeState,
    /// The risk that one of the moves under way will cut.
    risk: Risk,
}

struct Lineage {
    cut_off: AtomicBool,
    parent: Option<Arc<SplitPoint>>,
}

/// A move that a thread has taken, with the node's state from before that.
pub(super) struct Task {
    pub child: Child,
    pub state: NodeState,
    risk: Risk,
}

impl SplitPoint {
    pub fn new(
        node: Node,
        state: NodeState,
        children: &[Child],
        owner: usize,
        parent: Option<Arc<SplitPoint>>,
    ) -> SplitPoint {
        SplitPoint {
            node,
            children: children.to_vec(),
            moves_before: state.started,
            owner,
            progress: Mutex::new(Progress { state, risk: Risk::NONE }),
            priority: CLOSED.into(),
            helpers: 0.into(),
            lineage: Apart(Lineage { cut_off: false.into(), parent }),
        }
    }

    pub fn state(&self) -> NodeState {
        lock(&self.progress).state
    }

    /// Whether a move is left that must still be searched, now or once the risk has fallen.
    pub fn has_moves_left(&self) -> bool {
        self.next_child(&self.state()).is_some()
    }

    fn next_child(&self, state: &NodeState) -> Option<&Child> {
        self.children.get(state.started - self.moves_before).filter(|_| !state.is_cut_off())
    }

    /// The next move, unless those under way are too likely to cut.
    fn offered_child(&self, Progress { state, risk }: &Progress) -> Option<&Child> {
        self.next_child(state).filter(|_| risk.allows_another_move())
    }

    fn with_ancestors(&self) -> impl Iterator<Item = &SplitPoint> {
        std::iter::successors(Some(self), |split| split.lineage.0.parent.as_deref())
    }

    /// Whether this node or one above it has its answer, so that work here is wasted.
    #[inline(always)]
    pub fn is_cut_off(&self) -> bool {
        self.with_ancestors().any(|split| split.lineage.0.cut_off.load(Relaxed))
    }
}

/// The split points on offer, in one list for each thread so that owners do not contend.
pub(super) struct Team {
    offers: Vec<Apart<Offers>>,
    dismissed: AtomicBool,
}

#[derive(Default)]
struct Offers {
    list: Mutex<Vec<Arc<SplitPoint>>>,
    /// How many of them have a move to give. Idle threads only read this while there are none, where
    /// locking every list would take its cache line from the owner.
    open: AtomicUsize,
}

impl Team {
    pub fn new(threads: usize) -> Team {
        let lists = if threads > 1 { threads } else { 0 };
        Team { offers: (0..lists).map(|_| Apart::default()).collect(), dismissed: false.into() }
    }

    #[inline(always)]
    pub fn has_helpers(&self) -> bool {
        !self.offers.is_empty()
    }

    /// Lists a split point. It opens to the others once its owner has taken the first move.
    pub fn offer(&self, split: &Arc<SplitPoint>) {
        lock(&self.offers[split.owner].0.list).push(Arc::clone(split));
    }

    /// Takes back a thread's latest offer.
    pub fn withdraw(&self, split: &SplitPoint) {
        lock(&self.offers[split.owner].0.list).pop();
        let mut progress = lock(&split.progress);
        progress.state.started = split.moves_before + split.children.len();
        self.publish(split, &progress);
    }

    /// Takes the move that a split point has to give.
    pub fn take(&self, split: &SplitPoint) -> Option<Task> {
        let mut progress = lock(&split.progress);
        let (child, state) = (*split.offered_child(&progress)?, progress.state);
        let task = Task { child, state, risk: Risk::of(&split.node, &child, state.started) };
        progress.state.started += 1;
        progress.risk += task.risk;
        self.publish(split, &progress);
        Some(task)
    }

    pub fn record(&self, split: &SplitPoint, task: Task, score: i32) {
        let mut progress = lock(&split.progress);
        progress.state.record(task.child.square, score);
        progress.risk -= task.risk;
        if progress.state.is_cut_off() {
            split.lineage.0.cut_off.store(true, Relaxed);
        }
        self.publish(split, &progress);
    }

    /// Brings the hints up to date, while the split point's `progress` is locked.
    fn publish(&self, split: &SplitPoint, progress: &Progress) {
        let is_open = split.offered_child(progress).is_some();
        let priority = if is_open { progress.risk.priority(split.node.depth()) } else { CLOSED };
        let open = &self.offers[split.owner].0.open;
        match (split.priority.swap(priority, Relaxed) != CLOSED, is_open) {
            (false, true) => open.fetch_add(1, Relaxed),
            (true, false) => open.fetch_sub(1, Relaxed),
            _ => return,
        };
    }

    pub fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }

    /// Tells the helpers that the search is over.
    pub fn dismiss(&self) {
        self.dismissed.store(true, Relaxed);
    }

    /// The most appealing split point with a move to give, anywhere or only from `within` down.
    pub fn best_offer(&self, within: Option<&SplitPoint>) -> Option<Arc<SplitPoint>> {
        let priority = |split: &SplitPoint| split.priority.load(Relaxed);
        let is_open = |split: &&Arc<SplitPoint>| {
            priority(split) != CLOSED
                && !split.is_cut_off()
                && within
                    .is_none_or(|top| split.with_ancestors().any(|above| std::ptr::eq(above, top)))
        };
        let best_of = |Apart(offers): &Apart<Offers>| {
            let list = (offers.open.load(Relaxed) > 0).then(|| offers.list.try_lock())?.ok()?;
            list.iter().filter(is_open).max_by_key(|split| priority(split)).cloned()
        };
        self.offers.iter().filter_map(best_of).max_by_key(|split| priority(split))
    }
}
