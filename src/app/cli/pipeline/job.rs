//! The threads that take records and answer them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, anyhow};

use super::cores::{Cores, Turn};
use super::output::Output;
use super::progress::Progress;
use super::{Answer, Request, Task, lock, refusal};
use crate::app::cli::input::Entry;
use crate::app::cli::options::OutputFormat;
use crate::search::Stop;

/// As much as a main thread usually has, since searches recurse deeply.
const STACK_BYTES: usize = 8 << 20;

/// All that the jobs and the main thread have in common.
pub(super) struct Shared<T: Task> {
    pub task: T,
    pub format: OutputFormat,
    pub input: Mutex<Box<dyn Iterator<Item = Entry> + Send>>,
    pub cores: Cores,
    pub output: Output<T::Totals>,
    pub progress: Arc<Progress>,
    pub stop: Stop,
}

/// Starts the jobs. Each sends the error that ends it, if any, and then drops its sender.
pub(super) fn start_all<T: Task>(
    shared: &Arc<Shared<T>>,
    errors: Sender<anyhow::Error>,
) -> anyhow::Result<()> {
    for job in 0..shared.cores.jobs() {
        let (shared, errors) = (Arc::clone(shared), errors.clone());
        let work = move || {
            let ended = catch_unwind(AssertUnwindSafe(|| shared.work(job)));
            if let Err(error) = ended.unwrap_or_else(|_| Err(anyhow!("a job has crashed"))) {
                // Fails only if the main thread has already stopped listening.
                let _ = errors.send(error);
            }
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work).context("cannot start a job")?;
    }
    Ok(())
}

impl<T: Task> Shared<T> {
    fn work(&self, job: usize) -> anyhow::Result<()> {
        let mut own_engine = None;
        // The turn is held until the answer is delivered, so that Ctrl-C can wait for it.
        while let Some((Entry { number, file, record }, mut turn)) = self.take() {
            let answer = match &record {
                Ok(record) => {
                    let engine = self.cores.engine(&mut turn, &mut own_engine)?;
                    let (format, stop) = (self.format, &self.stop);
                    let watch = self.progress.watch(job, number);
                    self.answer(&file, Request { number, record, format, engine, stop, watch })
                }
                Err(error) => refusal::<T>(self.format, number, error.to_string()),
            };
            self.output.deliver(number, answer).context("cannot write the results")?;
        }
        Ok(())
    }

    /// The input stays locked until the record has its turn, so searches start in input order.
    fn take(&self) -> Option<(Entry, Turn<'_>)> {
        let mut input = lock(&self.input);
        let entry = input.next()?;
        self.output.wait_for_room(entry.number);
        let alone = entry.record.as_ref().is_ok_and(|record| self.task.wants_all_cores(record));
        let turn = self.cores.wait_for_turn(alone);
        (!self.stop.is_raised()).then_some((entry, turn))
    }

    fn answer(&self, file: &str, request: Request<'_>) -> Answer<T::Totals> {
        let (number, place) = (request.number, request.record.place);
        let located = |cause| match place {
            Some(place) => format!("{file}: {place}: {cause}"),
            None => format!("{file}: {cause}"),
        };
        match self.task.answer(request) {
            Ok(answer) => Answer { failure: answer.failure.map(located), ..answer },
            Err(cause) => refusal::<T>(self.format, number, located(cause)),
        }
    }
}
