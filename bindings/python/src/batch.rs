//! Jobs that analyse positions while Python feeds them and takes their results in order.
//!
//! A job holds a thread and a table. It starts when there is a position for it, and ends when the
//! batch is closed or has left it idle. A batch that a program merely stops reading therefore holds
//! no memory, however long Python keeps the object.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{mem, process};

use outflank::{Options, Player, Stop};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;

use crate::engine::Limits;
use crate::game::Game;
use crate::setup::{Numbered, analysis, new_engine};

/// Python naps this long for a result. Waking it for each one would cost more than a shallow
/// search.
const NAP: Duration = Duration::from_millis(1);
/// A job ends after this long without a position. Starting another takes about a millisecond.
const MAX_IDLE: Duration = Duration::from_millis(500);
/// As much as a main thread usually has, since searches recurse deeply.
const STACK_BYTES: usize = 8 << 20;

#[pyclass(module = "outflank._native")]
pub struct Batch {
    options: Options,
    max_jobs: NonZeroUsize,
    shared: Arc<Shared>,
    jobs: Vec<JoinHandle<()>>,
    /// The record numbers of the last position that was submitted and of the last result taken.
    submitted: u64,
    taken: u64,
    /// The jobs exist only in this process, not in a fork of it.
    process: u32,
}

struct Shared {
    player: Player,
    limits: Limits,
    stop: Stop,
    queue: Mutex<Queue>,
    has_work: Condvar,
    /// By record number.
    results: Mutex<BTreeMap<u64, String>>,
}

#[derive(Default)]
struct Queue {
    records: VecDeque<Numbered>,
    /// A job signs off under the same lock, so no position is ever left without one.
    running_jobs: usize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn work(&self, mut engine: outflank::Engine) {
        while let Some(record) = self.next_record() {
            let result = analysis(&mut engine, &self.player, record, &self.stop);
            lock(&self.results).insert(record.0, result);
        }
    }

    fn next_record(&self) -> Option<Numbered> {
        let is_idle = |queue: &mut Queue| queue.records.is_empty() && !self.stop.is_raised();
        let waited = self.has_work.wait_timeout_while(lock(&self.queue), MAX_IDLE, is_idle);
        let (mut queue, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let record = queue.records.pop_front();
        queue.running_jobs -= usize::from(record.is_none());
        record
    }
}

impl Batch {
    /// Its records are numbered from one after `last_number`.
    pub fn new(
        options: Options,
        player: Player,
        limits: Limits,
        max_jobs: NonZeroUsize,
        last_number: u64,
    ) -> Batch {
        let (stop, queue, has_work, results) = Default::default();
        Batch {
            options,
            max_jobs,
            shared: Arc::new(Shared { player, limits, stop, queue, has_work, results }),
            jobs: Vec::new(),
            submitted: last_number,
            taken: last_number,
            process: process::id(),
        }
    }

    fn ready(&mut self) -> Vec<String> {
        let mut results = lock(&self.shared.results);
        let mut ready = Vec::new();
        while let Some(result) = results.remove(&self.taken.wrapping_add(1)) {
            self.taken = self.taken.wrapping_add(1);
            ready.push(result);
        }
        ready
    }

    /// Stops the searches, and waits until the jobs have given their memory back.
    fn end_jobs(&mut self) {
        let jobs = mem::take(&mut self.jobs);
        if self.process != process::id() {
            // Neither the threads nor one that held a lock have come through the fork.
            return mem::forget(jobs);
        }
        self.shared.stop.raise();
        lock(&self.shared.queue).records.clear();
        self.shared.has_work.notify_all();
        jobs.into_iter().for_each(|job| _ = job.join());
    }
}

#[pymethods]
impl Batch {
    fn submit(&mut self, game: &Game) -> PyResult<()> {
        let request = self.shared.limits.of(game)?;
        let mut queue = lock(&self.shared.queue);
        if queue.running_jobs < self.max_jobs.get() {
            let (engine, shared) = (new_engine(&self.options)?, Arc::clone(&self.shared));
            let job = thread::Builder::new().stack_size(STACK_BYTES);
            let job = job.spawn(move || shared.work(engine));
            self.jobs.push(
                job.map_err(|why| PyMemoryError::new_err(format!("cannot start a job: {why}")))?,
            );
            queue.running_jobs += 1;
        }
        self.submitted = self.submitted.wrapping_add(1);
        queue.records.push_back((self.submitted, request));
        drop(queue);
        self.shared.has_work.notify_one();
        Ok(())
    }

    /// The results that are next in order, as a JSON list. It may be empty, after a short wait.
    fn take(&mut self, py: Python<'_>) -> PyResult<String> {
        if self.jobs.extract_if(.., |job| job.is_finished()).any(|job| job.join().is_err()) {
            return Err(PyRuntimeError::new_err("a job has crashed"));
        }
        let mut ready = self.ready();
        if ready.is_empty() {
            py.detach(|| thread::sleep(NAP));
            ready = self.ready();
        }
        Ok(format!("[{}]", ready.join(",")))
    }

    fn close(&mut self, py: Python<'_>) {
        py.detach(|| self.end_jobs());
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.end_jobs();
    }
}
