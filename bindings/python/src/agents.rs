//! What a Python agent trains in, is rated by, and is served through.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use numpy::{PyArray1, PyReadonlyArray1};
use outflank::batch::{self, Ending, Rules};
use outflank::rating::{self, Match, RateError};
use outflank::{Move, Side};
use pyo3::exceptions::{PyInterruptedError, PyMemoryError};
use pyo3::prelude::*;

use crate::game::{Game, move_of};
use crate::interrupt::Call;
use crate::setup::Setup;
use crate::{parsed, value_error};

type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// For each game: whether it has ended, the margin, whether by a forfeit, and the last two bitboards.
type Endings<'py> = (Column<'py, bool>, Column<'py, i8>, Column<'py, bool>, Column<'py, u64>);

#[pyclass(module = "outflank._native")]
pub struct Environment(batch::Environment);

#[pymethods]
impl Environment {
    #[new]
    fn new(
        count: usize,
        opponent: Option<&Setup>,
        side: Option<&str>,
        has_openings: bool,
        illegal_moves_lose: bool,
    ) -> PyResult<Environment> {
        let mut rules = Rules::default();
        rules.opponent = opponent.map(|setup| setup.player.clone());
        rules.side = side.map(parsed).transpose()?;
        (rules.has_openings, rules.illegal_moves_lose) = (has_openings, illegal_moves_lose);
        let games = batch::Environment::new(count, rules);
        games.map(Environment).map_err(|error| PyMemoryError::new_err(error.to_string()))
    }

    fn reset(&mut self, py: Python<'_>, seed: Option<u64>, call: &Call) -> PyResult<()> {
        call.run(py, |stop| self.0.reset(seed, stop))?.ok_or_else(stopped)
    }

    fn step<'py>(
        &mut self,
        moves: PyReadonlyArray1<'py, i64>,
        call: &Call,
    ) -> PyResult<Endings<'py>> {
        let (py, moves) = (moves.py(), moves.as_slice()?);
        let endings = call.run(py, |stop| self.0.step(moves, stop))?;
        let endings = endings.map_err(value_error)?.ok_or_else(stopped)?;
        let each = || endings.iter().map(Option::as_ref);
        let discs = |it: &Ending| [it.side, it.side.opponent()].map(|side| it.position.discs(side));
        let last: Vec<_> = each().map(|it| it.map_or([0; 2], discs)).collect();
        Ok((
            PyArray1::from_iter(py, each().map(|it| it.is_some())),
            PyArray1::from_iter(py, each().map(|it| it.map_or(0, |it| it.margin as i8))),
            PyArray1::from_iter(py, each().map(|it| it.is_some_and(|it| it.is_forfeit))),
            PyArray1::from_vec(py, last.into_flattened()),
        ))
    }

    /// Each game's two bitboards, and its side to move: 0 for Black and 1 for White.
    fn positions<'py>(&self, py: Python<'py>) -> (Column<'py, u64>, Column<'py, i8>) {
        let positions = self.0.positions().iter();
        let boards: Vec<_> = positions.clone().map(batch::discs_of).collect();
        let players = positions.map(|it| i8::from(it.side_to_move() == Side::White));
        (PyArray1::from_vec(py, boards.into_flattened()), PyArray1::from_iter(py, players))
    }

    fn random_moves<'py>(&mut self, py: Python<'py>) -> Column<'py, i64> {
        PyArray1::from_vec(py, py.detach(|| self.0.random_moves()))
    }
}

fn stopped() -> PyErr {
    PyInterruptedError::new_err("stopped before the opponent had moved")
}

/// Calls a Python function that takes a list of games and returns a list of moves.
fn ask(agent: &Py<PyAny>, games: &[&outflank::Game]) -> PyResult<Vec<Move>> {
    let games: Vec<Game> = games.iter().map(|&game| game.clone().into()).collect();
    Python::attach(|py| {
        agent.bind(py).call1((games,))?.try_iter()?.map(|it| move_of(&it?)).collect()
    })
}

/// The Elo, the ends of its interval, and the level that has this Elo.
type Placed = (f64, f64, f64, Option<f64>);
/// A level, the agent's wins, draws and losses against it, and the games.
type Played = (f64, [usize; 3], Vec<Game>);

#[pyfunction]
pub fn rate(
    py: Python<'_>,
    agent: Py<PyAny>,
    levels: Vec<String>,
    games: u32,
    seed: u64,
    call: &Call,
) -> PyResult<(Placed, Vec<Played>)> {
    let mut settings = rating::Settings::default();
    settings.levels = levels.iter().map(|level| parsed(level)).collect::<PyResult<_>>()?;
    (settings.games, settings.seed) = (games, seed);
    let placed = call.run(py, |stop| rating::rate(|games| ask(&agent, games), &settings, stop))?;
    let placed = placed.map_err(|error| match error {
        RateError::Agent(raised) => raised,
        other => value_error(other),
    })?;
    let played =
        |it: Match| (it.level.into(), it.results(), it.games.into_iter().map(Game::from).collect());
    let level = rating::level_of_rating(placed.elo).map(f64::from);
    Ok((
        (placed.elo, placed.low, placed.high, level),
        placed.matches.into_iter().map(played).collect(),
    ))
}

#[pyfunction]
pub fn serve_gtp(py: Python<'_>, agent: Py<PyAny>, name: String) -> PyResult<()> {
    py.detach(|| {
        let raised = Rc::new(Cell::new(None));
        let kept = Rc::clone(&raised);
        let choose = move |game: &outflank::Game| {
            let only = |moves: Vec<Move>| match moves[..] {
                [turn] => Ok(turn),
                _ => Err(value_error(format!("expected one move, not {}", moves.len()))),
            };
            ask(&agent, &[game]).and_then(only).map_err(|error| {
                let message = error.to_string();
                kept.set(Some(error));
                message
            })
        };
        outflank::cli::serve_agent(name, choose).or_else(|error| match error.kind() {
            io::ErrorKind::InvalidData => Err(raised.take().unwrap_or_else(|| value_error(error))),
            // A client may leave without a word.
            io::ErrorKind::BrokenPipe => Ok(()),
            _ => Err(error.into()),
        })
    })
}
