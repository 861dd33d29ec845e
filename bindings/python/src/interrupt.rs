//! Searching without the GIL, but not deaf to Ctrl-C.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use outflank::Stop;
use pyo3::prelude::*;

/// How often the interpreter gets to run its signal handlers. Each time may mean a wait for the GIL.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(25);

/// Does `work` without the GIL. If a signal handler raises an exception, that stops the work and is
/// returned. Python runs handlers only on its main thread, so others have nothing to ask.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    is_main_thread: bool,
    work: impl FnOnce(&Stop) -> T + Send,
) -> PyResult<T> {
    let state = Arc::new(Mutex::new((Instant::now(), Ok(()))));
    let shared = Arc::clone(&state);
    let has_raised = move || {
        let (asked, outcome) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        if asked.elapsed() >= SIGNAL_INTERVAL {
            *outcome = Python::attach(|py| py.check_signals());
            *asked = Instant::now();
        }
        outcome.is_err()
    };
    let stop = if is_main_thread { Stop::when(has_raised) } else { Stop::default() };
    let result = py.detach(|| work(&stop));
    let (_, outcome) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
    std::mem::replace(outcome, Ok(())).map(|()| result)
}
