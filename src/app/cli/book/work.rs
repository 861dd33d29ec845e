//! What `book build` and `book add` share: their options, and how they begin and end.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use crate::app::cli::console::{complain, say};
use crate::app::cli::interrupt::{self, Repeated, stop_on_ctrl_c};
use crate::app::cli::options::{
    EngineArguments, check_destination, default_jobs, thread_count, usage_error,
};
use crate::book::{Book, Builder, SaveError};
use crate::engine::Engine;
use crate::game::MAX_PLIES;
use crate::util::text::counted;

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

impl WorkArguments {
    /// Opens or begins the book, lets `work` extend it until Ctrl-C, and says what it then holds.
    pub fn run(
        &self,
        work: impl FnOnce(&mut Builder) -> Result<(), SaveError>,
    ) -> Result<ExitCode> {
        let WorkArguments { book: path, jobs, engine, .. } = self;
        let name = || path.display().to_string();
        let book = self.open()?;
        let jobs = jobs
            .or(engine.threads.and(Some(NonZeroUsize::MIN)))
            .unwrap_or_else(|| default_jobs(engine.hash as usize));
        let engines = Engine::several(&engine.options(NonZeroUsize::MIN)?, jobs)?;
        let stop = stop_on_ctrl_c(GRACE, Repeated::EndsTheProgram)?;
        let mut builder = Builder::new(book, path, engines, &stop).with_context(name)?;
        work(&mut builder).with_context(name)?;

        let said = say(&format!("{}: {}", name(), describe(builder.book())));
        if stop.is_raised() {
            complain("interrupted; the same command goes on from here");
            return Ok(interrupt::exit_code());
        }
        said?;
        Ok(ExitCode::SUCCESS)
    }

    fn open(&self) -> Result<Book> {
        let WorkArguments { book: path, depth, .. } = self;
        let name = || path.display().to_string();
        check_destination(path).with_context(name)?;
        if !path.exists() {
            return Ok(Book::new(depth.unwrap_or(DEFAULT_DEPTH)));
        }
        let book = Book::load(path).with_context(name)?;
        if depth.is_some_and(|depth| depth != book.depth()) {
            let cause = format!("{} has depth {}, which cannot change", name(), book.depth());
            return Err(usage_error(cause));
        }
        Ok(book)
    }
}

pub(super) fn describe(book: &Book) -> String {
    format!("{}, searched to depth {}", counted(book.size(), "position"), book.depth())
}
