//! Virtual time, which shows how a search would scale on more cores than the machine has.
//!
//! The real threads run the real search, but one at a time. Each has a clock that its work
//! advances, and the turn always goes to the thread whose clock is furthest behind. So things happen
//! in the order in which they would on a core for each thread, and every run is the same.
//!
//! The clocks know nothing of shared caches, the memory's bandwidth or contended locks.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::util::threads::lock;

/// Time is counted in ticks. A node of the solver's leaves takes one, which is about 35 ns. A node
/// above them, or a position that is evaluated, takes this many.
pub(super) const HEAVY_NODE_TICKS: u64 = 9;
/// What it takes to offer a split point, and to join one whose data is in another core's cache.
pub(super) const OFFER_TICKS: u64 = 8;
pub(super) const JOIN_TICKS: u64 = 60;
/// An idle thread looks for work this often. A real one looks more often, which would make a
/// simulation spend its time on switching threads.
const IDLE_TICKS: u64 = 400;

/// The clocks of one search's threads.
pub(crate) struct VirtualTime {
    clocks: Mutex<Clocks>,
    /// One for each thread, which is signalled when its turn comes.
    turns: Vec<Condvar>,
}

struct Clocks {
    /// Each thread's time, until it leaves the search.
    times: Vec<Option<u64>>,
    running: usize,
    timing: Timing,
}

/// How long a simulated search took, in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Timing {
    /// The time from the start to the result.
    pub span: u64,
    /// The time that all threads together spent at work.
    pub work: u64,
}

impl VirtualTime {
    /// Thread 0 has the first turn.
    pub fn new(threads: usize) -> VirtualTime {
        let clocks =
            Clocks { times: vec![Some(0); threads], running: 0, timing: Timing::default() };
        VirtualTime { clocks: clocks.into(), turns: (0..threads).map(|_| Condvar::new()).collect() }
    }

    pub fn timing(&self) -> Timing {
        lock(&self.clocks).timing
    }

    /// Waits for a thread's first turn. The thread takes turns until the result is dropped.
    pub(super) fn enter(&self, thread: usize) -> Presence<'_> {
        self.wait_for_turn(lock(&self.clocks), thread);
        Presence { time: self, thread }
    }

    /// Charges the running thread for its work, and lets all that are now behind it catch up.
    pub(super) fn work(&self, thread: usize, ticks: u64) {
        let mut clocks = lock(&self.clocks);
        clocks.timing.work += ticks;
        self.advance(clocks, thread, ticks);
    }

    /// Like [`VirtualTime::work`], for a thread that has found nothing to do.
    pub(super) fn idle(&self, thread: usize) {
        self.advance(lock(&self.clocks), thread, IDLE_TICKS);
    }

    fn advance(&self, mut clocks: MutexGuard<'_, Clocks>, thread: usize, ticks: u64) {
        let time = clocks.times[thread].as_mut().expect("only a present thread works");
        *time += ticks;
        if thread == 0 {
            clocks.timing.span = *time;
        }
        self.pass_the_turn(&mut clocks);
        self.wait_for_turn(clocks, thread);
    }

    fn pass_the_turn(&self, clocks: &mut Clocks) {
        let present = clocks.times.iter().zip(0..).filter_map(|(time, it)| Some(((*time)?, it)));
        if let Some((_, next)) = present.min().filter(|&(_, next)| next != clocks.running) {
            clocks.running = next;
            self.turns[next].notify_one();
        }
    }

    fn wait_for_turn(&self, clocks: MutexGuard<'_, Clocks>, thread: usize) {
        let waited = self.turns[thread].wait_while(clocks, |clocks| clocks.running != thread);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }
}

/// A thread's part in the turns. It ends even if the thread panics, or the others would wait for it.
pub(super) struct Presence<'a> {
    time: &'a VirtualTime,
    thread: usize,
}

impl Drop for Presence<'_> {
    fn drop(&mut self) {
        let mut clocks = lock(&self.time.clocks);
        clocks.times[self.thread] = None;
        self.time.pass_the_turn(&mut clocks);
    }
}
