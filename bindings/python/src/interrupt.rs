//! Searching without the GIL, but not deaf to Ctrl-C or to other threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use outflank::Stop;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How often the interpreter gets to run its signal handlers. Each time may mean a wait for the
/// GIL.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(25);
/// As much as a main thread usually has, since searches recurse deeply.
pub const STACK_BYTES: usize = 8 << 20;

/// One call's link to the outside.
#[pyclass(frozen, module = "outflank._native")]
pub struct Call {
    /// Python runs signal handlers only on its main thread, so others have nothing to ask.
    is_on_main_thread: bool,
    is_stopped: Arc<AtomicBool>,
}

#[pymethods]
impl Call {
    #[new]
    fn new(is_on_main_thread: bool) -> Call {
        Call { is_on_main_thread, is_stopped: Arc::default() }
    }

    fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }
}

impl Call {
    /// Does `work` without the GIL. An exception from a signal handler stops it, and is returned.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Stop) -> T + Send,
    ) -> PyResult<T> {
        self.run_until(py, None, work)
    }

    /// The same, and the stop is also raised at a deadline.
    pub fn run_until<T: Send>(
        &self,
        py: Python<'_>,
        deadline: Option<Instant>,
        work: impl FnOnce(&Stop) -> T + Send,
    ) -> PyResult<T> {
        let state = Arc::new(Mutex::new((Instant::now(), Ok(()))));
        let (shared, is_stopped) = (Arc::clone(&state), Arc::clone(&self.is_stopped));
        let hears_signals = self.is_on_main_thread;
        let stop = Stop::when(move || {
            let (asked, outcome) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            if hears_signals && asked.elapsed() >= SIGNAL_INTERVAL {
                *outcome = Python::attach(|py| py.check_signals());
                *asked = Instant::now();
            }
            outcome.is_err()
                || is_stopped.load(Relaxed)
                || deadline.is_some_and(|it| Instant::now() >= it)
        });
        let result = py.detach(|| work(&stop));
        let (_, outcome) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(outcome, Ok(())).map(|()| result)
    }

    /// Like [`Call::run`], for work that has threads of its own. Only a search on the caller's
    /// thread would ask for signals, so here that thread watches while another one works.
    pub fn run_beside<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Stop) -> T + Send,
    ) -> PyResult<T> {
        let stop = &Stop::default();
        py.detach(|| {
            thread::scope(|scope| {
                let ((sender, receiver), mut heard) = (mpsc::channel(), Ok(()));
                let worker = thread::Builder::new().stack_size(STACK_BYTES);
                worker.spawn_scoped(scope, move || _ = sender.send(work(stop)))?;
                loop {
                    match receiver.recv_timeout(SIGNAL_INTERVAL) {
                        Ok(result) => return heard.map(|()| result),
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(_) => return Err(PyRuntimeError::new_err("a job has crashed")),
                    }
                    if self.is_on_main_thread && heard.is_ok() {
                        heard = Python::attach(|py| py.check_signals());
                    }
                    if heard.is_err() || self.is_stopped.load(Relaxed) {
                        stop.raise();
                    }
                }
            })
        })
    }
}
