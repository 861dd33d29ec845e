//! How the cores are divided between records and within a search.

use std::num::NonZeroUsize;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::engine::{Engine, EngineError, Options};

/// The machine: either every job searches a record of its own, or one job has all cores.
pub(crate) struct Cores {
    jobs: NonZeroUsize,
    options: Options,
    /// For the engine that uses all cores. `None` if the user has divided them.
    pooled_options: Option<Options>,
    /// Every running search holds this lock: the pooled one for writing, the others for reading.
    pooled_engine: RwLock<Option<Engine>>,
}

/// The right to search.
pub(crate) enum Turn<'a> {
    BesideOthers { _guard: RwLockReadGuard<'a, Option<Engine>> },
    Alone(RwLockWriteGuard<'a, Option<Engine>>, &'a Options),
}

impl Cores {
    /// So many jobs, each with an engine of these options.
    pub fn fixed(jobs: NonZeroUsize, options: Options) -> Cores {
        Cores { jobs, options, pooled_options: None, pooled_engine: RwLock::new(None) }
    }

    /// A job for each core, but all cores for a search that wants them.
    pub fn as_needed(cores: NonZeroUsize, options: Options) -> Cores {
        let pooled = Options { threads: cores, ..options.clone() };
        Cores {
            pooled_options: (cores.get() > 1).then_some(pooled),
            ..Cores::fixed(cores, options)
        }
    }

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
