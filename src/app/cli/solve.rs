//! `outflank solve`: `analyze` with the duty to prove each result.

use std::process::ExitCode;

use super::analyze;
use super::player::UnusedSeed;
use crate::player::Player;
use crate::search::{Goal, Limits};

#[derive(clap::Args)]
#[command(
    mut_arg("depth", |depth| depth.help("Has no effect: a solve always reaches the end of the game")),
    after_help = "A position that --time, --nodes or Ctrl-C leaves unproven is marked so, and fails.

Examples:
  outflank solve endgames.txt --multipv all
  outflank solve problems.obf --check
  outflank solve endgames.txt --wld --time 60"
)]
pub(super) struct Arguments {
    /// Prove only who wins, which is faster than by how much
    #[arg(long)]
    wld: bool,

    #[command(flatten)]
    search: analyze::SearchArguments,

    /// Has no effect, since a solve always searches; a script may give every subcommand the same
    /// options
    #[arg(long = "no-book", hide = true)]
    _no_book: bool,

    #[command(flatten)]
    _seed: UnusedSeed,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let goal = if arguments.wld { Goal::WinLossDraw } else { Goal::Exact };
    let limits = Limits { goal, ..arguments.search.limits.limits().unwrap_or_default() };
    analyze::search_records(&arguments.search, Player::engine(0), limits)
}
