//! `outflank tournament`.

mod arguments;
mod field_file;
mod page;
mod printer;
mod table;

use std::process::ExitCode;

use anyhow::{Context, Result};

pub(super) use arguments::Arguments;
use printer::Printer;

use super::console::unfinished;
use super::contest::{Console, Contest, Reporter, Status, engine, read_results};
use super::options::usage_error;
use crate::app::arena::{Archive, EngineSettings, Field, MAX_ENGINES, Schedule};
use crate::util::random::fresh_seed;

pub(super) fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { contest, report, html, anchor, .. } = &arguments;
    if let Some(path) = html {
        let others = [&contest.out, &contest.log].into_iter().flatten().chain(report);
        let checked = page::KIND.check_destination(path, &others.cloned().collect::<Vec<_>>());
        checked.with_context(|| format!("cannot write {}", path.display()))?;
    }
    let printer = Printer::new(Console::new(arguments.format), anchor, html.as_deref());
    let mut archive = Archive::pool();
    archive.mixes_builds = arguments.mix_builds;
    if report.is_empty() {
        let prepared = prepare(&arguments, archive)?;
        // A wrong anchor must be found before the games, not after them.
        printer.standings(&prepared.matches)?;
        return prepared.play(contest, arguments.field.jobs, printer);
    }
    let archive = read_results(report, archive, &printer);
    let archive =
        archive.map_err(|it| if html.is_some() { unfinished(it, "the page") } else { it })?;
    let (scheduled, matches) = (archive.scheduled(), archive.matches);
    printer.summary(
        &matches,
        scheduled,
        Status::of(&matches, scheduled).unwrap_or(Status::Partial),
        None,
    )?;
    Ok(ExitCode::SUCCESS)
}

fn prepare(arguments: &Arguments, mut archive: Archive) -> Result<Contest> {
    let contest = &arguments.contest;
    let field = field(arguments)?;
    let openings = contest.openings(arguments.hints)?;
    let file = contest.resumed_file(&mut archive)?;

    let seed = arguments.field.seed.or(archive.seed()).unwrap_or_else(fresh_seed);
    let fingerprint = openings.fingerprint();
    let between = |first, second| contest.settings([first, second], seed, &fingerprint);
    let earlier = contest.out.as_deref().map(|path| (archive, path));
    let (matches, scheduled) = field.matches(between, earlier, contest.shard())?;
    let settings = matches[..scheduled].iter().map(|it| it.settings.clone()).collect();
    Ok(Contest {
        schedule: Schedule::new(settings, contest.shard(), openings),
        matches,
        file,
        mixes_builds: arguments.mix_builds,
    })
}

/// The commands, then the engines of the file, and then the levels.
fn field(Arguments { field, contest, .. }: &Arguments) -> Result<Field> {
    let mut entrants: Vec<_> =
        field.commands.iter().map(|command| (command.clone(), Vec::new())).collect();
    if let Some(path) = &field.file {
        entrants.extend(field_file::read(path).with_context(|| path.display().to_string())?);
    }
    let count = entrants.len();
    for (number, option) in &field.set {
        let missing =
            || usage_error(format!("--set: there is no engine {number}, but only {count}"));
        entrants.get_mut(number.get() - 1).ok_or_else(missing)?.1.push(option.clone());
    }
    let engines =
        entrants.iter().map(|(command, options)| engine(command, options, contest, field.depth));
    let mut engines = engines.collect::<Result<Vec<_>>>()?;
    engines.extend(field.levels.iter().flat_map(|it| &it.0).copied().map(EngineSettings::of_level));
    Field::new(engines, field.gauntlet).ok_or_else(|| {
        usage_error(format!("a tournament has 2 to {MAX_ENGINES} engines: give their commands, --field FILE or --levels"))
    })
}
