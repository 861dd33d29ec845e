//! Ending a search from outside.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Ends a search, from another thread or by a callback. Clones share one flag, which stays raised.
///
/// A search first finishes one iteration, so that it has a move. With 12 empties or fewer that is
/// the whole proof, which takes a few milliseconds.
#[derive(Clone, Default)]
pub struct Stop(Arc<Shared>);

#[derive(Default)]
struct Shared {
    is_raised: AtomicBool,
    /// A `Stop` may cross `catch_unwind`, as it always could: a panic leaves the flag as it was.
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
