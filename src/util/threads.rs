//! The only place where a search starts or waits for threads.
//!
//! Where a system has no threads, as in WebAssembly, [`Helpers::start`] fails, and a search on one
//! thread calls nothing here.

use std::io;
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// A thread that has found no work this many times in a row starts to take naps.
const EAGER_ATTEMPTS: u32 = 2000;
const NAP: Duration = Duration::from_micros(100);

/// Threads that sleep until they are needed. A system can take longer than a whole search to give
/// a new thread a core of its own.
pub(crate) struct Helpers(ThreadPool);

impl Helpers {
    pub fn start(count: NonZeroUsize) -> io::Result<Helpers> {
        let pool = ThreadPoolBuilder::new().num_threads(count.get()).build();
        pool.map(Helpers).map_err(io::Error::other)
    }

    /// Runs each of `tasks` on a helper while `own` runs here, and waits for them all. A helper's
    /// panic then goes on in this thread.
    pub fn run_beside<R>(
        &self,
        tasks: impl Iterator<Item = impl FnOnce() + Send>,
        own: impl FnOnce() -> R,
    ) -> R {
        self.0.in_place_scope(|scope| {
            tasks.for_each(|task| scope.spawn(|_| task()));
            own()
        })
    }
}

/// Waiting for work: eagerly at first, and then in naps that leave the core to others.
#[derive(Default)]
pub(crate) struct Backoff {
    attempts: u32,
}

impl Backoff {
    pub fn wait(&mut self) {
        if self.attempts < EAGER_ATTEMPTS {
            self.attempts += 1;
            std::thread::yield_now();
        } else {
            std::thread::sleep(NAP);
        }
    }
}

/// Locks a mutex even after a thread has panicked with it. Whoever joins that thread reports it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
