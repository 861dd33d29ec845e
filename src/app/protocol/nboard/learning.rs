//! Adding a game to the user's book.

use std::slice;
use std::sync::Arc;

use crate::book::{BuildError, Builder, Searchers};
use crate::game::Game;
use crate::player::Session;
use crate::search::Stop;

/// Why a game was not learned in full.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unlearned {
    #[error("learn: {0}: {1}")]
    File(String, BuildError),
    #[error("learn: interrupted, so only part of the game is in the book")]
    Interrupted,
}

/// Searches the game's positions into the user's own book, if there is one, and saves what is
/// finished even if `stop` is raised.
pub(super) fn learn(session: &mut Session, game: &Game, stop: &Stop) -> Result<(), Unlearned> {
    let Some(path) = &session.book_file.clone() else { return Ok(()) };
    let Some((book, engine)) = session.book_and_engine() else { return Ok(()) };
    let in_file = |error| Unlearned::File(path.display().to_string(), error);
    let searchers = Searchers { engines: slice::from_mut(engine), stop, is_repeatable: false };
    let mut builder = Builder::new((**book).clone(), None, path, searchers).map_err(in_file)?;
    let added = builder.add(slice::from_ref(game), usize::MAX, |_| {});
    *book = Arc::new(builder.into_book());
    added.map_err(in_file)?;
    if stop.is_raised() { Err(Unlearned::Interrupted) } else { Ok(()) }
}
