//! Jobs that analyse positions while Python feeds them and takes their results in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use outflank::{Limits, Options, Player, Position, Stop};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;

use crate::engine::{analysis, new_engine};
use crate::game::Game;

/// Python naps this long for a result. Waking it for each one would cost more than a shallow search.
const NAP: Duration = Duration::from_millis(1);
/// As much as a main thread usually has, since searches recurse deeply.
const STACK_BYTES: usize = 8 << 20;

/// Dropping it ends its jobs.
#[pyclass(module = "outflank._native")]
pub struct Batch {
    positions: Sender<(u64, Position)>,
    submitted: u64,
    /// By the numbers of their positions, from 1.
    results: Arc<Mutex<BTreeMap<u64, String>>>,
    taken: u64,
    jobs: Vec<JoinHandle<()>>,
    stop: Stop,
}

impl Batch {
    pub fn start(
        options: &Options,
        player: &Player,
        limits: Limits,
        jobs: NonZeroUsize,
    ) -> PyResult<Batch> {
        let (positions, queue) = channel();
        let queue: Arc<Mutex<Receiver<(u64, Position)>>> = Arc::new(Mutex::new(queue));
        let (submitted, results, taken, stop) = Default::default();
        let mut batch = Batch { positions, submitted, results, taken, jobs: Vec::new(), stop };
        for _ in 0..jobs.get() {
            let (mut engine, player, stop) =
                (new_engine(options)?, player.clone(), batch.stop.clone());
            let (queue, results) = (Arc::clone(&queue), Arc::clone(&batch.results));
            let next = move || queue.lock().ok()?.recv().ok();
            let work = move || {
                while let Some(record) = next().filter(|_| !stop.is_raised()) {
                    let result = analysis(&mut engine, &player, record, &limits, &stop);
                    results.lock().unwrap_or_else(PoisonError::into_inner).insert(record.0, result);
                }
            };
            let job = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
            batch.jobs.push(
                job.map_err(|why| PyMemoryError::new_err(format!("cannot start a job: {why}")))?,
            );
        }
        Ok(batch)
    }

    fn ready(&mut self) -> Vec<String> {
        let mut results = self.results.lock().unwrap_or_else(PoisonError::into_inner);
        let ready: Vec<_> =
            (self.taken + 1..).map_while(|number| results.remove(&number)).collect();
        self.taken += ready.len() as u64;
        ready
    }
}

#[pymethods]
impl Batch {
    fn submit(&mut self, game: &Game) {
        self.submitted += 1;
        // It fails only if every job has crashed, which `take` reports.
        let _ = self.positions.send((self.submitted, game.game.position()));
    }

    /// The results that are next in order, as a JSON list. It may be empty, after a short wait.
    fn take(&mut self, py: Python<'_>) -> PyResult<String> {
        if self.jobs.iter().any(JoinHandle::is_finished) {
            return Err(PyRuntimeError::new_err("a job has crashed"));
        }
        let mut ready = self.ready();
        if ready.is_empty() {
            py.detach(|| thread::sleep(NAP));
            ready = self.ready();
        }
        Ok(format!("[{}]", ready.join(",")))
    }

    fn close(&self) {
        self.stop.raise();
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.close();
    }
}
