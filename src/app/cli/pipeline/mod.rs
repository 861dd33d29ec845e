//! Answers a stream of records on several cores: in order, at once, and in bounded memory.
//!
//! The jobs read, search and write. The main thread only watches. It is thus never stuck in a read
//! or a search, and can end the program at any moment; the jobs are not joined.

mod job;
mod progress;
mod saved;
mod task;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::ensure;
use clap::ValueEnum;

use super::console::{complain, is_broken_pipe, stdout_closes};
use super::input::{self, HintArguments};
use super::interrupt::{self, Repeated};
use super::options::{EngineArguments, OutputFormat, thread_count};
use super::shard;
use crate::app::cores::Cores;
use crate::util::storage::is_same_file;
use crate::util::text::counted;
use job::{Output, Shared};
use progress::{Progress, ProgressFormat};
pub(super) use progress::{Searching, Status};
use saved::SavedResults;
pub(super) use saved::{Settings, describe_input};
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
    /// Records written by this run, the failed ones included.
    pub records: u64,
    pub failures: u64,
    /// The same in the part of `--out` that earlier runs have written.
    pub earlier_records: u64,
    pub earlier_failures: u64,
    pub totals: Totals,
    pub elapsed: Duration,
}

impl<Totals> Outcome<Totals> {
    pub fn exit_code(&self) -> ExitCode {
        match self.ending {
            Ending::Interrupted => interrupt::exit_code(),
            _ if self.failures + self.earlier_failures > 0 => ExitCode::FAILURE,
            _ => ExitCode::SUCCESS,
        }
    }
}

/// Answers every record of the input, on stdout or in the file of `--out`.
pub(super) fn run<T: Task>(
    arguments: &PipelineArguments,
    task: T,
) -> anyhow::Result<Outcome<T::Totals>> {
    let started = Instant::now();
    let cores = arguments.cores()?;
    let (part, parts) = arguments.shard.unwrap_or((1, 1));
    let mut entries = input::entries(&arguments.files, arguments.hints)
        .filter(move |entry| (entry.number - 1) % parts == part - 1);
    let saved = arguments.saved_results(&task, &mut entries)?;
    let (earlier_records, earlier_failures) =
        saved.as_ref().map_or((0, 0), |saved| (saved.records, saved.failures));
    let progress = Arc::new(Progress::new(cores.jobs(), arguments.progress));
    let heading = match arguments.format {
        _ if saved.as_ref().is_some_and(|saved| saved.bytes > 0) => String::new(),
        OutputFormat::Text => task.text_heading(),
        OutputFormat::Tsv => tsv_row("record", T::COLUMNS),
        OutputFormat::Jsonl => String::new(),
    };
    let output = Output::new(heading, saved, &progress);
    let stop = interrupt::stop_on_ctrl_c(GRACE, Repeated::EndsTheProgram)?;
    let format = arguments.format;
    let shared = Arc::new(Shared { task, format, cores, output, progress, stop });

    let (errors, events) = mpsc::channel();
    job::start_all(&shared, entries, errors)?;
    let ending = watch(&shared, &events);
    shared.progress.hide();
    let (records, failures, totals) = shared.output.close()?;
    let (ending, elapsed) = (ending?, started.elapsed());
    Ok(Outcome { ending, records, failures, earlier_records, earlier_failures, totals, elapsed })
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
            Err(RecvTimeoutError::Timeout)
                if !shared.output.is_a_file && stdout_closes(Some(Duration::ZERO)) =>
            {
                return Ok(Ending::OutputClosed);
            }
            Err(RecvTimeoutError::Timeout) => shared.progress.draw(),
        }
    }
}

/// What every subcommand that searches a stream of records takes.
#[derive(clap::Args, Clone)]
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

    /// How a long search shows its progress on stderr
    #[arg(long, value_enum, default_value_t)]
    progress: ProgressFormat,

    /// Write the results to this new file, with a journal beside it for --resume
    #[arg(long, value_name = "FILE", help_heading = "Batches")]
    out: Option<PathBuf>,

    /// Go on after the last record in --out, or begin if there is none
    #[arg(long, requires = "out", help_heading = "Batches")]
    resume: bool,

    /// Replace a file of results that exists
    #[arg(long, conflicts_with = "resume", help_heading = "Batches")]
    pub overwrite: bool,

    /// Answer only the Kth of every N records
    #[arg(long, value_name = "K/N", value_parser = shard::part_of_parts, help_heading = "Batches")]
    shard: Option<(u64, u64)>,

    #[command(flatten)]
    pub hints: HintArguments,

    #[command(flatten)]
    pub engine: EngineArguments,
}

impl PipelineArguments {
    /// Refuses to write anything else to the file of `--out` or to its journal.
    pub fn refuse_as_results(&self, path: &Path) -> anyhow::Result<()> {
        let is_it =
            |out: &PathBuf| is_same_file(out, path) || is_same_file(&saved::journal_of(out), path);
        ensure!(!self.out.iter().any(is_it), "{}: is also --out, or its journal", path.display());
        Ok(())
    }

    /// Refuses to write to a file that is read, by its name or as stdin.
    pub fn refuse_as_input(&self, path: &Path) -> anyhow::Result<()> {
        let mut inputs = self.files.iter().map(PathBuf::as_path).chain([Path::new("/dev/stdin")]);
        let is_read = path.is_file() && inputs.any(|input| is_same_file(input, path));
        ensure!(!is_read, "{}: is also the input", path.display());
        Ok(())
    }

    /// The file of `--out`, if there is one. What it already holds is taken off `entries`.
    fn saved_results(
        &self,
        task: &impl Task,
        entries: &mut impl Iterator<Item = input::Entry>,
    ) -> anyhow::Result<Option<SavedResults>> {
        let Some(path) = &self.out else { return Ok(None) };
        self.refuse_as_input(path)?;
        // Otherwise a slip in a name would cost the earlier results, and be stored as a record.
        input::refuse_missing(&self.files, self.hints)?;
        let mut settings = task.settings();
        let format = self.format.to_possible_value().map(|it| it.get_name().to_owned());
        let evaluator = self.engine.evaluator.evaluator()?.checksum();
        settings.extend(format.map(|format| ("--format".into(), format)));
        settings
            .extend(self.shard.map(|(part, parts)| ("--shard".into(), format!("{part}/{parts}"))));
        settings.insert("the evaluator".into(), format!("one with checksum {evaluator:08x}"));
        for (file, number) in self.files.iter().zip(1..) {
            settings.extend(describe_input(file).map(|it| (format!("input file {number}"), it)));
        }
        if !self.resume {
            return SavedResults::create(path, self.overwrite, &settings).map(Some);
        }
        let saved @ SavedResults { records, failures, .. } =
            SavedResults::resume(path, &settings, entries)?;
        if records > 0 {
            let records = counted(records, "record");
            complain(&format!(
                "{}: already holds {records}, of which {failures} failed",
                path.display()
            ));
        }
        Ok(Some(saved))
    }

    fn cores(&self) -> anyhow::Result<Cores> {
        let options = self.engine.options(NonZeroUsize::MIN)?;
        Ok(match (self.jobs, self.engine.threads) {
            (None, None) => Cores::as_needed(options),
            (jobs, _) => Cores::fixed(jobs.unwrap_or(NonZeroUsize::MIN), options),
        })
    }
}
