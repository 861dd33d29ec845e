//! Jobs that analyse positions while Python feeds them and takes their results in order.
//!
//! A job holds a thread and a table. It starts when there is a position for it, and ends when the
//! batch is closed or has left it idle. A batch that a program merely stops reading therefore holds
//! no memory, however long Python keeps the object.
//!
//! A job's new table costs milliseconds of page faults, which is more than a small batch takes in
//! all. So a batch first searches on the caller's thread, with the table of the caller's engine.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{mem, process};

use outflank::{Options, Player, Stop};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;

use crate::engine::{Engine, Limits};
use crate::game::Game;
use crate::interrupt::{Call, STACK_BYTES};
use crate::setup::{Numbered, analysis, new_engine};

/// Python naps this long for a result. Waking it for each one would cost more than a shallow
/// search.
const NAP: Duration = Duration::from_millis(1);
/// A job ends after this long without a position. Starting another takes about a millisecond.
const MAX_IDLE: Duration = Duration::from_millis(500);
/// A batch of one job searches this many positions on the caller's thread. After them, the job makes
/// up for its start by searching while Python converts the results.
const SMALL_BATCH: u32 = 1024;
/// Starting jobs delays a batch by about this much, while the system provides their tables and their
/// caches fill.
const START_OF_JOBS: Duration = Duration::from_millis(35);
/// A batch of unknown length is taken to have as many positions left as it has had, and this many more.
const ASSUMED_MORE: u32 = 8;

#[pyclass(module = "outflank._native")]
pub struct Batch {
    options: Options,
    max_jobs: NonZeroUsize,
    shared: Arc<Shared>,
    jobs: Vec<JoinHandle<()>>,
    /// The record numbers of the last position that was submitted and of the last result taken.
    submitted: u64,
    taken: u64,
    /// How many positions were searched on the caller's thread, and for how long.
    searched_here: (u32, Duration),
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
            searched_here: (0, Duration::ZERO),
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

/// The mean time of a search above which jobs would finish `left` positions sooner than the caller's
/// thread, if they ever could. The search that is then under way is begun again by a job.
fn longest_mean_search(left: u32, jobs: NonZeroUsize) -> Option<Duration> {
    let turns = (left as usize).div_ceil(jobs.get()) as u32;
    START_OF_JOBS.checked_div(left - turns)
}

#[pymethods]
impl Batch {
    /// The result for a game if the batch is still small, and otherwise `None`. From then on all
    /// games must be submitted to the jobs. `later` games follow this one, if that is known.
    fn search_here(
        &mut self,
        py: Python<'_>,
        engine: &mut Engine,
        game: &Bound<Game>,
        later: Option<usize>,
        call: &Call,
    ) -> PyResult<Option<String>> {
        let ((count, spent), started) = (self.searched_here, Instant::now());
        let left =
            later.map_or(count + ASSUMED_MORE, |later| later.min(SMALL_BATCH as usize) as u32 + 1);
        // One long search says little of the others, so the jobs wait at least as long as they cost.
        let patience = longest_mean_search(left, self.max_jobs)
            .map(|mean| START_OF_JOBS.max(mean * (count + 1)));
        let deadline = patience.map(|patience| started + patience.saturating_sub(spent));
        if count == SMALL_BATCH || deadline == Some(started) {
            return Ok(None);
        }
        let number = self.submitted.wrapping_add(1);
        let record = (number, self.shared.limits.subject(&*game.try_borrow()?)?);
        let result = call.run_until(py, deadline, |stop| {
            let result = analysis(&mut engine.engine, &self.shared.player, record, stop);
            (!stop.is_raised()).then_some(result)
        })?;
        if result.is_some() {
            (self.submitted, self.taken) = (number, number);
            self.searched_here = (count + 1, spent + started.elapsed());
        }
        Ok(result)
    }

    fn submit(&mut self, game: &Game) -> PyResult<()> {
        let request = self.shared.limits.subject(game)?;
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
