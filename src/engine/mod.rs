//! The [`Engine`], which takes a position and limits, and gives progress reports and a result.

pub(crate) mod bench;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use crate::board::Position;
use crate::board::kernel::{Cpu, with_kernel};
use crate::eval::Evaluator;
use crate::search::{
    Analysis, BEST_FIRST_WORTH, Claim, Limits, Means, Notebook, Pace, Searcher, Stop, Timing,
    VirtualTime, planned_nodes,
};

/// The table size for [`Engine::search_repeatably`], which is ample for a few million nodes.
const REPEATABLE_TABLE_BYTES: usize = 8 << 20;
const MAX_TREE_BYTES: usize = 32 << 20;

/// The size of the tree of the best-first search, beside a table of this size.
pub(crate) fn tree_bytes(hash_megabytes: usize) -> usize {
    hash_megabytes.saturating_mul(1 << 19).min(MAX_TREE_BYTES)
}

/// How an [`Engine`] is built. The default is the network, one thread and a table of 64 MB.
///
/// ```
/// use outflank::{Engine, Options};
///
/// let mut options = Options::default();
/// options.hash_megabytes = 16;
/// options.threads = std::thread::available_parallelism()?;
/// let mut engine = Engine::new(options)?;
/// # let start = outflank::Position::START;
/// # assert!(engine.search(&start, &outflank::Limits::depth(2)).best_move().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The size of the transposition table. The tree of a best-first search takes half as much
    /// again, up to 32 MB.
    pub hash_megabytes: usize,
    /// Threads in one search.
    pub threads: NonZeroUsize,
    /// Judges the positions where a search stops short of the end.
    pub evaluator: Evaluator,
}

impl Default for Options {
    fn default() -> Options {
        Options { hash_megabytes: 64, threads: NonZeroUsize::MIN, evaluator: Evaluator::network() }
    }
}

/// Why an [`Engine`] could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The system refused the memory.
    #[error("cannot allocate the tables: {0}")]
    Memory(std::io::Error),
    /// The system refused the threads, or the memory that each one needs.
    #[error("cannot start the search threads: {0}")]
    Threads(std::io::Error),
}

/// Searches positions, and remembers what it learned from one search to the next.
///
/// It can move to another thread. For several searches at once, build one engine for each.
pub struct Engine {
    cpu: Cpu,
    evaluator: Evaluator,
    searcher: Searcher,
    /// The searcher of `search_repeatably`: one thread, and a table of fixed size that takes up
    /// memory only once it is used.
    repeatable: Searcher,
    pace: Pace,
}

impl Engine {
    /// An engine that knows nothing yet.
    pub fn new(options: Options) -> Result<Engine, EngineError> {
        Engine::on(Cpu::detect(), options)
    }

    /// Builds one engine for each job.
    pub(crate) fn several(
        options: &Options,
        jobs: NonZeroUsize,
    ) -> Result<Vec<Engine>, EngineError> {
        (0..jobs.get()).map(|_| Engine::new(options.clone())).collect()
    }

    /// An engine for levels and classic players, which have no use for its table.
    pub(crate) fn for_levels() -> Result<Engine, EngineError> {
        Engine::new(Options { hash_megabytes: 1, ..Options::default() })
    }

    pub(crate) fn on(cpu: Cpu, options: Options) -> Result<Engine, EngineError> {
        log::debug!("starting the {} kernel with {options:?}", cpu.name());
        // Unpack the built-in network before any clock runs, and before the tables can take the
        // last of the memory. Running out is an error for the tables, but fatal for the network.
        options.evaluator.weights();
        let table_bytes = options.hash_megabytes.saturating_mul(1 << 20);
        let searcher = Searcher::new(table_bytes)
            .and_then(|searcher| searcher.with_tree(tree_bytes(options.hash_megabytes)))
            .map_err(EngineError::Memory)?
            .with_threads(options.threads)
            .map_err(EngineError::Threads)?;
        let repeatable = Searcher::new(REPEATABLE_TABLE_BYTES).map_err(EngineError::Memory)?;
        Ok(Engine {
            cpu,
            evaluator: options.evaluator,
            searcher,
            repeatable,
            pace: Pace::default(),
        })
    }

    pub(crate) fn evaluator(&self) -> &Evaluator {
        &self.evaluator
    }

    /// Forgets earlier searches, in constant time. With one thread and no time limit, the next
    /// result then depends only on the position, the limits and the options.
    pub fn clear(&mut self) {
        self.searcher.clear();
    }

    /// Touches all of the table, so that the first search on a clock does not wait for memory.
    pub(crate) fn claim_memory(&mut self) {
        self.searcher.claim_memory();
    }

    /// Tells the time manager how much more a move cost on the clock than it took here.
    pub(crate) fn record_lag(&mut self, lag: Duration) {
        self.pace.record_lag(lag);
    }

    /// About how many nodes this engine would search in an opening, within these limits.
    pub(crate) fn planned_nodes(&self, position: &Position, limits: &Limits) -> f64 {
        planned_nodes(limits, position.board().empties(), &self.pace)
    }

    /// The same as work, which is the nodes of a depth-first search that would be as good.
    pub(crate) fn planned_work(&self, position: &Position, limits: &Limits) -> f64 {
        let worth = if self.is_best_first(position, limits) { BEST_FIRST_WORTH } else { 1.0 };
        self.planned_nodes(position, limits) * worth
    }

    /// Whether that search would begin best first.
    pub(crate) fn is_best_first(&self, position: &Position, limits: &Limits) -> bool {
        self.searcher.is_best_first(self.evaluator.weights(), position, limits, &self.pace)
    }

