//! An engine with the player that thinks with it.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use outflank::proof::{Checkpoint, CheckpointError};
use outflank::request::{Request, Task};
use outflank::{Book, Move, Options, Player, Position, Stop, review};
use pyo3::prelude::*;

use crate::batch::Batch;
use crate::game::{Game, move_of};
use crate::interrupt::Call;
use crate::setup::{Setup, Subject, analysis, named, new_engine};
use crate::{json, value_error};

/// A batch reserves this many record numbers, so what follows it does not depend on how far it has
/// read ahead. It is 2^64 over the golden ratio, whose multiples stay far apart as they wrap.
const NUMBERS_PER_BATCH: u64 = 0x9e37_79b9_7f4a_7c15;

#[pyclass(frozen, module = "outflank._native")]
#[derive(Clone)]
pub struct Limits {
    limits: outflank::Limits,
    /// The only moves to search, which each position must allow.
    moves: Option<Vec<Move>>,
}

#[pymethods]
impl Limits {
    /// `clock` is the seconds that are left and the increment. `wld` is `None` unless for a proof.
    /// The library checks the numbers.
    #[new]
    #[allow(clippy::too_many_arguments)]
    fn new(
        depth: Option<i64>,
        time: Option<f64>,
        nodes: Option<u64>,
        multipv: Option<i64>,
        clock: Option<(Option<f64>, Option<f64>)>,
        wld: Option<bool>,
        window: Option<(i32, i32)>,
        selectivity: Option<i64>,
        moves: Option<Vec<Bound<PyAny>>>,
    ) -> PyResult<Limits> {
        let mut request = Request::default();
        (request.depth, request.time, request.nodes) = (depth, time, nodes);
        (request.multipv, request.window, request.selectivity) = (multipv, window, selectivity);
        (request.clock, request.increment) = clock.unwrap_or_default();
        request.wld = wld == Some(true);
        let task = match (wld, clock) {
            (Some(_), _) => Task::Solve,
            (None, Some(_)) => Task::Choose,
            (None, None) => Task::Analyze,
        };
        // A position matters only to `moves`, which `of` applies to each one of a batch.
        let limits = request.limits(task, &Position::START).map_err(value_error)?;
        let moves = moves.map(|moves| moves.iter().map(move_of).collect()).transpose()?;
        Ok(Limits { limits, moves })
    }
}

impl Limits {
    /// The limits that were given, or else the default ones with the book.
    pub fn or_with_book<'a>(
        &self,
        default: outflank::Limits,
        book: Option<&'a Book>,
    ) -> (outflank::Limits, Option<&'a Book>) {
        if self.limits == outflank::Limits::default() {
            (default, book)
        } else {
            (self.limits, None)
        }
    }

    /// The settings of a review within these limits, and the book if that serves it.
    pub fn to_review<'a>(
        &self,
        solve_from: Option<u32>,
        book: Option<&'a Book>,
    ) -> (review::Settings, Option<&'a Book>) {
        let mut settings = review::Settings::default();
        let (limits, book) = self.or_with_book(settings.limits, book);
        (settings.limits, settings.solve_from) =
            (limits, solve_from.unwrap_or(settings.solve_from));
        (settings, book)
    }

    /// The game's position, and the request for it.
    pub fn of(&self, game: &Game) -> PyResult<(Position, outflank::Limits)> {
        let position = game.game.position();
        let limits = match &self.moves {
            Some(moves) => self.limits.only_moves(&position, moves).map_err(value_error)?,
            None => self.limits,
        };
        Ok((position, limits))
    }

    /// The same with the game's opening, which an analysis names.
    pub fn subject(&self, game: &Game) -> PyResult<Subject> {
        self.of(game).map(|(position, limits)| (position, limits, game.game.opening()))
    }
}

/// Does `work` with the checkpoint in a file, and waits until its new lines are on the disk. The
/// result comes with the numbers of the file's damaged lines.
fn with_checkpoint<T>(
    path: PathBuf,
    work: impl FnOnce(&Checkpoint) -> Result<T, CheckpointError>,
) -> Result<(T, Vec<u64>), CheckpointError> {
    let checkpoint = Checkpoint::open(path)?;
    let result = work(&checkpoint)?;
    checkpoint.sync().map(|()| (result, checkpoint.damaged_lines().to_vec()))
}

