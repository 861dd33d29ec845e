//! An engine with the player that thinks with it.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use outflank::notation::Record;
use outflank::{Book, Clock, Goal, Options, Player, Stop, review};
use pyo3::prelude::*;

use crate::batch::Batch;
use crate::game::Game;
use crate::interrupt::Call;
use crate::setup::{Setup, analysis, new_engine};
use crate::{json, value_error};

/// A batch reserves this many record numbers, so what follows it does not depend on how far it has
/// read ahead. It is 2^64 over the golden ratio, whose multiples stay far apart as they wrap.
const NUMBERS_PER_BATCH: u64 = 0x9e37_79b9_7f4a_7c15;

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
        let record = (self.last_number, game.try_borrow()?.game.position());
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

    /// Without limits or `solve_from`, their defaults. The book serves only without limits.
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
        let mut book = self.book.as_deref();
        if limits.0 != outflank::Limits::default() {
            (settings.limits, book) = (limits.0, None);
        }
        let engine = &mut self.engine;
        call.run(py, |stop| json(&engine.review_with_book(&record, &settings, book, stop, |_, _| {})))
    }

    fn batch(&mut self, limits: &Limits, jobs: NonZeroUsize) -> Batch {
        let last_number = self.last_number;
        self.last_number = last_number.wrapping_add(NUMBERS_PER_BATCH);
        Batch::new(self.options.clone(), self.player.clone(), limits.0, jobs, last_number)
    }
}
