//! How many jobs the cores and the memory allow, and how the cores are divided between records and
//! within a search.

use std::num::NonZeroUsize;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::engine::{Engine, EngineError, Options, tree_bytes};

/// What a search thread needs beside a transposition table: its caches and its stack.
const THREAD_MEGABYTES: usize = 4;
/// What the program needs beside its jobs: the weights, the book, and input and output under way.
const PROGRAM_MEGABYTES: usize = 32;

/// The number of threads that can run at once.
pub(crate) fn all_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// The default of `--jobs` where each job has a table of this size: one job for each core, or as
/// many as fit in the memory.
pub(crate) fn default_jobs(table_megabytes: usize) -> NonZeroUsize {
    jobs_within(spare_megabytes(), all_cores(), table_megabytes)
}

/// The same for the jobs of learning, whose tables are small or absent.
pub(crate) fn default_small_jobs() -> NonZeroUsize {
    const TABLE_MEGABYTES: usize = 2;
    default_jobs(TABLE_MEGABYTES)
}

/// What an engine with a table of this size needs, apart from its threads.
fn engine_megabytes(table_megabytes: usize) -> usize {
    table_megabytes + (tree_bytes(table_megabytes) >> 20)
}

fn jobs_within(megabytes: usize, cores: NonZeroUsize, table_megabytes: usize) -> NonZeroUsize {
    let job_megabytes = engine_megabytes(table_megabytes) + THREAD_MEGABYTES;
    let jobs = megabytes.saturating_sub(PROGRAM_MEGABYTES) / job_megabytes;
    NonZeroUsize::new(jobs).unwrap_or(NonZeroUsize::MIN).min(cores)
}

/// The memory limit of our control group, which is how containers and batch systems set one, less
/// what its processes hold. Cached files do not count, since the system gives those up on demand.
fn spare_megabytes() -> usize {
    let mut system = System::new();
    system.refresh_memory();
    let own_id = sysinfo::Pid::from_u32(std::process::id());
    let wanted = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own_id]), false, wanted);
    // A container may show its group as the root, and not under the name that the process has.
    let groups = [system.process(own_id).and_then(|it| it.cgroup_limits()), system.cgroup_limits()];
    let spare = groups.into_iter().flatten().map(|it| it.total_memory.saturating_sub(it.rss));
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    spare.chain(machine).min().map_or(usize::MAX, |bytes| (bytes >> 20) as usize)
}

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
    /// This many jobs, each with an engine of these options.
    pub fn fixed(jobs: NonZeroUsize, options: Options) -> Cores {
        Cores { jobs, options, pooled_options: None, pooled_engine: RwLock::new(None) }
    }

    /// A job for each core as far as the memory allows, but all cores for a search that wants them.
    pub fn as_needed(options: Options) -> Cores {
        Cores::within(spare_megabytes(), all_cores(), options)
    }

    fn within(megabytes: usize, cores: NonZeroUsize, options: Options) -> Cores {
        let pooled_megabytes =
            engine_megabytes(options.hash_megabytes) + cores.get() * THREAD_MEGABYTES;
        let jobs =
            jobs_within(megabytes.saturating_sub(pooled_megabytes), cores, options.hash_megabytes);
        let pooled = Options { threads: cores, ..options.clone() };
        Cores { pooled_options: (cores.get() > 1).then_some(pooled), ..Cores::fixed(jobs, options) }
    }

    /// Whether the memory may hold only one table. The only job's engine and the pooled one then
    /// replace each other.
    fn has_one_table(&self) -> bool {
        self.jobs.get() == 1 && self.pooled_options.is_some()
    }

    pub fn jobs(&self) -> usize {
        self.jobs.get()
    }

    pub fn wait_for_turn(&self, wants_all_cores: bool) -> Turn<'_> {
        let lock = &self.pooled_engine;
        if self.has_one_table() && !wants_all_cores {
            *lock.write().unwrap_or_else(PoisonError::into_inner) = None;
        }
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
        if self.has_one_table() && matches!(turn, Turn::Alone(..)) {
            *own = None;
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    const CORES: NonZeroUsize = NonZeroUsize::new(16).unwrap();

    #[test]
    fn the_default_jobs_fit_in_the_memory() {
        for (megabytes, hash, jobs, beside_the_pool) in [
            (usize::MAX, 64, 16, 16),
            (512, 64, 4, 3),
            (512, 8, 16, 16),
            (4096, 1024, 3, 2),
            (128, 64, 1, 1),
            (0, 64, 1, 1),
        ] {
            assert_eq!(jobs_within(megabytes, CORES, hash).get(), jobs);
            let options = Options { hash_megabytes: hash, ..Options::default() };
            assert_eq!(Cores::within(megabytes, CORES, options).jobs(), beside_the_pool);
        }
        assert_eq!(default_jobs(usize::MAX / 2).get(), 1);
    }

    #[test]
    fn memory_for_one_table_never_holds_two() {
        let cores = Cores::within(0, CORES, Options { hash_megabytes: 1, ..Options::default() });
        let mut own = None;
        for wants_all_cores in [false, true, false] {
            cores.engine(&mut cores.wait_for_turn(wants_all_cores), &mut own).unwrap();
            let pooled = cores.pooled_engine.read().unwrap();
            assert_eq!([pooled.is_some(), own.is_none()], [wants_all_cores; 2]);
        }
    }
}
