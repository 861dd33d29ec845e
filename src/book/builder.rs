//! Growing a book in its file: searching in rounds, and saving after each.

use std::path::Path;

use super::{Book, Question, SaveError};
use crate::engine::Engine;
use crate::game::Game;
use crate::search::Stop;
use crate::util::parallel;

/// A book that grows. If it is stopped, the same calls on the saved book go on from there.
pub(crate) struct Builder<'a> {
    book: Book,
    path: &'a Path,
    /// One for each job.
    engines: Vec<Engine>,
    stop: &'a Stop,
}

impl<'a> Builder<'a> {
    /// Saves at once, which shows that the file can be written before any search is spent on it.
    pub fn new(
        mut book: Book,
        path: &'a Path,
        engines: Vec<Engine>,
        stop: &'a Stop,
    ) -> Result<Builder<'a>, SaveError> {
        book.save(path)?;
        Ok(Builder { book, path, engines, stop })
    }

    pub fn book(&self) -> &Book {
        &self.book
    }

    /// Extends the most promising lines until the book has `size` positions, and reports its size
    /// after each round.
    pub fn grow(&mut self, size: usize, mut progress: impl FnMut(usize)) -> Result<(), SaveError> {
        while self.round(&self.book.questions_toward(size))? {
            progress(self.book.size());
        }
        Ok(())
    }

    /// Adds the positions of each game, up to the one after so many `plies`, and reports how many
    /// games are done.
    pub fn add(
        &mut self,
        games: &[Game],
        plies: usize,
        mut progress: impl FnMut(usize),
    ) -> Result<(), SaveError> {
        let stop = self.stop;
        for (game, done) in games.iter().zip(1..).take_while(|_| !stop.is_raised()) {
            let positions = &game.positions()[..=game.moves().len().min(plies)];
            while self.round(&self.book.questions_about(positions))? {}
            progress(done);
        }
        Ok(())
    }

    /// Answers the questions, and says whether to go on. An interrupted round is left out as a
    /// whole, so that a resumed run makes the same book.
    fn round(&mut self, questions: &[Question]) -> Result<bool, SaveError> {
        let answers = parallel::map_with(questions.len(), &mut self.engines, |engine, index| {
            // So that no answer depends on which job gave it.
            engine.clear();
            let question @ Question { position, limits } = questions[index];
            (question, engine.search_with(&position, &limits, self.stop, |_| {}))
        })?;
        if answers.is_empty() || self.stop.is_raised() {
            return Ok(false);
        }
        self.book.record(&answers);
        self.book.save(self.path)?;
        Ok(true)
    }
}
