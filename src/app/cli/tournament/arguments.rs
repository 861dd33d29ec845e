//! The options of `outflank tournament`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::app::arena::Anchor;
use crate::app::cli::contest::ContestArguments;
use crate::app::cli::contest::engine_option::{self, EngineOption};
use crate::app::cli::input::HintArguments;
use crate::app::cli::options::{OutputFormat, thread_count};
use crate::player::Level;

/// Beyond any rating list, yet near enough for the odds between two anchors to be a number.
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
pub(in crate::app::cli) struct Arguments {
    #[command(flatten)]
    pub(super) field: FieldArguments,

    #[command(flatten)]
    pub(super) contest: ContestArguments,

    #[command(flatten)]
    pub(super) hints: HintArguments,

    /// Hold an engine at this rating, repeatable [default: the mean is 0]
    #[arg(long, value_name = "NAME=ELO", value_parser = anchor)]
    pub(super) anchor: Vec<Anchor>,

    /// Also write one self-contained page with the tables and a plot of the ratings
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,

    /// Count games together although an engine's program or files have changed between them
    #[arg(long)]
    pub(super) mix_builds: bool,

    /// Form of the results
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: OutputFormat,

    /// Play nothing; rate the games of any result files together, by the engines' names
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["FieldArguments", "ContestArguments", "HintArguments"])]
    pub(super) report: Vec<PathBuf>,
}

/// The options that only a tournament that is played has.
#[derive(Args)]
pub(super) struct FieldArguments {
    /// The commands of the engines
    #[arg(value_name = "COMMAND")]
    pub commands: Vec<String>,

    /// More engines with their settings, from a TOML file
    #[arg(long = "field", value_name = "FILE")]
    pub file: Option<PathBuf>,

    /// Also our own levels, such as 1-8 or 3,5,7; they take no --clock or --depth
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
    #[arg(long, value_name = "N", value_parser = engine_option::depth)]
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
pub(super) struct Levels(pub Vec<Level>);

fn levels(text: &str) -> Result<Levels, &'static str> {
    let level = |text: &str| Level::new(text.trim().parse().ok()?).map(Level::number);
    let range = |text: &str| {
        let (low, high) = text.split_once('-').unwrap_or((text, text));
        Some(level(low)?..=level(high)?).filter(|range| !range.is_empty())
    };
    let ranges: Option<Vec<_>> = text.split(',').map(range).collect();
    let ranges = ranges.ok_or("expected levels from 1 to 10, such as 1-8 or 3,5,7")?;
    let is_listed = |level: &Level| ranges.iter().any(|range| range.contains(&level.number()));
    Ok(Levels((1..).map_while(Level::new).filter(is_listed).collect()))
}

fn setting(text: &str) -> Result<(NonZeroUsize, EngineOption), String> {
    let numbered =
        text.split_once(':').and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    let (number, option) = numbered.ok_or("expected the engine's number first, as in 2:depth=8")?;
    Ok((number, engine_option::option(option)?))
}

fn anchor(text: &str) -> Result<Anchor, String> {
    let anchor = text.rsplit_once('=').and_then(|(engine, elo)| {
        let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= MAX_ANCHOR_ELO)?;
        Some(Anchor { engine: engine.to_owned(), elo })
    });
    anchor
        .ok_or_else(|| format!("expected a name, =, and a rating from -{0} to {0}", MAX_ANCHOR_ELO))
}
