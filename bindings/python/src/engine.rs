//! An engine with the player that thinks with it.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use outflank::notation::Record;
use outflank::{Book, Clock, Evaluator, Goal, Options, Player, Position, Stop, review};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::batch::Batch;
use crate::game::Game;
use crate::interrupt::Call;
use crate::{json, parsed, value_error};

#[pyclass(frozen, module = "outflank._native")]
pub struct Limits(outflank::Limits);

#[pymethods]
impl Limits {
    /// `clock` is the seconds that are left and the increment. `wld` is `None` unless for a proof.
    #[new]
    fn new(
        depth: Option<u8>,
        time: Option<f64>,
        nodes: Option<u64>,
        multipv: Option<NonZeroUsize>,
        clock: Option<(f64, f64)>,
        wld: Option<bool>,
    ) -> PyResult<Limits> {
        let seconds = |seconds| Duration::try_from_secs_f64(seconds).map_err(value_error);
        let mut limits = outflank::Limits::default();
        (limits.depth, limits.nodes, limits.multipv) = (depth, nodes, multipv);
        limits.time = time.map(seconds).transpose()?;
        if let Some((remaining, increment)) = clock {
            limits.clock = Some(Clock::new(seconds(remaining)?, seconds(increment)?));
        }
        limits.goal =
            wld.map_or(Goal::BestMove, |wld| if wld { Goal::WinLossDraw } else { Goal::Exact });
        Ok(Limits(limits))
    }
}

/// One call at a time, which the package sees to.
#[pyclass(module = "outflank._native")]
pub struct Engine {
    engine: outflank::Engine,
    options: Options,
    player: Player,
    /// They are numbered like the records of the command, for the random choices of a level.
    analyses: u64,
}

pub fn new_engine(options: &Options) -> PyResult<outflank::Engine> {
    outflank::Engine::new(options.clone())
        .map_err(|error| PyMemoryError::new_err(error.to_string()))
}

/// What `outflank analyze` prints for the record with this number.
pub fn analysis(
    engine: &mut outflank::Engine,
    player: &Player,
    (number, position): (u64, Position),
    limits: &outflank::Limits,
    stop: &Stop,
) -> String {
    engine.clear();
    json(&player.for_record(number).search(engine, &position, limits, stop, |_| {}))
}

fn in_file(path: &Path, cause: impl Display) -> PyErr {
    value_error(format!("{}: {cause}", path.display()))
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        threads: NonZeroUsize,
        hash_mb: usize,
        weights: Option<PathBuf>,
        level: Option<&str>,
        player: Option<&str>,
        seed: u64,
    ) -> PyResult<Engine> {
        let player = match (level, player) {
            (Some(level), _) => Player::at_level(parsed(level)?, seed),
            (None, Some(name)) => Player::classic(parsed(name)?, seed),
            (None, None) => Player::engine(seed),
        };
        py.detach(|| {
            let mut options = Options::default();
            (options.threads, options.hash_megabytes) = (threads, hash_mb);
            if let Some(path) = weights {
                options.evaluator =
                    Evaluator::load(&path).map_err(|error| in_file(&path, error))?;
            }
            Ok(Engine { engine: new_engine(&options)?, options, player, analyses: 0 })
        })
    }

    /// With no path, the built-in book.
    fn use_book(&mut self, py: Python<'_>, path: Option<PathBuf>) -> PyResult<()> {
        let load =
            |path: PathBuf| Book::load(&path).map(Arc::new).map_err(|error| in_file(&path, error));
        let book = py.detach(|| path.map_or_else(|| Ok(Book::built_in()), load))?;
        self.player = self.player.clone().with_book(book);
        Ok(())
    }

    fn analyze(
        &mut self,
        py: Python<'_>,
        game: &Bound<Game>,
        limits: &Limits,
        call: &Call,
    ) -> PyResult<String> {
        self.analyses += 1;
        let record = (self.analyses, game.try_borrow()?.game.position());
        call.run(py, |stop| analysis(&mut self.engine, &self.player, record, &limits.0, stop))
    }

    fn choose(
        &mut self,
        py: Python<'_>,
        game: &Bound<Game>,
        limits: &Limits,
        call: &Call,
    ) -> PyResult<String> {
        let position = game.try_borrow()?.game.position();
        let choose = |stop: &Stop| self.player.choose(&mut self.engine, &position, &limits.0, stop);
        let turn = call.run(py, choose)?.best_move();
        turn.map(|turn| turn.to_string()).ok_or_else(|| value_error("the game is over"))
    }

    /// Without limits or `solve_from`, their defaults.
    fn review(
        &mut self,
        py: Python<'_>,
        game: &Bound<Game>,
        names: (Option<String>, Option<String>),
        limits: &Limits,
        solve_from: Option<u32>,
        call: &Call,
    ) -> PyResult<String> {
        let mut record = Record::from(game.try_borrow()?.game.clone());
        (record.metadata.black, record.metadata.white) = names;
        let mut settings = review::Settings::default();
        settings.solve_from = solve_from.unwrap_or(settings.solve_from);
        if limits.0 != outflank::Limits::default() {
            settings.limits = limits.0;
        }
        call.run(py, |stop| json(&self.engine.review_with(&record, &settings, stop, |_, _| {})))
    }

    fn batch(&self, py: Python<'_>, limits: &Limits, jobs: NonZeroUsize) -> PyResult<Batch> {
        py.detach(|| Batch::start(&self.options, &self.player, limits.0, jobs))
    }
}
