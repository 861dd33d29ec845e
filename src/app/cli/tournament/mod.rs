//! `outflank tournament`.

mod field_file;
mod page;
mod printer;
mod table;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;

use super::console::unfinished;
use super::contest::arguments::{self, EngineOption};
use super::contest::{Console, Contest, ContestArguments, Reporter, Status, engine, read_results};
use super::input::HintArguments;
use super::options::{OutputFormat, thread_count, usage_error};
use crate::app::arena::{Anchor, Archive, EngineSettings, Field, MAX_ENGINES, Schedule};
use crate::player::Level;
use crate::util::random::fresh_seed;
use printer::Printer;

/// This is beyond any rating list, and still keeps the odds between two anchors finite.
const MAX_ANCHOR_ELO: f64 = 10_000.0;

#[derive(Args)]
#[command(
    mut_arg("games", |games| games.help("An even number of games for each pairing [default: 100]")),
    override_usage = "outflank tournament [OPTIONS] <COMMAND>...\n       \
                      outflank tournament --report <FILE>...",
    after_help = "To add an engine to a finished tournament, name it with the others and give --resume.

Examples:
  outflank tournament ./new ./old \"gtp-rhino --book=0\" --clock 2 --out all.ggf
  outflank tournament --gauntlet my-agent --levels 1-8 --html agent.html
  outflank tournament ./new ./ntest --set 2:protocol=nboard --set 2:depth=8
  outflank tournament --field engines.toml --games 200 --jobs 4
  outflank tournament --report all.ggf match.ggf --anchor old=1500"
)]
pub(super) struct Arguments {
    #[command(flatten)]
    field: FieldArguments,

    #[command(flatten)]
    contest: ContestArguments,

    #[command(flatten)]
    hints: HintArguments,

    /// Hold an engine at this rating, repeatable [default: the mean is 0]
    #[arg(long, value_name = "NAME=ELO", value_parser = anchor)]
    anchor: Vec<Anchor>,

    /// Also write one self-contained page with the tables and a plot of the ratings
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Count games together although an engine's program or files have changed between them
    #[arg(long)]
    mix_builds: bool,

    /// Form of the results
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,

    /// Play nothing; rate the games of any result files together, by the engines' names
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["FieldArguments", "ContestArguments", "HintArguments"])]
    report: Vec<PathBuf>,
}

/// The options that only a tournament that is played has.
#[derive(Args)]
struct FieldArguments {
    /// The commands of the engines
    #[arg(value_name = "COMMAND")]
    pub commands: Vec<String>,

    /// More engines with their settings, from a TOML file
    #[arg(long = "field", value_name = "FILE")]
    pub file: Option<PathBuf>,

    /// Also our own levels, such as 1-8, 3,5,7.5 or 8-9:0.25; they take no --clock or --depth
    #[arg(long, value_name = "LIST", value_parser = levels)]
    pub levels: Option<Levels>,

    /// Play only the first engine against each of the others
    #[arg(long)]
    pub gauntlet: bool,

    /// A setting of the Nth engine alone, repeatable: protocol, dir, depth, clock, init, name,
    /// passes
    #[arg(long, value_name = "N:KEY=VALUE", value_parser = setting)]
    pub set: Vec<(NonZeroUsize, EngineOption)>,

    /// Search depth for all engines (over GTP, only outflank takes it)
    #[arg(long, value_name = "N", value_parser = arguments::depth)]
    pub depth: Option<u8>,

    /// Seed of the order of the openings, and of the levels' choices [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Games at once, each with two engine processes [default: 1]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    pub jobs: Option<NonZeroUsize>,
}

/// In rising order, each once.
#[derive(Clone, Default)]
struct Levels(pub Vec<Level>);

fn levels(text: &str) -> Result<Levels, &'static str> {
    let level = |text: &str| text.trim().parse().ok().map(Level::hundredths);
    // A range holds its two ends, and the multiples of its step between them.
    let range = |text: &str| {
        let (ends, step) = text.split_once(':').unwrap_or((text, "1"));
        let (low, high) = ends.split_once('-').unwrap_or((ends, ends));
        let (low, high, step) = (level(low)?, level(high)?, Level::parse_hundredths(step.trim())?);
        let is_listed = move |it: &u16| it.is_multiple_of(step) || [low, high].contains(it);
        (low <= high && step > 0).then(|| (low..=high).filter(is_listed))
    };
    let ranges: Option<Vec<_>> = text.split(',').map(range).collect();
    let ranges = ranges.ok_or("expected levels from 1 to 10, such as 1-8, 3,5,7.5 or 8-9:0.25")?;
    let listed: BTreeSet<_> = ranges.into_iter().flatten().collect();
    Ok(Levels(listed.into_iter().filter_map(Level::from_hundredths).collect()))
}

fn setting(text: &str) -> Result<(NonZeroUsize, EngineOption), String> {
    let numbered =
        text.split_once(':').and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    let (number, option) = numbered.ok_or("expected the engine's number first, as in 2:depth=8")?;
    Ok((number, arguments::option(option)?))
}

fn anchor(text: &str) -> Result<Anchor, String> {
    let anchor = text.rsplit_once('=').and_then(|(engine, elo)| {
        let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= MAX_ANCHOR_ELO)?;
        Some(Anchor { engine: engine.to_owned(), elo })
    });
    anchor
        .ok_or_else(|| format!("expected a name, =, and a rating from -{0} to {0}", MAX_ANCHOR_ELO))
}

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
