//! Adding a game to the user's book.

use crate::book::{Question, SaveError};
use crate::game::Game;
use crate::player::Session;
use crate::search::Stop;

/// Why a game was not learned in full.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unlearned {
    #[error("learn: {0}: {1}")]
    File(String, SaveError),
    #[error("learn: interrupted, so only part of the game is in the book")]
    Interrupted,
}

/// Searches the game's positions into the user's own book, if there is one, and saves what is
/// finished even if `stop` is raised.
pub(super) fn learn(session: &mut Session, game: &Game, stop: &Stop) -> Result<(), Unlearned> {
    let Some(path) = &session.book_file.clone() else { return Ok(()) };
    let Some((book, engine)) = session.book_and_engine() else { return Ok(()) };
    let mut questions = book.questions_about(game.positions());
    while !questions.is_empty() && !stop.is_raised() {
        let answer = |question: Question| {
            let analysis = engine.search_with(&question.position, &question.limits, stop, |_| {});
            (!stop.is_raised()).then_some((question, analysis))
        };
        book.record(&questions.into_iter().map_while(answer).collect::<Vec<_>>());
        questions = book.questions_about(game.positions());
    }
    book.save(path).map_err(|error| Unlearned::File(path.display().to_string(), error))?;
    if questions.is_empty() { Ok(()) } else { Err(Unlearned::Interrupted) }
}
