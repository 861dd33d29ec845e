//! `outflank match`.

mod arguments;
mod play;
mod printer;
mod summary;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::ensure;

pub(super) use arguments::Arguments;
use printer::Printer;

use super::console::complain;
use super::contest::{Console, Reporter, Status, progress_bar, read_results};
use super::options::default_jobs;
use crate::app::arena::{Archive, generate_openings};
use crate::engine::{Engine, Options};
use crate::notation::transcript;
use crate::util::random::fresh_seed;
use crate::util::text::counted;

/// The depth at which generated openings are judged unless `--depth` is given.
const OPENING_DEPTH: u8 = 12;

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let printer = Printer(Console::new(arguments.format));
    if let Some(count) = arguments.generate_openings {
        generate(count, &arguments)?;
    } else if arguments.report.is_empty() {
        return play::prepare(&arguments)?.play(&arguments.contest, arguments.jobs, printer);
    } else {
        report(&arguments, &printer)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn report(arguments: &Arguments, printer: &Printer) -> anyhow::Result<()> {
    let mut archive = Archive::default();
    archive.mixes_builds = arguments.mix_builds;
    let matches = read_results(&arguments.report, archive, printer)?.matches;
    let scheduled = matches[0].settings.games.into();
    printer.summary(
        &matches,
        scheduled,
        Status::of(&matches, scheduled).unwrap_or(Status::Partial),
        None,
    )
}

fn generate(count: NonZeroUsize, arguments: &Arguments) -> anyhow::Result<()> {
    let seed = arguments.seed.unwrap_or_else(fresh_seed);
    complain(&format!("seed {seed}"));
    let depth = arguments.depth.unwrap_or(OPENING_DEPTH);
    let options = Options::default();
    let jobs = arguments.jobs.unwrap_or_else(|| default_jobs(options.hash_megabytes));
    let engines = &mut Engine::several(&options, jobs)?;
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
