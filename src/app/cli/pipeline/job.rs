//! The threads that take records, answer them and write the answers.

use std::io::{self, IsTerminal, Write};
use std::ops::{AddAssign, ControlFlow};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::{mem, thread};

use anyhow::{Context, anyhow};

use super::progress::Progress;
use super::saved::{SavedResults, fingerprint};
use super::task::{Answer, Request, Task, refusal};
use crate::app::cli::console::complain;
use crate::app::cli::input::Entry;
use crate::app::cli::options::OutputFormat;
use crate::app::cores::{Cores, Turn};
use crate::engine::Engine;
use crate::notation::Record;
use crate::search::Stop;
use crate::util::parallel;
use crate::util::threads::lock;

/// All that the jobs and the main thread have in common.
pub(super) struct Shared<T: Task> {
    pub task: T,
    pub format: OutputFormat,
    pub cores: Cores,
    pub output: Output<T::Totals>,
    pub progress: Arc<Progress>,
    pub stop: Stop,
}

struct Job {
    index: usize,
    /// Built for the job's first record.
    engine: Option<Engine>,
}

/// An answer on its way to the output.
struct Finished<Totals> {
    answer: Answer<Totals>,
    /// The fingerprint of its record, if the output is a file.
    input: u32,
    /// Whether Ctrl-C may have ended its search.
    is_cut_short: bool,
}

/// Starts the jobs. They send the error that ends them, if any, and at their end drop the sender.
pub(super) fn start_all<T: Task>(
    shared: &Arc<Shared<T>>,
    entries: impl Iterator<Item = Entry> + Send + 'static,
    errors: Sender<anyhow::Error>,
) -> anyhow::Result<()> {
    let shared = Arc::clone(shared);
    // Sending fails only if the main thread has already stopped listening.
    let work = move || shared.work(entries, |error| drop(errors.send(error)));
    thread::Builder::new().spawn(work).context("cannot start a job").map(drop)
}

impl<T: Task> Shared<T> {
    /// An error is reported at once, since other jobs may be stuck in a read or a long search.
    fn work(
        &self,
        entries: impl Iterator<Item = Entry> + Send,
        fail: impl Fn(anyhow::Error) + Sync,
    ) {
        // A record gets its turn before the next is read, so searches start in input order. It
        // keeps the turn until its answer is handed in, so that Ctrl-C can wait for that.
        let with_turn = |entry: Entry| {
            let alone = entry.record.as_ref().is_ok_and(|record| self.task.wants_all_cores(record));
            let turn = self.cores.wait_for_turn(alone);
            (!self.stop.is_raised()).then_some((entry, turn))
        };
        let work = |job: &mut Job, (entry, turn): &mut (Entry, Turn<'_>)| {
            let answer = catch_unwind(AssertUnwindSafe(|| self.answer_entry(job, entry, turn)));
            let answer = answer.unwrap_or_else(|_| Err(anyhow!("a job has crashed")));
            let answer = answer.map_err(&fail).ok()?;
            let is_cut_short = answer.failure.is_some() && self.stop.is_raised();
            let input = if self.output.is_a_file { fingerprint(entry) } else { 0 };
            Some(Finished { answer, input, is_cut_short })
        };
        let write = |finished: Option<Finished<T::Totals>>| {
            let write = |finished| self.output.write(finished).context("cannot write the results");
            let written = finished.and_then(|finished| write(finished).map_err(&fail).ok());
            written.map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        let mut jobs: Vec<_> =
            (0..self.cores.jobs()).map(|index| Job { index, engine: None }).collect();
        let stream = || parallel::stream(entries.map_while(with_turn), &mut jobs, work, write);
        match catch_unwind(AssertUnwindSafe(stream)) {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => fail(error.into()),
            Err(_) => fail(anyhow!("a job has crashed")),
        }
    }

    fn answer_entry(
        &self,
        job: &mut Job,
        &Entry { number, ref file, ref record }: &Entry,
        turn: &mut Turn<'_>,
    ) -> anyhow::Result<Answer<T::Totals>> {
        Ok(match record {
            Ok(record) => {
                let engine = self.cores.engine(turn, &mut job.engine)?;
                let (format, stop) = (self.format, &self.stop);
                let watch = self.progress.watch(job.index, number);
                self.answer(file, Request { number, record, format, engine, stop, watch })
            }
            Err(error) => refusal::<T>(self.format, number, &Record::default(), error.to_string()),
        })
    }

    fn answer(&self, file: &str, request: Request<'_>) -> Answer<T::Totals> {
        let (number, record) = (request.number, request.record);
        let located = |cause| match record.place {
            Some(place) => format!("{file}: {place}: {cause}"),
            None => format!("{file}: {cause}"),
        };
        match self.task.answer(request) {
            Ok(answer) => Answer { failure: answer.failure.map(located), ..answer },
            Err(cause) => refusal::<T>(self.format, number, record, located(cause)),
        }
    }
}

/// Stdout or the file of `--out`, which the jobs write to until the main thread closes it.
pub(super) struct Output<Totals> {
    written: Mutex<Written<Totals>>,
    progress: Arc<Progress>,
    is_terminal: bool,
    pub is_a_file: bool,
}

#[derive(Default)]
struct Written<Totals> {
    /// Goes out with the first result.
    heading: String,
    saved: Option<SavedResults>,
    records: u64,
    failures: u64,
    totals: Totals,
    is_closed: bool,
}

impl<Totals: Default + AddAssign> Output<Totals> {
    pub fn new(
        heading: String,
        saved: Option<SavedResults>,
        progress: &Arc<Progress>,
    ) -> Output<Totals> {
        Output {
            is_a_file: saved.is_some(),
            written: Mutex::new(Written { heading, saved, ..Written::default() }),
            progress: Arc::clone(progress),
            is_terminal: io::stdout().is_terminal(),
        }
    }

    /// Writes the next answer, and its failure to stderr.
    fn write(
        &self,
        Finished { answer, input, is_cut_short }: Finished<Totals>,
    ) -> anyhow::Result<()> {
        let written = &mut *lock(&self.written);
        // A file gets no part of an answer, so that the next run begins with that record.
        written.is_closed |= is_cut_short && self.is_a_file;
        if written.is_closed {
            return Ok(());
        }
        written.records += 1;
        written.totals += answer.totals;
        let heading =
            if answer.text.is_empty() { String::new() } else { mem::take(&mut written.heading) };
        let text = heading + &answer.text;
        match &mut written.saved {
            Some(saved) => saved.append(input, &text, answer.failure.is_some())?,
            None if text.is_empty() => {}
            None => self.print(&text)?,
        }
        if let Some(failure) = answer.failure {
            written.failures += 1;
            self.progress.suspend(|| complain(&failure));
        }
        self.progress.set_done(written.records);
        Ok(())
    }

    fn print(&self, text: &str) -> io::Result<()> {
        let write = || {
            let mut stdout = io::stdout().lock();
            stdout.write_all(text.as_bytes())?;
            stdout.flush()
        };
        if self.is_terminal { self.progress.suspend(write) } else { write() }
    }

    /// Ends all writing. Returns the number of records and of failures, and the totals.
    pub fn close(&self) -> anyhow::Result<(u64, u64, Totals)> {
        let mut written = lock(&self.written);
        written.is_closed = true;
        written.saved.take().map_or(Ok(()), SavedResults::close)?;
        Ok((written.records, written.failures, mem::take(&mut written.totals)))
    }
}
