//! The options of `outflank match`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use nom::Parser;
use nom::character::complete::char;
use nom::combinator::all_consuming;
use nom::number::complete::double;
use nom::sequence::separated_pair;

use super::engine_option::{self, EngineOption};
use crate::app::arena::{MAX_GAMES, Shard, Sprt};
use crate::app::cli::input::HintArguments;
use crate::app::cli::options::{OutputFormat, seconds, thread_count};
use crate::app::cli::shard;
use crate::app::protocol::Protocol;
use crate::notation::TimeControl;

#[derive(Args)]
#[command(
    override_usage = "outflank match [OPTIONS] <FIRST> <SECOND>\n       \
                      outflank match --report <FILE>...\n       \
                      outflank match --generate-openings <N>",
    after_help = "Examples:
  outflank match \"outflank --level 5\" \"outflank --level 4\" --games 20
  outflank match \"outflank gtp\" \"gtp-rhino --book=0\" --clock 2+0.1 --out rhino.ggf
  outflank match ./new ./old --clock 1+0.01 --sprt 0,10 --jobs 4
  outflank match --report rhino.ggf"
)]
pub(in crate::app::cli) struct Arguments {
    #[command(flatten)]
    pub(super) play: PlayArguments,

    #[command(flatten)]
    pub(super) hints: HintArguments,

    /// Search depth for both engines (over GTP, only outflank takes it)
    #[arg(long, value_name = "N", value_parser = engine_option::depth)]
    pub(super) depth: Option<u8>,

    /// Seed of the order of the openings [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,

    /// Games at once [default: 1]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    pub(super) jobs: Option<NonZeroUsize>,

    /// Form of the results
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: OutputFormat,

    /// Play nothing; give the statistics of result files of one match
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["PlayArguments", "HintArguments", "depth", "seed", "jobs", "generate_openings"])]
    pub(super) report: Vec<PathBuf>,

    /// Play nothing; print N openings that are balanced at --depth (12), using --seed and --jobs
    #[arg(long, value_name = "N", conflicts_with_all = ["PlayArguments", "HintArguments", "format"])]
    pub(super) generate_openings: Option<NonZeroUsize>,
}

/// The options that only a match that is played has.
#[derive(Args)]
pub(super) struct PlayArguments {
    /// The command of the first engine, from whose side the results are seen
    #[arg(value_name = "FIRST", required_unless_present_any = ["report", "generate_openings"])]
    pub first_command: Option<String>,

    /// The command of the second engine
    #[arg(value_name = "SECOND", required_unless_present_any = ["report", "generate_openings"])]
    pub second_command: Option<String>,

    /// A setting of the first engine alone, repeatable: protocol, dir, depth, clock, init, name
    #[arg(long, value_name = "KEY=VALUE", value_parser = engine_option::option)]
    pub first: Vec<EngineOption>,

    /// A setting of the second engine alone, as for --first
    #[arg(long, value_name = "KEY=VALUE", value_parser = engine_option::option)]
    pub second: Vec<EngineOption>,

    /// Protocol of both engines [default: nboard if that is an argument in the command, else gtp]
    #[arg(long, value_name = "gtp|nboard", value_parser = engine_option::protocol)]
    pub protocol: Option<Protocol>,

    /// Each engine's time for a game, and what it gains with each move
    #[arg(long, value_name = "SECS[+INC]", value_parser = engine_option::clock)]
    pub clock: Option<TimeControl>,

    /// An even number of games [default: 100; with --sprt, two for each opening]
    #[arg(long, value_name = "N", value_parser = game_count)]
    pub games: Option<u32>,

    /// Openings in any notation, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,

    /// Use only the first N moves of each opening
    #[arg(long, value_name = "N")]
    pub opening_plies: Option<usize>,

    /// Stop when it is clear whether the first engine is ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", value_parser = hypotheses, allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,

    /// Append each game to this new file, as GGF
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,

    /// Go on with the match in --out, or begin it if there is none
    #[arg(long, requires = "out")]
    pub resume: bool,

    /// Replace --out if it exists
    #[arg(long, requires = "out", conflicts_with = "resume")]
    pub overwrite: bool,

    /// Play only the Kth of N parts of the schedule
    #[arg(long, value_name = "K/N", value_parser = shard, requires = "seed")]
    pub shard: Option<Shard>,

    /// How far a move may overrun the clock [default: not at all]
    #[arg(long, value_name = "SECS", value_parser = engine_option::seconds_or_zero)]
    pub time_margin: Option<Duration>,

    /// How long an engine may be silent while its clock is not running
    #[arg(long, value_name = "SECS", value_parser = seconds, default_value = "60")]
    pub stall_timeout: Duration,

    /// How long an engine may take to start
    #[arg(long, value_name = "SECS", value_parser = seconds, default_value = "20")]
    pub start_timeout: Duration,
}

fn game_count(text: &str) -> Result<u32, String> {
    let is_valid = |games: &u32| games.is_multiple_of(2) && (2..=MAX_GAMES).contains(games);
    text.parse().ok().filter(is_valid).ok_or_else(|| {
        format!("expected an even number from 2 to {MAX_GAMES}: each opening is played twice")
    })
}

fn hypotheses(text: &str) -> Result<Sprt, String> {
    let numbers = all_consuming(separated_pair(double::<_, ()>, char(','), double)).parse(text);
    let sprt = numbers.ok().and_then(|(_, (elo0, elo1))| Sprt::new(elo0, elo1));
    sprt.ok_or_else(|| format!("expected two rising numbers from -{0} to {0}", Sprt::MAX_ELO))
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    shard::parse(text).and_then(|(part, parts)| Shard::new(part, parts)).ok_or(shard::EXPECTED)
}
