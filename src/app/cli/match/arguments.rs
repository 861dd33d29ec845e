//! The options of `outflank match`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use nom::Parser;
use nom::character::complete::char;
use nom::combinator::all_consuming;
use nom::number::complete::double;
use nom::sequence::separated_pair;

use crate::app::arena::Sprt;
use crate::app::cli::contest::ContestArguments;
use crate::app::cli::contest::engine_option::{self, EngineOption};
use crate::app::cli::input::HintArguments;
use crate::app::cli::options::{OutputFormat, thread_count};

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
pub(in crate::app::cli) struct Arguments {
    #[command(flatten)]
    pub(super) play: PlayArguments,

    #[command(flatten)]
    pub(super) contest: ContestArguments,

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

    /// Count games together although an engine's program or files have changed between them
    #[arg(long)]
    pub(super) mix_builds: bool,

    /// Form of the results
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: OutputFormat,

    /// Play nothing; give the statistics of result files of one match
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["PlayArguments", "ContestArguments", "HintArguments", "depth", "seed", "jobs", "generate_openings"])]
    pub(super) report: Vec<PathBuf>,

    /// Play nothing; print N openings that are balanced at --depth (12), using --seed and --jobs
    #[arg(long, value_name = "N", conflicts_with_all = ["PlayArguments", "ContestArguments", "HintArguments", "format"])]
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

    /// A setting of the first engine alone, repeatable: protocol, dir, depth, clock, init, name,
    /// passes
    #[arg(long, value_name = "KEY=VALUE", value_parser = engine_option::option)]
    pub first: Vec<EngineOption>,

    /// A setting of the second engine alone, as for --first
    #[arg(long, value_name = "KEY=VALUE", value_parser = engine_option::option)]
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
