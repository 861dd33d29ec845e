//! What `book build` and `book add` share: searching in rounds, and saving after each.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::describe;
use crate::app::cli::interrupt::{self, Repeated, stop_on_ctrl_c};
use crate::app::cli::options::{
    EngineArguments, all_cores, check_destination, thread_count, usage_error,
};
use crate::book::{Book, Question};
use crate::engine::Engine;
use crate::game::MAX_PLIES;
use crate::search::{Analysis, Stop};
use crate::util::parallel;

/// The depth of a new book.
const DEFAULT_DEPTH: u8 = 16;
/// After Ctrl-C, the time to finish saving.
const GRACE: Duration = Duration::from_secs(30);

#[derive(Args)]
pub(super) struct WorkArguments {
    /// The book file, which is made if it does not exist
    book: PathBuf,

    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_PLIES)))]
    #[arg(help = format!("Depth of every search in a new book [default: {DEFAULT_DEPTH}]"))]
    depth: Option<u8>,

    /// Positions at once [default: all cores, or 1 with --threads]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    engine: EngineArguments,
}

/// A book that grows, and is saved after every round of searches.
pub(super) struct Builder<'a> {
    path: &'a Path,
    pub book: Book,
    /// One for each job.
    engines: Vec<Engine>,
    pub stop: Stop,
}

impl Builder<'_> {
    pub fn new(arguments: &WorkArguments) -> Result<Builder<'_>> {
        let WorkArguments { book: path, depth, jobs, engine } = arguments;
        let name = || path.display().to_string();
        check_destination(path).with_context(name)?;
        let mut book = if path.exists() {
            Book::load(path).with_context(name)?
        } else {
            Book::new(depth.unwrap_or(DEFAULT_DEPTH))
        };
        if depth.is_some_and(|depth| depth != book.depth()) {
            let cause = format!("{} has depth {}, which cannot change", name(), book.depth());
            return Err(usage_error(cause));
        }
        let options = engine.options(NonZeroUsize::MIN)?;
        let jobs = jobs.or(engine.threads.and(Some(NonZeroUsize::MIN))).unwrap_or_else(all_cores);
        let engines = Engine::several(&options, jobs)?;
        // Shows that the file can be written before any search is spent on it.
        book.save(path).with_context(name)?;
        Ok(Builder { path, book, engines, stop: stop_on_ctrl_c(GRACE, Repeated::EndsTheProgram)? })
    }

    /// Answers the questions, and says whether to go on. An interrupted round is left out as a
    /// whole, so that a resumed run makes the same book.
    pub fn round(&mut self, questions: &[Question]) -> Result<bool> {
        let answers = self.answer(questions)?;
        if answers.is_empty() || self.stop.is_raised() {
            return Ok(false);
        }
        self.book.record(&answers);
        self.book.save(self.path).with_context(|| self.path.display().to_string())?;
        Ok(true)
    }

    fn answer(&mut self, questions: &[Question]) -> io::Result<Vec<(Question, Analysis)>> {
        parallel::map_with(questions.len(), &mut self.engines, |engine, index| {
            // So that no answer depends on which job gave it.
            engine.clear();
            let question @ Question { position, limits } = questions[index];
            (question, engine.search_with(&position, &limits, &self.stop, |_| {}))
        })
    }

    pub fn finish(self) -> Result<ExitCode> {
        writeln!(io::stdout(), "{}: {}", self.path.display(), describe(&self.book))?;
        if self.stop.is_raised() {
            writeln!(io::stderr(), "interrupted; the same command goes on from here")?;
            return Ok(interrupt::EXIT_STATUS.into());
        }
        Ok(ExitCode::SUCCESS)
    }
}
