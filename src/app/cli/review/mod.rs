//! `outflank review`.

mod page;
mod render;

use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::value_parser;

use super::analyze::LONG_SOLVE_EMPTIES;
use super::cells::json_line;
use super::console::{complain, output_closed};
use super::options::{LimitArguments, OutputFormat};
use super::pipeline::{self, Answer, Ending, PipelineArguments, Request, Status, Task};
use super::player::UnusedSeed;
use crate::notation::Record;
use crate::review::{Heading, Settings};
use crate::util::storage::write_atomically;

#[derive(clap::Args)]
#[command(after_help = format!(
    "The limits hold for each move before the exact part. With none, the depth is {}.

Examples:
  outflank review game.pgn --html game.html
  outflank review games.wtb --solve-from 24 --format jsonl",
    Settings::DEFAULT_DEPTH
))]
pub(super) struct Arguments {
    /// Solve every move from this many empty squares on, whatever the limits
    #[arg(long, value_name = "EMPTIES", default_value_t = Settings::DEFAULT_SOLVE_FROM, value_parser = value_parser!(u32).range(0..=64))]
    solve_from: u32,

    /// Also write one self-contained page with the graph and the board of every game
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    pipeline: PipelineArguments,

    #[command(flatten)]
    limits: LimitArguments,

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
        wants_all_cores: is_long && !is_repeatable,
        makes_page: arguments.html.is_some(),
    };
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    if let Some(path) = &arguments.html {
        page::KIND
            .check_destination(path, &arguments.pipeline.files)
            .with_context(|| cannot_write(path))?;
    }
    let outcome = pipeline::run(&arguments.pipeline, task)?;

    // A run that was cut short still keeps the games it has reviewed.
    if let Some(path) = &arguments.html {
        let PageData(games) = &outcome.totals;
        anyhow::ensure!(!games.is_empty(), "{}: no game was reviewed", cannot_write(path));
        write_atomically(path, page::render(games).as_bytes())
            .with_context(|| cannot_write(path))?;
        if outcome.ending != Ending::EndOfInput {
            complain(&format!(
                "{}: holds the games up to record {}",
                path.display(),
                outcome.records
            ));
        }
        if outcome.ending == Ending::OutputClosed {
            return Err(output_closed("the page"));
        }
    }
    Ok(outcome.exit_code())
}

struct ReviewGames {
    settings: Settings,
    wants_all_cores: bool,
    makes_page: bool,
}

/// The games, kept only for `--html`.
#[derive(Default)]
struct PageData(Vec<page::Game>);

impl AddAssign for PageData {
    fn add_assign(&mut self, other: PageData) {
        self.0.extend(other.0);
    }
}

impl Task for ReviewGames {
    type Totals = PageData;

    const COLUMNS: &[&str] = render::COLUMNS;

    fn wants_all_cores(&self, _: &Record) -> bool {
        self.wants_all_cores
    }

    fn answer(&self, request: Request<'_>) -> Result<Answer<PageData>, String> {
        let Request { number, record, format, engine, stop, watch } = request;
        let move_count = record.game.moves().len();
        if move_count == 0 {
            return Err("there are no moves to review; `analyze` takes a position".into());
        }
        let review = engine.review_with(record, &self.settings, stop, |done, position| {
            watch.show(|| Status {
                text: format!(
                    "{done} of {move_count} moves, now at {} empties",
                    position.empties()
                ),
                steps: Some((done as u64, move_count as u64)),
            });
        });
        let done = review.moves.len();
        let failure = (!review.is_complete)
            .then(|| format!("interrupted; the last {done} of {move_count} moves are reviewed"));
        if done == 0 {
            return Err("interrupted".into());
        }
        let heading = Heading::of(record);
        let json = || json_line(number, &review, None);
        let for_page = || page::Game { json: json(), heading: heading.clone() };
        let text = match format {
            OutputFormat::Text => render::text(number, &heading, &review),
            OutputFormat::Tsv => render::tsv(number, &review),
            OutputFormat::Jsonl => json(),
        };
        Ok(Answer {
            text,
            failure,
            totals: PageData(self.makes_page.then(for_page).into_iter().collect()),
        })
    }
}
