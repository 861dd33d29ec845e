//! What an engine is made from. Its copies, its batches and its successor after a fork share one
//! setup, so the files of weights and book are read only once.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use outflank::{Analysis, Book, Evaluator, Goal, Level, Limits, Options, Player, Position, Stop};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::{json, parsed, value_error};

#[pyclass(frozen, module = "outflank._native")]
pub struct Setup {
    pub options: Options,
    /// Each engine gives its own copy a seed.
    pub player: Player,
    pub book: Option<Arc<Book>>,
}

#[pymethods]
impl Setup {
    /// `book` is a file. Without one, `has_book` asks for the built-in book.
    #[new]
    #[allow(clippy::too_many_arguments)]
    fn new(
        py: Python<'_>,
        threads: NonZeroUsize,
        hash_mb: usize,
        weights: Option<PathBuf>,
        level: Option<&str>,
        player: Option<&str>,
        book: Option<PathBuf>,
        has_book: bool,
    ) -> PyResult<Setup> {
        py.detach(|| {
            let mut options = Options::default();
            (options.threads, options.hash_megabytes) = (threads, hash_mb);
            if let Some(path) = &weights {
                options.evaluator = Evaluator::load(path).map_err(|why| in_file(path, why))?;
            }
            let player = match (level, player, &weights) {
                (Some(level), ..) => Player::at_level(parsed(level)?, 0),
                (None, None, _) => Player::engine(0),
                (None, Some(name), None) => Player::classic(parsed(name)?, 0),
                (None, Some(name), Some(path)) => {
                    Player::classic_with(parsed(name)?, &options.evaluator, 0)
                        .ok_or_else(|| in_file(path, "holds a network, not classic weights"))?
                }
            };
            let book = match &book {
                Some(path) => Some(Arc::new(Book::load(path).map_err(|why| in_file(path, why))?)),
                None => has_book.then(Book::built_in),
            };
            let player = book.iter().cloned().fold(player, Player::with_book);
            Ok(Setup { options, player, book })
        })
    }

    fn uses_weights(&self) -> bool {
        self.player.uses_weights()
    }

    fn uses_book(&self) -> bool {
        self.player.uses_book()
    }
}

fn in_file(path: &Path, cause: impl Display) -> PyErr {
    value_error(format!("{}: {cause}", path.display()))
}

pub fn new_engine(options: &Options) -> PyResult<outflank::Engine> {
    outflank::Engine::new(options.clone())
        .map_err(|error| PyMemoryError::new_err(error.to_string()))
}

/// A position with its request and its game's opening.
pub type Subject = (Position, Limits, Option<&'static str>);
/// A subject with the number that it has as a record.
pub type Numbered = (u64, Subject);

/// What `outflank analyze` prints for the record with this number.
pub fn analysis(
    engine: &mut outflank::Engine,
    player: &Player,
    (number, (position, limits, opening)): Numbered,
    stop: &Stop,
) -> String {
    engine.clear();
    let analysis = player.for_record(number).analyze(engine, &position, &limits, stop, |_| {});
    named(&analysis, opening, player.level().filter(|_| limits.goal == Goal::BestMove))
}

/// An analysis as JSON, with the name of its game's opening and the level that chose its move.
pub fn named(analysis: &Analysis, opening: Option<&str>, level: Option<Level>) -> String {
    #[derive(serde::Serialize)]
    struct Named<'a> {
        #[serde(flatten)]
        analysis: &'a Analysis,
        opening: Option<&'a str>,
        level: Option<Level>,
    }
    json(&Named { analysis, opening, level })
}
