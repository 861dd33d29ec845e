//! How far long work has come, as a line on a terminal or as lines of JSON.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::app::cli::cells::rough_time;
use crate::app::cli::console::complain;
use crate::proof::Estimate;
use crate::search::Analysis;
use crate::util::threads::lock;

/// Work that is over sooner than this shows no progress.
const DELAY: Duration = Duration::from_millis(300);
const WITH_SPINNER: &str = "{spinner} {wide_msg}";
const WITH_BAR: &str = "[{bar:24}] {wide_msg}";
/// ASCII, because `wide_msg` gets the room that is left after the bar's bytes.
const BAR_CHARACTERS: &str = "=> ";

/// Lines of JSON about one record come at least `MIN_LINE_INTERVAL` apart, and otherwise after each
/// `LINES_PER_RUN`th of its time so far, but at least every `MAX_LINE_INTERVAL`.
const MIN_LINE_INTERVAL: Duration = Duration::from_millis(100);
const MAX_LINE_INTERVAL: Duration = Duration::from_secs(10);
const LINES_PER_RUN: u32 = 20;

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum ProgressFormat {
    /// A line that is redrawn, if stderr is a terminal
    #[default]
    Auto,
    /// A JSON object now and then
    Jsonl,
    /// Not at all
    None,
}

/// How far the work on one record has come.
#[derive(Clone)]
pub(in crate::app::cli) enum Status {
    Begun,
    /// A review's moves that are done, all its moves, and the empties of the next one.
    Reviewing {
        done: u64,
        moves: u64,
        empties: u32,
    },
    Searching(Searching),
}

/// A search's last report, and the counter that runs on after it.
#[derive(Clone)]
pub(in crate::app::cli) struct Searching {
    pub step: Analysis,
    pub odometer: Arc<AtomicU64>,
}

/// A record that a job is at.
#[derive(Clone)]
struct Running {
    number: u64,
    started: Instant,
    /// The record's time when its last line of JSON was written.
    reported_at: Duration,
    status: Status,
}

impl Running {
    /// The nodes so far, and what the whole search is expected to take.
    fn work(&self, Searching { step, odometer }: &Searching) -> (u64, Option<Estimate>) {
        let nodes = odometer.load(Ordering::Relaxed).max(step.nodes);
        (nodes, Estimate::during(step, nodes, self.started.elapsed()))
    }

    fn text(&self) -> String {
        match &self.status {
            Status::Begun => String::new(),
            Status::Reviewing { done, moves, empties } => {
                format!("{done} of {moves} moves, now at {empties} empties")
            }
            Status::Searching(searching @ Searching { step, .. }) => {
                let turn = step.best_move().map(|turn| turn.to_string()).unwrap_or_default();
                let Analysis { score, certainty, bounds: (lowest, highest), .. } = step;
                let left =
                    self.work(searching).1.map(|it| it.time.saturating_sub(self.started.elapsed()));
                let left =
                    left.map_or(String::new(), |it| format!(", about {} left", rough_time(it)));
                format!("{turn} {score} ({certainty}), proven from {lowest} to {highest}{left}")
            }
        }
    }

    fn json(&self) -> Option<Value> {
        let (record, elapsed) = (self.number, self.started.elapsed());
        let in_seconds = |time: Duration| time.as_millis() as f64 / 1e3;
        let seconds = in_seconds(elapsed);
        Some(match &self.status {
            Status::Begun => return None,
            Status::Reviewing { done, moves, .. } => {
                json!({ "record": record, "seconds": seconds, "moves_done": done, "moves": moves })
            }
            Status::Searching(searching @ Searching { step, .. }) => {
                let (nodes, estimate) = self.work(searching);
                json!({
                    "record": record,
                    "move": step.best_move(),
                    "score": step.score,
                    "certainty": step.certainty,
                    "bounds": step.bounds,
                    "nodes": nodes,
                    "seconds": seconds,
                    "expected_nodes": estimate.map(|it| it.nodes),
                    "expected_seconds": estimate.map(|it| in_seconds(it.time)),
                    "seconds_left": estimate.map(|it| in_seconds(it.time.saturating_sub(elapsed))),
                })
            }
        })
    }

    /// The next line of JSON, if one is due.
    fn due_line(&mut self) -> Option<String> {
        let elapsed = self.started.elapsed();
        let interval = (elapsed / LINES_PER_RUN).clamp(MIN_LINE_INTERVAL, MAX_LINE_INTERVAL);
        let object = (elapsed >= self.reported_at + interval).then(|| self.json())??;
        self.reported_at = elapsed;
        Some(object.to_string())
    }
}

/// What the jobs are doing. They write it down, and the main thread draws it.
pub(super) struct Progress {
    format: ProgressFormat,
    /// For each job, the record that it is at.
    jobs: Vec<Mutex<Option<Running>>>,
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
    pub fn new(jobs: usize, format: ProgressFormat) -> Progress {
        let is_unseen = format == ProgressFormat::Auto && !io::stderr().is_terminal();
        Progress {
            format: if is_unseen { ProgressFormat::None } else { format },
            jobs: (0..jobs).map(|_| Mutex::default()).collect(),
            done: AtomicU64::new(0),
            display: Mutex::default(),
        }
    }

    /// Marks a job as busy with a record for as long as the result lives.
    pub fn watch(&self, job: usize, number: u64) -> Watch<'_> {
        let slot = (self.format != ProgressFormat::None).then(|| &self.jobs[job]);
        if let Some(slot) = slot {
            let (started, reported_at) = (Instant::now(), Duration::ZERO);
            *lock(slot) = Some(Running { number, started, reported_at, status: Status::Begun });
        }
        Watch { slot }
    }

    pub fn set_done(&self, records: u64) {
        self.done.store(records, Ordering::Relaxed);
    }

    pub fn draw(&self) {
        match self.format {
            ProgressFormat::Auto => self.draw_line(),
            ProgressFormat::Jsonl => {
                let due = self.jobs.iter().filter_map(|job| lock(job).as_mut()?.due_line());
                due.for_each(|line| complain(&line));
            }
            ProgressFormat::None => {}
        }
    }

    /// Shows the oldest running record. While the jobs wait for input there is nothing to show.
    fn draw_line(&self) {
        let running = self.jobs.iter().filter_map(|job| lock(job).clone());
        let oldest = running.min_by_key(|running| running.number);
        let done = self.done.load(Ordering::Relaxed);
        let mut display = lock(&self.display);
        match oldest {
            Some(running) => display.show(&running),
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
    fn show(&mut self, running: &Running) {
        let busy = self.busy_since.get_or_insert_with(Instant::now).elapsed();
        if busy < DELAY {
            return;
        }
        let bar = self.bar.get_or_insert_with(ProgressBar::no_length);
        let steps = match running.status {
            Status::Reviewing { done, moves, .. } => Some((done, moves)),
            Status::Begun | Status::Searching(_) => None,
        };
        let template = if steps.is_some() { WITH_BAR } else { WITH_SPINNER };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        bar.set_style(style.progress_chars(BAR_CHARACTERS));
        bar.set_message(format!(
            "{} s  record {}  {}",
            busy.as_secs(),
            running.number,
            running.text()
        ));
        if let Some((done, all)) = steps {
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
    /// `None` if no progress is shown.
    slot: Option<&'a Mutex<Option<Running>>>,
}

impl Watch<'_> {
    /// Replaces the record's status. It is only worked out if somebody could see it.
    pub fn show(&self, status: impl FnOnce() -> Status) {
        if let Some(slot) = self.slot
            && let Some(running) = &mut *lock(slot)
        {
            running.status = status();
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
