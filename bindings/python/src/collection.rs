//! Many games: the explorer, a player's report and puzzles.

use std::num::NonZeroUsize;

use outflank::Stop;
use outflank::collection::{self, Exploration, PuzzleSettings};
use outflank::notation::Format;
use pyo3::prelude::*;

use crate::engine::Limits;
use crate::game::Game;
use crate::interrupt::Call;
use crate::setup::{Setup, new_engine};
use crate::{json, parsed, value_error};

/// The player, that player's side, the first year and the last.
type Filter = (Option<String>, Option<String>, Option<u16>, Option<u16>);

fn filter_of((player, side, since, until): Filter) -> PyResult<collection::Filter> {
    let mut filter = collection::Filter::default();
    (filter.player, filter.since, filter.until) = (player, since, until);
    filter.side = side.as_deref().map(parsed).transpose()?;
    Ok(filter)
}

/// Does `work` with an engine for each job.
fn with_jobs<T: Send>(
    py: Python<'_>,
    (setup, jobs, call): (&Setup, NonZeroUsize, &Call),
    work: impl FnOnce(&mut [outflank::Engine], &Stop) -> T + Send,
) -> PyResult<T> {
    let engines = (0..jobs.get()).map(|_| new_engine(&setup.options));
    let mut engines = py.detach(|| engines.collect::<PyResult<Vec<_>>>())?;
    call.run_beside(py, |stop| work(&mut engines, stop))
}

#[pyclass(module = "outflank._native")]
#[derive(Default)]
pub struct Collection(collection::Collection);

#[pymethods]
impl Collection {
    #[new]
    fn new() -> Collection {
        Collection::default()
    }

    fn add(&mut self, game: PyRef<Game>) -> PyResult<()> {
        self.0.add(&game.record()?).map_err(value_error)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn games(&self, line: PyRef<Game>, filter: Filter) -> PyResult<Vec<Game>> {
        let found = self.0.explore(&line.game, &filter_of(filter)?).map_err(value_error)?;
        Ok(found.games().filter_map(|it| self.0.record(it.game.index)).map(Game::from).collect())
    }

    /// Without a `setup`, the moves get no scores.
    fn explore(
        &self,
        py: Python<'_>,
        line: PyRef<Game>,
        filter: Filter,
        setup: Option<&Setup>,
        limits: &Limits,
        call: &Call,
    ) -> PyResult<String> {
        let mut found = self.0.explore(&line.game, &filter_of(filter)?).map_err(value_error)?;
        if let Some(setup) = setup {
            let default = outflank::Limits::depth(Exploration::DEFAULT_DEPTH);
            let (limits, book) = limits.or_with_book(default, setup.book.as_deref());
            with_jobs(py, (setup, NonZeroUsize::MIN, call), |engines, stop| {
                found.score(&mut engines[0], &limits, book, stop);
            })?;
        }
        Ok(json(&found.moves))
    }

    fn review(
        &mut self,
        py: Python<'_>,
        filter: Filter,
        settings: (PyRef<Limits>, Option<u32>),
        setup: &Setup,
        jobs: NonZeroUsize,
        call: &Call,
    ) -> PyResult<()> {
        let (filter, (limits, solve_from)) = (filter_of(filter)?, settings);
        let (settings, book) = limits.to_review(solve_from, setup.book.as_deref());
        let review = |engines: &mut [_], stop: &Stop| {
            self.0.review(&filter, &settings, book, engines, stop, |_, _| {})
        };
        with_jobs(py, (setup, jobs, call), review)?.map_err(value_error)
    }

    fn report(&self, filter: Filter) -> PyResult<String> {
        Ok(json(&self.0.report(&filter_of(filter)?).map_err(value_error)?))
    }

    /// Each puzzle as JSON, as OBF and as SGF. `wanted` has the range of empties, the count and the seed.
    fn puzzles(
        &self,
        py: Python<'_>,
        filter: Filter,
        wanted: (u32, u32, Option<usize>, Option<u64>),
        setup: &Setup,
        jobs: NonZeroUsize,
        call: &Call,
    ) -> PyResult<Vec<(String, String, String)>> {
        let (filter, mut settings) = (filter_of(filter)?, PuzzleSettings::default());
        (settings.empties, settings.count, settings.seed) =
            (wanted.0..=wanted.1, wanted.2, wanted.3);
        let find = |engines: &mut [_], stop: &Stop| {
            self.0.puzzles(&filter, &settings, engines, stop, |_, _, _| {})
        };
        let puzzles = with_jobs(py, (setup, jobs, call), find)?.map_err(value_error)?;
        Ok(Vec::from_iter(puzzles.iter().map(|puzzle| {
            (
                json(puzzle),
                Format::Obf.write(&puzzle.problem()),
                Format::Sgf.write(&puzzle.record()),
            )
        })))
    }
}
