//! When a search must end: on a [`Stop`] from outside, at its deadline, or at its node limit.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::util::clock::Instant;

/// Ends a search, from another thread or by a callback. Clones share one flag, which stays raised.
///
/// A search first finishes one iteration, so that it has a move. With 12 empties or fewer that is
/// the whole proof, which takes a few milliseconds.
#[derive(Clone, Default)]
pub struct Stop(Arc<Shared>);

#[derive(Default)]
struct Shared {
    is_raised: AtomicBool,
    /// `AssertUnwindSafe` lets a `Stop` cross `catch_unwind`. A panic leaves the flag as it was.
    callback: Option<AssertUnwindSafe<Box<dyn Fn() -> bool + Send + Sync>>>,
}

impl Stop {
    /// A stop that raises itself once `callback` returns true. It needs no second thread, so it
    /// suits WebAssembly, and an interpreter that looks for Ctrl-C.
    ///
    /// A search calls it only on the thread that asked for the search, and thousands of times a
    /// second, so keep it cheap.
    ///
    /// ```
    /// use std::time::{Duration, Instant};
    /// use outflank::{Engine, Limits, Options, Position, Stop};
    ///
    /// let started = Instant::now();
    /// let stop = Stop::when(move || started.elapsed() > Duration::from_millis(50));
    /// let mut engine = Engine::new(Options::default())?;
    /// let analysis = engine.search_with(&Position::START, &Limits::solve(), &stop, |_| {});
    /// assert!(stop.is_raised() && analysis.best_move().is_some());
    /// # Ok::<(), outflank::EngineError>(())
    /// ```
    pub fn when(callback: impl Fn() -> bool + Send + Sync + 'static) -> Stop {
        let callback = Some(AssertUnwindSafe(Box::new(callback) as _));
        Stop(Arc::new(Shared { is_raised: false.into(), callback }))
    }

    /// Makes every search that watches this flag return its best result so far.
    pub fn raise(&self) {
        self.0.is_raised.store(true, Ordering::Relaxed);
    }

    /// Whether [`Stop::raise`] was called, or the callback has told a search to stop.
    pub fn is_raised(&self) -> bool {
        self.0.is_raised.load(Ordering::Relaxed)
    }

    /// Like [`Stop::is_raised`], after asking the callback.
    pub(crate) fn poll(&self) -> bool {
        if !self.is_raised() && self.0.callback.as_ref().is_some_and(|callback| callback.0()) {
            self.raise();
        }
        self.is_raised()
    }
}

impl fmt::Debug for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Stop").field(&self.is_raised()).finish()
    }
}

/// The most nodes between two looks at the clock. They take well under a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// Early nodes can be far slower, while the system provides the table's memory. So the interval
/// starts at this many nodes, and is then the nodes so far divided by this number.
const FIRST_POLL_INTERVAL: u64 = 16;

/// The limits of one search, which all of its threads poll. Once aborted, it stays so.
pub(super) struct StopCondition<'a> {
    stop: &'a Stop,
    deadline: Option<Instant>,
    node_limit: u64,
    nodes: &'a AtomicU64,
    /// False until there is a result to return.
    is_enabled: AtomicBool,
    is_aborted: AtomicBool,
}

impl<'a> StopCondition<'a> {
    /// The search counts its nodes on `odometer`, from zero.
    pub fn new(
        stop: &'a Stop,
        deadline: Option<Instant>,
        nodes: Option<u64>,
        odometer: &'a AtomicU64,
    ) -> StopCondition<'a> {
        odometer.store(0, Relaxed);
        StopCondition {
            stop,
            deadline,
            node_limit: nodes.unwrap_or(u64::MAX),
            nodes: odometer,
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

/// Ends the search if the thread that holds it panics.
pub(super) struct AbortOnPanic<'a>(pub &'a StopCondition<'a>);

impl Drop for AbortOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.abort();
        }
    }
}
