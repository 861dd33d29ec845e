//! Answers a stream of records on several cores: in order, at once, and in bounded memory.
//!
//! Each job takes a record, searches it and writes whatever is next in order, so no record is
//! handed from thread to thread. The main thread only watches. It is thus never stuck in a read
//! or a search, and can end the program at any moment; the jobs are not joined.

mod cores;
mod job;
mod output;
mod progress;

use std::ops::AddAssign;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::app::cli::console::{is_broken_pipe, stdout_closes};
use crate::app::cli::input;
use crate::app::cli::interrupt::{self, Repeated};
use crate::app::cli::options::OutputFormat;
use crate::engine::Engine;
use crate::notation::Record;
use crate::search::Stop;
use crate::util::text::printable;
pub(super) use cores::PipelineArguments;
use job::Shared;
use output::Output;
use progress::Progress;
pub(super) use progress::{Status, Watch};

/// How often the main thread looks for Ctrl-C and a closed output, and redraws the progress.
const TICK: Duration = Duration::from_millis(50);
/// How long the results so far may take after Ctrl-C.
const GRACE: Duration = Duration::from_secs(5);

/// What a subcommand does with each record.
pub(super) trait Task: Send + Sync + 'static {
    /// What is kept of the answers for the end of the run. It is added up in input order.
    type Totals: Default + AddAssign + Send;

    /// The columns of a TSV row, between the pipeline's own `record` and `error`.
    const COLUMNS: &[&str];

    /// What stands above the first answer in text form.
    fn text_heading(&self) -> String {
        String::new()
    }

    /// Whether the record is best searched with all cores, and may be: that is not repeatable.
    fn wants_all_cores(&self, record: &Record) -> bool;

    /// Answers one record, or says why it has no answer.
    fn answer(&self, request: Request<'_>) -> Result<Answer<Self::Totals>, String>;
}

/// A record and the means to answer it.
pub(super) struct Request<'a> {
    /// Counted from 1 over all files.
    pub number: u64,
    pub record: &'a Record,
    pub format: OutputFormat,
    /// Knows nothing of earlier records.
    pub engine: &'a mut Engine,
    pub stop: &'a Stop,
    pub watch: Watch<'a>,
}

/// The result for one record.
pub(super) struct Answer<Totals> {
    /// Whole lines for stdout.
    pub text: String,
    /// Why the record counts as failed, although it has a result.
    pub failure: Option<String>,
    pub totals: Totals,
}

/// How a run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    EndOfInput,
    Interrupted,
    /// Nobody reads stdout any more, as in `outflank solve ... | head`.
    OutputClosed,
}

/// What a run came to.
pub(super) struct Outcome<Totals> {
    pub ending: Ending,
    /// Records written, the failed ones included.
    pub records: u64,
    pub failures: u64,
    pub totals: Totals,
    pub elapsed: Duration,
}

impl<Totals> Outcome<Totals> {
    pub fn exit_code(&self) -> ExitCode {
        match self.ending {
            Ending::Interrupted => ExitCode::from(interrupt::EXIT_STATUS),
            _ if self.failures > 0 => ExitCode::FAILURE,
            _ => ExitCode::SUCCESS,
        }
    }
}

/// Answers every record of the input on stdout.
pub(super) fn run<T: Task>(
    arguments: &PipelineArguments,
    task: T,
) -> anyhow::Result<Outcome<T::Totals>> {
    let started = Instant::now();
    let cores = arguments.cores()?;
    let input = Mutex::new(Box::new(input::entries(&arguments.files)) as _);
    let progress = Arc::new(Progress::new(cores.jobs()));
    let output = match arguments.format {
        OutputFormat::Text => Output::new(task.text_heading(), &progress),
        OutputFormat::Tsv => Output::new(tsv_row("record", T::COLUMNS, "error"), &progress),
        OutputFormat::Jsonl => Output::new(String::new(), &progress),
    };
    let stop = interrupt::stop_on_ctrl_c(GRACE, Repeated::EndsTheProgram)?;
    let format = arguments.format;
    let shared = Arc::new(Shared { task, format, input, cores, output, progress, stop });

    let (errors, events) = mpsc::channel();
    job::start_all(&shared, errors)?;
    let ending = watch(&shared, &events);
    shared.progress.hide();
    let (records, failures, totals) = shared.output.close();
    Ok(Outcome { ending: ending?, records, failures, totals, elapsed: started.elapsed() })
}

/// Waits until every job has ended, or until there is a reason not to wait for them.
fn watch<T: Task>(shared: &Shared<T>, errors: &Receiver<anyhow::Error>) -> anyhow::Result<Ending> {
    loop {
        let event = errors.recv_timeout(TICK);
        match event {
            Ok(error) if is_broken_pipe(&error) => return Ok(Ending::OutputClosed),
            Ok(error) => return Err(error),
            Err(_) if shared.stop.is_raised() => {
                shared.cores.wait_until_idle();
                return Ok(Ending::Interrupted);
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(Ending::EndOfInput),
            Err(RecvTimeoutError::Timeout) if stdout_closes(Some(Duration::ZERO)) => {
                return Ok(Ending::OutputClosed);
            }
            Err(RecvTimeoutError::Timeout) => shared.progress.draw(),
        }
    }
}

/// One line of TSV: the record's number, the task's cells, and the error.
fn tsv_row(record: &str, cells: &[impl AsRef<str>], error: &str) -> String {
    let cells = [record].into_iter().chain(cells.iter().map(AsRef::as_ref)).chain([error]);
    let mut row = String::new();
    for cell in cells {
        row += &printable(cell);
        row.push('\t');
    }
    row.pop();
    row + "\n"
}

/// The TSV line of an answer, with a cell for each of [`Task::COLUMNS`].
pub(super) fn answer_row(number: u64, cells: &[String]) -> String {
    tsv_row(&number.to_string(), cells, "")
}

/// What stands on stdout for a record with no result, so that a script gets a line for a line.
fn refusal<T: Task>(format: OutputFormat, number: u64, error: String) -> Answer<T::Totals> {
    let text = match format {
        OutputFormat::Text => String::new(),
        OutputFormat::Tsv => tsv_row(&number.to_string(), &vec![""; T::COLUMNS.len()], &error),
        OutputFormat::Jsonl => format!("{{\"record\":{number},\"error\":{}}}\n", json!(error)),
    };
    Answer { text, failure: Some(error), totals: T::Totals::default() }
}

/// Locks a mutex even after a job has panicked, so that the main thread can still report that.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
