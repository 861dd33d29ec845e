//! Answers a stream of records on several cores: in order, at once, and in bounded memory.
//!
//! The jobs read, search and write. The main thread only watches. It is thus never stuck in a read
//! or a search, and can end the program at any moment; the jobs are not joined.

mod job;
mod progress;
mod task;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::console::{is_broken_pipe, stdout_closes};
use super::input::{self, HintArguments};
use super::interrupt::{self, Repeated};
use super::options::{EngineArguments, OutputFormat, thread_count};
use crate::app::cores::Cores;
use job::{Output, Shared};
use progress::Progress;
pub(super) use progress::Status;
pub(super) use task::{Answer, Request, Task, tsv_row};

/// How often the main thread looks for Ctrl-C and a closed output, and redraws the progress.
const TICK: Duration = Duration::from_millis(50);
/// How long the results so far may take after Ctrl-C.
const GRACE: Duration = Duration::from_secs(5);

/// How a run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    EndOfInput,
    Interrupted,
    /// Nobody reads stdout any more, as in `outflank solve ... | head`.
    OutputClosed,
}

/// The result of a run.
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
            Ending::Interrupted => interrupt::exit_code(),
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
    let progress = Arc::new(Progress::new(cores.jobs()));
    let output = match arguments.format {
        OutputFormat::Text => Output::new(task.text_heading(), &progress),
        OutputFormat::Tsv => Output::new(tsv_row("record", T::COLUMNS), &progress),
        OutputFormat::Jsonl => Output::new(String::new(), &progress),
    };
    let stop = interrupt::stop_on_ctrl_c(GRACE, Repeated::EndsTheProgram)?;
    let format = arguments.format;
    let shared = Arc::new(Shared { task, format, cores, output, progress, stop });

    let (errors, events) = mpsc::channel();
    job::start_all(&shared, input::entries(&arguments.files, arguments.hints), errors)?;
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
            _ if interrupt::has_hung_up() => {
                shared.stop.raise();
                shared.cores.wait_until_idle();
                return Ok(Ending::Interrupted);
            }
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

/// What every subcommand that searches a stream of records takes.
#[derive(clap::Args)]
pub(super) struct PipelineArguments {
    /// Files of positions or games, in any notation, or a board or transcript itself; none, or `-`,
    /// is stdin
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// The form of the results
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,

    /// Records at once. Give this or --threads and the other is 1; give neither and all cores are
    /// used
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    pub hints: HintArguments,

    #[command(flatten)]
    pub engine: EngineArguments,
}

impl PipelineArguments {
    fn cores(&self) -> anyhow::Result<Cores> {
        let options = self.engine.options(NonZeroUsize::MIN)?;
        Ok(match (self.jobs, self.engine.threads) {
            (None, None) => Cores::as_needed(options),
            (jobs, _) => Cores::fixed(jobs.unwrap_or(NonZeroUsize::MIN), options),
        })
    }
}
