//! The line on a terminal that shows how far long work has come.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::util::threads::lock;

/// Work that is over sooner than this shows no progress.
const DELAY: Duration = Duration::from_millis(300);
const WITH_SPINNER: &str = "{spinner} {wide_msg}";
const WITH_BAR: &str = "[{bar:24}] {wide_msg}";
/// ASCII, because `wide_msg` gets the room that is left after the bar's bytes.
const BAR_CHARACTERS: &str = "=> ";

/// How far the work on one record has come.
#[derive(Clone, Default)]
pub(in crate::app::cli) struct Status {
    pub text: String,
    /// Steps done and steps in all, if they are known.
    pub steps: Option<(u64, u64)>,
}

/// What the jobs are doing. They write it down, and the main thread draws it.
pub(super) struct Progress {
    is_wanted: bool,
    /// For each job, the number of its record and how far it has come.
    jobs: Vec<Mutex<Option<(u64, Status)>>>,
    done: AtomicU64,
    display: Mutex<Display>,
}

#[derive(Default)]
struct Display {
    bar: Option<ProgressBar>,
    busy_since: Option<Instant>,
    done_when_drawn: u64,
}

impl Progress {
    pub fn new(jobs: usize) -> Progress {
        Progress {
            is_wanted: io::stderr().is_terminal(),
            jobs: (0..jobs).map(|_| Mutex::default()).collect(),
            done: AtomicU64::new(0),
            display: Mutex::default(),
        }
    }

    /// Marks a job as busy with a record for as long as the result lives.
    pub fn watch(&self, job: usize, number: u64) -> Watch<'_> {
        let watch = Watch { slot: self.is_wanted.then(|| &self.jobs[job]), number };
        watch.show(Status::default);
        watch
    }

    pub fn set_done(&self, records: u64) {
        self.done.store(records, Ordering::Relaxed);
    }

    /// Shows the oldest running record. While the jobs wait for input there is nothing to show.
    pub fn draw(&self) {
        if !self.is_wanted {
            return;
        }
        let running = self.jobs.iter().filter_map(|job| lock(job).clone());
        let oldest = running.min_by_key(|(number, _)| *number);
        let done = self.done.load(Ordering::Relaxed);
        let mut display = lock(&self.display);
        match oldest {
            Some((number, status)) => display.show(number, &status),
            None if done == display.done_when_drawn => display.hide(),
            None => {}
        }
        display.done_when_drawn = done;
    }

    pub fn hide(&self) {
        lock(&self.display).hide();
    }

    /// Takes the line away while `write` uses the terminal.
    pub fn suspend<R>(&self, write: impl FnOnce() -> R) -> R {
        match &lock(&self.display).bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Display {
    fn show(&mut self, number: u64, status: &Status) {
        let busy = self.busy_since.get_or_insert_with(Instant::now).elapsed();
        if busy < DELAY {
            return;
        }
        let bar = self.bar.get_or_insert_with(ProgressBar::no_length);
        let template = if status.steps.is_some() { WITH_BAR } else { WITH_SPINNER };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        bar.set_style(style.progress_chars(BAR_CHARACTERS));
        bar.set_message(format!("{} s  record {number}  {}", busy.as_secs(), status.text));
        if let Some((done, all)) = status.steps {
            bar.update(|state| {
                state.set_len(all);
                state.set_pos(done);
            });
        }
        bar.tick();
    }

    fn hide(&mut self) {
        self.busy_since = None;
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

/// Where a job reports on its record.
pub(in crate::app::cli) struct Watch<'a> {
    /// `None` if there is no terminal to show it.
    slot: Option<&'a Mutex<Option<(u64, Status)>>>,
    number: u64,
}

impl Watch<'_> {
    /// Replaces the record's status. It is only worked out if somebody could see it.
    pub fn show(&self, status: impl FnOnce() -> Status) {
        if let Some(slot) = self.slot {
            *lock(slot) = Some((self.number, status()));
        }
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        if let Some(slot) = self.slot {
            *lock(slot) = None;
        }
    }
}
