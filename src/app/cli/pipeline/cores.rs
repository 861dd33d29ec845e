//! How the cores are divided between records and within a search.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::app::cli::options::{EngineArguments, OutputFormat, all_cores, thread_count};
use crate::engine::{Engine, EngineError, Options};

/// What every subcommand that searches a stream of records takes.
#[derive(clap::Args)]
pub(in crate::app::cli) struct PipelineArguments {
    /// Files of positions or games, in any notation; none, or `-`, is stdin
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// The form of the results
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,

    /// Records at once. Give this or --threads and the other is 1; give neither and all cores are
    /// used
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,

    /// Has no effect, since these always search; a script may give every subcommand the same options
    #[arg(long = "no-book", hide = true)]
    _no_book: bool,

    #[command(flatten)]
    pub engine: EngineArguments,
}

impl PipelineArguments {
    pub(super) fn cores(&self) -> anyhow::Result<Cores> {
        let automatic = self.jobs.is_none() && self.engine.threads.is_none();
        let options = self.engine.options(NonZeroUsize::MIN)?;
        let jobs = if automatic { all_cores() } else { self.jobs.unwrap_or(NonZeroUsize::MIN) };
        let pooled = automatic && jobs > NonZeroUsize::MIN;
        let pooled_options = pooled.then(|| Options { threads: jobs, ..options.clone() });
        Ok(Cores { jobs, options, pooled_options, pooled_engine: RwLock::new(None) })
    }
}

/// The machine: either every job searches a record of its own, or one job has all cores.
pub(super) struct Cores {
    jobs: NonZeroUsize,
    options: Options,
    /// For the engine that uses all cores. `None` if the user has divided them.
    pooled_options: Option<Options>,
    /// Every running search holds this lock: the pooled one for writing, the others for reading.
    pooled_engine: RwLock<Option<Engine>>,
}

/// The right to search.
pub(super) enum Turn<'a> {
    BesideOthers { _guard: RwLockReadGuard<'a, Option<Engine>> },
    Alone(RwLockWriteGuard<'a, Option<Engine>>, &'a Options),
}

impl Cores {
    pub fn jobs(&self) -> usize {
        self.jobs.get()
    }

    pub fn wait_for_turn(&self, wants_all_cores: bool) -> Turn<'_> {
        let lock = &self.pooled_engine;
        match &self.pooled_options {
            Some(options) if wants_all_cores => {
                Turn::Alone(lock.write().unwrap_or_else(PoisonError::into_inner), options)
            }
            _ => Turn::BesideOthers { _guard: lock.read().unwrap_or_else(PoisonError::into_inner) },
        }
    }

    /// Returns once no job holds a [`Turn`].
    pub fn wait_until_idle(&self) {
        drop(self.pooled_engine.write());
    }

    /// The cleared engine for a turn: the job's own or the pooled one, built on first use.
    pub fn engine<'a>(
        &self,
        turn: &'a mut Turn<'_>,
        own: &'a mut Option<Engine>,
    ) -> Result<&'a mut Engine, EngineError> {
        let (slot, options) = match turn {
            Turn::BesideOthers { .. } => (own, &self.options),
            Turn::Alone(pooled, options) => (&mut **pooled, *options),
        };
        let engine = match slot {
            Some(engine) => engine,
            None => slot.insert(Engine::new(options.clone())?),
        };
        engine.clear();
        Ok(engine)
    }
}
