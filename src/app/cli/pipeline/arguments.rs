//! The options of a subcommand that searches a stream of records.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::app::cli::input::HintArguments;
use crate::app::cli::options::{EngineArguments, OutputFormat, thread_count};
use crate::app::cores::Cores;

/// What every subcommand that searches a stream of records takes.
#[derive(clap::Args)]
pub(in crate::app::cli) struct PipelineArguments {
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

    /// Has no effect, since these always search; a script may give every subcommand the same
    /// options
    #[arg(long = "no-book", hide = true)]
    _no_book: bool,

    #[command(flatten)]
    pub(super) hints: HintArguments,

    #[command(flatten)]
    pub engine: EngineArguments,
}

impl PipelineArguments {
    pub(super) fn cores(&self) -> anyhow::Result<Cores> {
        let options = self.engine.options(NonZeroUsize::MIN)?;
        Ok(match (self.jobs, self.engine.threads) {
            (None, None) => Cores::as_needed(options),
            (jobs, _) => Cores::fixed(jobs.unwrap_or(NonZeroUsize::MIN), options),
        })
    }
}
