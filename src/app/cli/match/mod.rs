//! `outflank match`.

mod printer;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::Args;
use nom::Parser;
use nom::character::complete::char;
use nom::combinator::all_consuming;
use nom::number::complete::double;
use nom::sequence::separated_pair;

use super::console::complain;
use super::contest::arguments::{self, EngineOption};
use super::contest::{
    Console, Contest, ContestArguments, Reporter, Status, engine, progress_bar, read_results,
};
use super::input::HintArguments;
use super::options::{OutputFormat, default_jobs, thread_count};
use crate::app::arena::{
    Archive, EngineSettings, MAX_GAMES, Match, Schedule, Sprt, generate_openings,
};
use crate::engine::{Engine, Options};
use crate::notation::transcript;
use crate::util::random::fresh_seed;
use crate::util::text::counted;
use printer::Printer;

#[derive(Args)]
#[command(
    mut_arg("games", |games| games.help("An even number of games [default: 100; with --sprt, two for each opening]")),
    override_usage = "outflank match [OPTIONS] <FIRST> <SECOND>\n       \
                      outflank match --report <FILE>...\n       \
                      outflank match --generate-openings <N>",
    after_help = "Examples:
  outflank match \"outflank --level 5\" \"outflank --level 4\" --games 20
  outflank match \"outflank gtp\" \"gtp-rhino --book=0\" --clock 2+0.1 --out rhino.ggf
  outflank match ./new ./old --clock 1+0.01 --sprt 0,10 --jobs 4
  outflank match --report rhino.ggf"
)]
pub(super) struct Arguments {
    #[command(flatten)]
    play: PlayArguments,

    #[command(flatten)]
    contest: ContestArguments,

    #[command(flatten)]
    hints: HintArguments,

    /// Search depth for both engines (over GTP, only outflank takes it)
    #[arg(long, value_name = "N", value_parser = arguments::depth)]
    depth: Option<u8>,

    /// Seed of the order of the openings [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Games at once [default: 1]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    jobs: Option<NonZeroUsize>,

    /// Count games together although an engine's program or files have changed between them
    #[arg(long)]
    mix_builds: bool,

    /// Form of the results
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,

    /// Play nothing; give the statistics of result files of one match
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["PlayArguments", "ContestArguments", "HintArguments", "depth", "seed", "jobs", "generate_openings"])]
    report: Vec<PathBuf>,

    /// Play nothing; print N openings that are balanced at --depth (12), using --seed and --jobs
    #[arg(long, value_name = "N", conflicts_with_all = ["PlayArguments", "ContestArguments", "HintArguments", "format"])]
    generate_openings: Option<NonZeroUsize>,
}

/// The options that only a match that is played has.
#[derive(Args)]
struct PlayArguments {
    /// The command of the first engine, from whose side the results are seen
    #[arg(value_name = "FIRST", required_unless_present_any = ["report", "generate_openings"])]
    pub first_command: Option<String>,

    /// The command of the second engine
    #[arg(value_name = "SECOND", required_unless_present_any = ["report", "generate_openings"])]
    pub second_command: Option<String>,

    /// A setting of the first engine alone, repeatable: protocol, dir, depth, clock, init, name,
    /// passes
    #[arg(long, value_name = "KEY=VALUE", value_parser = arguments::option)]
    pub first: Vec<EngineOption>,

    /// A setting of the second engine alone, as for --first
    #[arg(long, value_name = "KEY=VALUE", value_parser = arguments::option)]
    pub second: Vec<EngineOption>,

    /// Stop when it is clear whether the first engine is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", value_parser = hypotheses, allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,
}

fn hypotheses(text: &str) -> Result<Sprt, String> {
    let numbers = all_consuming(separated_pair(double::<_, ()>, char(','), double)).parse(text);
    let sprt = numbers.ok().and_then(|(_, (elo0, elo1))| Sprt::new(elo0, elo1));
    sprt.ok_or_else(|| format!("expected two rising numbers from -{0} to {0}", Sprt::MAX_ELO))
}

/// The depth at which generated openings are judged unless `--depth` is given.
const OPENING_DEPTH: u8 = 12;

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let printer = Printer(Console::new(arguments.format));
    if let Some(count) = arguments.generate_openings {
        generate(count, &arguments)?;
    } else if arguments.report.is_empty() {
        return prepare(&arguments)?.play(&arguments.contest, arguments.jobs, printer);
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

fn prepare(arguments: &Arguments) -> anyhow::Result<Contest> {
    let Arguments { play, contest, .. } = arguments;
    let engines = engines(arguments)?;
    let openings = contest.openings(arguments.hints)?;
    let mut archive = Archive::default();
    archive.mixes_builds = arguments.mix_builds;
    let file = contest.resumed_file(&mut archive)?;

    let seed = arguments.seed.or(archive.seed()).unwrap_or_else(fresh_seed);
    let mut settings = contest.settings(engines, seed, &openings.fingerprint());
    settings.sprt = play.sprt;
    if play.sprt.is_some() && contest.games.is_none() {
        // Beyond this the openings repeat, and with engines that always choose alike so do the
        // games.
        settings.games = (2 * openings.count()).min(MAX_GAMES as usize) as u32;
    }
    let resume = |path| archive.resume(path, contest.shard(), |_| Ok(settings.clone()));
    let begun = contest.out.as_deref().map(resume).transpose()?.and_then(|mut it| it.pop());
    let matches = vec![begun.unwrap_or_else(|| Match::new(settings.clone()))];
    Ok(Contest {
        schedule: Schedule::new(vec![settings], contest.shard(), openings),
        matches,
        file,
        mixes_builds: arguments.mix_builds,
    })
}

fn engines(
    Arguments { play, contest, depth, .. }: &Arguments,
) -> anyhow::Result<[EngineSettings; 2]> {
    let engine = |command: &Option<String>, options| {
        engine(command.as_deref().unwrap_or_default(), options, contest, *depth)
    };
    let mut first = engine(&play.first_command, &play.first)?;
    let mut second = engine(&play.second_command, &play.second)?;
    if first.name == second.name {
        first.name += " (first)";
        second.name += " (second)";
    }
    Ok([first, second])
}
