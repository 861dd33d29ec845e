//! `outflank match`.

mod arguments;
mod engine_option;
mod engines;
mod play;
mod printer;
mod summary;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

pub(super) use arguments::Arguments;
use printer::{Printer, progress_bar};
use summary::{Status, Summary};

use super::options::all_cores;
use crate::app::arena::{Archive, generate_openings};
use crate::engine::{Engine, Options};
use crate::notation::transcript;
use crate::util::random::fresh_seed;
use crate::util::text::counted;

/// The depth at which generated openings are judged unless `--depth` is given.
const OPENING_DEPTH: u8 = 12;

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    if let Some(count) = arguments.generate_openings {
        generate(count, &arguments)?;
    } else if arguments.report.is_empty() {
        return play::run(&arguments);
    } else {
        report(&arguments.report, &Printer::new(arguments.format))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn report(paths: &[PathBuf], printer: &Printer) -> anyhow::Result<()> {
    let mut archive = Archive::default();
    printer.header()?;
    for path in paths {
        let ends_torn =
            archive.read(path, |settings, played| anyhow::Ok(printer.game(settings, played)?))?;
        if ends_torn {
            printer.note(&format!("{}: ignoring a last game that is cut short", path.display()));
        }
    }
    let settings = archive.settings().context("the files hold no game")?;
    let (tally, scheduled) = (&archive.tally, settings.games);
    let status = Status::of(tally, scheduled).unwrap_or(Status::Partial);
    Ok(printer.summary(&Summary { settings, tally, scheduled, status, overhead: None })?)
}

fn generate(count: NonZeroUsize, arguments: &Arguments) -> anyhow::Result<()> {
    let seed = arguments.seed.unwrap_or_else(fresh_seed);
    Printer::new(arguments.format).note(&format!("seed {seed}"));
    let depth = arguments.depth.unwrap_or(OPENING_DEPTH);
    let engines =
        &mut Engine::several(&Options::default(), arguments.jobs.unwrap_or_else(all_cores))?;
    let bar = progress_bar(count.get() as u64);
    let openings = generate_openings(count.get(), depth, seed, engines, |found| {
        bar.set_position(found as u64)
    })?;
    bar.finish_and_clear();
    let lines: String = openings.iter().map(|opening| transcript(opening) + "\n").collect();
    io::stdout().write_all(lines.as_bytes())?;
    ensure!(
        openings.len() == count.get(),
        "found only {}",
        counted(openings.len(), "balanced opening")
    );
    Ok(())
}