/// One call at a time, which the package sees to.
#[pyclass(module = "outflank._native")]
pub struct Engine {
    pub engine: outflank::Engine,
    options: Options,
    player: Player,
    book: Option<Arc<Book>>,
    /// Analyses are numbered like the records of the command. The number and the seed decide a
    /// player's random choices, so no number is given out twice.
    last_number: u64,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python<'_>, setup: &Setup, seed: u64) -> PyResult<Engine> {
        let (options, mut player) = (setup.options.clone(), setup.player.clone());
        player.reseed(seed);
        let engine = py.detach(|| new_engine(&options))?;
        Ok(Engine { engine, options, player, book: setup.book.clone(), last_number: 0 })
    }

    fn analyze(
        &mut self,
        py: Python<'_>,
        game: &Bound<Game>,
        limits: &Limits,
        call: &Call,
    ) -> PyResult<String> {
        self.last_number = self.last_number.wrapping_add(1);
        let record = (self.last_number, limits.subject(&*game.try_borrow()?)?);
        call.run(py, |stop| analysis(&mut self.engine, &self.player, record, stop))
    }

    /// The result, and the numbers of the checkpoint's damaged lines.
    fn solve_with(
        &mut self,
        py: Python<'_>,
        game: &Bound<Game>,
        limits: &Limits,
        checkpoint: PathBuf,
        call: &Call,
    ) -> PyResult<(String, Vec<u64>)> {
        let (position, limits, opening) = limits.subject(&*game.try_borrow()?)?;
        self.engine.clear();
        let solve = |stop: &Stop| {
            with_checkpoint(checkpoint, |checkpoint| {
                self.engine.solve_with(&position, &limits, checkpoint, stop, |_| {})
            })
        };
        let (analysis, damaged) = call.run(py, solve)?.map_err(value_error)?;
        Ok((named(&analysis, opening, None), damaged))
    }

    /// The jobs and the nodes, and the numbers of the checkpoint's damaged lines.
    fn split(
        &mut self,
        py: Python<'_>,
        game: &Bound<Game>,
        limits: &Limits,
        count: NonZeroUsize,
        checkpoint: Option<PathBuf>,
        call: &Call,
    ) -> PyResult<(String, Vec<u64>)> {
        let (position, limits) = limits.of(&*game.try_borrow()?)?;
        self.engine.clear();
        let split = |stop: &Stop| {
            let mut plan =
                |kept: Option<&_>| self.engine.split(&position, &limits, kept, count, stop);
            match checkpoint {
                Some(path) => with_checkpoint(path, |checkpoint| plan(Some(checkpoint))),
                None => Ok((plan(None)?, Vec::new())),
            }
        };
        let (round, damaged) = call.run(py, split)?.map_err(value_error)?;
        Ok((json(&(round.jobs, round.nodes)), damaged))
    }

    fn estimate(
        &mut self,
        py: Python<'_>,
        game: &Bound<Game>,
        limits: &Limits,
        call: &Call,
    ) -> PyResult<String> {
        let (position, limits) = limits.of(&*game.try_borrow()?)?;
        self.engine.clear();
        call.run(py, |stop| json(&self.engine.estimate(&position, &limits, stop)))
    }

    fn choose(
        &mut self,
        py: Python<'_>,
        game: &Bound<Game>,
        limits: &Limits,
        call: &Call,
    ) -> PyResult<String> {
        let (position, limits) = limits.of(&*game.try_borrow()?)?;
        let choose = |stop: &Stop| self.player.choose(&mut self.engine, &position, &limits, stop);
        let turn = call.run(py, choose)?.best_move();
        turn.map(|turn| turn.to_string()).ok_or_else(|| value_error("the game is over"))
    }

    /// Without limits or `solve_from`, their defaults. The book serves only without limits.
    fn review(
        &mut self,
        py: Python<'_>,
        game: &Bound<Game>,
        limits: &Limits,
        solve_from: Option<u32>,
        call: &Call,
    ) -> PyResult<String> {
        let record = game.try_borrow()?.record()?;
        let (settings, book) = limits.to_review(solve_from, self.book.as_deref());
        let engine = &mut self.engine;
        call.run(py, |stop| {
            json(&engine.review_with_book(&record, &settings, book, stop, |_, _| {}))
        })
    }

    fn batch(&mut self, limits: &Limits, jobs: NonZeroUsize) -> Batch {
        let last_number = self.last_number;
        self.last_number = last_number.wrapping_add(NUMBERS_PER_BATCH);
        Batch::new(self.options.clone(), self.player.clone(), limits.clone(), jobs, last_number)
    }
}
