//! `outflank review`.

mod annotated;
mod page;
mod render;

use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::value_parser;

use super::analyze::LONG_SOLVE_EMPTIES;
use super::cells::json_line;
use super::console::{complain, output_closed};
use super::options::{LimitArguments, OutputFormat, settings_of};
use super::pipeline::{self, Answer, Ending, PipelineArguments, Request, Status, Task};
use super::player::{BookArguments, UnusedSeed, book_setting};
use crate::book::Book;
use crate::notation::Record;
use crate::request::{MAX_SOLVE_FROM, NOTHING_TO_REVIEW};
use crate::review::{Heading, Settings};
use crate::util::storage::write_atomically;
use annotated::AnnotatedFile;

#[derive(clap::Args)]
#[command(after_help = format!(
    "The limits hold for each move before the exact part. With none, the depth is {}, and the opening book gives the scores that it knows better.

Examples:
  outflank review game.pgn --html game.html
  outflank review game.sgf --annotate game.sgf
  outflank review games.wtb --solve-from 24 --format jsonl",
    Settings::DEFAULT_DEPTH
))]
pub(super) struct Arguments {
    /// Solve every move from this many empty squares on, whatever the limits
    #[arg(long, value_name = "EMPTIES", default_value_t = Settings::DEFAULT_SOLVE_FROM, value_parser = value_parser!(u32).range(0..=i64::from(MAX_SOLVE_FROM)))]
    solve_from: u32,

    /// Also write one self-contained page with the graph and the board of every game
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    html: Option<PathBuf>,

    /// Also write the games to a .sgf or .pgn file, with a grade, the scores and the better line at
    /// each mistake, beside their own comments. It may be the file that is reviewed. Only with
    /// --overwrite does it replace other games or comments
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    annotate: Option<PathBuf>,

    #[command(flatten)]
    pipeline: PipelineArguments,

    #[command(flatten)]
    limits: LimitArguments,

    #[command(flatten)]
    book: BookArguments,

    #[command(flatten)]
    _seed: UnusedSeed,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let given = arguments.limits.limits();
    let limits = given.unwrap_or(Settings::default().limits);
    let is_repeatable =
        given.is_some_and(|limits| limits.depth.is_some() || limits.nodes.is_some());
    let is_long = given.is_some() || arguments.solve_from >= LONG_SOLVE_EMPTIES;
    let task = ReviewGames {
        settings: Settings { limits, solve_from: arguments.solve_from },
        book: arguments
            .book
            .open_to_analyse(given.is_some(), &arguments.pipeline.engine.evaluator)?,
        wants_all_cores: is_long && !is_repeatable,
        makes_page: arguments.html.is_some(),
        annotates: arguments.annotate.is_some(),
    };
    for path in arguments.html.iter().chain(&arguments.annotate) {
        arguments.pipeline.refuse_as_results(path)?;
    }
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    if let Some(path) = &arguments.html {
        page::KIND
            .check_destination(path, &arguments.pipeline.files)
            .with_context(|| cannot_write(path))?;
    }
    let annotated = (arguments.annotate.as_deref())
        .map(|path| AnnotatedFile::new(path, &arguments.pipeline, arguments.pipeline.overwrite))
        .transpose()?;
    let outcome = pipeline::run(&arguments.pipeline, task)?;

    // A run that was cut short still keeps the games it has reviewed.
    let Kept { pages, records } = &outcome.totals;
    let write_page = |path: &PathBuf| {
        anyhow::ensure!(!pages.is_empty(), "{}: no game was reviewed", cannot_write(path));
        write_atomically(path, page::render(pages).as_bytes()).with_context(|| cannot_write(path))
    };
    let page_written = arguments.html.as_ref().map_or(Ok(()), write_page);
    annotated.map_or(Ok(()), |file| file.write(records)).and(page_written)?;
    for path in arguments.html.iter().chain(&arguments.annotate) {
        if outcome.ending != Ending::EndOfInput {
            let (name, last) = (path.display(), outcome.records);
            complain(&format!("{name}: holds the games up to record {last}"));
        }
        if outcome.ending == Ending::OutputClosed {
            let is_page = Some(path) == arguments.html.as_ref();
            return Err(output_closed(if is_page { "the page" } else { "the annotated file" }));
        }
    }
    Ok(outcome.exit_code())
}

struct ReviewGames {
    settings: Settings,
    book: Option<Arc<Book>>,
    wants_all_cores: bool,
    makes_page: bool,
    annotates: bool,
}

/// The games that are kept to the end of the run, for `--html` and for `--annotate`.
#[derive(Default)]
struct Kept {
    pages: Vec<page::Game>,
    records: Vec<Record>,
}

impl AddAssign for Kept {
    fn add_assign(&mut self, other: Kept) {
        self.pages.extend(other.pages);
        self.records.extend(other.records);
    }
}

impl Task for ReviewGames {
    type Totals = Kept;

    const COLUMNS: &[&str] = render::COLUMNS;

    fn settings(&self) -> pipeline::Settings {
        let mut settings = settings_of(&self.settings.limits);
        settings.insert("--solve-from".into(), self.settings.solve_from.to_string());
        settings.extend(book_setting(self.book.as_deref()));
        settings
    }

    fn wants_all_cores(&self, _: &Record) -> bool {
        self.wants_all_cores
    }

    fn answer(&self, request: Request<'_>) -> Result<Answer<Kept>, String> {
        let Request { number, record, format, engine, stop, watch } = request;
        let move_count = record.game.moves().len();
        if move_count == 0 {
            return Err(NOTHING_TO_REVIEW.into());
        }
        let (settings, book) = (&self.settings, self.book.as_deref());
        let review = engine.review_with_book(record, settings, book, stop, |done, position| {
            let (done, moves, empties) = (done as u64, move_count as u64, position.empties());
            watch.show(|| Status::Reviewing { done, moves, empties });
        });
        let done = review.moves.len();
        let failure = (!review.is_complete)
            .then(|| format!("interrupted; the last {done} of {move_count} moves are reviewed"));
        if done == 0 {
            return Err("interrupted".into());
        }
        let heading = Heading::of(record);
        let json = || json_line(number, record, &review);
        let for_page = || page::Game::new(json(), heading.clone(), &review);
        // Half a review would take the place of the notes of a whole one.
        let annotate = || if review.is_complete { review.annotate(record) } else { record.clone() };
        let text = match format {
            OutputFormat::Text => render::text(number, record, &heading, &review),
            OutputFormat::Tsv => render::tsv(number, record, &review),
            OutputFormat::Jsonl => json(),
        };
        Ok(Answer {
            text,
            failure,
            totals: Kept {
                pages: Vec::from_iter(self.makes_page.then(for_page)),
                records: Vec::from_iter(self.annotates.then(annotate)),
            },
        })
    }
}
