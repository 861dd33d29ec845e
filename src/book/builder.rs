//! Growing a book in its file: searching in rounds, and saving between them.

use std::path::Path;
use std::time::Instant;

use super::growth::MAX_ROUND;
use super::{Book, Question, SaveError};
use crate::engine::Engine;
use crate::game::Game;
use crate::search::Stop;
use crate::util::parallel;

/// A save takes time in proportion to the book. After one, searches get this many times as long, so
/// that shallow searches into a large book do not spend their time saving.
const WORK_PER_SAVE: u32 = 10;

/// A book that grows. If it is stopped, the same calls on the saved book go on from there.
pub(crate) struct Builder<'a> {
    book: Book,
    path: &'a Path,
    /// One for each job.
    engines: Vec<Engine>,
    stop: &'a Stop,
    next_save: Instant,
    has_unsaved_answers: bool,
}

impl<'a> Builder<'a> {
    /// Saves at once, which shows that the file can be written before any search is spent on it.
    pub fn new(
        book: Book,
        path: &'a Path,
        engines: Vec<Engine>,
        stop: &'a Stop,
    ) -> Result<Builder<'a>, SaveError> {
        let next_save = Instant::now();
        let mut builder =
            Builder { book, path, engines, stop, next_save, has_unsaved_answers: true };
        builder.save()?;
        Ok(builder)
    }

    pub fn book(&self) -> &Book {
        &self.book
    }

    /// Extends the most promising lines until the book has `size` positions, and reports its size
    /// after each round.
    pub fn grow(&mut self, size: usize, mut progress: impl FnMut(usize)) -> Result<(), SaveError> {
        while self.round(&self.book.questions_toward(size))? {
            self.book.back_up_values();
            progress(self.book.size());
        }
        self.save()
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
            self.round(&self.book.new_positions(positions))?;
            progress(done);
        }
        // These take a pass over the whole book, so they come once for all games.
        while !stop.is_raised()
            && let widenings = self.book.widenings()
            && !widenings.is_empty()
        {
            for questions in widenings.chunks(MAX_ROUND).take_while(|_| !stop.is_raised()) {
                self.round(questions)?;
            }
        }
        self.book.back_up_values();
        self.save()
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
        self.book.insert(&answers);
        self.has_unsaved_answers = true;
        if Instant::now() >= self.next_save {
            self.save()?;
        }
        Ok(true)
    }

    fn save(&mut self) -> Result<(), SaveError> {
        if std::mem::take(&mut self.has_unsaved_answers) {
            let started = Instant::now();
            self.book.save(self.path)?;
            self.next_save = Instant::now() + started.elapsed() * WORK_PER_SAVE;
        }
        Ok(())
    }
}