    /// Searches a position until it is solved or `stop` is raised, to prepare a later search of
    /// about `planned_nodes`. The size of a search decides its kind. So this begins with that size
    /// and doubles it, but does not outgrow the tree if the later search will fit in it.
    pub(crate) fn ponder(&mut self, position: &Position, planned_nodes: f64, stop: &Stop) {
        let (mut nodes, most) = (planned_nodes.max(1.0), self.searcher.most_best_first_nodes());
        loop {
            let limits = Limits::default().within_nodes(nodes as u64);
            if self.search_with(position, &limits, stop, |_| {}).is_exact() || stop.is_raised() {
                return;
            }
            if planned_nodes >= most || 2.0 * nodes < most {
                nodes *= 2.0;
            }
        }
    }

    /// Searches a position until a limit is reached, or until the result is proven. A finished game
    /// gets its result and no move.
    ///
    /// Should a fault make one of the engine's threads panic, the search ends and the panic goes on
    /// in the caller's thread. The engine can be used again afterwards.
    ///
    /// ```
    /// use outflank::{Engine, Limits, Options, Position};
    ///
    /// let board = "--OOOO---XXXXXX-XXXOOXXX-XOXXOXXXXXXXXXOOXOOOXXO-OOOOOXO-OOXOO-O X";
    /// let position: Position = board.parse()?;
    /// let analysis = Engine::new(Options::default())?.search(&position, &Limits::solve());
    ///
    /// assert!(analysis.is_exact());
    /// assert_eq!(analysis.best_move(), Some("a8".parse()?));
    /// assert_eq!(analysis.score.discs(), -20.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Analysis {
        self.search_with(position, limits, &Stop::default(), |_| {})
    }

    /// Like [`Engine::search`], but ends when `stop` is raised and reports each finished step.
    /// `progress` runs on the caller's thread, and the search waits for it.
    ///
    /// ```
    /// use outflank::{Engine, Limits, Options, Position, Stop};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// // A clone of `stop` could as well be raised from another thread.
    /// let stop = Stop::default();
    /// let analysis = engine.search_with(&Position::START, &Limits::default(), &stop, |step| {
    ///     println!("depth {}: {}", step.depth, step.score);
    ///     if step.depth >= 6 {
    ///         stop.raise();
    ///     }
    /// });
    /// assert!(analysis.depth >= 6 && !analysis.is_exact());
    /// # Ok::<(), outflank::EngineError>(())
    /// ```
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        mut progress: impl FnMut(&Analysis),
    ) -> Analysis {
        self.search_reporting(position, limits, None, stop, &mut progress)
    }

    /// This is not generic over the callback. If it were, each caller's crate would compile the
    /// whole search again, in its own profile.
    #[inline(never)]
    pub(crate) fn search_reporting(
        &mut self,
        position: &Position,
        limits: &Limits,
        notebook: Option<&Notebook>,
        stop: &Stop,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let weights = self.evaluator.weights();
        with_kernel!(self.cpu, |kernel| {
            let means = Means { kernel, weights, notebook, stop, virtual_time: None };
            self.searcher.search(means, position, limits, &mut self.pace, progress)
        })
    }

    /// Searches with the threads taking turns in virtual time, and tells how long that would take
    /// on a core for each.
    pub(crate) fn simulate(&mut self, position: &Position, limits: &Limits) -> (Analysis, Timing) {
        let (weights, stop) = (self.evaluator.weights(), &Stop::default());
        let time = VirtualTime::new(self.searcher.threads());
        let analysis = with_kernel!(self.cpu, |kernel| {
            let means = Means { kernel, weights, notebook: None, stop, virtual_time: Some(&time) };
            self.searcher.search(means, position, limits, &mut self.pace, &mut |_| {})
        });
        (analysis, time.timing())
    }

    /// See [`Searcher::plan`].
    pub(crate) fn plan(
        &mut self,
        position: &Position,
        limits: &Limits,
        notebook: &Notebook,
        count: NonZeroUsize,
        stop: &Stop,
    ) -> (Option<Vec<Claim>>, u64) {
        let (weights, notebook) = (self.evaluator.weights(), Some(notebook));
        with_kernel!(self.cpu, |kernel| {
            let means = Means { kernel, weights, notebook, stop, virtual_time: None };
            self.searcher.plan(means, position, limits, count)
        })
    }

    /// The nodes of the search that is under way, which another thread may read.
    pub(crate) fn odometer(&self) -> Arc<AtomicU64> {
        Arc::clone(self.searcher.odometer())
    }

    /// A search whose result does not depend on earlier searches, the size of the table or the
    /// number of threads. Without a time limit, it is the same on every machine.
    pub(crate) fn search_repeatably(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
    ) -> Analysis {
        self.repeatable.clear();
        let weights = self.evaluator.weights();
        with_kernel!(self.cpu, |kernel| {
            let means = Means { kernel, weights, notebook: None, stop, virtual_time: None };
            self.repeatable.search(means, position, limits, &mut self.pace, &mut |_| {})
        })
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Engine");
        fields
            .field("kernel", &self.cpu.name())
            .field("evaluator", &self.evaluator)
            .finish_non_exhaustive()
    }
}

/// Embedders rely on these auto traits, which a change to a private field could remove unnoticed.
const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    const fn crosses_a_caught_panic<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    crosses_threads::<(Engine, Options, Limits, Stop, Analysis)>();
    crosses_a_caught_panic::<(Limits, Stop, Analysis)>();
};
